#include "ui/document/document.h"

#include "core/base/stopwatch.h"
#include "core/io/read_dataset.h"
#include "core/io/store/cell_store.h"

#include <thread>

namespace hebb {
namespace {

constexpr Index historyFrameBytes = Index(256) << 20;

/// An edit that exchanges a value with the document's, and so is its own inverse.
class SwapCommand final : public QUndoCommand {
public:
    SwapCommand(const QString& text, std::function<void()> exchange)
        : QUndoCommand(text), m_exchange(std::move(exchange)) {}
    void redo() override { m_exchange(); }
    void undo() override { m_exchange(); }

private:
    std::function<void()> m_exchange;
};

double frameSeconds(RunEvent event) {
    return event == RunEvent::Pruning ? 0.015 : 0.025;
}

} // namespace

Settings Document::openingSettings() {
    return {.source = "sample:mnist", .model = {.shape = 1, .solver = Solver::Sanger}};
}

bool Document::dropDemonstration(ModelOptions& model) {
    const ModelOptions before = model;
    const ModelOptions opening = openingSettings().model;
    if (model.solver == opening.solver)
        model.solver.reset();
    if (model.shape == opening.shape)
        model.shape.reset();
    return model.solver != before.solver || model.shape != before.shape;
}

Document::Document(QObject* parent) : QObject(parent) {
    connect(&m_runner, &JobRunner::stopped, this, [this] { endRun(false); });
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message) {
        if (m_live && !m_live->result.fitted)
            m_live = std::make_shared<Run>(); // What led up to the failure is not worth an entry.
        endRun(false);
        emit problem(message);
    });
    connect(&m_loader, &JobRunner::failed, this, &Document::problem);
    for (const auto ended : {&JobRunner::stopped, &JobRunner::finished})
        connect(&m_loader, ended, this, [this] { m_waitingForData.reset(); });
    connect(&m_loader, &JobRunner::failed, this, [this] { m_waitingForData.reset(); });
}

void Document::editSettings(const Settings& settings, const QString& description) {
    m_undoStack.push(new SwapCommand(description, [this, other = settings]() mutable {
        other.source = m_settings.source;
        other.read = m_settings.read;
        std::swap(m_settings, other);
        emit settingsChanged();
    }));
}

void Document::editOption(const std::string& name, const std::string& value) {
    const Option<Settings>& edited = findOption(settingsOptionTable(), name);
    Settings settings = m_settings;
    edited.set(settings, value);
    if (edited.get(settings) == edited.get(m_settings))
        return;
    // Folds and hold-out exclude each other, and layers are those of a stack.
    if (name == "folds")
        settings.protocol.holdout.reset();
    else if (name == "holdout")
        settings.protocol.folds.reset();
    else if (name == "layers" && !value.empty())
        settings.model.method = Method::Stack;
    editSettings(settings, QString::fromStdString(edited.label));
}

void Document::editChart(const QString& id, const ChartEdits& edits) {
    if (m_chartEdits[id] != edits)
        m_undoStack.push(new SwapCommand(tr("Chart edit"), [this, id, other = edits]() mutable {
            std::swap(m_chartEdits[id], other);
            emit chartEditsChanged(id);
        }));
}

void Document::setReportText(const ReportText& text) {
    if (std::exchange(m_reportText, text) != text)
        emit reportTextChanged();
}

Project Document::project() const {
    return {m_settings,  m_data, m_checksum, m_runs, m_selected ? m_selected->number : 0, editsToText(m_chartEdits),
            m_reportText};
}

void Document::setProject(const Project& project) {
    EditsById edits = editsFromText(project.chartEdits);
    m_runner.stop();
    m_loader.stop();
    m_undoStack.clear();
    m_settings = project.settings;
    m_data = project.data;
    m_checksum = project.checksum;
    m_runs = project.runs;
    m_lastNumber = m_runs.empty() ? 0 : m_runs.back()->number;
    m_selected = m_runs.empty() ? nullptr : m_runs.back();
    m_compared.reset();
    for (const RunPointer& run : m_runs)
        if (run->number == project.selected)
            m_selected = run;
    m_chartEdits.swap(edits);
    edits.insert(m_chartEdits.begin(), m_chartEdits.end());
    setReportText(project.report);
    emit problem({});
    emit settingsChanged();
    emit dataChanged();
    emit runsChanged();
    emit shownChanged();
    for (const auto& [id, edit] : edits)
        emit chartEditsChanged(id);
}

void Document::takeData(const Project& found) {
    const auto update = [&found](RunPointer& held) {
        for (const RunPointer& run : found.runs)
            if (held && held->number == run->number)
                held = run;
    };
    std::ranges::for_each(m_runs, update);
    update(m_selected);
    update(m_compared);
    emit runsChanged();
    emit shownChanged();
    setData(found.data, found.settings.source, found.settings.read);
}

void Document::openData(const std::string& source, const ReadOptions& options) {
    m_loader.start([this, source, options](const Job& job) -> Delivery {
        const auto data = std::make_shared<const Dataset>(readDataset(source, options, job.control));
        return [this, data, source, options] { setData(data, source, options); };
    });
}

void Document::setData(std::shared_ptr<const Dataset> data, const std::string& source, const ReadOptions& options) {
    const std::optional<Stages> waiting = m_waitingForData;
    m_loader.stop();
    m_data = std::move(data);
    if (const std::string sample = openingSettings().source;
        m_settings.source == sample && source != sample && dropDemonstration(m_settings.model))
        emit settingsChanged();
    m_settings.source = source;
    m_settings.read = options;
    emit problem({});
    emit dataChanged();
    if (waiting)
        startRun(*waiting);
}

void Document::select(RunPointer run, RunPointer other) {
    m_selected = std::move(run);
    m_compared = std::move(other);
    emit shownChanged();
}

void Document::testAgainst(const std::string& variant) {
    const auto entry = std::ranges::find(m_runs, shown());
    if (entry == m_runs.end())
        return;
    Run run = **entry;
    run.result.settings.sweep.against = variant;
    m_selected = *entry = std::make_shared<const Run>(std::move(run));
    emit runsChanged();
    emit shownChanged();
}

void Document::removeRun(const RunPointer& run) {
    std::erase(m_runs, RunPointer(run));
    m_selected = m_runs.empty() ? nullptr : m_runs.back();
    m_compared.reset();
    emit runsChanged();
    emit shownChanged();
}

void Document::startRun(Stages stages) {
    if (m_loader.state() != JobRunner::State::Idle) {
        m_waitingForData = stages;
        return;
    }
    startRun(stages, temporaryCellFolder());
}

void Document::startRun(Stages stages, const CellStorage& cells) {
    if (!m_data) {
        emit problem(tr("Open some data first."));
        return;
    }
    beginRun({m_settings, stages, m_data->name}, m_data,
             [this, data = m_data, settings = m_settings, stages, cells, slowness = m_slowness](const Job& job) {
                 Stopwatch frame;
                 const auto watch = [&](const RunResult& result, RunEvent event) {
                     job.publish([this, result] { showLive(result); });
                     while (frame.seconds() < *slowness * frameSeconds(event) && !job.control.stop.stop_requested())
                         std::this_thread::sleep_for(std::chrono::milliseconds(3));
                     job.control.poll();
                     frame.lap();
                 };
                 return runStages(*data, settings, {stages, true, watch, cells}, job.control);
             });
}

void Document::pruneShownTo(int nodes) {
    const RunPointer run = shown();
    if (m_live || !run || !run->result.trajectory || !run->result.trajectory->chosen)
        return;
    if (!run->data) {
        emit problem(tr("The data of this run is not open, so its model cannot be refitted."));
        return;
    }
    RunResult start = run->result;
    start.pruned.reset();
    beginRun(start, run->data,
             [run, nodes](const Job& job) { return pruneTo(*run->data, run->result, nodes, job.control); });
}

void Document::beginRun(RunResult start, std::shared_ptr<const Dataset> data,
                        std::function<RunResult(const Job&)> work) {
    m_runner.stop();
    m_live = std::make_shared<Run>(Run{m_lastNumber + 1, std::move(start), std::move(data)});
    m_runner.start([this, work = std::move(work)](const Job& job) -> Delivery {
        return [this, result = work(job)] {
            showLive(result);
            endRun(true);
        };
    });
    emit problem({});
    emit shownChanged();
}

void Document::showLive(RunResult result) {
    m_live = std::make_shared<Run>(Run{m_live->number, std::move(result), m_live->data});
    emit shownChanged();
}

void Document::endRun(bool finished) {
    Run run = *std::exchange(m_live, {});
    run.finished = finished;
    if (finished || !run.result.trace.empty() || run.result.fitted || run.result.sweep) {
        m_lastNumber = run.number;
        m_runs.push_back(std::make_shared<const Run>(std::move(run)));
        forgetOldFrames(m_runs, historyFrameBytes);
        m_selected = m_runs.back();
        m_compared.reset();
        emit runsChanged();
    }
    emit shownChanged();
}

} // namespace hebb
