#include "ui/results/explore/column_charts.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/explore/distributions.h"
#include "core/explore/projection.h"
#include "core/io/import/tables/cell_text.h"
#include "ui/results/explore/point_chart.h"
#include "ui/results/explore/sample_map.h"

#include <QObject>

#include <algorithm>
#include <functional>

namespace hebb {
namespace {

QString tr(const char* text) {
    return QObject::tr(text);
}

QString valueText(const Axis& axis, double value) {
    return QString::fromStdString(axis.dates                                         ? dateText(std::floor(value))
                                  : value == std::floor(value)                       ? exactNumber(value)
                                  : std::abs(value) >= 1e4 && std::abs(value) < 1e15 ? exactNumber(std::round(value))
                                                                                     : roundedNumber(value));
}

/// "species: setosa, virginica".
QString categoriesText(const Axis& axis, const std::vector<int>& categories) {
    std::vector<std::string> names;
    names.reserve(categories.size());
    for (const int category : categories)
        names.push_back(axis.categories[category].toStdString());
    return axis.title + ": " + QString::fromStdString(shortList(names, 3));
}

/// Of places 0 to count - 1, those that come within `reach` of a stretch. A click takes only the one under it.
std::vector<int> placesTouched(double from, double to, bool click, size_t count, double reach) {
    if (click)
        from = to = std::round(from / 2 + to / 2);
    const double first = std::clamp(std::ceil(from - reach), 0.0, double(count));
    return rowRange(int(first), int(std::clamp(std::floor(to + reach) + 1, first, double(count))));
}

class DistributionChart final : public RowChart {
public:
    DistributionChart(const Survey& survey, int variable)
        : RowChart({.id = QStringLiteral("distribution-%1").arg(variable + 1), .title = tr("Distribution")}),
          m_binned(*survey.data, survey.summary, variable), m_values(variableValues(*survey.data, variable)) {
        const Axis axis = variableAxis(survey, variable);
        const ColumnSummary& column = survey.summary.of(variable);
        m_frame.placeholder = tr("This column has no values to count.");
        if (m_binned.all.counts.empty())
            return;
        m_frame.summary = tr("Drag over bars, or click one, to select their rows.");
        m_frame.caption = tr("How many rows have each value of %1.").arg(axis.title);
        if (column.missing > 0)
            m_frame.caption += tr(" It is missing in %1.").arg(counted(column.missing, "row").c_str());
        m_frame.panels = {{Plot{.x = axis, .y = {.title = tr("Rows"), .integer = true, .least = 0}}}};
    }

    [[nodiscard]] ChartSpec draw(const RowFlags& selected, const Viewport& /*viewport*/) const override {
        ChartSpec chart = m_frame;
        if (chart.panels.empty())
            return chart;
        const ValueCounts& all = m_binned.all;
        const auto add = [&](const std::vector<int>& counts, bool behind) {
            Series series{
                .mark = Mark::Bars, .colour = behind ? mutedColour : 0, .opacity = behind ? 0.4 : 1, .behind = behind};
            for (size_t bin = 0; bin < counts.size(); ++bin)
                series.points << QPointF(all.first + (double(bin) + 0.5) * all.width, counts[bin]);
            plotOf(chart).series.push_back(std::move(series));
        };
        add(all.counts, !selected.empty());
        if (!selected.empty())
            add(m_binned.countsOf(selected), false);
        return chart;
    }

    [[nodiscard]] PickedRows pick(const Bounds& region, bool click, const Viewport& /*viewport*/) const override {
        const ValueCounts& all = m_binned.all;
        const auto place = [&](double value) { return (value - all.first) / all.width - 0.5; };
        const std::vector<int> bins =
            placesTouched(place(region.left), place(region.right), click, all.counts.size(), 0.4);
        if (bins.empty())
            return {};
        Rows rows = rowsBetween(m_binned.bins, bins.front(), bins.back());
        const Axis& axis = plot().x;
        if (rows.empty() || !axis.categories.isEmpty())
            return {std::move(rows), axis.categories.isEmpty() ? QString() : categoriesText(axis, bins)};
        const auto [least, most] = rangeOf(m_values, rows);
        return {std::move(rows),
                least == most ? tr("%1 is %2").arg(axis.title, valueText(axis, least))
                              : tr("%1 from %2 to %3").arg(axis.title, valueText(axis, least), valueText(axis, most))};
    }

private:
    BinnedRows m_binned;
    std::vector<double> m_values;
};

class BoxChart final : public RowChart {
public:
    BoxChart(ChartSpec frame, const Survey& survey, int category, int number)
        : RowChart(std::move(frame)), m_byClass(category >= survey.data->columns()),
          m_groups(
              sortedGroups(variableValues(*survey.data, category), variableValues(*survey.data, number), mostBoxes)) {
        Plot made{.x = variableAxis(survey, category), .y = variableAxis(survey, number)};
        const QStringList names = std::exchange(made.x.categories, {});
        m_boxes.reserve(m_groups.size());
        for (const SortedGroup& group : m_groups) {
            made.x.categories << names[group.category];
            m_boxes.push_back(*group.box());
        }
        m_frame.summary = tr("A box holds the middle half of its rows.");
        m_frame.caption = tr("Each box runs from the lower to the upper quartile, with a line at the median. Whiskers "
                             "reach the last values within one and a half boxes.");
        if (m_groups.size() == mostBoxes && names.size() > std::ssize(m_groups))
            made.title = tr("The %1 largest of %2").arg(mostBoxes).arg(names.size());
        m_frame.placeholder = tr("No row has both values.");
        if (!m_groups.empty())
            m_frame.panels = {{std::move(made)}};
    }

    [[nodiscard]] ChartSpec draw(const RowFlags& selected, const Viewport& /*viewport*/) const override {
        ChartSpec chart = m_frame;
        const auto add = [&](size_t place, const BoxPlot& box, int colour, double weight) {
            Series boxes{.mark = Mark::Boxes, .colour = colour, .weight = weight, .opacity = colour < 0 ? 0.55 : 1};
            for (const double level : box.levels)
                boxes.points << QPointF(double(place), level);
            Series outliers{.mark = Mark::Points, .colour = colour, .weight = 0.7, .opacity = colour < 0 ? 0.3 : 0.7};
            for (const double value : box.outliers)
                outliers.points << QPointF(double(place), value);
            plotOf(chart).series.insert(plotOf(chart).series.end(), {boxes, outliers});
        };
        for (size_t place = 0; place < m_groups.size(); ++place) {
            const int colour = m_byClass && m_groups.size() < mostBoxes ? m_groups[place].category : 0;
            add(place, m_boxes[place], selected.empty() ? colour : mutedColour, 1);
            if (const std::optional<BoxPlot> lit = selected.empty() ? std::nullopt : m_groups[place].box(selected))
                add(place, *lit, colour, 0.6);
        }
        return chart;
    }

    [[nodiscard]] PickedRows pick(const Bounds& region, bool click, const Viewport& /*viewport*/) const override {
        const std::vector<int> places = placesTouched(region.left, region.right, click, m_groups.size(), 0.3);
        PickedRows picked;
        for (const int place : places) {
            const RowSpan rows = click ? m_groups[place].rows : m_groups[place].between(region.bottom, region.top);
            picked.rows.insert(picked.rows.end(), rows.begin(), rows.end());
        }
        if (picked.rows.empty())
            return picked;
        picked.rows = rowsOf(flagsOf(picked.rows, *std::ranges::max_element(picked.rows) + 1));
        const Axis& axis = plot().y;
        picked.what = categoriesText(plot().x, places);
        if (!click)
            picked.what +=
                "; " +
                tr("%1 from %2 to %3").arg(axis.title, valueText(axis, region.bottom), valueText(axis, region.top));
        return picked;
    }

private:
    static constexpr size_t mostBoxes = 30;

    bool m_byClass;
    std::vector<SortedGroup> m_groups;
    std::vector<BoxPlot> m_boxes;
};

class MissingChart final : public RowChart {
public:
    explicit MissingChart(const Survey& survey)
        : RowChart({.id = "missing", .title = tr("Missing values"), .placeholder = tr("No value is missing.")}),
          m_rows(survey.data->rows()) {
        constexpr size_t mostColumns = 16;
        const auto gaps = [&](int variable) { return survey.summary.of(variable).missing; };
        std::vector<int> variables = rowRange(0, variableCount(*survey.data));
        std::erase_if(variables, [&](int variable) { return gaps(variable) == 0; });
        std::ranges::stable_sort(variables, std::greater(), gaps);
        Plot made{.x = {.title = tr("Row"), .integer = true},
                  .y = {.reversed = true},
                  .series = {{.mark = Mark::Points, .colour = 1}}};
        if (variables.size() > mostColumns)
            made.title = tr("The %1 columns with most gaps, of %2").arg(mostColumns).arg(variables.size());
        variables.resize(std::min(variables.size(), mostColumns));
        for (const int variable : variables) {
            m_names.push_back(variableName(*survey.data, variable));
            m_gaps.push_back(rowsMissing(variableValues(*survey.data, variable)));
            m_gaps.back().resize(gaps(variable)); // The future rows of a forecast come last, and are no gaps.
            const double percent = 100.0 * gaps(variable) / m_rows;
            made.y.categories << QStringLiteral("%1 (%2%)")
                                     .arg(QString::fromStdString(m_names.back()),
                                          QString::fromStdString(roundedNumber(percent, percent < 99 ? 2 : 4)));
        }
        m_frame.summary = tr("Click a column's band, or drag over gaps, to select their rows.");
        m_frame.caption = tr("The rows in which each column has no value.");
        if (!variables.empty())
            m_frame.panels = {{std::move(made)}};
    }

    [[nodiscard]] ChartSpec draw(const RowFlags& selected, const Viewport& viewport) const override {
        ChartSpec chart = m_frame;
        if (chart.panels.empty())
            return chart;
        // Each cell is to be a pixel wide at least, or a lone gap could fall between two.
        const double inView = std::clamp(viewport.bounds.right - viewport.bounds.left, m_rows / 40.0, double(m_rows));
        const int runLength = int(std::ceil(inView / 300));
        const int runs = (m_rows + runLength - 1) / runLength;
        HeatMap map{.rows = int(m_gaps.size()), .columns = runs, .least = 0, .most = runLength};
        map.extent = QRectF(0.5, -0.5, double(runs) * runLength, map.rows);
        for (const Rows& gaps : m_gaps) {
            const std::vector<int> all = countsInRuns(gaps, runLength, runs);
            const std::vector<int> lit = countsInRuns(gaps, runLength, runs, selected);
            for (int run = 0; run < runs; ++run) {
                map.values.push_back(all[run] == 0 ? NAN : double(lit[run] > 0 ? lit[run] : all[run]));
                map.owners.push_back(lit[run] > 0 ? 0 : -1);
            }
        }
        plotOf(chart).heatMap = std::move(map);
        return chart;
    }

    [[nodiscard]] PickedRows pick(const Bounds& region, bool click, const Viewport& /*viewport*/) const override {
        Rows rows;
        std::vector<std::string> names;
        for (const int place : placesTouched(region.bottom, region.top, click, m_gaps.size(), 0.5)) {
            const Rows& gaps = m_gaps[place];
            rows.insert(rows.end(), click ? gaps.begin() : std::ranges::lower_bound(gaps, region.left - 1.5),
                        click ? gaps.end() : std::ranges::upper_bound(gaps, region.right - 0.5));
            names.push_back(m_names[place]);
        }
        return {rowsOf(flagsOf(rows, m_rows)), tr("gaps in %1").arg(QString::fromStdString(shortList(names, 3)))};
    }

private:
    int m_rows;
    std::vector<std::string> m_names;
    std::vector<Rows> m_gaps;
};

RowChartPointer pointsOfAllRows(ChartSpec frame, const Dataset& data, Coordinate x, Coordinate y,
                                const PointChart::Look& look) {
    return std::make_shared<const PointChart>(std::move(frame), data, rowRange(0, data.rows()), std::move(x),
                                              std::move(y), look);
}

} // namespace

RowChartPointer distributionChart(const Survey& survey, int variable) {
    return std::make_shared<const DistributionChart>(survey, variable);
}

RowChartPointer scatterChart(const Survey& survey, int x, int y, const Control& control) {
    const Dataset& data = *survey.data;
    const int variables = variableCount(data);
    ChartSpec frame{.id = QStringLiteral("scatter-%1-%2").arg(x + 1).arg(y + 1),
                    .title = tr("Scatter"),
                    .summary = tr("Drag over points to select them.")};
    if (std::max(x, y) < variables)
        return pointsOfAllRows(frame, data, variableCoordinate(survey, x), variableCoordinate(survey, y), {});
    const Projection projection = project(data, {}, data.rows(), std::max(x, y) - variables + 1, control);
    const auto coordinate = [&](int choice) {
        if (choice - variables >= projection.scores.cols())
            throw InputError(
                concat("The inputs have only ", counted(projection.scores.cols(), "principal component"), "."));
        if (choice >= variables)
            return componentCoordinate(projection, choice - variables);
        Coordinate all = variableCoordinate(survey, choice);
        for (size_t place = 0; place < projection.rows.size(); ++place)
            all.values[place] = all.values[projection.rows[place]];
        all.values.resize(projection.rows.size());
        return all;
    };
    frame.summary = sampleNote(data, projection.rows) + frame.summary;
    frame.caption = sampleNote(data, projection.rows).trimmed();
    return std::make_shared<const PointChart>(frame, data, projection.rows, coordinate(x), coordinate(y),
                                              PointChart::Look());
}

RowChartPointer targetChart(const Survey& survey, int input) {
    const Dataset& data = *survey.data;
    const int target = data.columns();
    ChartSpec frame{.id = QStringLiteral("target-%1").arg(input + 1), .title = tr("Against the target")};
    const bool classes = data.schema.task == Task::Classification;
    if (classes != data.schema.inputs[input].categorical())
        return std::make_shared<const BoxChart>(frame, survey, classes ? target : input, classes ? input : target);
    frame.summary = tr("Drag over points to select them.");
    return pointsOfAllRows(frame, data, variableCoordinate(survey, input), variableCoordinate(survey, target),
                           {.coloured = classes, .named = false});
}

std::optional<int> timeVariable(const Survey& survey) {
    const auto found = std::ranges::find(survey.dates, true);
    return found == survey.dates.end() ? std::nullopt : std::optional(int(found - survey.dates.begin()));
}

RowChartPointer timeChart(const Survey& survey, int variable) {
    const Dataset& data = *survey.data;
    Coordinate time{{.title = tr("Row"), .integer = true}};
    if (const std::optional<Forecasting>& forecast = data.schema.forecast) {
        time = {{.title = forecast->time.empty() ? tr("Row") : QString::fromStdString(joinList(forecast->time)),
                 .dates = forecast->dates},
                data.times};
    } else if (const std::optional<int> column = timeVariable(survey)) {
        time = variableCoordinate(survey, *column);
    } else {
        const Rows numbers = rowRange(1, data.rows() + 1);
        time.values.assign(numbers.begin(), numbers.end());
    }
    Coordinate values = variableCoordinate(survey, variable);
    // Rows that share a time are several series, which one line would tangle.
    const auto isStrictly = [&](auto order) {
        return std::ranges::adjacent_find(time.values, std::not_fn(order)) == time.values.end();
    };
    const bool joined = (time.axis.dates || !data.times.empty()) && values.axis.categories.isEmpty() &&
                        (isStrictly(std::less()) || isStrictly(std::greater()));
    const ChartSpec frame{.id = QStringLiteral("time-%1").arg(variable + 1),
                          .title = time.axis.dates || data.schema.forecast ? tr("Over time")
                                                                           : tr("In the order of the rows"),
                          .summary = tr("Drag to select rows. The wheel zooms.")};
    const bool coloured = !joined && data.schema.task == Task::Classification;
    return pointsOfAllRows(frame, data, std::move(time), std::move(values),
                           {.coloured = coloured, .bySeries = true, .joined = joined});
}

RowChartPointer missingChart(const Survey& survey) {
    return std::make_shared<const MissingChart>(survey);
}

} // namespace hebb
