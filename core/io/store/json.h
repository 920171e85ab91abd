#pragma once

#include "core/io/files/file.h"
#include "core/study/project.h"

#include <QDir>
#include <QJsonObject>

// Our types as JSON, by the lists in fields.h. Reading checks the type of every field, and throws InputError with the
// place of one that is wrong.
namespace hebb {

[[nodiscard]] QJsonObject schemaToJson(const Schema& schema);

/// All of a model but its arrays.
[[nodiscard]] QJsonObject modelToJson(const Model& model);
[[nodiscard]] Model modelFromJson(const QJsonObject& json);

/// Arrays and models are added to `members`, equal ones once, and the JSON names them. Paths are given both in full
/// and from `folder`.
[[nodiscard]] QJsonObject projectToJson(const Project& project, const QDir& folder, std::vector<File>& members,
                                        const Control& control);
[[nodiscard]] Project projectFromJson(const QJsonObject& json, const QDir& folder, const std::vector<File>& members,
                                      const Control& control);

} // namespace hebb
