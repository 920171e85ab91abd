#include "ui/window/history_panel.h"

#include "ui/document/document.h"
#include "ui/results/report/run_commands.h"
#include "ui/results/sweep_chart.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"
#include "ui/window/run_card.h"
#include "ui/window/run_text.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QScrollBar>
#include <QToolButton>

namespace hebb {
namespace {

/// In lines of text. In a panel any lower, one run's details would leave no room for the list.
constexpr int leastHeightForDetails = 16;

int numberOf(const QListWidgetItem* item) {
    return item != nullptr ? item->data(RunCardDelegate::NumberRole).toInt() : 0;
}

QListWidgetItem* makeItem(const Run& run, const QString& subtitle) {
    auto* item = new QListWidgetItem(runTitle(run));
    item->setData(RunCardDelegate::NumberRole, run.number);
    item->setData(RunCardDelegate::SubtitleRole, subtitle);
    item->setData(RunCardDelegate::ScoreRole, runScore(run));
    item->setData(RunCardDelegate::ColourRole, colourOf(run.result.settings.model.method));
    item->setData(RunCardDelegate::StarredRole, run.starred);
    const QString description = runTitle(run) + '\n' + runSubtitle(run, true) + '\n' + runDetails(run);
    item->setData(Qt::AccessibleDescriptionRole, description);
    item->setToolTip(plainToolTip(description));
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    return item;
}

} // namespace

HistoryPanel::HistoryPanel(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_list(new QListWidget),
      m_details(makeParagraph(TextRole::Note, "runDetails")), m_sort(makeSortButton()) {
    auto* cards = new RunCardDelegate(this);
    m_list->setObjectName("history");
    m_list->setAccessibleName(tr("History of runs"));
    m_list->setItemDelegate(cards);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->viewport()->setAutoFillBackground(false);
    m_list->viewport()->setAttribute(Qt::WA_Hover);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setEditTriggers(QAbstractItemView::DoubleClicked);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_details->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_details->setAlignment(Qt::AlignTop);
    addRunActions();

    auto* heading = new QHBoxLayout;
    heading->addWidget(makeLabel(TextRole::Section, tr("Runs")), 1);
    heading->addWidget(m_sort);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(heading);
    column->addWidget(m_list, 1);
    column->addWidget(m_details);
    setMinimumHeight(9 * fontMetrics().height());
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);

    // Queued, since the list is made anew while the view still works on the item.
    connect(
        cards, &RunCardDelegate::renamed, this,
        [this](int run, const QString& name) { m_document.renameRun(run, name.toStdString()); }, Qt::QueuedConnection);
    connect(cards, &RunCardDelegate::starred, &document, &Document::starRun, Qt::QueuedConnection);
    connect(m_list, &QListWidget::itemSelectionChanged, this, &HistoryPanel::takeSelection);
    connect(&document, &Document::runsChanged, this, &HistoryPanel::showRuns);
    connect(&document, &Document::shownChanged, this, [this] {
        if (m_liveNumber != (m_document.live() ? m_document.live()->number : 0))
            showRuns();
        else if (m_liveNumber == 0 || m_shownNumber != m_document.shownNumber())
            showSelection();
    });
    showRuns();
}

QWidget* HistoryPanel::makeSortButton() {
    auto* button = new QToolButton;
    button->setObjectName("sortRuns");
    button->setIcon(iconOf(Icon::Sort));
    button->setToolTip(tr("The order of the runs"));
    button->setAccessibleName(button->toolTip());
    button->setFont(fontOf(TextRole::Note));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(true);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    auto* orders = new QActionGroup(button);
    for (const auto& [value, text] : {std::pair(RunOrder::Oldest, tr("Oldest first")),
                                      {RunOrder::Newest, tr("Newest first")},
                                      {RunOrder::Best, tr("Best first")},
                                      {RunOrder::Name, tr("By name")},
                                      {RunOrder::Starred, tr("Starred first")}}) {
        QAction* action = orders->addAction(
            button->menu()->addAction(text, this, [this, order = value] { m_document.setRunOrder(order); }));
        action->setCheckable(true);
        connect(&m_document, &Document::runsChanged, action, [this, button, action, order = value] {
            action->setChecked(m_document.runOrder() == order);
            if (action->isChecked())
                button->setText(action->text());
        });
    }
    return button;
}

void HistoryPanel::addRunActions() {
    const auto add = [this](const char* name, const QString& text, const QKeySequence& key,
                            const std::function<void(const RunPointer&)>& act) {
        QAction* action = m_list->addAction(text, key, this, [this, act] {
            if (const RunPointer run = runOf(m_list->currentItem()))
                act(run);
        });
        action->setObjectName(name);
        action->setShortcutContext(Qt::WidgetShortcut);
    };
    add("useSettings", tr("&Use these settings and data"), {},
        [this](const RunPointer& run) { m_document.takeSettingsOf(run); });
    add("renameRun", tr("Re&name"), Qt::Key_F2, [this](const RunPointer&) { m_list->editItem(m_list->currentItem()); });
    add("starRun", tr("&Star or unstar"), Qt::Key_Asterisk,
        [this](const RunPointer& run) { m_document.starRun(run->number, !run->starred); });
    add("copyCommand", tr("&Copy as command"), {}, [this](const RunPointer& run) {
        const QStringList lines = runCommands(run->result);
        if (lines.isEmpty())
            emit m_document.problem(
                tr("This run's data has no file. Save the project, and repeat it with: hebbench run PROJECT"));
        else
            QGuiApplication::clipboard()->setText(lines.join('\n'));
    });
    add("removeRun", tr("&Remove this run"), {}, [this](const RunPointer& run) { m_document.removeRun(run); });
}

RunPointer HistoryPanel::runOf(const QListWidgetItem* item) const {
    const auto found = std::ranges::find(m_document.runs(), numberOf(item), &Run::number);
    return found == m_document.runs().end() ? nullptr : *found;
}

void HistoryPanel::resizeEvent(QResizeEvent* /*event*/) {
    m_shownNumber = 0; // So that it is brought into view again.
    showSelection();
}

void HistoryPanel::showRuns() {
    const RunPointer& live = m_document.live();
    m_liveNumber = live ? live->number : 0;
    std::vector<RunPointer> runs = m_document.runs();
    if (live)
        runs.push_back(live);
    const bool severalData = std::ranges::any_of(
        runs, [&runs](const RunPointer& run) { return run->result.dataName != runs.front()->result.dataName; });
    const QSignalBlocker blocker(m_list);
    const int current = numberOf(m_list->currentItem());
    const int scrolled = m_list->verticalScrollBar()->value();
    m_list->clear();
    for (const RunPointer& run : sortedRuns(runs, m_document.runOrder())) {
        m_list->addItem(
            makeItem(*run, run == live ? tr("Run %1 · running…").arg(run->number) : runSubtitle(*run, severalData)));
        if (run->number == current)
            m_list->setCurrentRow(m_list->count() - 1, QItemSelectionModel::NoUpdate);
    }
    m_list->doItemsLayout();
    m_list->verticalScrollBar()->setValue(scrolled);
    m_list->setVisible(!runs.empty());
    m_sort->setVisible(runs.size() > 1);
    static_cast<QBoxLayout*>(layout())->setStretchFactor(m_details, int(runs.empty()));
    showSelection();
}

void HistoryPanel::showSelection() {
    const RunPointer shown = m_document.shown();
    const RunPointer compared = m_document.compared();
    m_details->setText(m_list->count() == 0 ? tr("Each run will stay here with its score. Press Run to make the first.")
                       : compared           ? runDifferences(*shown, *compared)
                       : shown && !m_document.live()
                           ? tr("Run %1: %2").arg(QString::number(shown->number), runDetails(*shown))
                           : QString());
    m_details->setVisible(!m_details->text().isEmpty() && (m_list->count() == 0 || compared ||
                                                           height() >= leastHeightForDetails * fontMetrics().height()));
    layout()->activate();

    const QSignalBlocker blocker(m_list);
    const bool another = std::exchange(m_shownNumber, m_document.shownNumber()) != m_shownNumber;
    for (int row = 0; row < m_list->count(); ++row) {
        QListWidgetItem* item = m_list->item(row);
        item->setSelected(numberOf(item) == m_shownNumber || (compared && numberOf(item) == compared->number));
        if (numberOf(item) == m_shownNumber && !compared && (another || m_list->currentItem() == item)) {
            m_list->setCurrentItem(item, QItemSelectionModel::NoUpdate);
            m_list->scrollToItem(item);
        }
    }
}

void HistoryPanel::takeSelection() {
    const QList<QListWidgetItem*> items = m_list->selectedItems();
    if (items.isEmpty() || m_document.live()) // The run in progress stays on show.
        showSelection();
    else
        m_document.select(runOf(items.front()), items.size() > 1 ? runOf(items.back()) : nullptr);
}

} // namespace hebb
