#pragma once

#include "core/base/control.h"
#include "core/io/files/file.h"

#include <QJsonObject>

// What model files and project files share: each is a zip of KIND.json, which names the format, and of arrays.
namespace hebb {

struct PackageFormat {
    std::string kind; ///< "model".
    int version = 1;
    std::string origin; ///< A sentence on where such files come from.
};

/// Whether the file starts as one of this kind does, whatever its name.
[[nodiscard]] bool holdsPackage(const std::string& path, std::string_view kind);
/// The same, or else whether the path has this suffix.
[[nodiscard]] bool namesPackage(const std::string& path, std::string_view kind, std::string_view suffix);

/// The same contents always give the same bytes.
[[nodiscard]] std::string writePackage(const PackageFormat& format, QJsonObject manifest, std::vector<File> members);

/// Hands the contents to `take`. Throws InputError, starting with the file's name, if it is of another kind or of a
/// newer version, if it is damaged, and for whatever `take` finds wrong.
void readPackage(const PackageFormat& format, const File& file,
                 const std::function<void(const QJsonObject& manifest, const std::vector<File>& members)>& take,
                 const Control& control = {});

} // namespace hebb
