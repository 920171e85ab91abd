#pragma once

#include "ui/document/latest_job.h"
#include "ui/results/explore/row_chart.h"
#include "ui/widgets/chart_card.h"

namespace hebb {

class RowSelection;

/// A chart of the open data that shows the selected rows, and in which a drag or a click selects others. With Ctrl they
/// are added. It is made and drawn in jobs, and only while it is on show.
class LinkedCard : public ChartCard {
    Q_OBJECT
public:
    /// Runs on a worker. It may hand over charts to be shown until the last is ready.
    using Maker = std::function<RowChartPointer(const Control&, const std::function<void(RowChartPointer)>& onFrame)>;

    LinkedCard(Document& document, const QString& name);

    /// The chart before stays until the new one is ready.
    void setChart(Maker maker);
    /// Shows only a message, and lets go of the data.
    void clear(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void makeIfNeeded();
    void redraw();
    void followViewport();
    void pick(const QRectF& region, bool click, bool adding);

    RowSelection& m_selection;
    Maker m_maker;
    RowChartPointer m_chart;
    Viewport m_viewport;
    bool m_stale = false;
    JobRunner m_making;
    LatestJob m_drawing;
    LatestJob m_picking;
};

} // namespace hebb
