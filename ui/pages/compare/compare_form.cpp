#include "ui/pages/compare/compare_form.h"

#include "core/base/error.h"
#include "core/study/sweep_plan.h"
#include "ui/document/document.h"
#include "ui/theme/parts.h"
#include "ui/widgets/flow_layout.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace hebb {
namespace {

/// Values to start from, so that choosing an option is enough to get a heat map.
QString suggestedValues(const std::string& name, const ModelOptions& model) {
    static const OptionValues usual{{"C", "0.001,0.1,10,1000"}, {"rank", "8,16,32,64"},
                                    {"shape", "0.3,0.5,1,2"},   {"lambda", "0,0.5,1,2"},
                                    {"epochs", "1,2,5,10"},     {"rate", "0.03,0.1,0.3"},
                                    {"nodes", "20,50,100,200"}, {"activation", "relu,sigmoid,tanh"}};
    const Option<ModelOptions>& option = findOption(modelOptionTable(), name);
    return QString::fromStdString(usual.contains(name)     ? usual.at(name)
                                  : option.choices.empty() ? option.get(model)
                                                           : joinList(option.choices, ","));
}

/// Returns the layout that holds the two.
QLayout* addLabelled(QLayout& row, const QString& text, QWidget* control, int characters) {
    control->setFixedWidth(characters * control->fontMetrics().horizontalAdvance('0'));
    QLabel* label = makeLabel(TextRole::Label, text);
    label->setBuddy(control);
    auto* both = new QWidget;
    auto* layout = new QHBoxLayout(both);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addWidget(label);
    layout->addWidget(control);
    row.addWidget(both);
    return layout;
}

} // namespace

CompareForm::CompareForm(Document& document, QWidget* parent) : QWidget(parent), m_document(document) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(8);
    auto* ticks = new FlowLayout(14, 5);
    auto* options = new FlowLayout(14, 6);
    column->addLayout(ticks);
    column->addLayout(options);
    addMethods(*ticks);
    addOption(*options, "sizes", 11);
    addOption(*options, "criteria", 15);
    addOption(*options, "metric", 15);
    addOption(*options, "folds", 11);
    addOption(*options, "repeats", 7);
    for (size_t index = 0; index < m_axes.size(); ++index)
        addAxis(*options, index);
    connect(&document, &Document::settingsChanged, this, &CompareForm::showSettings);
    showSettings();
}

void CompareForm::addMethods(QLayout& row) {
    for (const MethodInfo& method : methods()) {
        auto* box = m_methods.emplace_back(new QCheckBox(QString::fromStdString(method.label).section(" (", 0, 0)));
        box->setObjectName(QString::fromStdString("compare-" + method.name));
        box->setToolTip(QString::fromStdString(concat(method.title, ". ", method.description)));
        connect(box, &QCheckBox::clicked, this, &CompareForm::takeMethods);
        row.addWidget(box);
    }
}

void CompareForm::addOption(QLayout& row, const std::string& name, int characters) {
    const OptionInfo& info = findOption(settingsOptionTable(), name);
    const OptionEditor& editor = m_editors[name] =
        makeOptionEditor(info, [this, name](const std::string& value) { edit(name, value); });
    editor.widget->setObjectName(QString::fromStdString("compare-" + name));
    editor.widget->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    addLabelled(row, QString::fromStdString(info.label), editor.widget, characters);
}

void CompareForm::addAxis(QLayout& row, size_t index) {
    const AxisControls axis = m_axes[index] = {new QComboBox, new QLineEdit};
    axis.option->setObjectName(QString("compare-option%1").arg(index + 1));
    axis.option->setToolTip(tr("An option to vary, for a heat map. One alone is drawn against the sizes."));
    axis.option->addItem(tr("Nothing"));
    for (const std::string& name : variableOptions())
        axis.option->addItem(QString::fromStdString(findOption(modelOptionTable(), name).label),
                             QString::fromStdString(name));
    axis.values->setObjectName(QString("compare-values%1").arg(index + 1));
    axis.values->setToolTip(tr("Its values, with commas between them"));
    axis.values->setAccessibleName(axis.values->toolTip());
    addLabelled(row, index == 0 ? tr("Vary") : tr("and"), axis.option, 13)->addWidget(axis.values);
    connect(axis.option, &QComboBox::activated, this, [this, axis](int chosen) {
        if (chosen > 0)
            axis.values->setText(
                suggestedValues(axis.option->currentData().toString().toStdString(), m_document.settings().model));
        takeAxes();
    });
    connect(axis.values, &QLineEdit::editingFinished, this, &CompareForm::takeAxes);
}

void CompareForm::edit(const std::string& name, const std::string& value) {
    try {
        if (name == "vary")
            (void)parseAxes(splitList(value));
        m_document.editOption(name, value);
    } catch (const UsageError& error) {
        emit m_document.problem(error.what());
    }
    showSettings();
}

void CompareForm::takeMethods() {
    std::vector<std::string> names;
    for (size_t index = 0; index < m_methods.size(); ++index)
        if (m_methods[index]->isChecked())
            names.push_back(methods()[index].name);
    edit("methods", joinList(names, ","));
}

void CompareForm::takeAxes() {
    QStringList axes;
    for (const AxisControls& axis : m_axes)
        if (axis.option->currentIndex() > 0)
            axes.append(axis.option->currentData().toString() + '=' + axis.values->text());
    edit("vary", axes.join(',').toStdString());
}

void CompareForm::showSettings() {
    const Settings& settings = m_document.settings();
    const std::vector<Method> swept = sweptMethods(settings, true);
    for (size_t index = 0; index < m_methods.size(); ++index)
        m_methods[index]->setChecked(std::ranges::count(swept, methods()[index].method) > 0);
    for (const auto& [name, editor] : m_editors)
        editor.show(findOption(settingsOptionTable(), name).get(settings));
    if (settings.sweep.criteria.empty())
        m_editors.at("criteria").widget->setProperty("text", tr("No pruning"));

    std::vector<SweepAxis> axes;
    try {
        axes = parseAxes(settings.sweep.vary);
    } catch (const UsageError&) {
        axes.clear(); // It came with a project. Running says what is wrong with it.
    }
    for (size_t index = 0; index < m_axes.size(); ++index) {
        const SweepAxis axis = index < axes.size() ? axes[index] : SweepAxis();
        QComboBox* option = m_axes[index].option;
        option->setCurrentIndex(std::max(0, option->findData(QString::fromStdString(axis.option))));
        option->parentWidget()->setVisible(index <= axes.size());
        m_axes[index].values->setText(QString::fromStdString(joinList(axis.values, ",")));
        m_axes[index].values->setVisible(index < axes.size());
    }
}

} // namespace hebb
