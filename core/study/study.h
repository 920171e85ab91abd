#pragma once

#include "core/study/run.h"

// A study is an experiment of a paper, as data: the same run on several data sets.
namespace hebb {

/// A row of a paper's table: a curve of the sweep at one size.
struct StudyRow {
    std::string curve;
    int nodes = 0;
};

struct StudyPart {
    std::string name;
    std::vector<std::string> files; ///< Wildcards for the name of its file or folder, the preferred first.
    std::string testFile;           ///< If any, the name of its test split, beside that.
    OptionValues options;           ///< The study's, and its own.
    std::vector<StudyRow> rows;     ///< Empty: every curve at every size.
    std::string source;             ///< Where it was found; empty if it was not.
};

struct Study {
    std::string name;
    std::string title;
    Stages stages;
    std::vector<StudyPart> parts;
};

/// The part's settings with a user's changes. Folds and hold-out replace only folds: a test split stays one.
[[nodiscard]] Settings settingsOf(const StudyPart& part, OptionValues changes);

/// The study with only the parts of these names, or all if there are none. Throws UsageError for an unknown one.
[[nodiscard]] Study withOnly(Study study, const std::vector<std::string>& names);

/// "ORL was not found, and is skipped: looked for ORL*.mat, att_faces."
[[nodiscard]] std::string describeMissing(const StudyPart& part);

struct PartResult {
    StudyPart part;
    RunResult run;
};

} // namespace hebb
