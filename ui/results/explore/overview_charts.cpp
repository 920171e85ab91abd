#include "ui/results/explore/overview_charts.h"

#include "core/base/error.h"
#include "ui/results/explore/column_charts.h"
#include "ui/results/explore/sample_map.h"

#include <QObject>

#include <algorithm>

namespace hebb {
namespace {

QString nameOf(const Survey& survey, int variable) {
    return QString::fromStdString(variableName(*survey.data, variable));
}

/// The channel of a pixel that explains most.
int bestInputOf(const Survey& survey, int pixel) {
    const int channels = survey.data->schema.image->channels;
    const auto first = survey.explained.begin() + Index(pixel) * channels;
    return int(std::max_element(first, first + channels) - survey.explained.begin());
}

} // namespace

ChartSpec rankingChart(const Survey& survey, int most) {
    ChartSpec chart{
        .id = "ranking", .title = QObject::tr("Ranking of inputs"), .placeholder = QObject::tr("No input varies.")};
    if (survey.explained.empty() || survey.ranking.empty())
        return chart;
    const QString explained = QObject::tr("Variance explained");
    chart.caption = QObject::tr("The share of the variance of %1 that each input explains alone, in the training rows.")
                        .arg(nameOf(survey, survey.data->columns()));
    if (const std::optional<ImageShape>& image = survey.data->schema.image) {
        HeatMap map{.rows = image->height, .columns = image->width, .barTitle = explained + " (%)", .least = 0};
        for (int pixel = 0; pixel < map.rows * map.columns; ++pixel)
            map.values.push_back(100 * survey.explained[bestInputOf(survey, pixel)]);
        chart.summary = QObject::tr("What each pixel tells of the target alone. Click one.");
        chart.panels = {{Plot{.x = {.hidden = true},
                              .y = {.reversed = true, .hidden = true},
                              .heatMap = std::move(map),
                              .equalAspect = true}}};
        return chart;
    }
    Plot plot{.x = {.title = explained, .least = 0, .unit = "%"},
              .y = {.reversed = true},
              .series = {{.mark = Mark::HorizontalBars}}};
    const int shown = std::min(most, int(survey.ranking.size()));
    for (int place = 0; place < shown; ++place) {
        plot.y.categories << nameOf(survey, survey.ranking[place]);
        plot.series.front().points << QPointF(100 * survey.explained[survey.ranking[place]], place);
    }
    if (shown < std::ssize(survey.ranking))
        chart.summary =
            QObject::tr("The best %1 of %2, each judged alone. Click one.").arg(shown).arg(survey.ranking.size());
    else
        chart.summary = QObject::tr("What each tells of the target alone. Click one.");
    chart.panels = {{std::move(plot)}};
    return chart;
}

std::optional<int> rankedInputAt(const Survey& survey, QPointF place) {
    const std::optional<ImageShape>& image = survey.data->schema.image;
    const double row = std::round(place.y());
    const double column = std::round(place.x());
    if (row < 0 || row >= double(image ? image->height : std::ssize(survey.ranking)))
        return std::nullopt;
    if (!image)
        return survey.ranking[size_t(row)];
    return column >= 0 && column < image->width ? std::optional(bestInputOf(survey, int(row * image->width + column)))
                                                : std::nullopt;
}

ChartSpec correlationChart(const Survey& survey, const Correlations& correlations) {
    ChartSpec chart{.id = "correlations",
                    .title = QObject::tr("Correlations"),
                    .placeholder = QObject::tr("There are not two columns of numbers that vary.")};
    const int count = int(correlations.variables.size());
    if (count < 2)
        return chart;
    const MatrixD& values = correlations.values;
    Plot plot{.y = {.reversed = true},
              .heatMap = HeatMap{.rows = count,
                                 .columns = count,
                                 .values = {values.data(), values.data() + values.size()},
                                 .scale = ColourScale::Diverging,
                                 .barTitle = QObject::tr("Pearson's r"),
                                 .least = -1,
                                 .most = 1}};
    for (const int variable : correlations.variables)
        plot.y.categories << nameOf(survey, variable);
    plot.x.categories = plot.y.categories;
    for (const double value : plot.heatMap->values)
        plot.heatMap->cellTexts
            << (std::isnan(value) ? QString()
                                  : QString::number(std::round(100 * value) / 100 + 0.0, 'f', 2).replace(u'-', u'−'));
    if (count < correlations.candidates)
        chart.summary = (survey.explained.empty() ? QObject::tr("The first %1 of %2 columns. ")
                                                  : QObject::tr("The best %1 of %2 columns. "))
                            .arg(count)
                            .arg(correlations.candidates);
    chart.caption = chart.summary + QObject::tr("The correlation of each pair, over the rows that have both values.");
    if (correlations.rows < survey.data->rows())
        chart.caption += QObject::tr(" A sample of %1 rows was used.").arg(correlations.rows);
    chart.summary += QObject::tr("Click a cell for its scatter.");
    chart.panels = {{std::move(plot)}};
    return chart;
}

ChartSpec classMeansChart(const Dataset& data, const Control& control) {
    constexpr int mostMeans = 100;
    const int classes = int(data.schema.classes.size());
    const MatrixF means = classMeans(data, std::min(classes, mostMeans), control);
    Tiles tiles{.title =
                    classes > mostMeans ? QObject::tr("The first %1 of %2").arg(mostMeans).arg(classes) : QString(),
                .shape = *data.schema.image,
                .pixels = {means.data(), means.data() + means.size()},
                .scale = ColourScale::Grey};
    for (Index label = 0; label < means.rows(); ++label)
        tiles.captions << QString::fromStdString(data.schema.classes[label]);
    return {.id = "class-means",
            .title = QObject::tr("Mean image of each class"),
            .panels = {{std::move(tiles)}},
            .summary = QObject::tr("Click one to select its class.")};
}

std::vector<ChartSpec> dataCharts(const Survey& survey, const Control& control) {
    constexpr size_t mostInputs = 6;
    constexpr size_t mostCorrelated = 25;
    const Dataset& data = *survey.data;
    const bool targeted = data.schema.task != Task::None;
    std::vector<ChartSpec> charts;
    const auto add = [&](const RowChartPointer& chart) { charts.push_back(chart->draw({}, {})); };
    if (targeted)
        add(distributionChart(survey, data.columns()));
    charts.push_back(rankingChart(survey, 2 * usualColumnsShown));
    add(missingChart(survey));
    if (!data.schema.image) {
        charts.push_back(correlationChart(survey, correlate(survey, mostCorrelated, control)));
        for (const int input : std::span(survey.ranking).first(std::min(survey.ranking.size(), mostInputs))) {
            add(distributionChart(survey, input));
            if (targeted)
                add(targetChart(survey, input));
        }
        if (targeted && (timeVariable(survey) || !data.times.empty()))
            add(timeChart(survey, data.columns()));
    } else if (data.schema.task == Task::Classification) {
        charts.push_back(classMeansChart(data, control));
    }
    try {
        charts.push_back(screeChart(data, {}, control));
        for (const bool neighbours : {false, true})
            add(sampleMap(survey.data, {.neighbours = neighbours, .thumbnails = true}, control));
    } catch (const InputError& error) { // Nothing varies in the training rows.
        charts.push_back({.placeholder = error.what()});
    }
    std::erase_if(charts, [](const ChartSpec& chart) { return chart.panels.empty(); });
    return charts;
}

} // namespace hebb
