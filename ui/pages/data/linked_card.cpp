#include "ui/pages/data/linked_card.h"

#include "ui/document/document.h"
#include "ui/document/row_selection.h"

#include <QGuiApplication>

namespace hebb {
namespace {

bool isAdding() {
    return QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier);
}

} // namespace

LinkedCard::LinkedCard(Document& document, const QString& name)
    : ChartCard(document, name + "Card"), m_selection(document.rowSelection()) {
    view().setObjectName(name);
    setRun(0);
    offerEnlarging();
    placeButtonsByTitle();
    m_making.setFrameInterval(15);
    connect(&m_making, &JobRunner::failed, this, &LinkedCard::clear);
    connect(&m_selection, &RowSelection::changed, this, [this] {
        if (m_chart && m_chart->hasRows())
            redraw();
    });
    connect(&view(), &ChartView::shownChanged, this, &LinkedCard::followViewport);
    connect(&view(), &ChartView::regionDragged, this, [this](int, const QRectF& region) {
        if (!isAdding())
            pick(region, false, false);
    });
    connect(&view(), &ChartView::regionSelected, this,
            [this](int, const QRectF& region, bool adding) { pick(region, false, adding); });
    connect(&view(), &ChartView::pointClicked, this, [this](int panel, QPointF position) {
        constexpr QPointF reach(8, 8);
        const PlotScales& scales = view().chartLayout().panels[panel].scales;
        const QPointF at = scales.position(position);
        pick(QRectF(scales.value(at - reach), scales.value(at + reach)).normalized(), true, isAdding());
    });
}

void LinkedCard::setChart(Maker maker) {
    m_making.stop();
    m_maker = std::move(maker);
    makeIfNeeded();
}

void LinkedCard::clear(const QString& message) {
    m_making.stop();
    m_drawing.cancel();
    m_picking.cancel();
    m_maker = {};
    m_chart.reset();
    setSpec({.placeholder = message});
}

void LinkedCard::showEvent(QShowEvent* event) {
    ChartCard::showEvent(event);
    makeIfNeeded();
    if (m_stale)
        redraw();
}

void LinkedCard::makeIfNeeded() {
    if (!m_maker || !isVisible())
        return;
    m_making.start([this, maker = std::exchange(m_maker, {})](const Job& job) {
        const auto showing = [this](RowChartPointer chart) -> Delivery {
            return [this, chart = std::move(chart)] {
                m_chart = chart;
                view().setDragMode(m_chart->hasRows() ? ChartView::Select : ChartView::Pan);
                view().resetZoom();
                redraw();
            };
        };
        return showing(maker(job.control, [&](RowChartPointer frame) { job.publish(showing(std::move(frame))); }));
    });
}

void LinkedCard::redraw() {
    m_stale = !isVisible();
    if (m_stale || !m_chart)
        return;
    m_drawing.request(
        [this, chart = m_chart, selected = m_selection.current(), viewport = m_viewport](const Job&) -> Delivery {
            const RowFlags none;
            return [this, spec = chart->draw(selected ? selected->flags : none, viewport)]() mutable {
                setSpec(std::move(spec));
            };
        });
}

void LinkedCard::followViewport() {
    Viewport viewport;
    const auto& panels = view().shownSpec().panels;
    if (const Plot* plot = panels.empty() ? nullptr : std::get_if<Plot>(&panels.front().content)) {
        const auto ends = [](const Axis& axis) -> std::pair<double, double> {
            return std::minmax({axis.least.value_or(-INFINITY), axis.most.value_or(INFINITY)});
        };
        viewport = {{ends(plot->x).first, ends(plot->x).second, ends(plot->y).first, ends(plot->y).second},
                    plot->x.log || plot->y.log};
        for (size_t index = 0; index < plot->series.size(); ++index)
            if (plot->series[index].hidden) {
                viewport.hiddenSeries.resize(index + 1);
                viewport.hiddenSeries.back() = 1;
            }
    }
    if (std::exchange(m_viewport, viewport) != viewport)
        redraw();
}

void LinkedCard::pick(const QRectF& region, bool click, bool adding) {
    if (!m_chart || !m_chart->hasRows())
        return;
    const Bounds bounds{region.left(), region.right(), region.top(), region.bottom()};
    m_picking.request([this, chart = m_chart, bounds, click, adding, viewport = m_viewport](const Job&) -> Delivery {
        return [this, adding, picked = chart->pick(bounds, click, viewport)]() mutable {
            if (picked.rows.empty() && !adding)
                m_selection.clear();
            else if (!adding)
                m_selection.select(std::move(picked.rows), picked.what);
            else if (!picked.rows.empty())
                m_selection.add(picked.rows, picked.what);
        };
    });
}

} // namespace hebb
