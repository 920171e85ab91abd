#pragma once

#include "ui/charts/spec/chart_edits.h"

#include <QScrollArea>

class QFormLayout;
class QLineEdit;

namespace hebb {

/// The controls for one chart's ChartEdits.
class EditsForm : public QScrollArea {
    Q_OBJECT
public:
    explicit EditsForm(QWidget* parent = nullptr);

    void setChart(const ChartSpec& chart, const ChartEdits& edits);

signals:
    void changed(const hebb::ChartEdits& edits);

private:
    /// A field that passes what is typed to `store`, and then emits `changed`.
    QLineEdit* textField(const QString& name, const QString& help, const QString& text,
                         const std::function<void(const QString&)>& store);
    [[nodiscard]] QWidget* panelPage(int number);
    void addAxisRows(QFormLayout* form, const QString& letter, const Axis& axis, AxisEdits& edits, int number);
    void addSeriesRows(QFormLayout* form);
    [[nodiscard]] QWidget* colourButton(const QString& name);

    ChartSpec m_chart;
    ChartEdits m_edits;
};

} // namespace hebb
