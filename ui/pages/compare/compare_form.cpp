#include "ui/pages/compare/compare_form.h"

#include "core/base/error.h"
#include "core/study/sweep_plan.h"
#include "ui/document/document.h"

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

void addLabelled(QBoxLayout& row, const QString& text, QWidget* control, int stretch = 0) {
    auto* label = new QLabel(text);
    label->setBuddy(control);
    row.addWidget(label);
    row.addWidget(control, stretch);
}

} // namespace

CompareForm::CompareForm(Document& document, QWidget* parent) : QWidget(parent), m_document(document) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    std::array<QHBoxLayout*, 3> rows{};
    for (QHBoxLayout*& row : rows) {
        row = new QHBoxLayout;
        row->setSpacing(6);
        column->addLayout(row);
    }
    addMethods(*rows[0]);
    addOption(*rows[1], "sizes", 3);
    addOption(*rows[1], "criteria", 2);
    addOption(*rows[1], "folds", 1);
    addOption(*rows[1], "repeats", 1);
    for (size_t index = 0; index < m_axes.size(); ++index)
        addAxis(*rows[2], index);
    connect(&document, &Document::settingsChanged, this, &CompareForm::showSettings);
    showSettings();
}

void CompareForm::addMethods(QBoxLayout& row) {
    for (const MethodInfo& method : methods()) {
        auto* box = m_methods.emplace_back(new QCheckBox(QString::fromStdString(method.title)));
        box->setObjectName(QString::fromStdString("compare-" + method.name));
        box->setToolTip(QString::fromStdString(method.title + ": " + method.summary));
        connect(box, &QCheckBox::clicked, this, &CompareForm::takeMethods);
        row.addWidget(box);
    }
    row.addStretch();
}

void CompareForm::addOption(QBoxLayout& row, const std::string& name, int stretch) {
    const OptionInfo& info = findOption(settingsOptionTable(), name);
    const OptionEditor& editor = m_editors[name] =
        makeOptionEditor(info, [this, name](const std::string& value) { edit(name, value); });
    editor.widget->setObjectName(QString::fromStdString("compare-" + name));
    editor.widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    addLabelled(row, QString::fromStdString(info.label), editor.widget, stretch);
}

void CompareForm::addAxis(QBoxLayout& row, size_t index) {
    const AxisControls axis = m_axes[index] = {new QComboBox, new QLineEdit};
    axis.option->setObjectName(QString("compare-option%1").arg(index + 1));
    axis.option->setToolTip(tr("An option to vary. One alone is drawn against the sizes."));
    axis.option->addItem(tr("none"));
    for (const std::string& name : variableOptions())
        axis.option->addItem(QString::fromStdString(name));
    axis.values->setObjectName(QString("compare-values%1").arg(index + 1));
    axis.values->setToolTip(tr("Its values, with commas between them"));
    axis.values->setAccessibleName(axis.values->toolTip());
    addLabelled(row, index == 0 ? tr("Heat map over") : tr("and"), axis.option);
    row.addWidget(axis.values, 1);
    connect(axis.option, &QComboBox::activated, this, [this, axis](int chosen) {
        if (chosen > 0)
            axis.values->setText(
                suggestedValues(axis.option->currentText().toStdString(), m_document.settings().model));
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
            axes.append(axis.option->currentText() + '=' + axis.values->text());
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
        m_editors.at("criteria").widget->setProperty("text", tr("no pruning"));

    std::vector<SweepAxis> axes;
    try {
        axes = parseAxes(settings.sweep.vary);
    } catch (const UsageError&) {
        axes.clear(); // Typed into the set-up panel. Running says what is wrong with it.
    }
    for (size_t index = 0; index < m_axes.size(); ++index) {
        const SweepAxis axis = index < axes.size() ? axes[index] : SweepAxis();
        QComboBox* option = m_axes[index].option;
        option->setCurrentIndex(std::max(0, option->findText(QString::fromStdString(axis.option))));
        option->setEnabled(index <= axes.size());
        m_axes[index].values->setText(QString::fromStdString(joinList(axis.values, ",")));
        m_axes[index].values->setEnabled(index < axes.size());
    }
}

} // namespace hebb
