#include "ui/pages/data/data_charts.h"

#include "core/math/random.h"
#include "ui/pages/data/data_models.h"

#include <QObject>

#include <algorithm>

namespace hebb {
namespace {

QStringList qtStrings(const std::vector<std::string>& texts) {
    QStringList strings;
    for (const std::string& text : texts)
        strings << QString::fromStdString(text);
    return strings;
}

/// Dates are drawn in years.
struct VariableAxis {
    VariableAxis(const Dataset& data, int variable)
        : date(dateVariables(data)[variable]), axis{.title = QString::fromStdString(variableName(data, variable)),
                                                    .categories = qtStrings(variableCategories(data, variable))} {
        if (date)
            axis.title += QObject::tr(" (year)");
    }
    [[nodiscard]] double place(double value) const { return date ? 1900 + (value - 2) / 365.2425 : value; }

    bool date;
    Axis axis;
};

Axis rowsAxis() {
    return {.title = QObject::tr("Rows"), .integer = true, .least = 0};
}

constexpr std::size_t mostInLegend = 12;

/// A series per class, or per fifth of the first target's values.
std::vector<Series> colourGroups(const Dataset& data, const Rows& rows, std::vector<int>& groupOfRow) {
    std::vector<Series> groups;
    std::vector<double> edges;
    const Schema& schema = data.schema;
    groups.reserve(schema.classes.size() + 1);
    for (const std::string& name : schema.classes)
        groups.push_back({.name = schema.classes.size() <= mostInLegend ? QString::fromStdString(name) : QString(),
                          .colour = int(groups.size())});
    if (schema.task == Task::Regression) {
        std::vector<double> values;
        for (const int row : rows)
            if (data.hasTarget(row))
                values.push_back(data.targets(row, 0));
        std::ranges::sort(values);
        for (std::size_t k = 0; k < 5 && !values.empty(); ++k)
            edges.push_back(values[k * values.size() / 5]);
        edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
        for (std::size_t k = 0; k < edges.size(); ++k)
            groups.push_back({.name = QObject::tr("%1 from %2")
                                          .arg(k == 0 ? QString::fromStdString(schema.targets[0]) : QString(),
                                               QString::number(edges[k], 'g', 4))
                                          .trimmed(),
                              .shade = double(k) / std::max(1.0, double(edges.size()) - 1)});
    }
    const int untargeted = int(groups.size());
    groups.push_back(
        {.name = untargeted > 0 ? QObject::tr("No target") : QString(), .colour = untargeted > 0 ? mutedColour : 0});
    for (const int row : rows)
        groupOfRow.push_back(!data.hasTarget(row) ? untargeted
                             : schema.task == Task::Classification
                                 ? data.labels[row]
                                 : int(std::ranges::upper_bound(edges, data.targets(row, 0)) - edges.begin()) - 1);
    return groups;
}

} // namespace

ChartSpec distributionChart(const Dataset& data, const Summary& summary, int variable) {
    const ValueCounts bins = countValues(data, summary, variable);
    if (bins.counts.empty())
        return {.id = "distribution", .placeholder = QObject::tr("This column has no values to count.")};
    const VariableAxis x(data, variable);
    Series series{.mark = x.axis.categories.isEmpty() && bins.counts.size() > 1 ? Mark::Histogram : Mark::Bars};
    for (std::size_t k = 0; k < bins.counts.size(); ++k)
        series.points << QPointF(x.place(bins.first + (double(k) + 0.5) * bins.width), bins.counts[k]);
    return {.id = QStringLiteral("distribution-%1").arg(variable + 1),
            .panels = {{Plot{.x = x.axis, .y = rowsAxis(), .series = {series}}}}};
}

ChartSpec classChart(const Dataset& data, const Summary& summary, const MatrixF& means) {
    Plot balance{.title = QObject::tr("Class balance"), .x = VariableAxis(data, data.columns()).axis, .y = rowsAxis()};
    Series bars{.mark = Mark::Bars};
    for (std::size_t k = 0; k < summary.classCounts.size(); ++k)
        bars.points << QPointF(double(k), summary.classCounts[k]);
    balance.series = {bars};
    ChartSpec chart{.id = "classes", .panels = {{balance}}, .columns = 1};
    if (means.size() > 0) {
        const bool all = means.rows() == balance.x.categories.size();
        chart.panels[0].place = QRectF(0, 0, 1, 0.48);
        chart.panels.push_back(
            {Tiles{.title = all ? QObject::tr("Mean image of each class")
                                : QObject::tr("Mean images of the first %1 classes").arg(means.rows()),
                   .shape = *data.schema.image,
                   .pixels = {means.data(), means.data() + means.size()},
                   .scale = ColourScale::Grey,
                   .captions = balance.x.categories.mid(0, means.rows())},
             QRectF(0, 0.48, 1, 0.52)});
    }
    return chart;
}

ChartSpec screeChart(const std::vector<double>& shares) {
    Series each{.name = QObject::tr("Each component"), .mark = Mark::Bars};
    Series total{.name = QObject::tr("Running total"), .mark = Mark::LinePoints, .colour = 1};
    double sum = 0;
    for (std::size_t k = 0; k < shares.size(); ++k) {
        each.points << QPointF(double(k + 1), 100 * shares[k]);
        total.points << QPointF(double(k + 1), 100 * (sum += shares[k]));
    }
    return {.id = "scree",
            .panels = {{Plot{.x = {.title = QObject::tr("Principal component"), .integer = true},
                             .y = {.title = QObject::tr("Variance (%)"), .least = 0},
                             .series = {each, total}}}}};
}

Coordinate variableCoordinate(const Dataset& data, const Rows& rows, int variable) {
    const VariableAxis scale(data, variable);
    Coordinate coordinate{scale.axis};
    Random random = Random(1).stream("spread", variable);
    for (const int row : rows)
        coordinate.values.push_back(scale.place(variableValue(data, row, variable)) +
                                    (scale.axis.categories.isEmpty() ? 0 : random.uniform(-0.3, 0.3)));
    return coordinate;
}

ChartSpec scatterChart(const Dataset& data, const Rows& rows, const Coordinate& x, const Coordinate& y,
                       const std::vector<bool>& selected) {
    std::vector<int> groupOfRow;
    std::vector<Series> groups = colourGroups(data, rows, groupOfRow);
    for (Series& group : groups) {
        group.mark = Mark::Points;
        group.weight = rows.size() > 1000 ? 0.8 : 1.1;
        group.opacity = 0.75;
    }
    std::vector<Series> faint = groups;
    for (Series& group : faint)
        group.opacity = 0.12;
    for (std::size_t k = 0; k < rows.size(); ++k)
        if (!std::isnan(x.values[k]) && !std::isnan(y.values[k]))
            (selected.empty() || selected[k] ? groups : faint)[groupOfRow[k]].points
                << QPointF(x.values[k], y.values[k]);
    Plot plot{.x = x.axis, .y = y.axis};
    for (std::size_t g = 0; g < groups.size(); ++g)
        if (!groups[g].points.isEmpty() || !faint[g].points.isEmpty())
            plot.series.push_back(groups[g]);
    std::ranges::copy_if(faint, std::back_inserter(plot.series),
                         [](const Series& group) { return !group.points.isEmpty(); });
    if (std::ssize(rows) < data.rows())
        plot.title = QObject::tr("%1 of %2 rows, drawn at random").arg(rows.size()).arg(data.rows());
    return {.id = "scatter", .panels = {{plot}}};
}

} // namespace hebb
