#pragma once

#include "core/study/project.h"
#include "ui/charts/spec/chart_edits.h"
#include "ui/document/job_runner.h"

#include <QUndoStack>

#include <atomic>

namespace hebb {

class RowSelection;

/// Whether the model that stands for a run is the pruned one: the user chose its size, or there is no other.
[[nodiscard]] inline bool showsPruned(const RunResult& run) {
    return run.pruned && (!run.fitted || run.settings.pruning.keep);
}

/// Whether the option has an effect on these stages. While the settings do not go together, every option counts as
/// having one, since any may be the one to change.
[[nodiscard]] bool hasEffect(const OptionInfo& option, const Settings& settings, Stages stages,
                             std::optional<Task> task = {});

/// What the window is about: data, settings and runs. Panels observe this, and never each other.
/// The run on show is always one of the data that is open: selecting a run opens its data, and opening data clears the
/// selection.
class Document : public QObject {
    Q_OBJECT
public:
    /// The settings that the window opens with: the bundled digits, and the solver that is best to watch.
    [[nodiscard]] static Settings openingSettings();

    explicit Document(QObject* parent = nullptr);

    [[nodiscard]] const Settings& settings() const { return m_settings; }
    /// Can be undone. The source and how it is read stay as they are.
    void editSettings(const Settings& settings, const QString& description);
    /// Throws UsageError if the option does not take the value.
    void editOption(const std::string& name, const std::string& value);

    /// Of the run with this number. Empty if there is no such run.
    [[nodiscard]] EditsById chartEdits(int run) const;
    /// Can be undone.
    void editChart(int run, const QString& id, const ChartEdits& edits);
    [[nodiscard]] QUndoStack& undoStack() { return m_undoStack; }

    [[nodiscard]] const ReportText& reportText() const { return m_reportText; }
    void setReportText(const ReportText& text);

    /// All that is saved.
    [[nodiscard]] Project project() const;
    /// Starts afresh with this: work in progress stops, and there is nothing to undo.
    void setProject(const Project& project);
    /// Takes the data that was found for a copy of the project, and the paths to it.
    void takeData(const Project& found);

    /// Null until some is read.
    [[nodiscard]] const std::shared_ptr<const Dataset>& data() const { return m_data; }
    /// Reads in the background. If that fails, the data before stays.
    void openData(const std::string& source, const ReadOptions& options = {});
    void setData(std::shared_ptr<const Dataset> data, const std::string& source, const ReadOptions& options);
    /// Reads the open source again with these options, as a step does, unless `data` is that reading. Can be undone.
    void editReading(const ReadOptions& options, const QString& description, std::shared_ptr<const Dataset> data = {});
    [[nodiscard]] JobRunner& loader() { return m_loader; }
    /// The rows of the open data that every view lights up.
    [[nodiscard]] RowSelection& rowSelection() { return *m_rowSelection; }

    /// Oldest first, without the one in progress.
    [[nodiscard]] const std::vector<RunPointer>& runs() const { return m_runs; }
    /// The run in progress. Null if there is none.
    [[nodiscard]] const RunPointer& live() const { return m_live; }
    /// The run in progress, or else the selected one. Null if there is none.
    [[nodiscard]] const RunPointer& shown() const { return m_live && m_watching ? m_live : m_selected; }
    /// Its number, or 0.
    [[nodiscard]] int shownNumber() const { return shown() ? shown()->number : 0; }
    /// A second selected run, to lay over the first.
    [[nodiscard]] RunPointer compared() const { return m_live ? nullptr : m_compared; }
    /// Shows a run, and opens its data.
    void select(RunPointer run, RunPointer other = {});
    /// Selects it, and makes its settings the current ones.
    void takeSettingsOf(const RunPointer& run);
    // Both can be undone.
    void renameRun(int run, const std::string& name);
    void starRun(int run, bool starred);
    [[nodiscard]] RunOrder runOrder() const { return m_runOrder; }
    void setRunOrder(RunOrder order);
    /// Makes this curve of the selected run's sweep the one that the others are tested against.
    void testAgainst(const std::string& variant);
    /// Shows the selected run's sweep by this metric.
    void compareBy(const std::string& metric);
    /// Gives a run the assessments of a changed copy of its result, and the settings behind them. Can be undone.
    void reassessRun(int run, const RunResult& changed, const QString& description);
    void removeRun(const RunPointer& run);

    /// While data is being read, it starts when that is done.
    void startRun(Stages stages);
    /// On the data that is open, with a folder of its own for the sweep's cells.
    void startRun(Stages stages, const CellStorage& cells);
    /// Adds a run that is the shown one, pruned to so many nodes.
    void pruneShownTo(int nodes);
    [[nodiscard]] JobRunner& runner() { return m_runner; }
    /// How long each frame of a run lasts at least: 1 is comfortable to watch, and 0 is as fast as it goes.
    void setSlowness(double slowness) { *m_slowness = slowness; }

signals:
    void settingsChanged();
    void chartEditsChanged();
    void reportTextChanged();
    void dataChanged();
    void runsChanged();
    void shownChanged();
    /// Something for the user to read; empty when it no longer holds.
    void problem(const QString& message);
    /// Says that something has been done, such as saving a file.
    void notice(const QString& message);

private:
    [[nodiscard]] RunPointer findRun(int number) const;
    /// Replaces the run with a changed copy, if it is still there.
    void changeRun(int number, const std::function<void(Run&)>& change);
    [[nodiscard]] bool hasOpenData(const Run& run) const;
    void openDataOf(const Run& run);
    void beginRun(RunResult start, std::shared_ptr<const Dataset> data, std::function<RunResult(const Job&)> work);
    void showLive(RunResult result);
    void endRun(bool finished);

    Settings m_settings = openingSettings();
    ReportText m_reportText;
    QUndoStack m_undoStack;
    std::shared_ptr<const Dataset> m_data;
    Checksum m_checksum; ///< Stands for the data of an opened project until that is found.
    std::vector<RunPointer> m_runs;
    RunOrder m_runOrder = RunOrder::Oldest;
    RunPointer m_live;
    bool m_demonstrating = true;
    bool m_watching = false; ///< False once other data has been opened while a run goes on.
    RunPointer m_selected;
    RunPointer m_compared;
    int m_lastNumber = 0;
    std::optional<Stages> m_waitingForData;
    std::shared_ptr<std::atomic<double>> m_slowness = std::make_shared<std::atomic<double>>(1);
    RowSelection* m_rowSelection = nullptr;
    JobRunner m_loader;
    JobRunner m_runner;
};

} // namespace hebb
