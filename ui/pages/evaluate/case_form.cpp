#include "ui/pages/evaluate/case_form.h"

#include "core/base/text.h"
#include "core/io/import/series/date_parts.h"
#include "core/io/import/tables/cell_text.h"
#include "ui/pages/evaluate/controls.h"
#include "ui/theme/parts.h"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// Scrolling the form must not change the values that pass under the pointer.
template <class Control>
class NoWheel : public Control {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

template <class Control>
Control* fieldFor(const char* kind, int input, const Column& column) {
    auto* control = namedControl<Control>(QString(kind) + QString::number(input), QString::fromStdString(column.name));
    control->setToolTip(plainToolTip(control->accessibleName()));
    return control;
}

/// A field for dates has this property: the DateOrder in which its column was written.
constexpr const char* dateOrderProperty = "dateOrder";

/// NaN for a blank, and nothing for text that is no finite number or, in a field for dates, no date.
std::optional<double> numberIn(const QLineEdit& line) {
    if (line.text().trimmed().isEmpty())
        return NAN;
    if (const QVariant order = line.property(dateOrderProperty); order.isValid()) {
        const Spelling spelling = readSpelling(line.text().trimmed().toStdString());
        return spelling.date ? spelling.values[order.toInt()] : std::nullopt;
    }
    const std::optional<double> number = parseNumber(line.text().trimmed().toStdString());
    return number && std::isfinite(*number) ? number : std::nullopt;
}

} // namespace

CaseForm::CaseForm(QWidget* parent) : QScrollArea(parent) {
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAutoFillBackground(false);
}

void CaseForm::setInputs(const Schema& schema, const std::vector<std::vector<double>>& grids) {
    m_schema = schema;
    const std::vector<Column> inputs = withoutDateParts(schema).inputs;
    m_show.clear();
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    form->setContentsMargins(0, 0, 6, 0);
    for (int input = 0; input < std::min(std::ssize(grids), std::ssize(inputs)); ++input) {
        const Column& column = inputs[input];
        const QString name = QString::fromStdString(column.name);
        QLabel* label =
            makeLabel(TextRole::Body, fontMetrics().elidedText(name, Qt::ElideMiddle, 9 * fontMetrics().height()));
        label->setToolTip(plainToolTip(name));
        form->addRow(label,
                     column.categorical() ? categoryField(input, column) : numberField(input, column, grids[input]));
    }
    if (inputs.size() > grids.size())
        form->addRow(
            makeParagraph(TextRole::Note, "otherInputs",
                          tr("The other %1 inputs keep their typical values.").arg(inputs.size() - grids.size())));
    setWidget(fields);
    fields->setAutoFillBackground(false);
}

QWidget* CaseForm::categoryField(int input, const Column& column) {
    QComboBox* box = fieldFor<NoWheel<QComboBox>>("caseCategory", input, column);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->addItem(tr("(missing)"));
    for (const std::string& category : column.categories)
        box->addItem(QString::fromStdString(category));
    connect(box, &QComboBox::activated, this,
            [this, input](int index) { setValue(input, index > 0 ? index - 1.0 : NAN); });
    m_show.emplace_back([box](double value) { box->setCurrentIndex(std::isnan(value) ? 0 : int(value) + 1); });
    return box;
}

QWidget* CaseForm::numberField(int input, const Column& column, const std::vector<double>& grid) {
    auto* line = fieldFor<QLineEdit>("caseNumber", input, column);
    line->setPlaceholderText(tr("missing"));
    const ColumnReading* const reading = dateReadingOf(m_schema, input);
    const bool dates = reading != nullptr;
    const bool hours = dates && (std::ranges::count(reading->cycles, "hour") > 0 || grid.back() - grid.front() < 1);
    if (dates)
        line->setProperty(dateOrderProperty, int(reading->dateOrder.value_or(DateOrder::DayFirst)));
    line->setFixedWidth((hours ? 10 : dates ? 6 : 5) * fontMetrics().height());
    QSlider* slider = fieldFor<NoWheel<QSlider>>("caseSlider", input, column);
    slider->setOrientation(Qt::Horizontal);
    slider->setRange(0, int(grid.size()) - 1);
    slider->setEnabled(grid.size() > 1);
    const auto slide = [slider, grid](double value) {
        if (std::isnan(value))
            return;
        const QSignalBlocker blocker(slider);
        slider->setValue(
            int(std::ranges::min_element(grid, {}, [value](double point) { return std::abs(point - value); }) -
                grid.begin()));
    };
    // Enough digits to tell the slider's steps apart.
    const double size = std::max(std::abs(grid.front()), std::abs(grid.back()));
    const int digits = grid.size() > 1 ? int(std::log10(std::max(size / (grid[1] - grid[0]), size))) + 2 : 6;
    const auto type = [line, dates, perDay = hours ? 24 * 60 : 1](double value, int shown) {
        line->setText(QString::fromStdString(std::isnan(value) ? ""
                                             : dates           ? dateText(std::round(value * perDay) / perDay)
                                                               : roundedNumber(value, std::clamp(shown, 3, 17))));
        line->setCursorPosition(0);
    };
    connect(line, &QLineEdit::textEdited, this, [=, this] {
        slide(numberIn(*line).value_or(NAN));
        setValue(input, numberIn(*line).value_or(NAN));
    });
    connect(slider, &QSlider::valueChanged, this, [=, this](int point) {
        type(grid[point], digits);
        setValue(input, numberIn(*line).value_or(NAN));
    });
    m_show.emplace_back([=, this](double value) {
        slide(value);
        type(value, std::max(digits, 6));
        m_values[input] = numberIn(*line).value_or(NAN);
    });
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->addWidget(line);
    row->addWidget(slider, 1);
    return both;
}

void CaseForm::setValue(int input, double value) {
    m_values[input] = value;
    updateDateParts(m_schema, m_values);
    emit changed();
}

void CaseForm::setValues(const VectorD& values) {
    m_values = values;
    for (Index input = 0; const auto& show : m_show)
        show(values[input++]);
    updateDateParts(m_schema, m_values);
    emit changed();
}

QString CaseForm::unreadable() const {
    for (const QLineEdit* line : widget()->findChildren<QLineEdit*>())
        if (!numberIn(*line))
            return (line->property(dateOrderProperty).isValid() ? tr("%1 needs a date, such as 2024-01-31.")
                                                                : tr("%1 needs a number, such as 2.5."))
                .arg(line->accessibleName());
    return {};
}

} // namespace hebb
