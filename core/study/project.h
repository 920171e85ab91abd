#pragma once

#include "core/base/version.h"
#include "core/study/run.h"

namespace hebb {

/// Of data as it was read, so it covers every file that had a part in it, and not how they are laid out.
struct Checksum {
    std::string rows;
    std::string testRows;

    bool operator==(const Checksum&) const = default;
};

/// Chart edits as options, by the id of their chart.
using ChartEditTexts = std::map<std::string, OptionValues>;

/// An entry of the history. It is shared between threads, so a change replaces it with a copy.
struct Run {
    int number = 0;
    RunResult result;
    std::shared_ptr<const Dataset> data; ///< Null if the data is no longer at hand.
    bool finished = false;
    Checksum checksum;                      ///< Of the data that it had, if it comes from a file.
    std::string version = programVersion(); ///< Of the release that made it.
    std::string name;                       ///< The user's, if any.
    bool starred = false;
    ChartEditTexts chartEdits;
};
using RunPointer = std::shared_ptr<const Run>;

/// Charts of any runs, set side by side as the panels of one figure.
struct Figure {
    struct Part {
        int run = 0;       ///< Its number.
        std::string chart; ///< Its id.

        bool operator==(const Part&) const = default;
    };
    std::string name;
    std::vector<Part> parts;
    OptionValues edits;

    bool operator==(const Figure&) const = default;
};

/// What the user adds to a report.
struct ReportText {
    std::string title; ///< Empty: from the data.
    std::string notes;
    std::vector<std::string> figuresLeftOut; ///< By id.
    std::vector<Figure> figures;

    bool operator==(const ReportText&) const = default;
};

enum class RunOrder { Oldest, Newest, Best, Name, Starred };

/// A piece of work as it is saved. It is cheap to copy.
struct Project {
    Settings settings;
    std::shared_ptr<const Dataset> data; ///< That of the settings, if it is at hand.
    Checksum checksum;
    std::vector<RunPointer> runs;         ///< Oldest first.
    int selected = 0;                     ///< The number of the run on show.
    RunOrder runOrder = RunOrder::Oldest; ///< Of the list in the window.
    ReportText report;
    std::string autosaveOf;              ///< In an autosave: the project's own path, if it has one.
    std::string program = programName(); ///< The release that saved it.
};

/// Past a budget, older runs keep their curves and their last filters, but not the filters of earlier frames.
void forgetOldFrames(std::vector<RunPointer>& runs, Index budgetBytes);

/// How a run that was made again compares with the stored one.
struct Agreement {
    bool identical = false;       ///< Every score, prediction and point of the trajectory, to the last bit.
    double largestDifference = 0; ///< Between mean scores: in accuracy, or as a share of the RMSE.

    /// Another machine rounds differently, which can tip an automatic choice.
    [[nodiscard]] bool close() const { return largestDifference <= 0.01; }
};

[[nodiscard]] Agreement agreementOf(const RunResult& stored, const RunResult& again);

} // namespace hebb
