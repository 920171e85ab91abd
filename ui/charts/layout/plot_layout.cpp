#include "ui/charts/layout/axis_labels.h"
#include "ui/charts/layout/colouring.h"
#include "ui/charts/layout/mark_geometry.h"
#include "ui/charts/layout/panel_layout.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

// Lengths in ems.
constexpr double tickRoom = 0.62; // Over half a line, so that the two labels at the origin do not touch.
constexpr double titleGap = 0.3;
constexpr double barGap = 0.6;
constexpr double barWidth = 0.8;
constexpr double handleHeight = 1.6;
constexpr double largestCell = 6.5; // Of a heat map with named cells, so that a small one is not a slab.

class PlotLayouter {
public:
    PlotLayouter(const Plot& plot, const PlotScales& scales, const QRectF& cell, const ChartStyle& style)
        : m_plot(plot), m_fitted(scales), m_cell(cell), m_style(style), m_face{style.fontFamily, style.fontSize},
          m_small(m_face.scaled(0.9)), m_em(style.fontSize), m_map(heatMapOf(plot)),
          m_hasBar(m_map && !m_map->barTitle.isEmpty() && m_map->scale != ColourScale::Classes) {
        m_layout.text.bounds = cell;
        m_title =
            (isBare(plot) && cell.width() < 12 * m_em ? m_face.scaled(0.85) : m_face).set(plot.title, cell.width(), 3);
        m_xTitle = m_small.set(plot.x.title, cell.width(), 3);
        const double uprightRoom = cell.height() - withGap(m_title.height());
        m_yTitle = m_small.set(plot.y.title, uprightRoom, 3).turned();
        if (m_hasBar) {
            m_barTitle = m_small.set(m_map->barTitle, uprightRoom, 3).turned();
            m_barScale = colourRange(*m_map);
        }
        m_xTitle.colour = m_yTitle.colour = m_barTitle.colour = style.quietInk();
    }

    PanelLayout run(const QMarginsF& leastInsets) {
        // Ticks depend on the area, and the area on the ticks' labels. Insets only grow, so this settles.
        m_layout.insets = leastInsets | neededInsets();
        for (int pass = 0;; ++pass) {
            if (!placeArea()) {
                m_layout.text.penalty += 10;
                return m_layout;
            }
            labelAxes();
            const QMarginsF grown = m_layout.insets | neededInsets();
            if (grown == m_layout.insets || pass == 4)
                break;
            m_layout.insets = grown;
        }
        placeTitles();
        placeTicks();
        placeHandles();
        placeGuideLabels();
        placeCellTexts();
        const QSizeF room = m_cell.marginsRemoved(m_layout.insets).size();
        if (!isBare(m_plot))
            m_layout.text.penalty += int(room.width() < std::max(5 * m_em, 0.4 * m_cell.width())) +
                                     int(room.height() < std::max(5 * m_em, 0.4 * m_cell.height()));
        return m_layout;
    }

private:
    [[nodiscard]] double withGap(double extent) const { return extent > 0 ? extent + titleGap * m_em : 0; }
    [[nodiscard]] double xDepth() const {
        return m_plot.x.hidden ? 0 : tickRoom * m_em + std::max(m_x.largest().height(), m_small.lineHeight());
    }
    [[nodiscard]] double yDepth() const { return m_plot.y.hidden ? 0 : tickRoom * m_em + m_y.largest().width(); }
    [[nodiscard]] double barDepth() const { return (barGap + barWidth + tickRoom) * m_em + m_bar.largest().width(); }

    [[nodiscard]] QMarginsF neededInsets() const {
        const double overhang = m_plot.y.hidden && !m_hasBar ? 0 : m_small.lineHeight() / 2;
        QMarginsF insets(yDepth() + withGap(m_yTitle.width()), std::max(withGap(m_title.height()), overhang),
                         m_hasBar ? barDepth() + withGap(m_barTitle.width()) : 0,
                         std::max(xDepth() + withGap(m_xTitle.height()), overhang));
        if (!m_plot.x.hidden) // Room for a label at the very end, so that a live plot's edge stays put.
            insets = insets | QMarginsF(0, 0, 0.8 * m_em, 0);
        for (size_t i = 0; i < m_x.labels.size(); ++i) {
            const double half = m_x.labels[i].width() / 2 + 0.05 * m_em;
            insets = insets | QMarginsF(m_layout.area.left() - m_x.positions[i] + half, 0,
                                        m_x.positions[i] + half - m_layout.area.right(), 0);
        }
        return {std::ceil(insets.left()), std::ceil(insets.top()), std::ceil(insets.right()),
                std::ceil(insets.bottom())};
    }

    bool placeArea() {
        QRectF area = m_cell.marginsRemoved(m_layout.insets);
        m_layout.area = {};
        if (area.width() < 4 || area.height() < 4)
            return false;
        m_layout.scales = m_fitted;
        m_layout.spareHeight = 0;
        if (m_map)
            area = withModestCells(area);
        if (m_plot.equalAspect)
            area = withEqualAspect(area);
        if (m_style.medium == Medium::Screen)
            area = QRectF(QPointF(area.topLeft().toPoint()), QPointF(area.bottomRight().toPoint()));
        const auto span = [](Scale& scale, double from, double to, bool reversed) {
            scale.from = reversed ? to : from;
            scale.to = reversed ? from : to;
        };
        span(m_layout.scales.x, area.left(), area.right(), m_plot.x.reversed);
        span(m_layout.scales.y, area.bottom(), area.top(), m_plot.y.reversed);
        span(m_barScale, area.bottom(), area.top(), false);
        m_layout.area = area;
        return true;
    }

    QRectF withModestCells(const QRectF& room) {
        const auto side = [&](const Axis& axis, double length) {
            return axis.categories.isEmpty() ? length
                                             : std::min(length, double(axis.categories.size()) * largestCell * m_em);
        };
        QRectF area(0, 0, side(m_plot.x, room.width()), side(m_plot.y, room.height()));
        area.moveCenter(room.center());
        m_layout.spareHeight = room.height() - area.height();
        return area;
    }

    /// Widens a range that follows the data, or else narrows the area.
    QRectF withEqualAspect(const QRectF& room) {
        Scale& x = m_layout.scales.x;
        Scale& y = m_layout.scales.y;
        const double excess =
            std::clamp(room.width() / room.height() * ((y.high - y.low) / (x.high - x.low)), 1e-6, 1e6);
        const bool wide = excess > 1;
        const double factor = wide ? excess : 1 / excess;
        const Axis& axis = wide ? m_plot.x : m_plot.y;
        Scale& scale = wide ? x : y;
        if (!m_map && !axis.least && !axis.most && !scale.log && axis.categories.isEmpty()) {
            const double extra = (scale.high - scale.low) * (factor - 1) / 2;
            scale.low -= extra;
            scale.high += extra;
            return room;
        }
        QRectF area(0, 0, std::max(4.0, room.width() / (wide ? factor : 1)),
                    std::max(4.0, room.height() / (wide ? 1 : factor)));
        area.moveCenter(room.center());
        m_layout.spareHeight += room.height() - area.height();
        return area;
    }

    void labelAxes() {
        m_x = labelAxis(m_plot.x, m_layout.scales.x, Qt::Horizontal, m_small,
                        std::min((m_style.medium == Medium::Screen ? 0.3 : 0.36) * m_cell.height(), 12 * m_em));
        m_y = labelAxis(m_plot.y, m_layout.scales.y, Qt::Vertical, m_small, (m_hasBar ? 0.33 : 0.45) * m_cell.width());
        if (m_hasBar) {
            const bool counts = std::ranges::all_of(m_map->values, [](double v) { return v == std::floor(v); });
            m_bar = labelAxis({.integer = counts && !m_map->most}, m_barScale, Qt::Vertical, m_small, 0);
        }
    }

    /// Titles are centred on the area, and slide along it as far as they must to stay in the cell.
    void placeTitles() {
        const QRectF& area = m_layout.area;
        const double gap = titleGap * m_em;
        const auto add = [&](Label label, double top) {
            label.box.moveLeft(std::max(m_cell.left(), std::min(label.box.left(), m_cell.right() - label.width())));
            label.box.moveTop(std::max(top, std::min(label.box.top(), m_cell.bottom() - label.height())));
            m_layout.text.add(label);
            return label.box;
        };
        const QRectF title = add(m_title.at({area.center().x(), area.top() - gap}, 0.5, 1), m_cell.top());
        const auto addUpright = [&](const Label& label) {
            const bool underTitle = title.left() < label.box.right() && title.right() > label.box.left();
            return add(label, underTitle && !title.isEmpty() ? title.bottom() : m_cell.top());
        };
        const QRectF yTitle = addUpright(m_yTitle.at({area.left() - yDepth() - gap, area.center().y()}, 1, 0.5));
        const QRectF barTitle = addUpright(m_barTitle.at({area.right() + barDepth() + gap, area.center().y()}, 0, 0.5));

        const QPointF foot(area.center().x(), area.bottom() + xDepth() + gap);
        Label xTitle = m_xTitle.at(foot, 0.5, 0);
        const auto reaches = [&](const QRectF& upright) { return !upright.isEmpty() && upright.bottom() > foot.y(); };
        if (reaches(yTitle))
            xTitle.box.moveLeft(std::max(xTitle.box.left(), yTitle.right()));
        if (reaches(barTitle))
            xTitle.box.moveRight(std::min(xTitle.box.right(), barTitle.left()));
        add(xTitle, m_cell.top());
    }

    void placeTicks() {
        const QRectF& area = m_layout.area;
        const double offset = tickRoom * m_em;
        const auto place = [&](const AxisLabels& axis, const std::function<Label(const Label&, double)>& moved) {
            for (size_t i = 0; i < axis.labels.size(); ++i) {
                Label label = moved(axis.labels[i], axis.positions[i]);
                label.colour = axis.named ? m_style.ink() : m_style.quietInk();
                m_layout.text.penalty += m_layout.text.tryAdd(label) ? 0 : 1;
            }
            m_layout.text.penalty += axis.penalty;
            return axis.positions;
        };
        m_layout.xTicks =
            place(m_x, [&](const Label& label, double x) { return label.at({x, area.bottom() + offset}, 0.5, 0); });
        m_layout.yTicks =
            place(m_y, [&](const Label& label, double y) { return label.at({area.left() - offset, y}, 1, 0.5); });
        if (!m_hasBar)
            return;
        const QRectF bar(area.right() + barGap * m_em, area.top(), barWidth * m_em, area.height());
        m_layout.colourBar = bar;
        place(m_bar, [&](const Label& label, double y) { return label.at({bar.right() + offset, y}, 0, 0.5); });
    }

    /// The labels of draggable guides sit on top of their lines, and slide sideways to stay over the area.
    void placeHandles() {
        const QRectF& area = m_layout.area;
        m_layout.handles.resize(m_plot.guides.size());
        for (size_t i = 0; i < m_plot.guides.size(); ++i) {
            const Guide& guide = m_plot.guides[i];
            const double at = m_layout.scales.x.position(guide.value);
            if (!isDraggable(guide) || std::isnan(at) || at < area.left() - 1 || at > area.right() + 1)
                continue;
            Label label = Typeface{m_small.family, m_small.size, true}.set(guide.label, area.width() - 1.2 * m_em);
            label.pill = textColourOf({.colour = guide.colour}, m_style);
            label.colour = m_style.background;
            label.box = QRectF(0, area.top(), label.width() + 1.2 * m_em, handleHeight * m_em);
            label.box.moveLeft(std::max(area.left(), std::min(at - label.width() / 2, area.right() - label.width())));
            m_layout.text.add(label);
            m_layout.handles[i] = label.box;
        }
    }

    /// Each goes beside its line, at the end and on the side where it hides the least data.
    void placeGuideLabels() {
        const double gap = 0.2 * m_em;
        const QRectF inner = m_layout.area.adjusted(gap, 0, -gap, 0);
        for (const Guide& guide : m_plot.guides) {
            const bool level = guide.orientation == Qt::Horizontal;
            const double at = (level ? m_layout.scales.y : m_layout.scales.x).position(guide.value);
            if (guide.label.isEmpty() || isDraggable(guide) || std::isnan(at) ||
                !m_layout.area.contains(level ? QPointF(inner.left(), at) : QPointF(at, inner.top())))
                continue;
            const double width = level ? inner.width() : std::max(at - inner.left(), inner.right() - at) - gap;
            Label label = m_small.set(guide.label, width, 3);
            label.backed = true;
            label.colour = textColourOf({.colour = guide.colour}, m_style);
            std::optional<Label> best;
            int leastHidden = 0;
            for (const double along : {1.0, 0.0, 0.5}) {
                for (const double side : {1.0, 0.0}) {
                    const double away = side > 0 ? -gap : gap;
                    const Label trial =
                        level ? label.at({inner.left() + along * inner.width(), at + away}, along, side)
                              : label.at({at - away, inner.bottom() - along * inner.height()}, 1 - side, 1 - along);
                    if (!m_layout.area.adjusted(-1, -1, 1, 1).contains(trial.box) || !m_layout.text.hasRoom(trial.box))
                        continue;
                    // On screen a label that dodged the data would jump about during training.
                    const int hidden =
                        m_style.medium == Medium::Screen ? 0 : marksWithin(m_plot, m_layout.scales, trial.box);
                    if (!best || hidden < leastHidden) {
                        best = trial;
                        leastHidden = hidden;
                    }
                }
            }
            if (best)
                m_layout.text.add(*best);
            else
                ++m_layout.text.penalty;
        }
    }

    /// All of the texts or none, in the largest of a few sizes that fits.
    void placeCellTexts() {
        if (!m_map || m_map->cellTexts.size() < qsizetype(m_map->rows) * m_map->columns)
            return;
        const QRectF cell = cellRect(*m_map, m_layout.scales, 0, 0);
        if (!isFinite(cell.bottomRight()) || cell.height() < 0.7 * m_face.lineHeight() || cell.width() < 0.7 * m_em)
            return;
        const auto faceFor = [&](int lines) {
            double widest = 0;
            for (const QString& text : m_map->cellTexts)
                for (const QString& line : text.split('\n').mid(0, lines))
                    widest = std::max(widest, m_face.width(line));
            const double factor =
                std::min({1.0, 0.92 * cell.height() / (lines * m_face.lineHeight()), 0.88 * cell.width() / widest});
            return Typeface{m_face.family, std::floor(m_em * factor)};
        };
        const int lines = faceFor(2).size >= m_small.size ? 2 : 1;
        const Typeface face = faceFor(lines);
        if (face.size < 0.6 * m_em || face.size < 7)
            return;
        const HeatColours colours(m_plot, m_style);
        const LabelSet others = m_layout.text; // Cells cannot overlap each other.
        for (int i = 0; i < m_map->rows * m_map->columns; ++i) {
            const QRectF box = cellRect(*m_map, m_layout.scales, i / m_map->columns, i % m_map->columns);
            if (!m_layout.area.contains(box.center()) || m_map->cellTexts[i].isEmpty())
                continue;
            Label label = face.stack(m_map->cellTexts[i].split('\n').mid(0, lines)).at(box.center(), 0.5, 0.5);
            const bool darkCell = qGray(colours(i / m_map->columns, i % m_map->columns)) < 135;
            label.colour = darkCell ? QColor(Qt::white) : m_style.neutral(seriesColour(inkColour));
            if (box.intersected(m_layout.area).adjusted(-0.01, -0.01, 0.01, 0.01).contains(label.box) &&
                others.hasRoom(label.box))
                m_layout.text.labels.push_back(label);
        }
    }

    const Plot& m_plot;
    const PlotScales& m_fitted;
    QRectF m_cell;
    const ChartStyle& m_style;
    Typeface m_face;
    Typeface m_small;
    double m_em;
    const HeatMap* m_map;
    bool m_hasBar;
    Scale m_barScale;
    Label m_title, m_xTitle, m_yTitle, m_barTitle;
    AxisLabels m_x, m_y, m_bar;
    PanelLayout m_layout;
};

} // namespace

PanelLayout layoutPlot(const Plot& plot, const PlotScales& scales, const QRectF& cell, const ChartStyle& style,
                       const QMarginsF& leastInsets) {
    return PlotLayouter(plot, scales, cell, style).run(leastInsets);
}

} // namespace hebb
