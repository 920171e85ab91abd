#include "ui/widgets/rule_editor.h"

#include "core/base/text.h"
#include "ui/results/option_words.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>

#include <cmath>
#include <memory>

namespace hebb {
namespace {

constexpr int pauseMilliseconds = 500;
constexpr int mostSliders = 8;
constexpr int cellsInRow = 3; // The list of presets takes the first.
constexpr int notchesPerDecade = 30;
// A slider sets a parameter's size from 0.0001 to 1000, and leaves its sign.
constexpr int leastNotch = -4 * notchesPerDecade;
constexpr int mostNotch = 3 * notchesPerDecade;

/// As tall as two lines of its font, and taller if there is room.
class ShortTextEdit : public QPlainTextEdit {
public:
    [[nodiscard]] QSize sizeHint() const override {
        return {200, 2 * (fontMetrics().lineSpacing() + frameWidth() + int(document()->documentMargin()) + 3)};
    }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }
};

QString titleOf(const TypedRule& rule) {
    return rule.preset() != nullptr ? QString::fromStdString(rule.preset()->title) : RuleEditor::tr("Your own");
}

/// The rule with what its sliders show written into it, to be kept where there are none.
std::string withAllValues(TypedRule rule) {
    for (const TypedRule::Parameter& parameter : rule.parameters)
        if (parameter.length == 0)
            rule.text = rule.with(parameter, parameter.value);
    return std::move(rule.text);
}

} // namespace

RuleEditor::RuleEditor(const QString& label, const QString& none, QWidget* parent)
    : QWidget(parent), m_optional(!none.isEmpty()), m_presets(new QComboBox), m_text(new ShortTextEdit),
      m_fault(makeParagraph(TextRole::Body, "ruleFault")), m_sliderGrid(new QGridLayout) {
    if (m_optional)
        m_presets->addItem(none, QString(""));
    for (const RulePreset& preset : rulePresets())
        m_presets->addItem(QString::fromStdString(preset.title), QString::fromStdString(preset.name));
    m_presets->setObjectName("rulePresets");
    m_presets->setPlaceholderText(tr("Your own"));
    m_presets->setAccessibleName(tr("%1: presets").arg(label));
    m_presets->setToolTip(tr("Start from a rule of the textbooks"));
    m_presets->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_text->setObjectName("ruleText");
    m_text->setAccessibleName(label);
    m_text->setPlaceholderText(tr("Type a rule, such as dw = eta*y*(x - y*w)"));
    m_text->setToolTip(
        tr("<p>x is a synapse's input, w its weight and y the neuron's output. A line dw = … changes w, "
           "and likewise for any name. sum, mean and norm run over a neuron's synapses. Any other name "
           "gets a slider. Put ; between lines. Greek letters and forms such as τ dθ/dt = y² − θ work too."));
    m_text->setTabChangesFocus(true);

    auto* heading = new QHBoxLayout;
    heading->setSpacing(6);
    heading->addWidget(new QLabel(label));
    heading->addWidget(m_presets, 1);
    m_sliderGrid->addLayout(heading, 0, 0);
    m_sliderGrid->setHorizontalSpacing(10);
    for (int place = 0; place < cellsInRow; ++place)
        m_sliderGrid->setColumnStretch(place, place == 0 ? 6 : 5);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addLayout(m_sliderGrid);
    column->addWidget(m_text, 1);
    column->addWidget(m_fault);
    for (int index = 0; index < mostSliders; ++index)
        addSlider(index);
    setTabOrder(m_sliders.last()->findChild<QSlider*>(), m_text);

    m_pause.setSingleShot(true);
    m_pause.setInterval(pauseMilliseconds);
    connect(m_text, &QPlainTextEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(&m_pause, &QTimer::timeout, this, &RuleEditor::commit);
    connect(m_presets, &QComboBox::activated, this,
            [this] { choose(m_presets->currentData().toString().toStdString()); });
    showRule();
}

void RuleEditor::addSlider(int index) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(leastNotch, mostNotch);
    slider->setMinimumWidth(30);
    slider->setToolTip(tr("Writes this name's value into the rule"));
    connect(slider, &QSlider::actionTriggered, this, [this, slider, index] {
        const double size =
            *parseNumber(roundedNumber(std::pow(10, double(slider->sliderPosition()) / notchesPerDecade), 2));
        if (!commit() || index >= std::ssize(m_rule.parameters))
            return;
        const TypedRule::Parameter& parameter = m_rule.parameters[index];
        replaceText(m_rule.with(parameter, std::copysign(size, parameter.value)));
        commit();
    });
    auto* cell = m_sliders.emplace_back(new QWidget);
    cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(cell);
    row->setContentsMargins({});
    row->setSpacing(4);
    row->addWidget(makeLabel(TextRole::Body));
    row->addWidget(slider, 1);
    m_sliderGrid->addWidget(cell, (index + 1) / cellsInRow, (index + 1) % cellsInRow);
}

void RuleEditor::setRule(const std::string& rule) {
    if (rule == m_value)
        return;
    m_rule = rule.empty() ? TypedRule() : parseRule(rule);
    m_value = rule;
    showRule();
}

void RuleEditor::choose(const std::string& rule) {
    rule == m_value ? showRule() : setRule(rule);
    emit edited(m_value);
}

std::optional<std::string> RuleEditor::commit() {
    m_pause.stop();
    const std::string text = m_text->toPlainText().toStdString();
    try {
        if (text == m_rule.text)
            showRule();
        else if (trimmed(text).empty() && !m_optional)
            throw ExpressionError(text, 0, "Type a rule, or choose one from the list.");
        else
            choose(trimmed(text).empty() ? "" : text);
        return m_value;
    } catch (const ExpressionError& error) {
        showFault(error);
        return std::nullopt;
    }
}

void RuleEditor::replaceText(const std::string& text) {
    if (m_text->toPlainText().toStdString() == text)
        return;
    m_text->selectAll(); // Unlike setPlainText, this can be undone.
    m_text->insertPlainText(QString::fromStdString(text));
}

void RuleEditor::showRule() {
    replaceText(m_rule.text);
    m_pause.stop();
    m_text->setExtraSelections({});
    m_fault->hide();
    m_presets->setCurrentIndex(m_value.empty() ? 0 : m_presets->findText(titleOf(m_rule)));
    for (size_t index = 0; QWidget * cell : std::as_const(m_sliders)) {
        cell->setVisible(index < m_rule.parameters.size());
        if (index >= m_rule.parameters.size())
            continue;
        const TypedRule::Parameter& parameter = m_rule.parameters[index++];
        const QString name = QString::fromStdString(parameter.name);
        auto* label = cell->findChild<QLabel*>();
        auto* slider = cell->findChild<QSlider*>();
        label->setText(tr("%1 = %2").arg(name, QString::fromStdString(roundedNumber(parameter.value))));
        slider->setObjectName("parameter-" + name);
        slider->setAccessibleName(name);
        // A changing number must not move the slider under the pointer.
        label->setMinimumWidth(slider->isSliderDown() ? label->width() : 0);
        label->setMaximumWidth(slider->isSliderDown() ? label->width() : QWIDGETSIZE_MAX);
        if (!slider->isSliderDown())
            slider->setValue(int(std::lround(notchesPerDecade * std::log10(std::abs(parameter.value) + 1e-9))));
    }
}

void RuleEditor::showFault(const ExpressionError& error) {
    const QByteArray bytes = m_text->toPlainText().toUtf8();
    const qsizetype place = QString::fromUtf8(bytes.left(qsizetype(error.position))).size();
    QTextEdit::ExtraSelection mark{QTextCursor(m_text->document()), {}};
    mark.cursor.setPosition(int(std::max<qsizetype>(0, std::min(place, m_text->toPlainText().size() - 1))));
    mark.cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
    mark.format.setBackground(QColor(0xc6, 0x28, 0x28));
    mark.format.setForeground(Qt::white);
    m_text->setExtraSelections({mark});
    m_fault->setText(QString::fromStdString(error.cause));
    m_fault->show();
}

OptionEditor makeRuleButton(const OptionInfo& option, const std::function<void(const std::string&)>& edited) {
    const QString label = QString::fromStdString(option.label);
    const QString help = withLabels(QString::fromStdString(option.help));
    auto* button = new QPushButton;
    button->setObjectName(QString::fromStdString(option.name));
    button->setAccessibleName(label);
    button->setToolTip(plainToolTip(help));
    const auto current = std::make_shared<std::string>();
    QObject::connect(button, &QPushButton::clicked, button, [=] {
        auto* dialog = new QDialog(button);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(label);
        auto* editor = new RuleEditor(RuleEditor::tr("Rule"), RuleEditor::tr("None"));
        editor->setRule(*current);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        auto* column = new QVBoxLayout(dialog);
        column->addWidget(makeParagraph(TextRole::Note, "ruleHelp", help));
        column->addWidget(editor, 1);
        column->addWidget(withEveryTabStop(buttons));
        QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
        QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=] {
            const std::optional<std::string> rule = editor->commit();
            if (!rule)
                return;
            dialog->accept();
            edited(rule->empty() ? *rule : withAllValues(parseRule(*rule)));
        });
        resizeWithinScreen(*dialog, {760, 280});
        dialog->open();
    });
    return {button, [button, current](const std::string& value) {
                *current = value;
                button->setText((value.empty() ? RuleEditor::tr("None") : titleOf(parseRule(value))) + u'…');
            }};
}

} // namespace hebb
