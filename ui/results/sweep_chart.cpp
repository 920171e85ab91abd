#include "ui/results/sweep_chart.h"

#include "core/study/sweep_plan.h"
#include "ui/results/chart_words.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace hebb {
namespace {

QString headingOf(const Sweep& sweep) {
    return QString::fromStdString(metricOf(sweep).label +
                                  (hasCurves(sweep) ? " versus hidden nodes" : " of each method"));
}

QString valueText(const Sweep& sweep, double value) {
    if (sweep.metric.empty() || metricOf(sweep).percent)
        return scoreText(sweep.task, {value});
    return QString::fromStdString(concat(metricOf(sweep).label, " ", roundedNumber(value, 3)));
}

Plot dotsOf(const Sweep& sweep) {
    const double scale = metricOf(sweep).scale();
    std::vector<Dot> dots;
    for (size_t index = 0; index < sweep.variants.size(); ++index) {
        const Series curve = emptyCurve(sweep, index);
        const Spread spread = sweep.spread(index, 0);
        dots.push_back(
            {curve.name, curve.colour, spread.count > 0 ? scale * spread.mean : NAN, scale * spread.deviation});
    }
    return dotPlot(dots, QString::fromStdString(metricOf(sweep).title()));
}

/// The majority baseline would often squeeze all other curves into a corner. The legend then gives its score instead.
void leaveOutDistantMajority(Plot& plot, const Sweep& sweep) {
    const auto isMajority = [](const Variant& variant) { return variant.model.method == Method::Majority; };
    const size_t majority = std::ranges::find_if(sweep.variants, isMajority) - sweep.variants.begin();
    if (majority == sweep.variants.size() || plot.series[majority].points.isEmpty())
        return;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (size_t index = 0; index < plot.series.size(); ++index) {
        const Series& curve = plot.series[index];
        for (qsizetype point = 0; index != majority && point < curve.points.size(); ++point) {
            least = std::min(least, curve.points[point].y() - curve.spread[point]);
            most = std::max(most, curve.points[point].y() + curve.spread[point]);
        }
    }
    Series& line = plot.series[majority];
    const double level = line.points.front().y();
    const double margin = (most - least) / 20;
    if (margin <= 0 || std::max(least - level, level - most) <= most - least)
        return;
    plot.y.least = least - margin;
    plot.y.most = most + margin;
    line.name += " (" + valueText(sweep, sweep.spread(majority, 0).mean) + ")";
}

/// How the best of the other curves stands to the reference, at the largest size at which both have all their scores.
QString comparisonOf(const Sweep& sweep) {
    const size_t reference = referenceOf(sweep.variants, {});
    const bool errors = metricOf(sweep).lowerIsBetter;
    const bool plain = !errors && !metricOf(sweep).percent;
    for (size_t size = sweep.sizes.size(); size-- > 0;) {
        const Spread base = sweep.spread(reference, size);
        std::optional<size_t> best;
        double lead = -HUGE_VAL;
        for (size_t variant = 0; variant < sweep.variants.size(); ++variant) {
            const Spread other = sweep.spread(variant, size);
            const double gain = errors ? base.mean - other.mean : other.mean - base.mean;
            if (variant != reference && base.count > 0 && other.count == base.count && gain > lead) {
                best = variant;
                lead = gain;
            }
        }
        if (!best)
            continue;
        const double gap = std::abs(errors && base.mean > 0 ? lead / base.mean : lead);
        const QString amount = plain ? QString::number(gap, 'f', 3) : QString::number(100 * gap, 'f', 1);
        const QString relation =
            amount.toDouble() == 0 ? "is level with"
            : errors               ? QString(lead > 0 ? "errs %1% less than" : "errs %1% more than").arg(amount)
                     : QString(lead > 0 ? "is %1 ahead of" : "is %1 behind").arg(plain ? amount : amount + " points");
        const bool bothSized = sweep.variants[*best].sized() && sweep.variants[reference].sized();
        const std::string nodes = counted(sweep.sizes[size], "node");
        const auto name = [&](const Variant& one) {
            return one.title + (one.sized() && !bothSized ? " with " + nodes : "");
        };
        return QString::fromStdString(concat(bothSized ? concat("With ", nodes, ", ") : "", name(sweep.variants[*best]),
                                             " ", relation.toStdString(), " ", name(sweep.variants[reference]), "."));
    }
    return {};
}

QString summaryOf(const Sweep& sweep) {
    if (sweep.variants.size() > 1) {
        const QString comparison = comparisonOf(sweep);
        return comparison.isEmpty() ? "The first scores are coming in." : comparison;
    }
    const auto at = [&sweep](size_t size) {
        const Spread spread = sweep.spread(0, size);
        const QString value = spread.count > 0 ? valueText(sweep, spread.mean) : "…";
        return sweep.variants.front().sized()
                   ? value + " with " + QString::fromStdString(counted(sweep.sizes[size], "node"))
                   : value;
    };
    return QString("%1 reaches %2.")
        .arg(QString::fromStdString(sweep.variants.front().title),
             hasCurves(sweep) ? at(0) + ", and " + at(sweep.sizes.size() - 1) : at(0));
}

} // namespace

int colourOf(Method method) {
    constexpr std::array rivals{8, 7, 9, 6}; // They are dashed, and share the places of the rarest methods.
    if (isRival(method))
        return rivals[size_t(method) - size_t(Method::Knn)];
    return method == Method::Majority ? mutedColour : method == Method::Linear ? inkColour : int(method);
}

Axis nodesAxis(const Sweep& sweep) {
    return {.title = "Hidden nodes", .log = sweep.sizes.back() >= 10 * sweep.sizes.front(), .integer = true};
}

Series emptyCurve(const Sweep& sweep, size_t variant) {
    std::set<Method> methods;
    for (const Variant& each : sweep.variants)
        methods.insert(each.model.method);
    const Method method = sweep.variants[variant].model.method;
    const bool baseline = !isVaried(sweep.variants[variant], sweep.variants);
    return {.name = QString::fromStdString(sweep.variants[variant].title),
            .mark = baseline && sweep.sizes.size() > 1 ? Mark::Line : Mark::LinePoints,
            .colour = baseline || methods.size() == sweep.variants.size() ? colourOf(method) : int(variant),
            .dashed = baseline};
}

Plot dotPlot(const std::vector<Dot>& dots, const QString& title) {
    Plot plot{.x = {.title = title}, .y = {.reversed = true}};
    for (const Dot& dot : dots) {
        const auto place = double(plot.y.categories.size());
        plot.y.categories.append(dot.name);
        if (dot.margin > 0)
            plot.series.push_back({.mark = Mark::Segments,
                                   .points = {{dot.value - dot.margin, place}, {dot.value + dot.margin, place}},
                                   .colour = dot.colour});
        plot.series.push_back(
            {.mark = Mark::Points, .points = {{dot.value, place}}, .colour = dot.colour, .weight = 1.6});
    }
    return plot;
}

bool hasCurves(const Sweep& sweep) {
    return sweep.sizes.size() > 1 &&
           std::ranges::any_of(sweep.variants, [](const Variant& each) { return each.sized(); });
}

TableCell scoreCell(double scale, const Spread& spread) {
    return spread.count > 1    ? TableCell(scale * spread.mean, scale * spread.deviation)
           : spread.count == 1 ? TableCell(scale * spread.mean)
                               : TableCell();
}

ChartSpec sweepChart(const Sweep& sweep) {
    const double scale = metricOf(sweep).scale();
    Plot plot{.x = nodesAxis(sweep), .y = {.title = QString::fromStdString(metricOf(sweep).title())}};
    for (size_t index = 0; index < sweep.variants.size(); ++index) {
        Series curve = emptyCurve(sweep, index);
        for (size_t size = 0; size < sweep.sizes.size(); ++size)
            if (const Spread spread = sweep.spread(index, size); spread.count > 0) {
                curve.points.append({double(sweep.sizes[size]), scale * spread.mean});
                curve.spread.push_back(scale * spread.deviation);
            }
        plot.series.push_back(std::move(curve));
    }
    leaveOutDistantMajority(plot, sweep);
    for (Series& curve : plot.series)
        if (curve.dashed) // Their bands would run the whole width, over the curves.
            curve.spread.clear();
    return {.id = "sweep",
            .title = headingOf(sweep),
            .caption =
                headingOf(sweep) +
                (sweep.splits() > 1 ? QString(": mean and standard deviation over %1 splits, the same for every curve.")
                                          .arg(sweep.splits())
                                    : ", on one split."),
            .panels = {{hasCurves(sweep) ? std::move(plot) : dotsOf(sweep)}},
            .summary = summaryOf(sweep)};
}

TableSpec sweepTable(const Sweep& sweep) {
    const SweepMetric& metric = metricOf(sweep);
    TableSpec table{
        .id = "sweep", .title = QString::fromStdString(metric.title() + " by hidden nodes"), .header = {"Nodes"}};
    for (const Variant& variant : sweep.variants)
        table.header.append(QString::fromStdString(variant.title));
    for (size_t size = 0; size < sweep.sizes.size(); ++size) {
        std::vector<TableCell>& row = table.rows.emplace_back(1, sweep.sizes[size]);
        for (size_t variant = 0; variant < sweep.variants.size(); ++variant)
            row.push_back(scoreCell(metric.scale(), sweep.spread(variant, size)));
    }
    return table;
}

} // namespace hebb
