#include "ui/lessons/knob_panel.h"

#include "ui/lessons/lesson_player.h"
#include "ui/widgets/rule_editor.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

#include <cmath>

namespace hebb {
namespace {

constexpr int fineNotches = 200;
constexpr int widestCell = 22; // In lines of text.

bool isWhole(const Knob& knob) {
    return knob.kind == OptionKind::Integer;
}

int notchesOf(const Knob& knob) {
    return isWhole(knob) && !knob.log ? int(knob.most - knob.least) : fineNotches;
}

double placeOf(const Knob& knob, double value) {
    return knob.log ? std::log(value) : value;
}

int notchOf(const Knob& knob, double value) {
    const double least = placeOf(knob, knob.least);
    return int(std::lround(notchesOf(knob) * (placeOf(knob, value) - least) / (placeOf(knob, knob.most) - least)));
}

double valueAt(const Knob& knob, int notch) {
    const double place =
        std::lerp(placeOf(knob, knob.least), placeOf(knob, knob.most), double(notch) / notchesOf(knob));
    const double value = knob.log ? std::exp(place) : place;
    return std::clamp(isWhole(knob) ? std::round(value) : *parseNumber(roundedNumber(value, 3)), knob.least, knob.most);
}

} // namespace

KnobPanel::KnobPanel(LessonPlayer& player, QWidget* parent)
    : QWidget(parent), m_player(player), m_row(new QHBoxLayout(this)), m_small(new QHBoxLayout),
      m_more(new QToolButton) {
    m_row->setContentsMargins({});
    m_row->setSpacing(16);
    m_row->addLayout(m_small, 1);
    m_small->addStretch();
    m_more->setObjectName("moreKnobs");
    m_more->setText(tr("More"));
    m_more->setToolTip(tr("Show the other controls (M)"));
    m_more->setShortcut(Qt::Key_M);
    m_more->setCheckable(true);
    m_row->addWidget(m_more, 0, Qt::AlignBottom | Qt::AlignRight);
    connect(m_more, &QToolButton::toggled, this, &KnobPanel::showState);
    connect(&player, &LessonPlayer::opened, this, &KnobPanel::rebuild);
    connect(&player, &LessonPlayer::stateChanged, this, &KnobPanel::showState);
}

void KnobPanel::rebuild() {
    qDeleteAll(std::exchange(m_cells, {}));
    const std::vector<Knob>& knobs = m_player.kind().knobs;
    // Editors are tall and need the width, so the other controls stand in a column beside them.
    const bool editors = std::ranges::count(knobs, OptionKind::Text, &Knob::kind) > 0;
    m_small->setDirection(editors ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    m_small->setSpacing(editors ? 2 : 16);
    for (const Knob& knob : knobs) {
        if (knob.kind == OptionKind::Text)
            m_row->insertWidget(m_row->count() - 1, m_cells.emplace_back(makeRuleEditor(knob)), 4);
        else
            m_small->insertWidget(m_small->count() - 1, m_cells.emplace_back(makeCell(knob)), int(!editors));
    }
    m_textStep = -1;
}

QWidget* KnobPanel::makeRuleEditor(const Knob& knob) {
    auto* editor = new RuleEditor(QString::fromStdString(knob.label), knob.automatic ? tr("None") : QString());
    editor->setObjectName("knob-" + QString::fromStdString(knob.name));
    editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(editor, &RuleEditor::edited, this,
            [this, &knob](const std::string& rule) { m_player.set({{knob.name, rule}}); });
    return editor;
}

QWidget* KnobPanel::makeCell(const Knob& knob) {
    QWidget* control = nullptr;
    if (knob.choices.empty()) {
        auto* slider = new QSlider(Qt::Horizontal);
        slider->setRange(0, notchesOf(knob));
        connect(slider, &QSlider::actionTriggered, this, [this, slider, &knob](int action) {
            double value = valueAt(knob, slider->sliderPosition());
            // Several notches of a logarithmic scale can round to one whole number, but a key must always move it.
            const int key = int(action == QSlider::SliderSingleStepAdd) - int(action == QSlider::SliderSingleStepSub);
            if (isWhole(knob) && key != 0)
                value = std::clamp(knob.number(m_player.state().settings.at(knob.name)) + key, knob.least, knob.most);
            m_player.set({{knob.name, exactNumber(value)}});
        });
        control = slider;
    } else {
        auto* list = new QComboBox;
        for (const std::string& choice : knob.choices)
            list->addItem(QString::fromStdString(choice));
        connect(list, &QComboBox::activated, this,
                [this, &knob](int index) { m_player.set({{knob.name, knob.choices[index]}}); });
        control = list;
    }
    control->setObjectName("knob-" + QString::fromStdString(knob.name));
    control->setAccessibleName(QString::fromStdString(knob.label));
    control->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);

    auto* cell = new QWidget;
    cell->setToolTip("<p>" + QString::fromStdString(knob.help).toHtmlEscaped());
    cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // A changing number must not move the slider.
    auto* column = new QVBoxLayout(cell);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(new QLabel(QString::fromStdString(knob.label)));
    column->addWidget(control, 1);
    return cell;
}

void KnobPanel::showState() {
    const std::vector<Knob>& knobs = m_player.kind().knobs;
    const OptionValues& settings = m_player.state().settings;
    m_more->setVisible(std::ranges::any_of(knobs, [this](const Knob& knob) { return m_player.folds(knob); }));
    const bool moved = std::exchange(m_presenting, m_player.presenting()) != m_player.presenting();
    if (std::exchange(m_textStep, m_player.textStep()) != m_player.textStep() || moved) {
        const OptionValues& ofStep = m_player.file().steps[m_textStep].settings;
        m_more->setChecked(
            (!m_presenting || !m_player.currentStep().controls) &&
            std::ranges::any_of(knobs, [&](const Knob& knob) { return knob.folded && ofStep.contains(knob.name); }));
    }
    m_row->setStretch(0, 0);
    for (size_t index = 0; index < knobs.size(); ++index) {
        const Knob& knob = knobs[index];
        const std::string& text = settings.at(knob.name);
        const auto& [other, wanted] = knob.onlyWith;
        QWidget* cell = m_cells[qsizetype(index)];
        cell->setVisible((!m_player.folds(knob) || m_more->isChecked()) &&
                         (other.empty() || settings.at(std::string(other)) == wanted));
        if (auto* editor = qobject_cast<RuleEditor*>(cell)) {
            editor->setRule(text);
            continue;
        }
        cell->setMaximumWidth(widestCell * fontMetrics().height());
        if (!cell->isHidden())
            m_row->setStretch(0, 1);
        if (auto* list = cell->findChild<QComboBox*>()) {
            list->setCurrentIndex(knob.choice(text));
            continue;
        }
        cell->findChild<QLabel*>()->setText(
            QString::fromStdString(concat(knob.label, " = ", roundedNumber(knob.number(text)))));
        if (auto* slider = cell->findChild<QSlider*>(); !slider->isSliderDown())
            slider->setValue(notchOf(knob, knob.number(text)));
    }
}

} // namespace hebb
