// How ChartView answers the mouse and the keyboard.
#include "ui/widgets/chart_view.h"

#include "ui/charts/layout/mark_geometry.h"

#include <QMenu>
#include <QMouseEvent>

#include <cmath>

namespace hebb {
namespace {

constexpr double zoomStep = 1.25;
constexpr int wheelNotch = 120;
constexpr int toTheEnd = 1 << 29;

/// The values at two positions, rounded to a small part of a pixel so that they read well as text.
AxisRange rangeBetween(const Scale& scale, double from, double to) {
    const double least = std::min(scale.value(from), scale.value(to));
    const double most = std::max(scale.value(from), scale.value(to));
    const auto rounded = [&](double value) {
        const double span = scale.log ? std::min(value, most - least) : most - least;
        const double digits = 5 + std::log10(std::abs(value) / span);
        return parseNumber(roundedNumber(value, digits > 1 ? int(std::min(digits, 17.0)) : 1));
    };
    return {rounded(least), rounded(most)};
}

} // namespace

void ChartView::zoomTo(int panel, const PlotScales& scales, const QRectF& pixels) {
    const Zoom zoom{rangeBetween(scales.x, pixels.left(), pixels.right()),
                    rangeBetween(scales.y, pixels.top(), pixels.bottom())};
    const auto usable = [](const AxisRange& range) {
        return range.least && range.most && *range.most - *range.least > 1e-10 * std::abs(*range.most);
    };
    if (usable(zoom.x) && usable(zoom.y)) {
        m_zoom[panel] = zoom;
        leaveMarks();
        invalidate();
    }
}

void ChartView::zoomBy(int panel, double factor, std::optional<QPointF> centre) {
    if (tilesAt(panel))
        zoomTiles(panel, factor > 1, centre);
    if (!plotAt(panel))
        return;
    const QRectF area = chartLayout().panels[panel].area;
    const QPointF fixed = centre.value_or(area.center());
    zoomTo(panel, PlotScales(chartLayout().panels[panel].scales),
           {fixed + (area.topLeft() - fixed) / factor, area.size() / factor});
}

void ChartView::zoomTiles(int panel, bool in, std::optional<QPointF> centre) {
    const Tiles& tiles = *tilesAt(panel);
    const auto [first, end] = shownTiles(tiles);
    const int pointed = centre ? probe(*centre).tile : tiles.selected.value_or(-1);
    const int kept = pointed >= first && pointed < end ? pointed : first;
    const int shown = std::max(1, in ? (end - first) / 2 : 2 * (end - first) + 1);
    // The kept tile stays as far through the tiles in view as it was, and so near the pointer.
    if (shown < tileCount(tiles))
        m_tileZoom[panel] = {kept - (kept - first) * shown / (end - first), shown};
    else
        m_tileZoom.remove(panel);
    leaveMarks();
    invalidate();
}

void ChartView::moveGuide(Drag& drag, QPointF position) const {
    const double value = drag.scales.x.value(heldWithin(position, drag.area).x());
    const Plot* plot = plotAt(drag.panel);
    drag.guideValue = plot && plot->x.integer ? std::round(value) : value;
}

void ChartView::toggleSeries(const QString& name) {
    ChartEdits edits = m_edits;
    if (edits.hidden.removeAll(name) == 0)
        edits.hidden.append(name);
    edit(edits);
}

void ChartView::click(QPointF position) {
    const Probe found = probe(position);
    if (found.legendEntry) {
        toggleSeries(seriesAt(m_spec, *found.legendEntry).name);
    } else if (found.tile >= 0) {
        emit tileClicked(found.panel, found.tile);
    } else if (plotAt(found.panel)) {
        emit pointClicked(found.panel, chartLayout().panels[found.panel].scales.value(position));
        if (found.row >= 0)
            emit cellClicked(found.panel, found.row, found.column);
    }
}

void ChartView::walkMarks(int along, int across) {
    const std::vector<QList<QPointF>> rows = markRows(shownSpec(), chartLayout());
    if (rows.empty())
        return;
    // The first arrow finds the first mark.
    const QPoint wanted = m_mark ? *m_mark + QPoint(along, across) : QPoint(along == toTheEnd ? along : 0, 0);
    const int row = std::clamp(wanted.y(), 0, int(rows.size()) - 1);
    m_mark = QPoint(std::clamp(wanted.x(), 0, int(rows[row].size()) - 1), row);
    m_pointer = rows[row][m_mark->x()];
    setAccessibleDescription(hoverText().join(", "));
    update();
}

void ChartView::leaveMarks() {
    if (!std::exchange(m_mark, std::nullopt))
        return;
    m_pointer.reset();
    setAccessibleDescription(spokenDescription(m_spec));
    update();
}

void ChartView::selectAllInView() {
    const int panel = m_pointer ? std::max(0, probe(*m_pointer).panel) : 0;
    if (!plotAt(panel))
        return;
    const PanelLayout& layout = chartLayout().panels[panel];
    emit regionSelected(
        panel, QRectF(layout.scales.value(layout.area.topLeft()), layout.scales.value(layout.area.bottomRight()))
                   .normalized());
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    if (m_drag && event->buttons() != event->button())
        return;
    m_drag.reset();
    const Probe found = probe(event->position());
    const int panel = found.panel;
    const bool left = event->button() == Qt::LeftButton;
    if (!plotAt(panel)) {
        if (left)
            m_drag = Drag{.start = event->position()};
        return;
    }
    Gesture gesture = Gesture::Pan;
    if (event->button() != Qt::MiddleButton) {
        if (!left && m_dragMode != Draw)
            return;
        gesture = m_dragMode == Draw                               ? Gesture::Draw
                  : event->modifiers().testFlag(Qt::ShiftModifier) ? Gesture::ZoomBox
                  : m_dragMode == Select                           ? Gesture::Select
                                                                   : Gesture::Pan;
    }
    const PanelLayout& layout = chartLayout().panels[panel];
    m_drag = Drag{gesture, panel, event->position(), layout.area, layout.scales};
    if (left && found.guide >= 0) {
        m_drag->guideValue = plotAt(panel)->guides[found.guide].value;
        m_drag->guide = found.guide;
        m_drag->gesture = Gesture::MoveGuide;
        m_shown.reset();
    } else if (gesture == Gesture::Draw) {
        emit dragged(panel, layout.scales.value(event->position()), event->buttons(), true);
    }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    leaveMarks();
    m_pointer = event->position();
    update();
    if (!m_drag) {
        const Probe found = probe(*m_pointer);
        setCursor(found.guide >= 0                           ? Qt::SizeHorCursor
                  : found.legendEntry || found.tile >= 0     ? Qt::PointingHandCursor
                  : plotAt(found.panel) && m_dragMode != Pan ? Qt::CrossCursor
                                                             : Qt::ArrowCursor);
        return;
    }
    const QPointF shift = *m_pointer - m_drag->start;
    m_drag->moved = m_drag->moved || shift.manhattanLength() > 4;
    if (m_drag->gesture == Gesture::MoveGuide && m_drag->moved) {
        moveGuide(*m_drag, *m_pointer);
        invalidate();
        emit guideDragged(m_drag->panel, m_drag->guide, m_drag->guideValue, false);
        return;
    }
    if (m_drag->gesture == Gesture::Draw)
        emit dragged(m_drag->panel, m_drag->scales.value(heldWithin(*m_pointer, m_drag->area)), event->buttons(),
                     false);
    else if (m_drag->gesture == Gesture::Pan && m_drag->moved)
        zoomTo(m_drag->panel, m_drag->scales, m_drag->area.translated(-shift));
    else if (m_drag->gesture == Gesture::Select && m_drag->moved)
        emit regionDragged(m_drag->panel, QRectF(m_drag->scales.value(m_drag->start),
                                                 m_drag->scales.value(heldWithin(*m_pointer, m_drag->area)))
                                              .normalized());
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_drag || event->buttons() != Qt::NoButton)
        return;
    const Drag drag = *std::exchange(m_drag, std::nullopt);
    update();
    const QPointF end = heldWithin(event->position(), drag.area);
    if (drag.gesture == Gesture::MoveGuide) {
        invalidate();
        if (drag.moved)
            emit guideDragged(drag.panel, drag.guide, drag.guideValue, true);
        return;
    }
    if (drag.gesture == Gesture::Draw)
        emit dragFinished(drag.panel);
    else if (!drag.moved && event->button() == Qt::LeftButton)
        click(event->position());
    else if (drag.gesture == Gesture::Select)
        emit regionSelected(drag.panel, QRectF(drag.scales.value(drag.start), drag.scales.value(end)).normalized(),
                            event->modifiers().testFlag(Qt::ControlModifier));
    else if (drag.gesture == Gesture::ZoomBox)
        zoomTo(drag.panel, drag.scales, QRectF(drag.start, end));
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (m_dragMode == Draw || probe(event->position()).legendEntry)
        mousePressEvent(event);
    else if (isZoomed())
        resetZoom();
    else
        event->ignore();
}

void ChartView::wheelEvent(QWheelEvent* event) {
    const int panel = probe(event->position()).panel;
    event->setAccepted(panel >= 0 && event->angleDelta().y() != 0);
    if (!event->isAccepted())
        return;
    // A touchpad sends many small turns, and tiles zoom by whole notches.
    m_wheelTurn += event->angleDelta().y();
    if (plotAt(panel) || std::abs(m_wheelTurn) >= wheelNotch)
        zoomBy(panel, std::pow(zoomStep, double(std::exchange(m_wheelTurn, 0)) / wheelNotch), event->position());
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPointF direction(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                            int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
    if (event->matches(QKeySequence::Copy)) {
        copyToClipboard();
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        const std::optional<QPointF> centre = m_mark ? m_pointer : std::nullopt;
        const int only = centre ? probe(*centre).panel : -1;
        for (int panel = 0; panel < int(m_spec.panels.size()); ++panel)
            if (!centre || panel == only)
                zoomBy(panel, key == Qt::Key_Minus ? 1 / zoomStep : zoomStep, centre);
    } else if (key == Qt::Key_0 && isZoomed()) {
        resetZoom();
    } else if (event->matches(QKeySequence::SelectAll) && m_dragMode == Select) {
        selectAllInView();
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        walkMarks(key == Qt::Key_End ? toTheEnd : -toTheEnd, 0);
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && m_mark) {
        click(*m_pointer);
    } else if (key == Qt::Key_Escape && m_mark) {
        leaveMarks();
    } else if (!direction.isNull() && (m_mark || m_zoom.isEmpty())) {
        const int stride = event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
        walkMarks(stride * int(direction.x()), stride * int(direction.y()));
    } else if (!direction.isNull()) {
        for (const int panel : m_zoom.keys()) {
            if (!plotAt(panel))
                continue;
            const PanelLayout layout = chartLayout().panels[panel];
            zoomTo(panel, layout.scales, layout.area.translated(direction * layout.area.height() / 8));
        }
    } else {
        QWidget::keyPressEvent(event);
    }
}

void ChartView::contextMenuEvent(QContextMenuEvent* event) {
    int panel = probe(event->pos()).panel;
    if (m_spec.panels.empty() || (m_dragMode == Draw && plotAt(panel) && event->reason() == QContextMenuEvent::Mouse))
        return;
    const bool pointed = panel >= 0;
    for (int i = 0; !pointed && i < int(m_spec.panels.size()) && !plotAt(panel); ++i)
        panel = i;

    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto add = [&](const char* name, const QString& text, const std::function<void()>& act) {
        QAction* action = menu->addAction(text, this, act);
        action->setObjectName(name);
        return action;
    };
    add("zoomIn", tr("Zoom &in\t+ or wheel"), [this, panel] { zoomBy(panel, zoomStep * zoomStep); });
    add("zoomOut", tr("Zoom &out\t−"), [this, panel] { zoomBy(panel, 1 / (zoomStep * zoomStep)); });
    add("resetZoom", tr("&Reset zoom\t0 or double click"), [this] { resetZoom(); })->setEnabled(isZoomed());
    menu->addSeparator();
    if (const Plot* plot = plotAt(panel)) {
        const auto addLog = [&](const char* name, const QString& text, const Axis& axis,
                                AxisEdits ChartEdits::* field) {
            QAction* action = add(name, text, [this, panel, field, log = axis.log] {
                ChartEdits edits = m_edits;
                (edits.*field).log[panel + 1] = !log;
                m_zoom.remove(panel);
                edit(edits);
            });
            action->setCheckable(true);
            action->setChecked(axis.log);
            action->setEnabled(axis.categories.isEmpty() && !axis.dates);
        };
        addLog("logX", tr("Logarithmic &x axis"), plot->x, &ChartEdits::x);
        addLog("logY", tr("Logarithmic &y axis"), plot->y, &ChartEdits::y);
    }
    if (const QStringList names = seriesNames(m_spec); !names.isEmpty()) {
        QMenu* series = menu->addMenu(tr("&Series"));
        for (const QString& name : names) {
            QAction* action = series->addAction(m_edits.names.value(name, name).replace('&', "&&"), this,
                                                [this, name] { toggleSeries(name); });
            action->setCheckable(true);
            action->setChecked(!m_edits.hidden.contains(name));
        }
    }
    add("revertEdits", tr("Re&vert edits"), [this] { edit({}); })->setEnabled(m_edits != ChartEdits());
    menu->addSeparator();
    add("copyImage", tr("&Copy image\tCtrl+C"), [this] { copyToClipboard(); });
    add("export", tr("&Export…"), [this] { openExportDialog(); });
    if (m_spec.panels.size() > 1)
        add("exportPanel", tr("Export this &panel alone…"), [this, panel] { exportPanel(panel); });
    menu->popup(event->globalPos());
}

} // namespace hebb
