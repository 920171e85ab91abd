#pragma once

#include "core/study/project.h"

// A project file is a zip of project.json, .npy arrays and model files: see docs/projects.md. It holds data only.
namespace hebb {

inline constexpr std::string_view projectSuffix = "hbproj";

/// Whether the path names a project and not data: by its suffix, or else by how the file starts.
[[nodiscard]] bool isProjectFile(const std::string& path);

/// Writes atomically, or throws InputError and leaves the old file whole. Data that has a source is referred to, and
/// other data is stored.
void saveProject(Project project, const std::string& path, const Control& control = {});

/// Throws InputError with the reason if it is no project, is damaged, or is of a newer format. Data that has a source
/// is not read: see project_data.h.
[[nodiscard]] Project loadProject(const std::string& path, const Control& control = {});

} // namespace hebb
