#include "ui/widgets/figure_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFontDatabase>
#include <QFormLayout>

#include <cmath>

namespace hebb {
namespace {

/// Its minimum, zero, reads "Automatic". Other values under the least that it takes count as that least.
class OptionalSpinBox : public QDoubleSpinBox {
public:
    OptionalSpinBox(double least, double most, double usual, int decimals) {
        setSpecialValueText(tr("Automatic"));
        setKeyboardTracking(false);
        configure(least, most, usual, decimals);
        connect(this, &QDoubleSpinBox::valueChanged, this, [this](double number) {
            if (number > 0 && number < m_least)
                setValue(m_least);
        });
    }

    void configure(double least, double most, double usual, int decimals) {
        const double unit = std::pow(10.0, decimals);
        m_least = std::ceil(least * unit) / unit;
        m_usual = usual;
        setDecimals(decimals);
        setRange(0, most);
    }

    void stepBy(int steps) override {
        const double next = value() == 0 ? m_usual : value() + steps * singleStep();
        setValue(next < m_least ? 0 : next);
    }

private:
    double m_least = 0;
    double m_usual = 0;
};

std::optional<double> valueOf(const QDoubleSpinBox* box, double factor = 1) {
    return box->value() > 0 ? std::optional(box->value() * factor) : std::nullopt;
}

QComboBox* comboOf(const QStringList& items) {
    auto* combo = new QComboBox;
    combo->addItems(items);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return combo;
}

QDoubleSpinBox* spinBoxFor(const char* name, double usual, int decimals, const QString& suffix) {
    const OptionInfo& info = findOption(exportOptionTable(), name);
    auto* box = new OptionalSpinBox(info.least, info.most, usual, decimals);
    box->setSuffix(suffix);
    return box;
}

} // namespace

FigureForm::FigureForm(QWidget* parent)
    : QWidget(parent), m_format(comboOf({"SVG", "PDF", "PNG", tr("Numbers as CSV")})),
      m_preset(comboOf({tr("Automatic"), tr("One column (85 mm)"), tr("Two columns (170 mm)"), tr("Slide (16:9)")})),
      m_unit(comboOf({tr("Millimetres"), tr("Inches")})), m_width(new OptionalSpinBox(0, 0, 0, 0)),
      m_height(new OptionalSpinBox(0, 0, 0, 0)),
      m_font(comboOf(QStringList(tr("Default")) + QFontDatabase::families())),
      m_fontSize(spinBoxFor("font-size", 8, 1, tr(" pt"))), m_dpi(spinBoxFor("dpi", 300, 0, tr(" dpi"))),
      m_legend(comboOf({tr("Automatic"), tr("Above"), tr("Below"), tr("At the right"), tr("Inside"), tr("None")})),
      m_greyscale(new QCheckBox) {
    auto* form = new QFormLayout(this);
    const auto addRow = [&](const char* name, QWidget* field, const QString& label, const QString& help) {
        field->setObjectName(name);
        field->setToolTip(help);
        form->addRow(label, field);
    };
    const auto addOption = [&](const char* name, QWidget* field) {
        const OptionInfo& info = findOption(exportOptionTable(), name);
        addRow(name, field, QString::fromStdString(info.label), QString::fromStdString(info.help));
    };
    addOption("format", m_format);
    addOption("figure-preset", m_preset);
    addRow("figure-width", m_width, tr("Width"), tr("In place of the preset's width. 0 is automatic."));
    addRow("figure-height", m_height, tr("Height"), tr("0 is automatic: the height that suits the chart."));
    addRow("figure-unit", m_unit, tr("Unit"), tr("Of the width and the height"));
    addOption("font", m_font);
    addOption("font-size", m_fontSize);
    addOption("dpi", m_dpi);
    addOption("legend", m_legend);
    addOption("greyscale", m_greyscale);
    m_fontSize->setSingleStep(0.5);
    m_dpi->setSingleStep(50);
    showSize({}, {});

    connect(m_unit, &QComboBox::currentIndexChanged, this, [this] { showSize(options().width, options().height); });
    connect(m_preset, &QComboBox::activated, this, [this] { showSize({}, {}); });
    connect(this, &FigureForm::changed, this, [this] { m_dpi->setEnabled(options().format == FigureFormat::Png); });
    for (QComboBox* combo : {m_format, m_preset, m_font, m_legend})
        connect(combo, &QComboBox::currentIndexChanged, this, &FigureForm::changed);
    for (QDoubleSpinBox* box : {m_width, m_height, m_fontSize, m_dpi})
        connect(box, &QDoubleSpinBox::valueChanged, this, &FigureForm::changed);
    connect(m_greyscale, &QCheckBox::toggled, this, &FigureForm::changed);
}

void FigureForm::showSize(std::optional<double> width, std::optional<double> height) {
    const bool inches = m_unit->currentIndex() == 1;
    const double unit = m_millimetresPerUnit = inches ? millimetresPerInch : 1;
    const auto show = [&](QDoubleSpinBox* box, std::optional<double> length, double usual) {
        static_cast<OptionalSpinBox*>(box)->configure(smallestFigure / unit, largestFigure / unit, usual / unit,
                                                      inches ? 2 : 1);
        box->setSuffix(inches ? tr(" in") : tr(" mm"));
        box->setSingleStep(inches ? 0.25 : 5);
        box->setValue(length.value_or(0) / unit);
    };
    show(m_width, width, 85);
    show(m_height, height, 60);
}

ExportOptions FigureForm::options() const {
    return {.format = FigureFormat(m_format->currentIndex()),
            .preset = FigurePreset(m_preset->currentIndex()),
            .width = valueOf(m_width, m_millimetresPerUnit),
            .height = valueOf(m_height, m_millimetresPerUnit),
            .font = m_font->currentIndex() > 0 ? m_font->currentText().toStdString() : "",
            .fontSize = valueOf(m_fontSize),
            .dpi = valueOf(m_dpi),
            .legend = LegendPosition(m_legend->currentIndex()),
            .greyscale = m_greyscale->isChecked()};
}

void FigureForm::setOptions(const ExportOptions& options) {
    m_format->setCurrentIndex(int(options.format));
    m_preset->setCurrentIndex(int(options.preset));
    showSize(options.width, options.height);
    m_font->setCurrentIndex(std::max(0, m_font->findText(QString::fromStdString(options.font))));
    m_fontSize->setValue(options.fontSize.value_or(0));
    m_dpi->setValue(options.dpi.value_or(0));
    m_legend->setCurrentIndex(int(options.legend));
    m_greyscale->setChecked(options.greyscale);
    emit changed();
}

} // namespace hebb
