#pragma once

#include "core/study/project.h"

// How a project refers to data outside it, and finds that again.
namespace hebb {

[[nodiscard]] Checksum checksumOf(const Dataset& data, const Control& control = {});

/// The settings that name a file or folder, by name: "source", "test" and "labels". Samples are not among them.
[[nodiscard]] std::map<std::string, std::string*> pathsOf(Settings& settings);

/// The data of a run, or of the project's own settings.
struct DataLink {
    Settings& settings;
    std::shared_ptr<const Dataset>& data;
    Checksum& checksum;
    bool otherRelease = false; ///< Whether the checksum is of how another release read the data.
    const RunResult* run = nullptr;
};

/// Runs are replaced by changed copies.
void changeDataLinks(Project& project, const std::function<void(const DataLink&)>& change);

/// Data that is missing, cannot be read, or has changed.
struct DataProblem {
    std::string path;
    std::string message; ///< It names the path.
    /// It reads differently than in the release that used it, which need not mean that it has changed.
    bool otherRelease = false;

    bool operator==(const DataProblem&) const = default;
};

/// Reads the data that is not at hand. A run only gets the very data that it had; the settings get theirs even if it
/// has changed, so that work can go on.
[[nodiscard]] std::vector<DataProblem> findData(Project& project, const Control& control = {});

/// Says where data now is, for findData to look. Missing files that lay beside it are looked for beside it again.
void relocateData(Project& project, const std::string& from, const std::string& to);

} // namespace hebb
