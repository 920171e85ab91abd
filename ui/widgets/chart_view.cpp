#include "ui/widgets/chart_view.h"

#include "ui/charts/export/chart_export.h"
#include "ui/charts/layout/colouring.h"
#include "ui/charts/render/chart_painter.h"
#include "ui/widgets/export_dialog.h"

#include <QClipboard>
#include <QFocusEvent>
#include <QGuiApplication>
#include <QPainter>

namespace hebb {

ChartView::ChartView(QWidget* parent) : QWidget(parent) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAccessibleName(spokenName(m_spec));
}

void ChartView::setSpec(ChartSpec spec) {
    if (spec.id != m_spec.id && !m_spec.id.isEmpty()) {
        m_zoom.clear();
        m_tileZoom.clear();
        m_edits = {};
        m_drag.reset();
        leaveMarks();
    }
    m_spec = std::move(spec);
    if (const QString name = spokenName(m_spec); name != accessibleName())
        setAccessibleName(name);
    if (const QString description = spokenDescription(m_spec); !m_mark && description != accessibleDescription())
        setAccessibleDescription(description);
    invalidate();
}

void ChartView::setEdits(const ChartEdits& edits) {
    if (std::exchange(m_edits, edits) != edits)
        invalidate();
}

void ChartView::edit(const ChartEdits& edits) {
    setEdits(edits);
    emit edited(QString(m_spec.id), edits);
}

void ChartView::setTextScale(double scale) {
    m_textScale = scale;
    invalidate();
}

void ChartView::setDragMode(DragMode mode) {
    if (std::exchange(m_dragMode, mode) != mode)
        m_drag.reset();
}

void ChartView::resetZoom() {
    m_zoom.clear();
    m_tileZoom.clear();
    invalidate();
}

void ChartView::invalidate() {
    m_shown.reset();
    m_layout.reset();
    update();
    emit shownChanged();
}

ChartEdits ChartView::editsWithZoom() const {
    ChartEdits edits = m_edits;
    for (const auto& [panel, zoom] : m_zoom.asKeyValueRange()) {
        edits.x.range[panel + 1] = zoom.x;
        edits.y.range[panel + 1] = zoom.y;
    }
    return edits;
}

ChartSpec ChartView::withTileZoom() const {
    ChartSpec spec = m_spec;
    for (const auto& [panel, zoom] : m_tileZoom.asKeyValueRange()) {
        if (auto* tiles = panel < int(spec.panels.size()) ? std::get_if<Tiles>(&spec.panels[panel].content) : nullptr) {
            tiles->first = zoom.first;
            tiles->shown = zoom.shown;
        }
    }
    return spec;
}

const ChartSpec& ChartView::shownSpec() const {
    const bool movingGuide = m_drag && m_drag->gesture == Gesture::MoveGuide;
    if (!isZoomed() && !movingGuide && m_edits == ChartEdits())
        return m_spec;
    if (m_shown)
        return *m_shown;
    m_shown = applyEdits(withTileZoom(), editsWithZoom());
    // The guide follows the pointer even if its owner is slow to answer.
    if (movingGuide && m_drag->panel < int(m_shown->panels.size()))
        if (auto* plot = std::get_if<Plot>(&m_shown->panels[m_drag->panel].content);
            plot && m_drag->guide < int(plot->guides.size()))
            plot->guides[m_drag->guide].value = m_drag->guideValue;
    return *m_shown;
}

const ChartLayout& ChartView::chartLayout() const {
    if (!m_layout || m_layout->headings.bounds.size() != size()) {
        const double fontSize = std::max(11, fontInfo().pixelSize()) * m_textScale;
        m_layout = layoutChart(shownSpec(), size(),
                               {.fontFamily = font().family(),
                                .fontSize = fontSize,
                                .leastFontSize = 9,
                                .background = palette().color(QPalette::Active, QPalette::Base)});
        m_pictureIsCurrent = false;
    }
    return *m_layout;
}

Probe ChartView::probe(QPointF position) const {
    return probeChart(shownSpec(), chartLayout(), position);
}

const Plot* ChartView::plotAt(int panel) const {
    const bool shown = panel >= 0 && panel < int(m_spec.panels.size()) && chartLayout().panels[panel].area.isValid();
    return shown ? std::get_if<Plot>(&shownSpec().panels[panel].content) : nullptr;
}

const Tiles* ChartView::tilesAt(int panel) const {
    return panel >= 0 && panel < int(m_spec.panels.size()) ? std::get_if<Tiles>(&shownSpec().panels[panel].content)
                                                           : nullptr;
}

QPoint ChartView::pixelOf(int panel, QPointF dataPosition) const {
    // Zoomed far in, a point can lie further off than an int can say. Unlike clamp, these also place a NaN.
    const auto bounded = [](double pixel) { return qRound(std::fmin(std::fmax(pixel, -1e6), 1e6)); };
    const QPointF position = chartLayout().panels.at(panel).scales.position(dataPosition);
    return {bounded(position.x()), bounded(position.y())};
}

QPoint ChartView::pixelOfTile(int panel, int tile) const {
    return chartLayout().panels.at(panel).tiles.at(tile).center().toPoint();
}

QStringList ChartView::hoverText() const {
    return m_pointer ? probe(*m_pointer).description : QStringList();
}

void ChartView::copyToClipboard() {
    QGuiApplication::clipboard()->setImage(chartImage(shownSpec()));
}

void ChartView::openExportDialog() {
    auto* dialog = new ExportDialog({withTileZoom()}, {{m_spec.id, editsWithZoom()}}, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &ExportDialog::edited, this, [this](const QString& id, const ChartEdits& edits) {
        if (id != m_spec.id)
            return;
        m_zoom.clear(); // It has become the edits' ranges.
        invalidate();
        edit(edits);
    });
    dialog->open();
}

void ChartView::exportPanel(int panel) {
    if (panel >= int(m_spec.panels.size()))
        return;
    const ChartSpec& shown = shownSpec();
    auto* dialog = new ExportDialog({{.id = QString("%1-%2").arg(shown.id).arg(panel + 1),
                                      .title = shown.title,
                                      .panels = {{shown.panels[panel].content}}}},
                                    {}, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    const ChartLayout& layout = chartLayout();
    const double ratio = devicePixelRatioF();
    if (const QSize pixels = size() * ratio; m_picture.size() != pixels) {
        m_picture = QImage(pixels, QImage::Format_RGB32);
        m_pictureIsCurrent = false;
    }
    if (!std::exchange(m_pictureIsCurrent, true)) {
        m_picture.setDevicePixelRatio(ratio);
        QPainter painter(&m_picture);
        paintLayout(painter, shownSpec(), layout);
    }

    QPainter painter(this);
    painter.drawImage(QPointF(), m_picture);
    QColor highlight = palette().color(QPalette::Highlight);
    painter.setPen(highlight);
    if (hasFocus() && m_focusByKey)
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    if (m_pointer && m_drag && m_drag->moved &&
        (m_drag->gesture == Gesture::Select || m_drag->gesture == Gesture::ZoomBox)) {
        highlight.setAlpha(40);
        painter.setBrush(highlight);
        painter.drawRect(QRectF(m_drag->start, *m_pointer).normalized() & m_drag->area);
    } else if (m_pointer && !m_drag && (m_dragMode != Draw || m_mark)) {
        paintHover(painter);
    }
}

void ChartView::paintHover(QPainter& painter) const {
    const Probe found = probe(*m_pointer);
    if (found.description.isEmpty())
        return;
    const ChartStyle& style = chartLayout().style;
    const Typeface face{style.fontFamily, std::max(11.0, style.fontSize)};
    const double pad = 0.4 * face.size;
    std::vector<Label> lines;
    QRectF box;
    for (const QString& text : found.description) {
        lines.push_back(face.set(text, std::min(26 * face.size, width() - 4 * pad), 3).at(box.bottomLeft(), 0, 0));
        lines.back().alignment = 0;
        box |= lines.back().box;
    }
    QImage tile;
    QRectF enlarged;
    if (found.tile >= 0) {
        tile = tileImage(std::get<Tiles>(shownSpec().panels[found.panel].content), found.tile);
        const double side = std::min(10 * face.size, 0.5 * height());
        enlarged =
            QRectF(box.bottomLeft() + QPointF(0, pad), QSizeF(tile.size()).scaled(side, side, Qt::KeepAspectRatio));
        box |= enlarged;
    }
    box.adjust(0, 0, 2 * pad, 2 * pad);
    const auto beside = [&](double pointer, double length, double limit) {
        const double gap = face.size;
        return std::round(std::max(0.0, pointer + gap + length < limit ? pointer + gap : pointer - gap - length)) + 0.5;
    };
    box.moveTo(beside(m_pointer->x(), box.width(), width()), beside(m_pointer->y(), box.height(), height()));

    painter.setRenderHint(QPainter::Antialiasing);
    if (found.point) {
        painter.setPen(QPen(style.ink(), 1.5));
        painter.drawEllipse(*found.point, pad, pad);
    }
    painter.setPen(style.tone(0.25));
    painter.setBrush(style.tone(0.02));
    painter.drawRoundedRect(box, pad, pad);
    painter.translate(box.topLeft() + QPointF(pad, pad));
    painter.drawImage(enlarged, tile);
    for (const Label& line : lines)
        paintLabel(painter, line, style.ink(), style.background);
}

void ChartView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        invalidate();
    QWidget::changeEvent(event);
}

void ChartView::leaveEvent(QEvent* /*event*/) {
    leaveMarks();
    m_pointer.reset();
    update();
}

void ChartView::focusInEvent(QFocusEvent* event) {
    m_focusByKey = event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    update();
}

void ChartView::focusOutEvent(QFocusEvent* /*event*/) {
    leaveMarks();
    update();
}

} // namespace hebb
