#include "ui/widgets/option_editor.h"

#include "ui/results/option_words.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QWheelEvent>

namespace hebb {
namespace {

using Edited = std::function<void(const std::string&)>;

/// Scrolling a form must not change the values that pass under the pointer.
template <class Control>
class WheelNeedsFocus : public Control {
public:
    WheelNeedsFocus() { this->setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override { this->hasFocus() ? Control::wheelEvent(event) : event->ignore(); }
};

OptionEditor choiceEditor(const OptionInfo& info, const Edited& edited) {
    QComboBox* box = new WheelNeedsFocus<QComboBox>;
    std::vector<std::string> values =
        info.kind == OptionKind::Flag ? std::vector<std::string>{"true", "false"} : info.choices;
    if (info.automatic)
        values.insert(values.begin(), "auto");
    for (const std::string& value : values)
        box->addItem(valueLabel(info, value), QString::fromStdString(value));
    QObject::connect(box, &QComboBox::activated, box,
                     [box, edited] { edited(box->currentData().toString().toStdString()); });
    return {box,
            [box](const std::string& value) { box->setCurrentIndex(box->findData(QString::fromStdString(value))); }};
}

OptionEditor choicesEditor(const OptionInfo& info, const Edited& edited) {
    auto* button = new QPushButton;
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const std::string& choice : info.choices) {
        QAction* action = menu->addAction(valueLabel(info, choice));
        action->setData(QString::fromStdString(choice));
        action->setCheckable(true);
    }
    QObject::connect(menu, &QMenu::triggered, menu, [menu, edited] {
        QStringList chosen;
        for (const QAction* action : menu->actions())
            if (action->isChecked())
                chosen.append(action->data().toString());
        edited(chosen.join(',').toStdString());
    });
    return {button, [button, menu, info](const std::string& value) {
                const QStringList chosen = QString::fromStdString(value).split(',', Qt::SkipEmptyParts);
                for (QAction* action : menu->actions())
                    action->setChecked(chosen.contains(action->data().toString()));
                button->setText(chosen.size() <= 1 ? valueLabel(info, value)
                                                   : QObject::tr("%1 chosen").arg(chosen.size()));
            }};
}

OptionEditor flagEditor(const Edited& edited) {
    auto* box = new QCheckBox;
    QObject::connect(box, &QCheckBox::clicked, box, [edited](bool on) { edited(on ? "true" : "false"); });
    return {box, [box](const std::string& value) { box->setChecked(value == "true"); }};
}

OptionEditor integerEditor(const OptionInfo& info, const Edited& edited) {
    QSpinBox* box = new WheelNeedsFocus<QSpinBox>;
    box->setRange(int(info.least), int(info.most));
    box->setKeyboardTracking(false);
    box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(box, &QSpinBox::valueChanged, box, [edited](int value) { edited(std::to_string(value)); });
    return {box, [box](const std::string& value) {
                const QSignalBlocker blocker(box);
                box->setValue(std::stoi(value));
            }};
}

OptionEditor textEditor(const OptionInfo& info, const Edited& edited) {
    auto* line = new QLineEdit;
    if (info.automatic || info.list)
        line->setPlaceholderText(QObject::tr("Automatic"));
    QObject::connect(line, &QLineEdit::editingFinished, line,
                     [line, edited] { edited(line->text().trimmed().toStdString()); });
    return {line, [line, automatic = info.automatic](const std::string& value) {
                line->setText(automatic && value == "auto" ? QString() : QString::fromStdString(value));
            }};
}

} // namespace

OptionEditor makeOptionEditor(const OptionInfo& info, const Edited& edited) {
    const bool single = !info.automatic && !info.list;
    OptionEditor editor = !info.choices.empty()           ? (info.list ? choicesEditor : choiceEditor)(info, edited)
                          : info.kind == OptionKind::Flag ? (single ? flagEditor(edited) : choiceEditor(info, edited))
                          : info.kind == OptionKind::Integer && single ? integerEditor(info, edited)
                                                                       : textEditor(info, edited);
    editor.widget->setObjectName(QString::fromStdString(info.name));
    editor.widget->setAccessibleName(QString::fromStdString(info.label));
    editor.widget->setToolTip("<p>" + withLabels(QString::fromStdString(info.help)).toHtmlEscaped() + "</p>");
    return editor;
}

} // namespace hebb
