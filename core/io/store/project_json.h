#pragma once

#include "core/io/files/file.h"
#include "core/study/project.h"

#include <QDir>
#include <QJsonObject>

namespace hebb {

/// Arrays and models are added to `members`, equal ones once, and the JSON names them. Paths are given both in full
/// and from `folder`.
[[nodiscard]] QJsonObject projectToJson(const Project& project, const QDir& folder, std::vector<File>& members,
                                        const Control& control);

/// Checks the type of every field, and throws InputError with the place of one that is missing or wrong.
[[nodiscard]] Project projectFromJson(const QJsonObject& json, const QDir& folder, const std::vector<File>& members,
                                      const Control& control);

/// Shorter lists of numbers stand in the JSON.
inline constexpr size_t mostNumbersInline = 200;

} // namespace hebb
