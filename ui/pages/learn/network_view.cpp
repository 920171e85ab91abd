#include "ui/pages/learn/network_view.h"

#include "core/base/text.h"
#include "core/io/import/series/date_parts.h"
#include "core/io/import/tables/cell_text.h"
#include "ui/charts/layout/colouring.h"
#include "ui/results/filter_chart.h"
#include "ui/theme/parts.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

namespace hebb {
namespace {

using Part = NetworkPicture::Column::Part;

constexpr Index mostWeightBars = 10;

/// Red for a positive weight and blue for a negative one, as in the filters.
QColor colourOfWeight(double weight) {
    constexpr size_t fromEnd = 45; // The ends of the scale vanish on a dark card.
    const ColourTable& table = colourTable(ColourScale::Diverging);
    return table[weight < 0 ? fromEnd : table.size() - 1 - fromEnd];
}

void drawText(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QString& text, const QFont& font,
              const QColor& colour) {
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(box, int(alignment | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
                     QFontMetricsF(font).elidedText(text, Qt::ElideRight, box.width() + 1));
}

/// The font of notes, made smaller if lines are to be closer than its height.
QFont fontForLines(double pitch) {
    QFont font = fontOf(TextRole::Note);
    font.setPixelSize(std::clamp(int(pitch), 8, std::max(8, QFontInfo(font).pixelSize())));
    return font;
}

QFont titleFont() {
    QFont font = fontOf(TextRole::Note);
    font.setWeight(QFont::DemiBold);
    return font;
}

QString valueText(const Schema& schema, Index column, double value) {
    if (std::isnan(value))
        return "–";
    if (dateReadingOf(schema, column) != nullptr)
        return QString::fromStdString(dateText(std::floor(value)));
    const Column& input = schema.inputs[column];
    return QString::fromStdString(input.categorical() ? input.categories[size_t(value)] : roundedNumber(value));
}

QStringList optionsOf(Part part) {
    if (part == Part::Filters)
        return {"rank", "solver", "rule", "epochs", "rate", "filters", "patch", "stride", "method"};
    return part == Part::Outputs ? QStringList{"C", "keep", "criterion"}
                                 : QStringList{"shape", "nodes", "activation", "method"};
}

} // namespace

NetworkView::NetworkView(QWidget* parent) : QWidget(parent) {
    setObjectName("network");
    setAccessibleName(tr("The network"));
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void NetworkView::setSample(std::shared_ptr<const Dataset> sample, const QString& caption) {
    m_sample = std::move(sample);
    m_caption = caption;
    m_image = {};
    if (m_sample && m_sample->schema.image) {
        Tiles tile = weightTiles(MatrixF(rowValues(*m_sample, 0).cast<float>()), m_sample->schema.image);
        tile.scale = ColourScale::Grey;
        m_image = tileImage(tile, 0);
    }
    update();
}

void NetworkView::setPicture(NetworkPicture picture) {
    m_picture = std::move(picture);
    QStringList parts{m_caption};
    for (const NetworkPicture::Column& column : m_picture.columns)
        parts << QString(column.running ? tr("%1 (running): %2") : tr("%1: %2")).arg(column.title, column.caption);
    setAccessibleDescription(parts.join(". "));
    update();
}

QRectF NetworkView::body() const {
    const double line = QFontMetricsF(titleFont()).height() + 3;
    return QRectF(rect()).adjusted(0, line, 0, -line);
}

QRectF NetworkView::sampleBox() const {
    const QRectF room = body();
    if (m_image.isNull())
        return {room.topLeft(), QSizeF(std::min(0.25 * width(), 15.0 * fontMetrics().height()), room.height())};
    const QSizeF size = QSizeF(m_image.size()).scaled(0.25 * width(), room.height(), Qt::KeepAspectRatio);
    return {QPointF(room.left(), room.center().y() - size.height() / 2), size};
}

double NetworkView::outputsWidth() const {
    return std::min(0.24 * width(), 12.0 * fontMetrics().height());
}

double NetworkView::columnX(size_t column) const {
    const bool outputs = m_picture.columns.back().part == Part::Outputs;
    const double end = width() - (outputs ? 1 : 0.5) * outputsWidth();
    // The sample needs less room for its few wires than the other parts do.
    return std::lerp(sampleBox().right(), end, (double(column) + 0.65) / (double(m_picture.columns.size()) - 0.35));
}

QRectF NetworkView::textSlot(size_t column) const {
    const double pitch = (columnX(0) - sampleBox().right()) / 0.65;
    if (m_picture.columns[column].part != Part::Outputs)
        return {columnX(column) - pitch / 2, 0, pitch, double(height())};
    const double spare = std::min(pitch / 2, outputsWidth() / 4);
    return {columnX(column) - spare, 0, outputsWidth() + spare, double(height())};
}

QRectF NetworkView::titleBox(size_t column) const {
    const QRectF slot = textSlot(column);
    const QFontMetricsF metrics(titleFont());
    const double wide = std::min(slot.width(), metrics.horizontalAdvance(m_picture.columns[column].title) + 14);
    return {slot.center().x() - wide / 2, 0, wide, metrics.height() + 1};
}

QRectF NetworkView::nodeBox(size_t column, size_t node) const {
    const NetworkPicture::Column& shown = m_picture.columns[column];
    const QRectF room = body();
    const double most = shown.part == Part::Filters ? room.height() / 3 : 1.6 * fontMetrics().height();
    const double pitch = std::min(most, room.height() / double(shown.nodes.size()));
    const double y = room.center().y() + (double(node) + 0.5 - double(shown.nodes.size()) / 2) * pitch;
    if (shown.part == Part::Outputs)
        return {columnX(column), y - pitch / 2, outputsWidth(), pitch};
    const double side = shown.part == Part::Filters ? pitch - 2 : 0.8 * pitch;
    return {columnX(column) - side / 2, y - side / 2, side, side};
}

std::optional<NetworkView::Hit> NetworkView::hitAt(QPointF position) const {
    for (size_t column = 0; column < m_picture.columns.size(); ++column) {
        const Part part = m_picture.columns[column].part;
        if (titleBox(column).contains(position))
            return Hit{column, {}};
        for (size_t node = 0;
             (part == Part::Filters || part == Part::Nodes) && node < m_picture.columns[column].nodes.size(); ++node)
            if (nodeBox(column, node).adjusted(-4, -1, 4, 1).contains(position))
                return Hit{column, node};
    }
    return std::nullopt;
}

bool NetworkView::isOnImage(QPointF position) const {
    return !m_image.isNull() && sampleBox().contains(position);
}

QString NetworkView::tipAt(QPointF position) const {
    const std::optional<Hit> hit = hitAt(position);
    if (!hit)
        return isOnImage(position) ? tr("Drag to draw on it") : QString();
    if (!hit->node)
        return tr("Click for the options of this part");
    const NetworkPicture::Node& node = m_picture.columns[hit->column].nodes[*hit->node];
    return (node.pruned ? tr("Node %1, pruned. Click to inspect it.") : tr("Node %1. Click to inspect it."))
        .arg(node.index + 1);
}

bool NetworkView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tipAt(help->pos()), this);
    return true;
}

void NetworkView::strokeTo(QPointF position) {
    const QPointF pixel = (position - sampleBox().topLeft()) * m_image.width() / sampleBox().width();
    emit stroked({std::exchange(m_pen, pixel).value_or(pixel), pixel});
}

void NetworkView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    m_pen.reset();
    if (isOnImage(event->position()))
        return strokeTo(event->position());
    if (const std::optional<Hit> hit = hitAt(event->position())) {
        const NetworkPicture::Column& column = m_picture.columns[hit->column];
        if (hit->node)
            emit nodeClicked(column.layer, column.nodes[*hit->node].index);
        else
            emit optionsWanted(optionsOf(column.part));
    }
}

void NetworkView::mouseMoveEvent(QMouseEvent* event) {
    if (m_pen && !m_image.isNull())
        return strokeTo(event->position());
    setCursor(isOnImage(event->position()) ? Qt::CrossCursor
              : hitAt(event->position())   ? Qt::PointingHandCursor
                                           : Qt::ArrowCursor);
}

void NetworkView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_pen.reset();
}

void NetworkView::paintSample(QPainter& painter) const {
    const QRectF box = sampleBox();
    const double wide = std::max(box.width(), 5.0 * fontMetrics().height());
    drawText(painter, {0, 0, wide, body().top() - 2}, Qt::AlignHCenter, tr("A sample"), titleFont(), colours().text);
    drawText(painter, {0, body().bottom() + 3, wide, height() - body().bottom() - 3}, Qt::AlignHCenter, m_caption,
             fontOf(TextRole::Note), colours().muted);
    if (!m_image.isNull()) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform, m_image.width() > box.width() / 2);
        return painter.drawImage(box, m_image);
    }
    drawPanel(painter, box, colours().window, colours().border, controlRadius);
    const std::vector<Column>& inputs = m_sample->schema.inputs;
    const QRectF room = box.adjusted(7, 3, -7, -3);
    const size_t lines = std::min(inputs.size(), size_t(std::max(1.0, room.height() / (0.8 * fontMetrics().height()))));
    const double pitch = room.height() / double(lines);
    const QFont font = fontForLines(0.85 * pitch);
    for (size_t line = 0; line < lines; ++line) {
        const QRectF row(room.left(), room.top() + double(line) * pitch, room.width(), pitch);
        if (line + 1 == lines && lines < inputs.size())
            return drawText(painter, row, Qt::AlignLeft, tr("and %1 more").arg(inputs.size() - line), font,
                            colours().muted);
        const QString value = valueText(m_sample->schema, Index(line), m_sample->value(0, Index(line)));
        const double taken = std::min(0.7 * row.width(), QFontMetricsF(font).horizontalAdvance(value));
        drawText(painter, row.adjusted(0, 0, -taken - 5, 0), Qt::AlignLeft, QString::fromStdString(inputs[line].name),
                 font, colours().muted);
        drawText(painter, row.adjusted(row.width() - taken, 0, 0, 0), Qt::AlignRight, value, font, colours().text);
    }
}

void NetworkView::paintWires(QPainter& painter, size_t column) const {
    const NetworkPicture::Column& shown = m_picture.columns[column];
    const size_t sources = column > 0 ? m_picture.columns[column - 1].nodes.size() : 1;
    for (size_t from = 0; from < sources; ++from) {
        const QRectF source = column > 0 ? nodeBox(column - 1, from) : sampleBox();
        for (size_t to = 0; to < shown.nodes.size(); ++to) {
            if (shown.nodes[to].pruned || (column > 0 && m_picture.columns[column - 1].nodes[from].pruned))
                continue;
            QPen pen(column > 0 ? colours().outline : colours().disabled, column > 0 ? 0.6 : 1);
            if (shown.weights.size() > 0) {
                const double weight = shown.weights(Index(to), Index(from));
                QColor colour = colourOfWeight(weight);
                colour.setAlphaF(float(std::min(0.85, 1.1 * std::abs(weight))));
                pen = QPen(colour, std::abs(weight) > 0.6 ? 1.5 : 1);
            }
            const QRectF target = nodeBox(column, to);
            painter.setPen(pen);
            painter.drawLine(QLineF(source.right() + 2, source.center().y(), target.left() - 2, target.center().y()));
        }
    }
}

void NetworkView::paintFilter(QPainter& painter, const QRectF& box, Index filter) const {
    if (m_picture.filterShape) {
        const QImage tile = tileImage(weightTiles(m_picture.filters.row(filter), m_picture.filterShape), 0);
        QRectF fitted({}, QSizeF(tile.size()).scaled(box.size(), Qt::KeepAspectRatio));
        fitted.moveCenter(box.center());
        painter.setRenderHint(QPainter::SmoothPixmapTransform, tile.width() > box.width() / 2);
        return painter.drawImage(fitted, tile);
    }
    drawPanel(painter, box, colours().window, colours().border, 3);
    const VectorF weights = m_picture.filters.row(filter).head(std::min(mostWeightBars, m_picture.filters.cols()));
    const QRectF room = box.adjusted(3, 2, -3, -2);
    const double pitch = room.width() / double(weights.size());
    const double scale = room.height() / 2 / std::max(1e-30F, weights.cwiseAbs().maxCoeff());
    for (Index input = 0; input < weights.size(); ++input)
        painter.fillRect(
            QRectF(room.left() + double(input) * pitch, room.center().y(), 0.8 * pitch, -scale * weights[input])
                .normalized(),
            colourOfWeight(weights[input]));
}

void NetworkView::paintOutput(QPainter& painter, const QRectF& box, const NetworkPicture::Node& node) const {
    QFont font = fontForLines(box.height());
    font.setWeight(QFont::DemiBold);
    double names = 0;
    for (const NetworkPicture::Node& each : m_picture.columns.back().nodes)
        names = std::max(names, QFontMetricsF(font).horizontalAdvance(each.name));
    names = std::min(names, (node.level ? 0.65 : 1) * box.width() - 4);
    font.setWeight(node.chosen ? QFont::DemiBold : QFont::Normal);
    drawText(painter, {box.left() + 3, box.top(), names, box.height()}, Qt::AlignLeft, node.name, font,
             node.chosen ? colours().text : colours().muted);
    if (!node.level)
        return;
    const double thick = std::min(0.65 * box.height(), 9.0);
    const double length = std::lerp(0.6 * thick, box.width() - names - 12, *node.level);
    painter.setPen(Qt::NoPen);
    painter.setBrush(node.chosen ? colours().accent : colours().disabled);
    painter.drawRoundedRect(QRectF(box.left() + names + 9, box.center().y() - thick / 2, length, thick), 2, 2);
}

void NetworkView::paintColumn(QPainter& painter, size_t column) const {
    const NetworkPicture::Column& shown = m_picture.columns[column];
    const QRectF title = titleBox(column);
    if (shown.running)
        drawPanel(painter, title, colours().accent, colours().accent, title.height() / 2);
    drawText(painter, title, Qt::AlignHCenter, shown.title, titleFont(),
             shown.running ? colours().onAccent : colours().text);
    drawText(painter, textSlot(column).adjusted(0, body().bottom() + 3, 0, 0), Qt::AlignHCenter, shown.caption,
             fontOf(TextRole::Note), colours().muted);
    for (size_t place = 0; place < shown.nodes.size(); ++place) {
        const NetworkPicture::Node& node = shown.nodes[place];
        const QRectF box = nodeBox(column, place);
        if (shown.part == Part::Filters) {
            paintFilter(painter, box, Index(place));
        } else if (shown.part == Part::Outputs) {
            paintOutput(painter, box, node);
        } else {
            painter.setPen(node.pruned ? QPen(colours().disabled, 1, Qt::DotLine) : QPen(colours().muted, 1));
            painter.setBrush(blend(colours().card, colours().accent, node.pruned ? 0 : node.level.value_or(0)));
            painter.drawEllipse(box);
        }
    }
}

void NetworkView::paintEvent(QPaintEvent* /*event*/) {
    if (!m_sample)
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (size_t column = 0; column < m_picture.columns.size(); ++column)
        paintWires(painter, column);
    paintSample(painter);
    for (size_t column = 0; column < m_picture.columns.size(); ++column)
        paintColumn(painter, column);
}

} // namespace hebb
