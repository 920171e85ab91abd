#include "ui/charts/layout/chart_layout.h"

#include "ui/charts/layout/legend_layout.h"
#include "ui/charts/layout/mark_geometry.h"
#include "ui/charts/layout/panel_grid.h"
#include "ui/charts/layout/panel_layout.h"
#include "ui/charts/layout/series_labels.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace hebb {
namespace {

std::vector<PlotScales> fitAllScales(const ChartSpec& spec) {
    std::vector<PlotScales> scales(spec.panels.size());
    for (size_t i = 0; i < scales.size(); ++i)
        if (const auto* plot = std::get_if<Plot>(&spec.panels[i].content))
            scales[i] = fitScales(*plot);
    return scales;
}

/// Lays a chart out at one size of text, from the outside in: headings, legends, panels.
class ChartLayouter {
public:
    ChartLayouter(const ChartSpec& spec, const std::vector<PlotScales>& scales, const ChartStyle& style,
                  double fullSize)
        : m_spec(spec), m_scales(scales), m_style(style), m_em(style.fontSize), m_fullSize(fullSize) {}

    ChartLayout run(QSizeF size) {
        m_layout.style = m_style;
        m_layout.headings.bounds = QRectF(QPointF(), size);
        m_layout.panels.resize(m_spec.panels.size());
        const bool onScreen = m_style.medium == Medium::Screen;
        const double margin = (onScreen ? 0.8 : 0.3) * m_em;
        QRectF room = m_layout.headings.bounds.adjusted(margin, margin, -margin, -margin);
        // Charts side by side on screen keep headings of one size, however far their other text shrinks.
        const double heading = onScreen && size.height() > 20 * m_fullSize ? m_fullSize : m_em;
        takeHeading(m_spec.title, room, Typeface{m_style.fontFamily, heading, true}.scaled(onScreen ? 1.15 : 1),
                    m_style.ink());
        if (onScreen)
            takeHeading(m_spec.summary, room, {m_style.fontFamily, heading}, m_style.quietInk());
        if (onScreen && !m_layout.headings.labels.empty())
            room.setTop(room.top() + 0.3 * m_em);
        if (m_spec.panels.empty()) {
            Label label = Typeface{m_style.fontFamily, m_em}.set(m_spec.placeholder, 0.85 * room.width(), 8);
            label.colour = m_style.quietInk();
            m_layout.headings.add(label.at(room.center(), 0.5, 0.5));
        } else if (room.isValid()) {
            const std::vector<PanelGroup> groups = panelGroups(m_spec);
            const std::vector<QRectF> cells = groupCells(m_spec, groups, room, m_style);
            for (size_t i = 0; i < groups.size(); ++i)
                layoutGroup(groups[i], cells[i]);
        }
        m_layout.penalty = m_layout.headings.penalty;
        for (const PanelLayout& panel : m_layout.panels)
            m_layout.penalty += panel.text.penalty;
        for (const Legend& legend : m_layout.legends)
            m_layout.penalty += legend.penalty;
        return std::move(m_layout);
    }

private:
    [[nodiscard]] const Plot* plotAt(int panel) const { return std::get_if<Plot>(&m_spec.panels[panel].content); }

    void takeHeading(const QString& text, QRectF& room, const Typeface& face, const QColor& colour) {
        Label label = face.set(text, room.width(), int(std::clamp(0.3 * room.height() / face.lineHeight(), 1.0, 4.0)));
        if (label.lines.isEmpty() || label.height() > room.height())
            return;
        label.alignment = 0;
        label.colour = colour;
        m_layout.headings.add(label.at(room.topLeft(), 0, 0));
        room.setTop(room.top() + label.height() + 0.3 * m_em);
    }

    /// Sets the legend of these panels along one side of the room, which it takes from.
    void takeLegend(const std::vector<int>& panels, QRectF& room) {
        const bool right = m_style.legend == LegendPosition::Right;
        const QSizeF most =
            right ? QSizeF(0.38 * room.width(), room.height()) : QSizeF(room.width(), 0.4 * room.height());
        Legend legend = layoutLegend(m_spec, legendEntries(m_spec, panels, m_style), most, m_style, right);
        const QSizeF size = legend.box.size();
        if (!legend.entries.empty()) {
            const double gap = 0.3 * m_em;
            const double left = room.center().x() - size.width() / 2;
            if (right) {
                moveLegend(legend, {room.right() - size.width(), room.center().y() - size.height() / 2});
                room.setRight(legend.box.left() - gap);
            } else if (m_style.legend == LegendPosition::Top) {
                moveLegend(legend, {left, room.top()});
                room.setTop(legend.box.bottom() + gap);
            } else {
                moveLegend(legend, {left, room.bottom() - size.height()});
                room.setBottom(legend.box.top() - gap);
            }
        }
        m_layout.legends.push_back(std::move(legend));
    }

    /// Puts a panel's legend where it covers least. Unless it was asked for there, it may cover nothing.
    bool placeLegendInside(int panel) {
        std::vector<LegendEntry> entries = legendEntries(m_spec, {panel}, m_style);
        if (entries.empty())
            return true;
        const PanelLayout& layout = m_layout.panels[panel];
        const double pad = 0.3 * m_em;
        const QRectF room = layout.area.adjusted(2 * pad, 2 * pad, -2 * pad, -2 * pad);
        const size_t count = entries.size();
        Legend legend = layoutLegend(m_spec, std::move(entries), room.size(), m_style, true);
        if (legend.penalty > 0 || legend.entries.size() < count)
            return false;
        const QSizeF play = room.size() - legend.box.size();
        std::optional<QPointF> best;
        int leastCovered = m_style.legend == LegendPosition::Inside ? std::numeric_limits<int>::max() : 1;
        for (const QPointF spot : {QPointF(1, 0), {1, 1}, {0, 0}, {0, 1}, {0.5, 0}, {0.5, 1}, {1, 0.5}, {0, 0.5}}) {
            const QPointF corner = room.topLeft() + QPointF(spot.x() * play.width(), spot.y() * play.height());
            const QRectF frame = QRectF(corner, legend.box.size()).adjusted(-pad, -pad, pad, pad);
            const int covered = marksWithin(*plotAt(panel), layout.scales, frame.adjusted(-pad, -pad, pad, pad));
            if (covered < leastCovered && layout.text.hasRoom(frame)) {
                best = corner;
                leastCovered = covered;
            }
        }
        if (!best)
            return false;
        moveLegend(legend, *best);
        legend.box.adjust(-pad, -pad, pad, pad);
        legend.framed = true;
        m_layout.legends.push_back(std::move(legend));
        return true;
    }

    /// Series are named in place where they can be, and in legends otherwise.
    void layoutGroup(const PanelGroup& group, QRectF room) {
        takeHeading(group.title, room, {m_style.fontFamily, m_em, true}, m_style.ink());
        if (!room.isValid())
            return;
        const std::vector<QRectF> cells = panelCells(m_spec, group, room, m_style);
        for (size_t i = 0; i < cells.size(); ++i)
            if (const std::optional<double> margin =
                    seriesLabelMargin(m_spec, group.panels[i], cells[i].size(), m_style))
                m_labelMargins[group.panels[i]] = *margin;
        const size_t before = m_layout.legends.size();
        for (;;) { // Each round that fails gives one more panel a legend.
            layoutWithLegends(group, room);
            const auto failed =
                std::ranges::find_if_not(group.panels, [&](int panel) { return addSeriesLabels(panel); });
            if (failed == group.panels.end())
                return;
            m_labelMargins.erase(*failed);
            m_layout.legends.resize(before);
        }
    }

    bool addSeriesLabels(int panel) {
        if (!m_labelMargins.contains(panel))
            return true;
        std::optional<Legend> labels = labelSeries(m_spec, panel, m_layout.panels[panel], m_style);
        if (labels)
            m_layout.legends.push_back(std::move(*labels));
        return labels.has_value();
    }

    /// The panels with names that no label in place explains. Small multiples borrow the labels of a larger plot.
    [[nodiscard]] std::vector<int> panelsForLegends(const PanelGroup& group) const {
        QStringList labelled;
        for (const int panel : group.panels)
            if (m_labelMargins.contains(panel))
                for (const Series& series : plotAt(panel)->series)
                    labelled.append(series.name);
        std::vector<int> panels = group.panels;
        std::erase_if(panels, [&](int panel) {
            const Plot* plot = plotAt(panel);
            return !plot || m_labelMargins.contains(panel) ||
                   std::ranges::all_of(plot->series, [&](const Series& series) {
                       return series.name.isEmpty() || (isBare(*plot) && labelled.contains(series.name));
                   });
        });
        return panels;
    }

    void layoutWithLegends(const PanelGroup& group, QRectF room) {
        const std::vector<int> named = panelsForLegends(group);
        const bool separate = needSeparateLegends(m_spec, group.panels);
        // On screen a legend that dodged the data would jump about during training.
        if (m_style.legend == LegendPosition::Inside ||
            (m_style.legend == LegendPosition::Automatic && m_style.medium != Medium::Screen &&
             (separate || named.size() == 1))) {
            const size_t before = m_layout.legends.size();
            layoutPanels(group.panels, panelCells(m_spec, group, room, m_style));
            if (std::ranges::all_of(named, [&](int panel) { return placeLegendInside(panel); }))
                return;
            m_layout.legends.resize(before);
        }
        const bool wanted = m_style.legend != LegendPosition::None && !named.empty();
        if (wanted && !separate)
            takeLegend(named, room);
        std::vector<QRectF> cells = panelCells(m_spec, group, room, m_style);
        const std::vector<QRectF> whole = cells;
        for (size_t i = 0; wanted && separate && i < cells.size(); ++i)
            if (std::ranges::count(named, group.panels[i]) > 0)
                takeLegend({group.panels[i]}, cells[i]);
        for (size_t i = 0; i < cells.size(); ++i) // Neighbours give up the same room, and so stay level.
            for (size_t j = 0; separate && j < cells.size(); ++j)
                if (whole[i].top() == whole[j].top() && whole[i].height() == whole[j].height() &&
                    plotAt(group.panels[i]))
                    cells[i] &= QRectF(cells[i].left(), cells[j].top(), cells[i].width(), cells[j].height());
        layoutPanels(group.panels, cells);
    }

    void layoutPanels(const std::vector<int>& panels, const std::vector<QRectF>& cells) {
        for (size_t i = 0; i < panels.size(); ++i) {
            const int panel = panels[i];
            const QMarginsF forLabels(0, 0, m_labelMargins.contains(panel) ? std::ceil(m_labelMargins[panel]) + 1 : 0,
                                      0);
            m_layout.panels[panel] =
                plotAt(panel) ? layoutPlot(*plotAt(panel), m_scales[panel], cells[i], m_style, forLabels)
                              : layoutTiles(std::get<Tiles>(m_spec.panels[panel].content), cells[i], m_style);
        }
        // Plots whose cells share an edge line their areas up along it.
        const auto alike = [&](int a, int b) {
            return plotAt(a) && plotAt(b) && isBare(*plotAt(a)) == isBare(*plotAt(b)) &&
                   plotAt(a)->x.categories.isEmpty() == plotAt(b)->x.categories.isEmpty() &&
                   plotAt(a)->y.categories.isEmpty() == plotAt(b)->y.categories.isEmpty();
        };
        for (size_t i = 0; i < panels.size(); ++i) {
            PanelLayout& layout = m_layout.panels[panels[i]];
            QMarginsF insets = layout.insets;
            for (size_t j = 0; j < panels.size(); ++j) {
                if (!alike(panels[i], panels[j]))
                    continue;
                const QMarginsF& other = m_layout.panels[panels[j]].insets;
                const auto along = [](double a, double b, double inset) { return std::abs(a - b) < 0.5 ? inset : 0; };
                insets = insets | QMarginsF(along(cells[i].left(), cells[j].left(), other.left()),
                                            along(cells[i].top(), cells[j].top(), other.top()),
                                            along(cells[i].right(), cells[j].right(), other.right()),
                                            along(cells[i].bottom(), cells[j].bottom(), other.bottom()));
            }
            if (insets != layout.insets)
                layout = layoutPlot(*plotAt(panels[i]), m_scales[panels[i]], cells[i], m_style, insets);
        }
    }

    const ChartSpec& m_spec;
    const std::vector<PlotScales>& m_scales;
    ChartStyle m_style;
    double m_em;
    double m_fullSize; ///< Of the text, before any shrinking.
    ChartLayout m_layout;
    std::map<int, double> m_labelMargins; ///< Of the panels whose series are named in place.
};

} // namespace

std::vector<Label> ChartLayout::allLabels() const {
    std::vector<Label> labels = headings.labels;
    for (const PanelLayout& panel : panels)
        labels.insert(labels.end(), panel.text.labels.begin(), panel.text.labels.end());
    for (const Legend& legend : legends)
        labels.insert(labels.end(), legend.labels.begin(), legend.labels.end());
    return labels;
}

ChartLayout layoutChart(const ChartSpec& spec, QSizeF size, const ChartStyle& style) {
    const std::vector<PlotScales> scales = fitAllScales(spec);
    ChartStyle trial = style;
    trial.fontSize = std::max(1.0, std::round(style.fontSize));
    const double fullSize = trial.fontSize;
    ChartLayout best = ChartLayouter(spec, scales, trial, fullSize).run(size);
    while (best.penalty > 0) {
        trial.fontSize -= std::max(1.0, std::round(style.fontSize / 16));
        if (trial.fontSize < std::max(1.0, style.leastFontSize))
            break;
        if (ChartLayout layout = ChartLayouter(spec, scales, trial, fullSize).run(size); layout.penalty < best.penalty)
            best = std::move(layout);
    }
    return best;
}

double naturalHeight(const ChartSpec& spec, double width, const ChartStyle& style) {
    const std::vector<PlotScales> scales = fitAllScales(spec);
    const auto layoutAt = [&](double height) {
        return ChartLayouter(spec, scales, style, style.fontSize).run({width, height});
    };

    // The panels get their guess, and the title and a legend outside them come on top of that.
    double start = guessHeight(spec, width, style);
    const ChartLayout first = layoutAt(start);
    if (spec.parts.empty()) {
        QRectF used;
        for (const PanelLayout& panel : first.panels)
            used |= panel.text.bounds;
        start += used.isValid() ? start - used.height() : 0;
    }
    double height = start;
    ChartLayout best = layoutAt(height);
    for (int step = 1; step <= 8 && best.penalty > 0; ++step) {
        const double taller = start * (1 + 0.12 * step);
        if (ChartLayout layout = layoutAt(taller); layout.penalty < best.penalty) {
            best = std::move(layout);
            height = taller;
        }
    }
    if (best.panels.size() == 1)
        for (const double share : {1.0, 0.75, 0.5, 0.25})
            if (const double trimmed = height - std::floor(share * best.panels[0].spareHeight);
                layoutAt(trimmed).penalty <= best.penalty)
                return trimmed;
    return height;
}

const Series& seriesAt(const ChartSpec& spec, SeriesRef ref) {
    return std::get<Plot>(spec.panels[ref.panel].content).series[ref.series];
}

} // namespace hebb
