#include "ui/charts/builders/sweep_chart.h"

#include "ui/charts/builders/chart_words.h"

#include <algorithm>
#include <set>

namespace hebb {
namespace {

QString headingOf(const Sweep& sweep) {
    return sweep.task == Task::Regression ? "RMSE versus hidden nodes" : "Accuracy versus hidden nodes";
}

} // namespace

int colourOf(Method method) {
    return method == Method::Majority ? mutedColour : method == Method::Linear ? inkColour : int(method);
}

ChartSpec sweepChart(const Sweep& sweep) {
    Plot plot{.x = {.title = "Hidden nodes", .log = sweep.sizes.back() >= 10 * sweep.sizes.front(), .integer = true},
              .y = {.title = scoreTitle(sweep.task)}};
    std::set<Method> methods;
    for (const Variant& variant : sweep.variants)
        methods.insert(variant.model.method);
    for (size_t index = 0; index < sweep.variants.size(); ++index) {
        const Variant& variant = sweep.variants[index];
        const bool baseline = !hasHiddenLayer(variant.model.method);
        Series curve{.name = QString::fromStdString(variant.title),
                     .mark = baseline && sweep.sizes.size() > 1 ? Mark::Line : Mark::LinePoints,
                     .colour = baseline || methods.size() == sweep.variants.size() ? colourOf(variant.model.method)
                                                                                   : int(index),
                     .dashed = baseline};
        for (size_t size = 0; size < sweep.sizes.size(); ++size)
            if (const Spread spread = sweep.spread(index, size); spread.count > 0) {
                curve.points.append({double(sweep.sizes[size]), scoreScale(sweep.task) * spread.mean});
                curve.spread.push_back(scoreScale(sweep.task) * spread.deviation);
            }
        plot.series.push_back(std::move(curve));
    }
    return {.id = "sweep",
            .title = headingOf(sweep),
            .caption =
                headingOf(sweep) +
                (sweep.splits() > 1 ? QString(": mean and standard deviation over %1 splits, the same for every curve.")
                                          .arg(sweep.splits())
                                    : ", on one split."),
            .panels = {{std::move(plot)}}};
}

TableSpec sweepTable(const Sweep& sweep) {
    TableSpec table{.id = "sweep", .title = scoreTitle(sweep.task) + " by hidden nodes", .header = {"Nodes"}};
    for (const Variant& variant : sweep.variants)
        table.header.append(QString::fromStdString(variant.title));
    const double scale = scoreScale(sweep.task);
    for (size_t size = 0; size < sweep.sizes.size(); ++size) {
        std::vector<TableCell>& row = table.rows.emplace_back(1, sweep.sizes[size]);
        for (size_t variant = 0; variant < sweep.variants.size(); ++variant) {
            const Spread spread = sweep.spread(variant, size);
            row.push_back(spread.count > 1    ? TableCell(scale * spread.mean, scale * spread.deviation)
                          : spread.count == 1 ? TableCell(scale * spread.mean)
                                              : TableCell());
        }
    }
    return table;
}

} // namespace hebb
