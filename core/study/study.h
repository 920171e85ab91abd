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

/// The way through a study's parts. Its client reads the data and runs the stages of `part`, in the foreground or in
/// the background, and says how that ended, until the study is `done`.
class StudyProgress {
public:
    StudyProgress() = default;
    /// The study has its data located; parts without any are skipped. Throws UsageError if the changes are wrong.
    StudyProgress(Study study, OptionValues changes);

    [[nodiscard]] bool done() const { return m_next == m_study.parts.size(); }
    [[nodiscard]] const StudyPart& part() const { return m_study.parts.at(m_next); }
    [[nodiscard]] Settings settings() const { return settingsOf(part(), m_changes); }
    /// "Figure 4: ORL, 1 of 3."
    [[nodiscard]] std::string position() const;

    void finishPart(RunResult run);
    void failPart(std::string_view cause);

    /// A part that gave no result, and why.
    struct Skip {
        std::string part;
        std::string message;
        bool failed = false; ///< Otherwise its data was not found.
    };

    [[nodiscard]] const Study& study() const { return m_study; }
    [[nodiscard]] const std::vector<PartResult>& results() const { return m_results; }
    [[nodiscard]] const std::vector<Skip>& skipped() const { return m_skipped; }

private:
    Study m_study;
    OptionValues m_changes;
    size_t m_next = 0;
    std::vector<PartResult> m_results;
    std::vector<Skip> m_skipped;
};

/// Throws UsageError for a change that is wrong, or that would have no effect on any part.
void requireUsed(const Study& study, const OptionValues& changes);

} // namespace hebb
