#pragma once

#include "app/command.h"
#include "app/console.h"
#include "core/study/project.h"
#include "ui/charts/export/export_options.h"
#include "ui/charts/spec/chart_edits.h"

#include <QJsonObject>

namespace hebb {

/// Reads the data with a progress bar, and prints its notes and findings as messages.
[[nodiscard]] Dataset readWithNotes(const Settings& settings);

/// Adds the mean score under its name, with its spread, baseline and sizes, unless there is no target.
void addScores(QJsonObject& json, const Assessment& assessment, Task task);

/// What train, sweep and prune have in common: their flags, the run, and its files.
struct Experiment {
    Settings settings;
    Stages stages;
    std::shared_ptr<const OptionValues> given; ///< The command's.
    bool json = false;
    std::string modelPath;
    bool keepSums = false;
    bool perClass = false;
    std::string chartPath;
    std::string figuresFolder;
    std::string reportPath;
    std::string projectPath;
    std::string tablePath;
    std::vector<Output> otherOutputs; ///< Those that the command writes itself.
    ExportOptions figureOptions;
    ChartEdits chartEdits;
    CellStorage cells;
    double loadSeconds = 0;

    /// DATA, and the options for data, model, scoring and figures, with the defaults of this stage.
    void addFlags(Command& command, Stages stage, const std::string& chartHelp,
                  std::initializer_list<std::string_view> except = {});

    /// For the commands that score one model: --per-class and --importance.
    void addEvaluationFlags(Command& command);

    /// Those of them that suit a project too: threads, JSON, the report, and the figures and their style.
    void addOutputFlags(Command& command);

    /// -o and --keep-sums.
    void addModelOutput(Command& command, const std::string& help);

    /// Checks the options and the output paths, then reads the data.
    [[nodiscard]] Dataset load();
    /// Runs the stages, and writes --chart (the chart of that id), --figures and the model.
    [[nodiscard]] RunResult run(const Dataset& data, const QString& chartId) const;
    void writeFigures(const std::vector<ChartSpec>& charts, const QString& chartId) const;

    /// Throws UsageError for a flag of style or a chart edit that no figure asked for would follow.
    void checkFigureFlags() const;
    /// Checks all the files that it is to write, as checkOutputs does, with these charts in the folder of figures.
    void checkFiles(const std::vector<ChartSpec>& charts = {}) const;
    /// It does nothing without --report.
    void writeReportOf(const Project& project) const;

    [[nodiscard]] QJsonObject secondsJson(const Seconds& seconds) const;
    /// The result of train and prune, as text or as JSON with these further keys.
    void print(const RunResult& result, const Assessment& assessment, QJsonObject more = {}) const;
};

} // namespace hebb
