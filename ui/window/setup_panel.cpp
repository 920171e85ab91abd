#include "ui/window/setup_panel.h"

#include "core/base/error.h"
#include "ui/document/document.h"
#include "ui/window/data_opener.h"
#include "ui/window/layer_editor.h"

#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace hebb {
namespace {

QFormLayout* addForm(QVBoxLayout& column) {
    auto* body = new QWidget;
    auto* form = new QFormLayout(body);
    form->setContentsMargins({});
    form->setVerticalSpacing(3);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form->setRowWrapPolicy(QFormLayout::WrapLongRows);
    column.addWidget(body);
    return form;
}

QFormLayout* addFoldedForm(QVBoxLayout& column, const QString& title) {
    auto* header = new QToolButton;
    header->setObjectName(title);
    header->setText(title);
    header->setToolTip(QObject::tr("Show or hide these options"));
    header->setCheckable(true);
    header->setAutoRaise(true);
    header->setArrowType(Qt::RightArrow);
    header->setIconSize({10, 10});
    header->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    header->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    column.addWidget(header);
    QFormLayout* form = addForm(column);
    form->parentWidget()->hide();
    QObject::connect(header, &QToolButton::toggled, form, [header, form](bool open) {
        header->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        form->parentWidget()->setVisible(open);
    });
    return form;
}

std::string factsOf(const Dataset& data) {
    const Schema& schema = data.schema;
    const std::string rows = concat(data.rows() - data.testRows, data.testRows > 0 ? concat(" + ", data.testRows) : "");
    return concat(schema.image ? concat(rows, " images of ", schema.image->width, "×", schema.image->height)
                               : concat(rows, " rows, ", data.columns(), " inputs"),
                  "\n",
                  schema.task == Task::None
                      ? "No target"
                      : concat("Target: ", joinList(schema.targets),
                               schema.task == Task::Regression ? " (regression)"
                                                               : concat(" (", schema.classes.size(), " classes)")));
}

} // namespace

SetupPanel::SetupPanel(Document& document, DataOpener& opener, QWidget* parent)
    : QScrollArea(parent), m_document(document), m_dataName(new QLabel), m_dataFacts(new QLabel),
      m_reading(new QPushButton(tr("Columns…"))) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(6, 6, 4, 2);
    column->setSpacing(2);
    addDataSection(*column, opener);

    column->addSpacing(6);
    QFormLayout* basic = addForm(*column);
    std::map<std::string, QFormLayout*> groups;
    for (const Option<Settings>& each : settingsOptionTable()) {
        if (std::ranges::count(readOptionTable(), each.name, &OptionInfo::name) > 0)
            continue; // The import dialog has these.
        if (!each.basic && !groups.contains(each.group))
            groups[each.group] = addFoldedForm(*column, QString::fromStdString(each.group));
        addOption(each.basic ? *basic : *groups[each.group], each);
        if (each.name == "layers") {
            auto* edit = new QPushButton(tr("Edit layers…"));
            edit->setObjectName("editLayers");
            edit->setToolTip(tr("Build a stack of layers, starting from the chosen method's"));
            connect(edit, &QPushButton::clicked, this, &SetupPanel::editLayers);
            groups[each.group]->addRow(QString(), edit);
        }
    }
    column->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus); // It follows the focus among its fields.
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    connect(&document, &Document::settingsChanged, this, &SetupPanel::showSettings);
    connect(&document, &Document::dataChanged, this, &SetupPanel::showData);
    showSettings();
    showData();
}

void SetupPanel::addDataSection(QVBoxLayout& column, DataOpener& opener) {
    QFont bold = font();
    bold.setBold(true);
    m_dataName->setFont(bold);
    m_dataName->setObjectName("dataName");
    m_dataFacts->setObjectName("dataFacts");
    for (QLabel* label : {m_dataName, m_dataFacts}) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
        label->setMinimumWidth(1);
        column.addWidget(label);
    }
    auto* open = new QPushButton(tr("Open data"));
    open->setToolTip(tr("Open a file, a folder or a sample. You can also drop one on the window."));
    open->setMenu(new QMenu(open));
    opener.addActionsTo(*open->menu());
    m_reading->setObjectName("reading");
    m_reading->setToolTip(tr("Choose the target and the inputs, and correct how the data is read"));
    connect(m_reading, &QPushButton::clicked, this,
            [this, &opener] { opener.import(m_document.settings().source, m_document.settings().read); });
    auto* row = new QHBoxLayout;
    row->addWidget(open);
    row->addWidget(m_reading);
    column.addLayout(row);
}

void SetupPanel::addOption(QFormLayout& form, const OptionInfo& info) {
    const OptionEditor& editor = m_editors[info.name] =
        makeOptionEditor(info, [this, name = info.name](const std::string& value) {
            try {
                m_document.editOption(name, value);
            } catch (const UsageError& error) {
                emit m_document.problem(error.what());
                showSettings();
            }
        });
    auto* label = new QLabel(QString::fromStdString(info.label));
    label->setToolTip(editor.widget->toolTip());
    label->setBuddy(editor.widget);
    form.addRow(label, editor.widget);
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

void SetupPanel::showData() {
    const Dataset* open = m_document.data().get();
    m_dataName->setText(open != nullptr ? QString::fromStdString(open->name) : tr("No data"));
    m_dataFacts->setText(open != nullptr ? QString::fromStdString(factsOf(*open)) : "\n");
    m_reading->setEnabled(!m_document.settings().source.empty());
}

void SetupPanel::showSettings() {
    for (const auto& [name, editor] : m_editors)
        editor.show(findOption(settingsOptionTable(), name).get(m_document.settings()));
}

} // namespace hebb
