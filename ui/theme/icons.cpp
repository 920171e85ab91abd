#include "ui/theme/icons.h"

#include "ui/theme/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

namespace hebb {
namespace {

constexpr double gridSide = 16;

/// Lines through points of a 16 by 16 grid. One that ends where it starts is closed.
QPainterPath lines(std::initializer_list<QList<QPointF>> strokes) {
    QPainterPath path;
    for (const QList<QPointF>& points : strokes)
        path.addPolygon(points);
    return path;
}

QPainterPath star() {
    QList<QPointF> points;
    for (int corner = 0; corner <= 10; ++corner)
        points.append(QLineF::fromPolar(corner % 2 == 0 ? 6.3 : 2.9, 90 + 36 * corner).p2() + QPointF(8, 8.5));
    return lines({points});
}

QPainterPath outlineOf(Icon icon) {
    switch (icon) {
    case Icon::Play:
        return lines({{{4.5, 3.5}, {12.5, 8}, {4.5, 12.5}, {4.5, 3.5}}});
    case Icon::Pause:
        return lines({{{4.7, 3.7}, {6, 3.7}, {6, 12.3}, {4.7, 12.3}, {4.7, 3.7}},
                      {{10, 3.7}, {11.3, 3.7}, {11.3, 12.3}, {10, 12.3}, {10, 3.7}}});
    case Icon::Step:
        return lines({{{3.7, 4}, {9.5, 8}, {3.7, 12}, {3.7, 4}}, {{12.3, 3.7}, {12.3, 12.3}}});
    case Icon::Stop:
        return lines({{{4.3, 4.3}, {11.7, 4.3}, {11.7, 11.7}, {4.3, 11.7}, {4.3, 4.3}}});
    case Icon::Up:
        return lines({{{4.5, 9.8}, {8, 6.2}, {11.5, 9.8}}});
    case Icon::Down:
        return lines({{{4.5, 6.2}, {8, 9.8}, {11.5, 6.2}}});
    case Icon::Left:
        return lines({{{9.8, 4.5}, {6.2, 8}, {9.8, 11.5}}});
    case Icon::Right:
        return lines({{{6.2, 4.5}, {9.8, 8}, {6.2, 11.5}}});
    case Icon::Check:
        return lines({{{4.3, 8.3}, {7, 11}, {11.7, 5.3}}});
    case Icon::Close:
        return lines({{{4.5, 4.5}, {11.5, 11.5}}, {{11.5, 4.5}, {4.5, 11.5}}});
    case Icon::Search: {
        QPainterPath path = lines({{{10.2, 10.2}, {13.3, 13.3}}});
        path.addEllipse({7, 7}, 4.2, 4.2);
        return path;
    }
    case Icon::Sort:
        return lines({{{3, 4.5}, {13, 4.5}}, {{3, 8}, {10, 8}}, {{3, 11.5}, {7, 11.5}}});
    case Icon::Star:
    case Icon::StarFilled:
        return star();
    case Icon::Folder:
        return lines({{{2, 3.5}, {6, 3.5}, {7.5, 5.3}, {14, 5.3}, {14, 12.7}, {2, 12.7}, {2, 3.5}}});
    case Icon::Table:
        return lines(
            {{{2.5, 3}, {13.5, 3}, {13.5, 13}, {2.5, 13}, {2.5, 3}}, {{2.5, 6.5}, {13.5, 6.5}}, {{6.5, 3}, {6.5, 13}}});
    case Icon::Export:
        return lines(
            {{{8, 2.5}, {8, 10}}, {{5, 7.2}, {8, 10.2}, {11, 7.2}}, {{3, 11}, {3, 13.3}, {13, 13.3}, {13, 11}}});
    case Icon::Enlarge:
        return lines({{{9.5, 3}, {13, 3}, {13, 6.5}},
                      {{6.5, 13}, {3, 13}, {3, 9.5}},
                      {{13, 3}, {9.3, 6.7}},
                      {{3, 13}, {6.7, 9.3}}});
    case Icon::Warning:
        return lines({{{8, 2}, {14.5, 13.5}, {1.5, 13.5}, {8, 2}}, {{8, 6.3}, {8, 9}}, {{8, 11.3}, {8, 11.4}}});
    }
    return {};
}

class IconEngine final : public QIconEngine {
public:
    explicit IconEngine(Icon icon) : m_icon(icon) {}

    [[nodiscard]] QIconEngine* clone() const override { return new IconEngine(m_icon); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const Colours& theme = colours();
        drawIcon(*painter, m_icon, rect,
                 mode == QIcon::Disabled   ? theme.disabled
                 : mode == QIcon::Active   ? theme.accent
                 : mode == QIcon::Selected ? theme.onAccent
                                           : theme.muted);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap image(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        paint(&painter, image.rect(), mode, state);
        return image;
    }

private:
    Icon m_icon;
};

} // namespace

QIcon iconOf(Icon icon) {
    return QIcon(new IconEngine(icon));
}

void drawIcon(QPainter& painter, Icon icon, const QRectF& bounds, const QColor& colour) {
    const bool filled = icon <= Icon::Stop || icon == Icon::StarFilled;
    const double scale = std::min(bounds.width(), bounds.height()) / gridSide;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(bounds.center());
    painter.scale(scale, scale);
    painter.translate(-gridSide / 2, -gridSide / 2);
    painter.setPen(QPen(colour, 1.45, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(filled ? QBrush(colour) : QBrush());
    painter.drawPath(outlineOf(icon));
    painter.restore();
}

} // namespace hebb
