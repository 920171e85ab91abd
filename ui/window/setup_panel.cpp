#include "ui/window/setup_panel.h"

#include "core/base/error.h"
#include "core/io/files/names.h"
#include "ui/document/document.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"
#include "ui/widgets/rule_editor.h"
#include "ui/window/class_weights_editor.h"
#include "ui/window/layer_editor.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QTimer>
#include <QToolButton>

#include <set>

namespace hebb {
namespace {

/// The import dialog has the options of reading, and the Compare page has better controls for three others.
bool belongsHere(const OptionInfo& option) {
    return std::ranges::count(readOptionTable(), option.name, &OptionInfo::name) == 0 &&
           !isOneOf(option.name, {"vary", "against", "metric"});
}

bool matches(const OptionInfo& option, const QString& query) {
    const QString text = QString::fromStdString(
        joinList({option.label, option.name, option.group, option.help, joinList(option.choiceLabels)}));
    return std::ranges::all_of(query.split(' ', Qt::SkipEmptyParts),
                               [&text](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

QBoxLayout* layOut(QWidget* widget, QBoxLayout::Direction direction, int spacing) {
    auto* layout = new QBoxLayout(direction, widget);
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    return layout;
}

} // namespace

SetupPanel::SetupPanel(Document& document, QWidget* parent)
    : QScrollArea(parent), m_document(document), m_description(makeParagraph(TextRole::Note, "methodDescription")),
      m_stackButton(makeLayersButton("editStack")), m_more(new QToolButton), m_search(new QLineEdit),
      m_nothingFound(makeParagraph(TextRole::Note, "noOptionFound")) {
    auto* content = new QWidget;
    QBoxLayout* column = layOut(content, QBoxLayout::TopToBottom, 7);
    column->setContentsMargins(0, 4, 0, 0);
    column->addWidget(makeLabel(TextRole::Section, tr("Model")));
    addBasicOptions(*column);

    m_more->setObjectName("moreOptions");
    m_more->setText(tr("More options for this method"));
    m_more->setToolTip(tr("Show or hide the other options that apply (Ctrl+F searches them)"));
    m_more->setCheckable(true);
    m_more->setArrowType(Qt::RightArrow);
    m_more->setIconSize({12, 12});
    m_more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setButtonRole(*m_more, ButtonRole::Link);
    column->addWidget(m_more);
    auto* others = new QWidget;
    column->addWidget(others);
    addOtherOptions(*layOut(others, QBoxLayout::TopToBottom, 5));
    others->hide();
    column->addStretch();

    setWidget(content);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus); // It follows the focus among its fields.
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    connect(m_more, &QToolButton::toggled, this, [this, others](bool open) {
        m_more->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        others->setVisible(open);
        if (open) // Once they are laid out, enough of them is brought into view to work with.
            QTimer::singleShot(0, this, [this] {
                const int room = 3 * parentWidget()->height() / 4;
                verticalScrollBar()->setValue(m_more->y() - std::max(0, room - 24 * fontMetrics().height()));
            });
    });
    connect(m_search, &QLineEdit::textChanged, this, &SetupPanel::showRows);
    connect(&document, &Document::settingsChanged, this, &SetupPanel::showSettings);
    connect(&document, &Document::dataChanged, this, &SetupPanel::showRows);
    showSettings();
}

void SetupPanel::startSearch() {
    m_more->setChecked(true);
    m_search->setFocus();
    m_search->selectAll();
}

void SetupPanel::goToOption(const QStringList& names) {
    m_search->clear();
    for (const QString& name : names) {
        const auto row =
            std::ranges::find(m_rows, name.toStdString(), [](const Row& each) { return each.option->name; });
        if (row == m_rows.end() || !applies(*row->option))
            continue;
        m_more->setChecked(m_more->isChecked() || !row->option->basic);
        row->editor.widget->setFocus(Qt::ShortcutFocusReason);
        QTimer::singleShot(0, this, [this, shown = row->widget] { ensureWidgetVisible(shown); });
        return;
    }
}

QSize SetupPanel::sizeHint() const {
    return {widget()->minimumSizeHint().width(), widget()->heightForWidth(viewport()->width())};
}

bool SetupPanel::event(QEvent* event) {
    if (event->type() == QEvent::LayoutRequest ||
        event->type() == QEvent::Resize) // It is as tall as its contents, where there is room.
        updateGeometry();
    return QScrollArea::event(event);
}

void SetupPanel::addBasicOptions(QBoxLayout& column) {
    auto* pair = new QHBoxLayout;
    pair->setSpacing(8);
    for (const Option<Settings>& each : settingsOptionTable()) {
        if (!each.basic || !belongsHere(each))
            continue;
        if (isOneOf(each.name, {"nodes", "activation"}))
            pair->addWidget(makeRow(each), 1);
        else
            column.addWidget(makeRow(each));
        if (each.name == "method") {
            m_rows.back().widget->layout()->addWidget(m_description);
            column.addWidget(m_stackButton);
            column.addLayout(pair);
        }
    }
}

void SetupPanel::addOtherOptions(QBoxLayout& column) {
    m_search->setObjectName("optionSearch");
    m_search->setPlaceholderText(tr("Search options"));
    m_search->setAccessibleName(m_search->placeholderText());
    m_search->setToolTip(tr("Shows the options whose name or explanation has these words"));
    m_search->setClearButtonEnabled(true);
    m_search->addAction(iconOf(Icon::Search), QLineEdit::LeadingPosition);
    column.addWidget(m_search);
    column.addWidget(m_nothingFound);
    for (const Option<Settings>& first : settingsOptionTable()) {
        if (first.basic || !belongsHere(first) || m_headings.contains(first.group))
            continue;
        QLabel* heading = m_headings[first.group] = makeLabel(TextRole::Section, QString::fromStdString(first.group));
        heading->setContentsMargins(0, 8, 0, 0);
        heading->setWordWrap(true);
        column.addWidget(heading);
        for (const Option<Settings>& each : settingsOptionTable())
            if (each.group == first.group && !each.basic && belongsHere(each))
                column.addWidget(makeRow(each));
    }
}

OptionEditor SetupPanel::makeEditor(const OptionInfo& option) {
    const auto edited = [this, name = option.name](const std::string& value) {
        try {
            m_document.editOption(name, value);
        } catch (const UsageError& error) {
            emit m_document.problem(error.what());
            showSettings();
        }
    };
    if (option.name == "layers")
        return {makeLayersButton("editLayers"), [](const std::string&) {}};
    if (option.name == "rule")
        return makeRuleButton(option, edited);
    if (option.name == "class-weights")
        return makeClassWeightsEditor(
            option,
            [this] { return m_document.data() ? m_document.data()->schema.classes : std::vector<std::string>(); },
            edited);
    OptionInfo offered = option;
    if (option.name == "method") // The rivals come last, and are only for the Compare page.
        offered.choices.resize(size_t(Method::Knn));
    OptionEditor editor = makeOptionEditor(offered, edited);
    if (isOneOf(option.name, {"threshold", "costs", "dependence"}))
        editor.widget->setProperty("placeholderText", tr("None"));
    return editor;
}

QWidget* SetupPanel::makeRow(const Option<Settings>& option) {
    const Row& row = m_rows.emplace_back(Row{&option, makeEditor(option), new QWidget});
    QWidget* control = row.editor.widget;
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const QString text = QString::fromStdString(option.label);
    // A number fits beside its label. A menu needs the whole width for its words.
    const bool beside = !option.basic && !control->inherits("QComboBox") && option.kind != OptionKind::Choice;
    QBoxLayout* layout = layOut(row.widget, beside ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom, 3);
    if (auto* box = qobject_cast<QCheckBox*>(control)) {
        box->setText(text);
        layout->setContentsMargins(0, 3, 0, 3);
    } else {
        QLabel* label = makeLabel(option.basic ? TextRole::Label : TextRole::Body, text);
        label->setToolTip(control->toolTip());
        label->setBuddy(control);
        label->setWordWrap(beside);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        layout->addWidget(label, int(beside));
    }
    layout->addWidget(control, int(beside));
    return row.widget;
}

QWidget* SetupPanel::makeLayersButton(const char* name) {
    auto* button = new QPushButton(tr("Edit layers…"));
    button->setObjectName(name);
    button->setToolTip(tr("Build a stack of layers, starting from the chosen method's"));
    connect(button, &QPushButton::clicked, this, &SetupPanel::editLayers);
    return button;
}

void SetupPanel::editLayers() {
    const ModelOptions& model = m_document.settings().model;
    auto* editor = new LayerEditor(model.method == Method::Stack ? model.layers : infoOf(model.method).layers,
                                   model.middleNodes, this);
    editor->setAttribute(Qt::WA_DeleteOnClose);
    connect(editor, &QDialog::accepted, this, [this, editor] {
        Settings settings = m_document.settings();
        settings.model.method = Method::Stack;
        settings.model.layers = editor->layers();
        m_document.editSettings(settings, tr("Layers"));
    });
    editor->open();
}

bool SetupPanel::applies(const OptionInfo& option) const {
    const Settings& settings = m_document.settings();
    const bool nodes = hasHiddenLayer(settings.model.method);
    const std::optional<Task> task = m_document.data() ? std::optional(m_document.data()->schema.task) : std::nullopt;
    if (option.name == "layers") // Any method's layers can be the start of a stack.
        return nodes;
    if (option.name == "class-weights" &&
        task == Task::Regression) // Weights that are left over can still be taken off.
        return settings.model.classWeights != ModelOptions().classWeights;
    // The plain ELM that a sweep adds by default brings no options into the list. Methods that the user named do.
    const bool ofModel = std::ranges::count(modelOptionTable(), option.name, &OptionInfo::name) > 0;
    const bool scored = task != Task::None;
    const Stages stages{
        .fit = true, .sweep = scored && (!ofModel || !settings.sweep.methods.empty()), .prune = scored && nodes};
    return hasEffect(option, settings, stages, task);
}

void SetupPanel::showSettings() {
    const Settings& settings = m_document.settings();
    for (const Row& row : m_rows)
        row.editor.show(row.option->get(settings));
    m_description->setText(QString::fromStdString(infoOf(settings.model.method).description));
    m_stackButton->setVisible(settings.model.method == Method::Stack);
    showRows();
}

void SetupPanel::showRows() {
    std::set<std::string> groups;
    std::vector<std::string> elsewhere; // Labels of options that match and are not in the list.
    for (const Row& row : m_rows) {
        const OptionInfo& option = *row.option;
        const bool found = matches(option, m_search->text());
        const bool shown = applies(option) && (found || option.basic);
        row.widget->setVisible(shown);
        if (shown && !option.basic)
            groups.insert(option.group);
        else if (found && !shown)
            elsewhere.push_back(option.label);
    }
    for (const auto& [group, heading] : m_headings)
        heading->setVisible(groups.contains(group) && group != "Model"); // The whole panel has that heading.
    m_nothingFound->setVisible(groups.empty());
    m_nothingFound->setText(elsewhere.empty()
                                ? tr("No further option has these words.")
                                : tr("Not for this method: %1.").arg(QString::fromStdString(shortList(elsewhere))));
}

} // namespace hebb
