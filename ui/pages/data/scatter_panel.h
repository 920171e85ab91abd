#pragma once

#include "ui/pages/data/data_charts.h"
#include "ui/pages/data/projection.h"

#include <QWidget>

#include <memory>

class QComboBox;

namespace hebb {

class ChartView;

/// Any two variables or principal components against each other. A drag selects points, and a click selects one.
class ScatterPanel : public QWidget {
    Q_OBJECT
public:
    explicit ScatterPanel(QWidget* parent = nullptr);

    /// Shows only a message.
    void clear(const QString& message);
    /// The projection is of these rows, and may have no components.
    void setPoints(std::shared_ptr<const Dataset> dataset, Rows rows, Projection projection);
    void clearSelection();

signals:
    void rowsSelected(const hebb::Rows& rows);

private:
    [[nodiscard]] Coordinate coordinate(int choice) const;
    void chooseAxes();
    void redraw();
    void select(const std::function<bool(std::size_t point)>& isSelected);
    void selectNearest(QPointF position);

    std::shared_ptr<const Dataset> m_data;
    Rows m_rows;
    Projection m_projection;
    Coordinate m_x;
    Coordinate m_y;
    std::vector<bool> m_selected;
    std::array<QComboBox*, 2> m_choices{};
    ChartView* m_chart;
};

} // namespace hebb
