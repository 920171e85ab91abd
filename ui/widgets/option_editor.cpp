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
class Steady : public Control {
public:
    Steady() { this->setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override { this->hasFocus() ? Control::wheelEvent(event) : event->ignore(); }
};

OptionEditor choiceEditor(const OptionInfo& info, const Edited& edited) {
    QComboBox* box = new Steady<QComboBox>;
    if (info.automatic)
        box->addItem("auto");
    for (const std::string& choice : info.choices)
        box->addItem(QString::fromStdString(choice));
    QObject::connect(box, &QComboBox::textActivated, box,
                     [edited](const QString& text) { edited(text.toStdString()); });
    return {box, [box](const std::string& value) { box->setCurrentText(QString::fromStdString(value)); }};
}

OptionEditor choicesEditor(const OptionInfo& info, const Edited& edited) {
    auto* button = new QPushButton;
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const std::string& choice : info.choices)
        menu->addAction(QString::fromStdString(choice))->setCheckable(true);
    QObject::connect(menu, &QMenu::triggered, menu, [menu, edited] {
        QStringList chosen;
        for (const QAction* action : menu->actions())
            if (action->isChecked())
                chosen.append(action->text());
        edited(chosen.join(',').toStdString());
    });
    return {button, [button, menu](const std::string& value) {
                const QStringList chosen = QString::fromStdString(value).split(',', Qt::SkipEmptyParts);
                for (QAction* action : menu->actions())
                    action->setChecked(chosen.contains(action->text()));
                button->setText(chosen.isEmpty()     ? "auto"
                                : chosen.size() <= 2 ? chosen.join(", ")
                                                     : QString("%1 chosen").arg(chosen.size()));
            }};
}

OptionEditor flagEditor(const Edited& edited) {
    auto* box = new QCheckBox;
    QObject::connect(box, &QCheckBox::clicked, box, [edited](bool on) { edited(on ? "true" : "false"); });
    return {box, [box](const std::string& value) { box->setChecked(value == "true"); }};
}

OptionEditor integerEditor(const OptionInfo& info, const Edited& edited) {
    QSpinBox* box = new Steady<QSpinBox>;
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
        line->setPlaceholderText("auto");
    QObject::connect(line, &QLineEdit::editingFinished, line,
                     [line, edited] { edited(line->text().trimmed().toStdString()); });
    return {line, [line, automatic = info.automatic](const std::string& value) {
                line->setText(automatic && value == "auto" ? QString() : QString::fromStdString(value));
            }};
}

} // namespace

OptionEditor makeOptionEditor(const OptionInfo& info, const Edited& edited) {
    const bool single = !info.automatic && !info.list;
    OptionEditor editor = !info.choices.empty() ? (info.list ? choicesEditor : choiceEditor)(info, edited)
                          : info.kind == OptionKind::Flag && single    ? flagEditor(edited)
                          : info.kind == OptionKind::Integer && single ? integerEditor(info, edited)
                                                                       : textEditor(info, edited);
    editor.widget->setObjectName(QString::fromStdString(info.name));
    editor.widget->setAccessibleName(QString::fromStdString(info.label));
    editor.widget->setToolTip("<p>" + withLabels(QString::fromStdString(info.help)).toHtmlEscaped() + "</p>");
    return editor;
}

} // namespace hebb
