#include "ui/document/document.h"

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "core/io/read_dataset.h"
#include "core/io/store/cell_store.h"
#include "core/study/setting_rules.h"
#include "ui/document/row_selection.h"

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

bool hasEffect(const OptionInfo& option, const Settings& settings, Stages stages, std::optional<Task> task) {
    try {
        return whyUnused(option.name, settings, stages, task).empty();
    } catch (const UsageError&) {
        return true;
    }
}

Settings Document::openingSettings() {
    return {.source = "sample:mnist", .model = {.nodes = 300, .solver = Solver::Sanger}};
}

Document::Document(QObject* parent) : QObject(parent), m_rowSelection(new RowSelection(this)) {
    connect(this, &Document::dataChanged, m_rowSelection,
            [this] { m_rowSelection->reset(m_data ? m_data->rows() : 0); });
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
    m_demonstrating = m_demonstrating && changedOptions(modelOptionTable(), settings.model, m_settings.model).empty();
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
    giveWayTo(name, settings);
    editSettings(settings, QString::fromStdString(edited.label));
}

RunPointer Document::findRun(int number) const {
    if (m_live && m_live->number == number)
        return m_live;
    const auto found = std::ranges::find(m_runs, number, &Run::number);
    return found == m_runs.end() ? nullptr : *found;
}

void Document::changeRun(int number, const std::function<void(Run&)>& change) {
    const RunPointer before = findRun(number);
    if (!before)
        return;
    const auto after = std::make_shared<Run>(*before);
    change(*after);
    std::ranges::replace(m_runs, before, RunPointer(after));
    for (RunPointer* held : {&m_live, &m_selected, &m_compared})
        if (*held == before)
            *held = after;
}

EditsById Document::chartEdits(int run) const {
    const RunPointer found = findRun(run);
    return found ? editsFromText(found->chartEdits) : EditsById();
}

void Document::editChart(int run, const QString& id, const ChartEdits& edits) {
    EditsById all = chartEdits(run);
    if (std::exchange(all[id], edits) != edits)
        m_undoStack.push(new SwapCommand(tr("Chart edit"), [this, run, other = editsToText(all)]() mutable {
            changeRun(run, [&other](Run& changed) { changed.chartEdits.swap(other); });
            emit chartEditsChanged();
        }));
}

void Document::renameRun(int run, const std::string& name) {
    m_undoStack.push(new SwapCommand(tr("Name of a run"), [this, run, other = name]() mutable {
        changeRun(run, [&other](Run& changed) { changed.name.swap(other); });
        emit runsChanged();
    }));
}

void Document::starRun(int run, bool starred) {
    m_undoStack.push(new SwapCommand(tr("Star"), [this, run, other = starred]() mutable {
        changeRun(run, [&other](Run& changed) { std::swap(changed.starred, other); });
        emit runsChanged();
    }));
}

void Document::setRunOrder(RunOrder order) {
    if (std::exchange(m_runOrder, order) != order)
        emit runsChanged();
}

void Document::setReportText(const ReportText& text) {
    if (std::exchange(m_reportText, text) != text)
        emit reportTextChanged();
}

Project Document::project() const {
    return {m_settings, m_data, m_checksum, m_runs, m_selected ? m_selected->number : 0, m_runOrder, m_reportText};
}

void Document::setProject(const Project& project) {
    m_runner.stop();
    m_loader.stop();
    m_undoStack.clear();
    m_demonstrating = project.runs.empty() &&
                      changedOptions(modelOptionTable(), project.settings.model, openingSettings().model).empty();
    m_settings = project.settings;
    m_data = project.data;
    m_checksum = project.checksum;
    m_runs = project.runs;
    m_lastNumber = m_runs.empty() ? 0 : m_runs.back()->number;
    m_runOrder = project.runOrder;
    m_compared.reset();
    m_selected.reset();
    for (const RunPointer& run : m_runs)
        if (hasOpenData(*run) && (!m_selected || m_selected->number != project.selected))
            m_selected = run;
    setReportText(project.report);
    emit problem({});
    emit settingsChanged();
    emit dataChanged();
    emit runsChanged();
    emit shownChanged();
    emit chartEditsChanged();
}

void Document::takeData(const Project& found) {
    for (const RunPointer& run : found.runs)
        changeRun(run->number, [&run](Run& changed) {
            changed.data = run->data;
            changed.result.settings.source = run->result.settings.source;
            changed.result.settings.read = run->result.settings.read;
        });
    const std::optional<Stages> waiting = std::exchange(m_waitingForData, {});
    m_data = found.data;
    m_settings.source = found.settings.source;
    m_settings.read = found.settings.read;
    if (m_selected) // It may have been selected while the data was being read.
        openDataOf(*m_selected);
    emit problem({});
    emit dataChanged();
    emit runsChanged();
    emit shownChanged();
    if (waiting)
        startRun(*waiting);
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
    m_checksum = {};
    m_selected = m_compared = nullptr;
    m_watching = false;
    m_settings.source = source;
    m_settings.read = options;
    // The opening demonstration is of PSLELM. Other data gets auto, unless the user has chosen.
    if (source != openingSettings().source && std::exchange(m_demonstrating, false)) {
        m_settings.model = defaultsOf({.fit = true}).model;
        emit settingsChanged();
    }
    emit problem({});
    emit dataChanged();
    emit shownChanged();
    if (waiting)
        startRun(*waiting);
}

void Document::editReading(const ReadOptions& options, const QString& description,
                           std::shared_ptr<const Dataset> data) {
    const std::string source = m_settings.source;
    if (!data) {
        m_loader.start([this, source, options, description](const Job& job) -> Delivery {
            const auto read = std::make_shared<const Dataset>(readDataset(source, options, job.control));
            return [this, options, description, read] { editReading(options, description, read); };
        });
        return;
    }
    // Undo reads the source again, since a copy of the data for each step could fill the memory.
    m_undoStack.push(new SwapCommand(
        description, [this, source, first = std::move(data), next = options, other = m_settings.read]() mutable {
            if (first)
                setData(std::exchange(first, {}), source, next);
            else if (source == m_settings.source)
                openData(source, next);
            std::swap(next, other);
        }));
}

bool Document::hasOpenData(const Run& run) const {
    const Settings& settings = run.result.settings;
    if (settings.source != m_settings.source || settings.read != m_settings.read)
        return false;
    // Data with no file, such as painted points, is stored with each run, so equal data may be several objects.
    return run.data == m_data || !settings.source.empty() || (!m_checksum.rows.empty() && run.checksum == m_checksum);
}

void Document::openDataOf(const Run& run) {
    if (hasOpenData(run) && (!run.data || run.data == m_data))
        return;
    auto swapData = [this, data = run.data, source = run.result.settings.source, read = run.result.settings.read,
                     checksum = run.checksum, selected = run.number]() mutable {
        m_data.swap(data);
        m_settings.source.swap(source);
        std::swap(m_settings.read, read);
        std::swap(m_checksum, checksum);
        m_selected = findRun(std::exchange(selected, m_selected ? m_selected->number : 0));
        m_compared.reset();
        m_watching = false;
        emit dataChanged();
        emit shownChanged();
    };
    // Data that no run holds could not be selected again, so Undo brings it back.
    if (m_data && std::ranges::count(m_runs, m_data, &Run::data) == 0)
        m_undoStack.push(new SwapCommand(tr("Data of run %1").arg(run.number), std::move(swapData)));
    else
        swapData();
}

void Document::select(RunPointer run, RunPointer other) {
    if (run)
        openDataOf(*run);
    m_selected = std::move(run);
    m_compared = std::move(other);
    emit shownChanged();
}

void Document::takeSettingsOf(const RunPointer& run) {
    select(run);
    editSettings(run->result.settings, tr("Settings of a run"));
    if (!m_data && !m_settings.source.empty()) // Its file was missing or had changed.
        openData(m_settings.source, m_settings.read);
}

void Document::testAgainst(const std::string& variant) {
    if (m_live)
        return;
    changeRun(shownNumber(), [&variant](Run& run) { run.result.settings.sweep.against = variant; });
    emit runsChanged();
    emit shownChanged();
}

void Document::reassessRun(int run, const RunResult& changed, const QString& description) {
    m_undoStack.push(new SwapCommand(description, [this, run, other = changed]() mutable {
        changeRun(run, [&other](Run& each) {
            each.result.fitted.swap(other.fitted);
            each.result.pruned.swap(other.pruned);
            std::swap(each.result.settings.model, other.settings.model);
            std::swap(each.result.settings.evaluation, other.settings.evaluation);
        });
        emit runsChanged();
        emit shownChanged();
    }));
}

void Document::compareBy(const std::string& metric) {
    if (m_live)
        return;
    changeRun(shownNumber(), [&metric](Run& run) { run.result.settings.sweep.metric = metric; });
    emit runsChanged();
    emit shownChanged();
}

void Document::removeRun(const RunPointer& run) {
    const int number = run->number;
    std::erase_if(m_runs, [number](const RunPointer& each) { return each->number == number; });
    for (Figure& figure : m_reportText.figures) // A later run may get its number.
        std::erase_if(figure.parts, [number](const Figure::Part& part) { return part.run == number; });
    m_compared.reset();
    if (m_selected && m_selected->number == number) {
        m_selected.reset();
        for (const RunPointer& other : m_runs)
            if (hasOpenData(*other))
                m_selected = other;
    }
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
    m_watching = true;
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
    changeRun(m_live->number, [&result](Run& run) { run.result = std::move(result); });
    emit shownChanged();
}

void Document::endRun(bool finished) {
    Run run = *std::exchange(m_live, {});
    run.finished = finished;
    if (finished || !run.result.trace.empty() || run.result.fitted || run.result.sweep) {
        m_lastNumber = run.number;
        m_runs.push_back(std::make_shared<const Run>(std::move(run)));
        forgetOldFrames(m_runs, historyFrameBytes);
        m_selected = m_watching ? m_runs.back() : findRun(shownNumber());
        m_compared.reset();
        emit runsChanged();
    }
    emit shownChanged();
}

} // namespace hebb
