#include "ui/pages/data/steps_panel.h"

#include "core/data/steps.h"
#include "core/io/files/names.h"
#include "ui/document/document.h"
#include "ui/pages/data/column_choices.h"
#include "ui/pages/data/step_dialog.h"
#include "ui/results/option_words.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

#include <algorithm>

namespace hebb {

StepsPanel::StepsPanel(Document& document)
    : m_document(document), m_list(new QListWidget),
      m_empty(makeParagraph(TextRole::Muted, "noSteps",
                            tr("Filter rows, derive a column or mend one. Your file is never changed."))),
      m_add(new QToolButton) {
    setObjectName("stepsPanel");
    m_list->setObjectName("steps");
    m_list->setAccessibleName(tr("Steps"));
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_empty->setAlignment(Qt::AlignTop);
    m_add->setObjectName("addStep");
    m_add->setText(tr("Add Step"));
    m_add->setToolTip(tr("Add a step. A column's own menu has those that suit it"));
    m_add->setPopupMode(QToolButton::InstantPopup);
    m_add->setMenu(new QMenu(m_add));
    connect(m_add->menu(), &QMenu::aboutToShow, this, [this] {
        m_add->menu()->clear();
        addFormActions(*m_add->menu(), {});
    });

    auto* bar = new QHBoxLayout;
    bar->setSpacing(2);
    bar->addWidget(m_add);
    bar->addStretch();
    const auto addTool = [bar](QAction* action, const char* name) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        bar->addWidget(button);
    };
    const auto addEdit = [&](const char* name, const QString& text, const QIcon& icon,
                             const std::function<void()>& act) {
        auto* action = new QAction(icon, text, this);
        connect(action, &QAction::triggered, this, act);
        m_list->addAction(action);
        addTool(action, name);
        return action;
    };
    m_edit = addEdit("editStep", tr("Edit"), {}, [this] { editCurrent(); });
    m_edit->setToolTip(tr("Change the step"));
    m_up = addEdit("stepUp", tr("Move Up"), iconOf(Icon::Up), [this] { moveCurrent(-1); });
    m_down = addEdit("stepDown", tr("Move Down"), iconOf(Icon::Down), [this] { moveCurrent(1); });
    m_remove = addEdit("removeStep", tr("Remove"), iconOf(Icon::Close), [this] { removeCurrent(); });
    m_remove->setShortcut(QKeySequence::Delete);
    m_remove->setShortcutContext(Qt::WidgetShortcut);
    QAction* undo = document.undoStack().createUndoAction(this);
    undo->setIconText(tr("Undo"));
    addTool(undo, "undoStep");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(4);
    layout->addLayout(bar);
    layout->addWidget(m_list, 1);
    layout->addWidget(m_empty, 1);

    connect(m_list, &QListWidget::currentRowChanged, this, &StepsPanel::enableActions);
    connect(m_list, &QListWidget::itemActivated, m_edit, &QAction::trigger);
    connect(&document, &Document::dataChanged, this, &StepsPanel::refresh);
    connect(&document.loader(), &JobRunner::stateChanged, this, &StepsPanel::enableActions);
    refresh();
}

bool StepsPanel::canChange() const {
    return m_document.data() && !m_document.settings().source.empty() &&
           m_document.loader().state() == JobRunner::State::Idle;
}

int StepsPanel::currentStep() const {
    return m_list->currentRow() - int(m_options.size());
}

void StepsPanel::refresh() {
    const ReadOptions& read = m_document.settings().read;
    const int before = m_list->count();
    const int current = m_list->currentRow();
    m_options.clear();
    m_list->clear();
    const auto add = [this](const QString& text) {
        (new QListWidgetItem(text, m_list))->setToolTip(plainToolTip(text));
    };
    for (const Option<ReadOptions>& option : readOptionTable())
        if ((namesColumns(option.name) || isOneOf(option.name, {"missing", "task"})) &&
            option.get(read) != option.get({})) {
            m_options.push_back(&option);
            add(QString::fromStdString(option.label) + ": " + valueLabel(option, option.get(read)));
        }
    const std::vector<std::string> effects =
        m_document.data() ? m_document.data()->reading.stepEffects : std::vector<std::string>();
    for (size_t step = 0; step < read.steps.size(); ++step)
        add(QString::fromStdString(
            concat(step + 1, ". ", shortStep(read.steps[step]), step < effects.size() ? "  ·  " + effects[step] : "")));
    m_list->setCurrentRow(m_list->count() > before ? m_list->count() - 1 : std::min(current, m_list->count() - 1));
    m_list->setVisible(m_list->count() > 0);
    m_empty->setVisible(m_list->count() == 0);
    enableActions();
    emit changed(m_list->count() == before + 1);
}

QString StepsPanel::title() const {
    return m_list->count() > 0 ? tr("Steps (%1)").arg(m_list->count()) : tr("Steps");
}

void StepsPanel::enableActions() {
    const bool chosen = canChange() && m_list->currentRow() >= 0;
    m_add->setEnabled(canChange());
    m_edit->setEnabled(chosen);
    m_remove->setEnabled(chosen);
    m_up->setEnabled(chosen && currentStep() > 0);
    m_down->setEnabled(chosen && currentStep() >= 0 && m_list->currentRow() + 1 < m_list->count());
}

void StepsPanel::ask(StepForm form, const std::string& column) {
    if (canChange())
        (new StepDialog(m_document, std::move(form), column, window()))->open();
}

void StepsPanel::addFormActions(QMenu& menu, const std::string& column) {
    const std::vector<SourceColumn>& columns = m_document.data()->reading.columns;
    for (const StepForm& form : stepForms()) {
        const bool usable = std::ranges::any_of(columns, [&](const SourceColumn& each) {
            return (column.empty() || each.name == column) && suits(form, each);
        });
        if (!usable && !column.empty())
            continue;
        QAction* action = menu.addAction(form.title + u'…', this, [this, &form, column] { ask(form, column); });
        action->setObjectName(form.name + "Step");
        action->setEnabled(usable || form.columns == StepForm::Columns::None);
    }
}

void StepsPanel::addUseActions(QMenu& menu, int column) {
    const Reading& reading = m_document.data()->reading;
    const ReadOptions& read = m_document.settings().read;
    const auto add = [&](const char* name, const QString& text, const ReadOptions& options) {
        menu.addAction(text, this,
                       [this, options, text] { m_document.editReading(options, QString(text).remove(u'&')); })
            ->setObjectName(name);
    };
    const auto usedAs = [&](ColumnUse use) { return withColumnUse(read, reading, column, use); };
    const bool categories = reading.columns[column].type == ColumnType::Category;
    if (reading.columns[column].role == ColumnRole::Target) {
        ReadOptions other = usedAs(ColumnUse::Target);
        other.task = categories ? Task::Regression : Task::Classification;
        add("changeType", categories ? tr("Read as a Qu&antity") : tr("Read &as Classes"), other);
        return;
    }
    add("changeType", categories ? tr("Read &as Numbers") : tr("Read &as Categories"),
        usedAs(categories ? ColumnUse::Numbers : ColumnUse::Categories));
    add("useAsTarget", tr("Make It the &Target"), usedAs(ColumnUse::Target));
    add("useAsGroup", tr("Grou&p Rows by It"), usedAs(ColumnUse::Group));
    add("leaveOutColumn", tr("Leave It &Out"), usedAs(ColumnUse::LeftOut));
}

void StepsPanel::addColumnActions(QMenu& menu, const std::string& column) {
    if (!canChange())
        return;
    const std::vector<SourceColumn>& columns = m_document.data()->reading.columns;
    const auto found = std::ranges::find(columns, column, &SourceColumn::name);
    if (found == columns.end())
        return;
    menu.addSeparator();
    addFormActions(menu, column);
    menu.addSeparator();
    addUseActions(menu, int(found - columns.begin()));
}

void StepsPanel::editCurrent() {
    const ReadOptions& read = m_document.settings().read;
    ask(currentStep() < 0 ? editingForm(read, *m_options[m_list->currentRow()]) : editingForm(read, currentStep()));
}

void StepsPanel::removeCurrent() {
    ReadOptions read = m_document.settings().read;
    if (currentStep() >= 0)
        read = withoutStep(std::move(read), currentStep());
    else
        m_options[m_list->currentRow()]->set(read, {});
    m_document.editReading(read, tr("Remove a Step"));
}

void StepsPanel::moveCurrent(int by) {
    ReadOptions read = m_document.settings().read;
    std::swap(read.steps[currentStep()], read.steps[currentStep() + by]);
    m_list->setCurrentRow(m_list->currentRow() + by);
    m_document.editReading(read, tr("Move a Step"));
}

} // namespace hebb
