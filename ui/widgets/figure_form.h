#pragma once

#include "ui/charts/export/export_options.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;

namespace hebb {

/// The controls for ExportOptions.
class FigureForm : public QWidget {
    Q_OBJECT
public:
    explicit FigureForm(QWidget* parent = nullptr);

    [[nodiscard]] ExportOptions options() const;
    void setOptions(const ExportOptions& options);

signals:
    void changed();

private:
    /// Shows these lengths, given in millimetres, in the chosen unit.
    void showSize(std::optional<double> width, std::optional<double> height);

    QComboBox* m_format;
    QComboBox* m_preset;
    QComboBox* m_unit;
    QDoubleSpinBox* m_width;
    QDoubleSpinBox* m_height;
    QComboBox* m_font;
    QDoubleSpinBox* m_fontSize;
    QDoubleSpinBox* m_dpi;
    QComboBox* m_legend;
    QCheckBox* m_greyscale;
    double m_millimetresPerUnit = 1;
};

} // namespace hebb
