#include "ui/window/history_panel.h"

#include "core/study/metrics.h"
#include "ui/document/document.h"
#include "ui/results/report/run_commands.h"
#include "ui/results/score_text.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QListWidget>
#include <QVBoxLayout>

namespace hebb {
namespace {

QString entryOf(const Run& run) {
    const RunResult& result = run.result;
    const ModelOptions& model = result.settings.model;
    const auto scoreOf = [&result](const Assessment& assessment) {
        return scoreWithBaseline(result.schema->task, {spreadOf(assessment.scores).mean}, assessment.baselines,
                                 balancedAccuracyIfUnequal(assessment.predictions));
    };
    QStringList outcome;
    if (result.fitted && !result.fitted->scores.empty())
        outcome.append(scoreOf(*result.fitted));
    if (result.pruned)
        outcome.append(QString("%1 nodes: %2").arg(scoredNodes(*result.pruned), scoreOf(*result.pruned)));
    if (!run.finished)
        outcome.append("stopped");
    if (outcome.isEmpty())
        outcome.append(result.sweep ? "sweep" : "no target");
    const bool comparison = result.sweep && !result.stages.fit && !result.stages.prune;
    const std::string title = comparison && result.sweep->variants.size() > 1
                                  ? concat(result.sweep->variants.size(), " curves")
                                  : concat(infoOf(model.method).title,
                                           hasHiddenLayer(model.method) && !comparison ? concat(" ", model.nodes) : "");
    return QString::fromStdString(concat(run.number, ". ", title, ", ", result.dataName, "\n    ")) +
           outcome.join("; ");
}

/// How it was scored, and the settings as they came out.
QString settingsOf(const Run& run) {
    const RunResult& result = run.result;
    OptionValues values = changedOptions(settingsOptionTable(), result.settings);
    if (const auto& assessment = result.fitted ? result.fitted : result.pruned)
        for (const auto& [name, value] : resolvedSettings(*assessment->model()))
            values[name] = name == "C" ? roundedNumber(assessment->model()->readout.C, 3) : value;
    values.erase("method");
    values.erase("nodes");
    std::vector<std::string> pieces;
    for (const auto& [name, value] : values)
        if (value != "auto")
            pieces.push_back(concat(name, "\u00a0", value));
    return QString::fromStdString(concat("On ", result.protocol, ". Kept model: ", joinList(pieces)));
}

QString differencesOf(const Run& first, const Run& second) {
    std::vector<std::string> lines;
    if (first.result.settings.source != second.result.settings.source)
        lines.push_back(concat("data: ", first.result.dataName, " / ", second.result.dataName));
    const OptionValues theirs = changedOptions(settingsOptionTable(), second.result.settings, first.result.settings);
    for (const auto& [name, value] :
         changedOptions(settingsOptionTable(), first.result.settings, second.result.settings))
        lines.push_back(concat(name, ": ", value, " / ", theirs.at(name)));
    return QString::fromStdString(
        concat("Runs ", first.number, " / ", second.number,
               lines.empty() ? " have the same settings." : " differ in\n" + joinList(lines, "\n")));
}

} // namespace

HistoryPanel::HistoryPanel(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_list(new QListWidget), m_details(new QLabel) {
    m_list->setObjectName("history");
    m_list->setAccessibleName(tr("History of runs"));
    m_list->setToolTip(tr("Select a run to see it again, or two to compare them. The context menu has more."));
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_details->setObjectName("runDetails");
    m_details->setTextFormat(Qt::PlainText);
    m_details->setWordWrap(true);
    m_details->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 2, 4, 2);
    layout->setSpacing(3);
    layout->addWidget(new QLabel(tr("<b>History</b>")));
    layout->addWidget(m_list, 1);
    layout->addWidget(m_details);

    m_list
        ->addAction(tr("&Use these settings"), this,
                    [this] {
                        if (m_list->currentRow() >= 0)
                            m_document.takeSettingsOf(m_document.runs()[m_list->currentRow()]);
                    })
        ->setObjectName("useSettings");
    m_list->addAction(tr("&Copy as command"), this, [this] {
        if (m_list->currentRow() < 0)
            return;
        const QStringList lines = runCommands(m_document.runs()[m_list->currentRow()]->result);
        if (lines.isEmpty())
            emit m_document.problem(
                tr("This run's data has no file. Save the project, and repeat it with: hebbench run PROJECT"));
        else
            QGuiApplication::clipboard()->setText(lines.join('\n'));
    });
    m_list->addAction(tr("&Remove this run"), this, [this] {
        if (m_list->currentRow() >= 0)
            m_document.removeRun(m_document.runs()[m_list->currentRow()]);
    });
    connect(m_list, &QListWidget::itemSelectionChanged, this, &HistoryPanel::takeSelection);
    connect(&document, &Document::runsChanged, this, &HistoryPanel::showRuns);
    connect(&document, &Document::shownChanged, this, &HistoryPanel::showSelection);
    showRuns();
}

void HistoryPanel::showRuns() {
    const QSignalBlocker blocker(m_list);
    m_list->clear();
    for (const RunPointer& run : m_document.runs()) {
        auto* item = new QListWidgetItem(entryOf(*run), m_list);
        item->setToolTip("<p style='white-space:pre-wrap'>" +
                         (entryOf(*run) + '\n' + settingsOf(*run)).toHtmlEscaped() + "</p>");
    }
    m_list->setCurrentRow(m_list->count() - 1, QItemSelectionModel::NoUpdate);
    m_list->scrollToBottom();
    showSelection();
}

void HistoryPanel::showSelection() {
    const bool running = m_document.runner().state() != JobRunner::State::Idle;
    const RunPointer shown = m_document.shown();
    const RunPointer compared = m_document.compared();
    const QSignalBlocker blocker(m_list);
    m_list->setEnabled(!running);
    for (int row = 0; row < m_list->count(); ++row)
        m_list->item(row)->setSelected(m_document.runs()[row] == shown || m_document.runs()[row] == compared);
    m_details->setText(running || !shown ? tr("Select a run to see it again, or two to compare them.")
                       : compared        ? differencesOf(*shown, *compared)
                                         : settingsOf(*shown));
}

void HistoryPanel::takeSelection() {
    const QList<QListWidgetItem*> items = m_list->selectedItems();
    const auto runOf = [this](const QListWidgetItem* item) { return m_document.runs()[m_list->row(item)]; };
    if (!items.isEmpty())
        m_document.select(runOf(items.front()), items.size() > 1 ? runOf(items.back()) : nullptr);
}

} // namespace hebb
