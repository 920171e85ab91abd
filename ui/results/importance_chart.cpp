#include "ui/results/importance_chart.h"

#include "ui/results/chart_words.h"

namespace hebb {
namespace {

constexpr size_t mostRanked = 12;

QString riseTitle(const Schema& schema) {
    if (schema.task == Task::Regression)
        return "Rise in RMSE";
    return schema.image ? "Rise in the scores' RMSE" : "Accuracy lost (points)";
}

double riseScale(const Schema& schema) {
    return schema.image ? 1 : scoreScale(schema.task);
}

Plot barsOf(const Importance& importance, const Schema& schema) {
    std::vector<int> inputs = rankedInputs(importance);
    Plot plot{.x = {.title = riseTitle(schema)}, .y = {.reversed = true}};
    if (inputs.size() > mostRanked) {
        plot.x.title += QString(", largest %1 of %2").arg(mostRanked).arg(importance.rise.size());
        inputs.resize(mostRanked);
    }
    Series bars{.mark = Mark::HorizontalBars};
    for (const int input : inputs) {
        bars.points.append({riseScale(schema) * importance.rise[input], double(bars.points.size())});
        if (importance.shuffles > 1)
            bars.spread.push_back(riseScale(schema) * importance.deviation[input]);
        plot.y.categories.append(QString::fromStdString(inputName(importance, schema, input)));
    }
    plot.series.push_back(std::move(bars));
    return plot;
}

Plot mapOf(const Importance& importance, const ImageShape& image, const Schema& schema) {
    const int side = importance.squareSide;
    HeatMap map{.rows = squaresAlong(image.height, side),
                .columns = squaresAlong(image.width, side),
                .values = importance.rise,
                .scale = ColourScale::Diverging,
                .barTitle = riseTitle(schema)};
    map.extent = QRectF(0, 0, map.columns * side, map.rows * side);
    return {.x = {.title = "x (pixels)", .integer = true, .least = 0, .most = image.width},
            .y = {.title = "y (pixels)", .reversed = true, .integer = true, .least = 0, .most = image.height},
            .heatMap = std::move(map),
            .equalAspect = true};
}

} // namespace

ChartSpec importanceChart(const Importance& importance, const Schema& schema) {
    return {.id = "importance",
            .title = QString("Which inputs matter (%1 rows)").arg(importance.rows),
            .caption =
                QString("How much worse the model does when one %1 is shuffled among %2 scored rows, over %3. Inputs "
                        "that carry the same information hide each other.")
                    .arg(schema.image ? QString("square of %1 × %1 pixels").arg(importance.squareSide) : "column")
                    .arg(importance.rows)
                    .arg(importance.shuffles > 1 ? QString("%1 shuffles").arg(importance.shuffles) : "one shuffle"),
            .panels = {{schema.image ? mapOf(importance, *schema.image, schema) : barsOf(importance, schema)}}};
}

TableSpec importanceTable(const Importance& importance, const Schema& schema) {
    TableSpec table{"input-importance", "Which inputs matter", {"Input", riseTitle(schema)}};
    const double scale = riseScale(schema);
    for (const int input : rankedInputs(importance)) {
        TableCell rise = scale * importance.rise[input];
        if (importance.shuffles > 1)
            rise.deviation = scale * importance.deviation[input];
        table.rows.push_back({QString::fromStdString(inputName(importance, schema, input)), rise});
    }
    return table;
}

} // namespace hebb
