#include "core/io/import/series/forecast_rows.h"

#include "core/base/error.h"
#include "core/data/steps.h"
#include "core/data/timeline.h"
#include "core/io/import/series/clock.h"
#include "core/io/import/series/date_parts.h"
#include "core/io/import/series/forecast_design.h"
#include "core/io/import/tables/table.h"
#include "core/io/import/tables/value_collector.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr const char* ageName = "steps since the last value";

bool has(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

/// An input of a forecast: the value of a column of TimeSeries::known at one lag, less that at another.
struct Term {
    static constexpr int none = 0;
    static constexpr int ahead = -1; ///< At the time that is forecast.
    static constexpr int mean = -2;  ///< Over the window.
    static constexpr int age = -3;   ///< No value, but the steps since the last one.

    Column input;
    Index column = 0;
    int lag = 1;
    int less = none;
};

std::vector<Term> termsOf(const std::vector<std::string>& targets, const Forecasting& design, bool withGaps) {
    std::vector<Term> terms;
    Index column = 0;
    const auto addLevel = [&](Column input, const char* when, int lag) {
        if (has(design.trending, input.name))
            return;
        input.name += when;
        terms.push_back({std::move(input), column, lag});
    };
    for (const std::string& name : targets) {
        addLevel({name}, " (last)", 1);
        for (const int lag : design.lags)
            if (lag > 1)
                terms.push_back({{concat(name, " (lag ", lag, " - last)")}, column, lag, 1});
        if (design.window > 1)
            terms.push_back({{concat(name, " (mean of ", design.window, " - last)")}, column, Term::mean, 1});
        ++column;
    }
    // Other columns share about a dozen lags.
    const int others = std::max(1, int(design.columns.size() - design.time.size()));
    const int depth = std::min(design.lags.back(), std::clamp(12 / others, 2, 6));
    for (const Column& input : design.columns) {
        // A step that clips or bins the column holds for its changes too.
        const auto change = [&input](const std::string& when) {
            return Column{.name = input.name + when, .clippedShare = input.clippedShare, .bins = input.bins};
        };
        if (has(design.knownAhead, input.name)) {
            addLevel(input, "", Term::ahead);
            if (input.categorical())
                addLevel(input, " (last)", 1);
            else
                terms.push_back({change(" (- last)"), column, Term::ahead, 1});
        } else if (!has(design.time, input.name)) {
            addLevel(input, " (last)", 1);
            for (int lag = 2; lag <= depth && !input.categorical(); ++lag)
                terms.push_back({change(concat(" (lag ", lag, " - last)")), column, lag, 1});
        }
        ++column;
    }
    if (withGaps)
        terms.push_back({{ageName}, 0, Term::age});
    return terms;
}

double valueOf(const Term& term, const TimeSeries& series, Step origin, const Forecasting& design) {
    const auto at = [&](int lag) { return series.known(series.placeAt(origin + 1 - lag), term.column); };
    if (term.lag == Term::age)
        return double(origin - series.observed[series.placeAt(origin)]);
    const double value = term.lag == Term::mean    ? series.meanOf(term.column, origin, design.window)
                         : term.lag == Term::ahead ? at(1 - design.horizon)
                                                   : at(term.lag);
    return term.less == Term::none ? value : value - at(term.less);
}

/// A row to be.
struct Forecast {
    enum Part { Past, Test, Future };

    Part part = Past;
    double time = 0;
    int series = 0;
    int row = -1; ///< Of the table, if it is there.
    Step step = 0;
};

/// Every step with enough history, up to a horizon past the last value. Steps past the table's end are added, unless
/// a forecast needs columns that only the table can give.
std::vector<Forecast> listForecasts(Dataset& table, const std::vector<TimeSeries>& all, const Forecasting& design) {
    const Step first = Step(historyOf(design)) - 1 + design.horizon;
    const bool continued = table.testRows == 0;
    requireSize(table.name, table.rows() + double(all.size()) * design.horizon, 1, sizeof(Forecast));
    std::vector<Forecast> forecasts;
    std::vector<std::string> tooShort;
    int tooFar = 0;
    for (int index = 0; const TimeSeries& series : all) {
        const size_t before = forecasts.size();
        const Step last = series.observed.back();
        for (int place = 0; place < series.places(); ++place) {
            const Step step = series.steps[place];
            const Forecast::Part part = place >= series.trainingPlaces ? Forecast::Test
                                        : step > last && continued     ? Forecast::Future
                                                                       : Forecast::Past;
            if (step > last + design.horizon)
                ++tooFar;
            else if (step >= first)
                forecasts.push_back({part, series.times[place], index, series.rows[place], step});
        }
        const Step end = series.steps.back();
        for (Step step = std::max(first, end + 1);
             continued && design.knownAhead.empty() && step <= last + design.horizon; ++step)
            forecasts.push_back(
                {Forecast::Future, shifted(series.times.back(), int(step - end), design), index, -1, step});
        if (forecasts.size() == before)
            tooShort.push_back(series.name);
        ++index;
    }
    const std::string needs = concat("a forecast needs ", counted(historyOf(design), "step"), " of history");
    if (forecasts.empty())
        throw InputError(concat(table.name, ": has too few rows, since ", needs,
                                ". The file must hold the series so far, with any new rows after it."));
    if (!tooShort.empty())
        table.notes.push_back(concat("Left out the series ", shortList(tooShort), ": ", needs, "."));
    if (tooFar > 0)
        table.notes.push_back(concat("Left out ", counted(tooFar, "row"), " more than ",
                                     stepText(design.horizon, design), " past the last known value."));
    std::ranges::stable_sort(forecasts, {}, [](const Forecast& each) { return std::pair(each.part, each.time); });
    return forecasts;
}

Timeline timelineOf(const std::vector<Forecast>& forecasts, const std::vector<TimeSeries>& all, Index targets,
                    const Forecasting& design) {
    Timeline timeline;
    timeline.anchors.resize(std::ssize(forecasts), targets);
    timeline.lastValues.resizeLike(timeline.anchors);
    timeline.seasonalValues.resize(design.season > 0 ? std::ssize(forecasts) : 0, targets);
    for (Index row = 0; const Forecast& forecast : forecasts) {
        const TimeSeries& series = all[forecast.series];
        const Step origin = forecast.step - design.horizon;
        const int place = series.placeAt(origin);
        timeline.origins.push_back(
            series.steps[place] == origin
                ? series.times[place]
                : std::max(series.times[place], shifted(forecast.time, -design.horizon, design)));
        for (Index target = 0; target < targets; ++target) {
            timeline.anchors(row, target) = series.anchorAt(target, origin, design.anchor, design);
            timeline.lastValues(row, target) = series.known(place, target);
            if (design.season > 0)
                timeline.seasonalValues(row, target) = series.anchorAt(target, origin, Anchor::Season, design);
        }
        if (!design.series.empty())
            timeline.series.push_back(forecast.series);
        timeline.futureRows += forecast.part == Forecast::Future;
        ++row;
    }
    if (!design.series.empty())
        std::ranges::transform(all, std::back_inserter(timeline.seriesNames), &TimeSeries::name);
    return timeline;
}

void makeInputs(Dataset& data, const std::vector<Forecast>& forecasts, const std::vector<TimeSeries>& all,
                const std::vector<Term>& terms, const Control& control) {
    const Forecasting& design = *data.schema.forecast;
    ValueCollector collector(data.name, double(forecasts.size()));
    std::vector<double> values;
    for (size_t first = 0; first < forecasts.size(); first += data.blockRows()) {
        control.report("Making lags", double(first) / double(forecasts.size()));
        const auto block =
            std::span(forecasts).subspan(first, std::min<size_t>(data.blockRows(), forecasts.size() - first));
        values.clear();
        for (const Forecast& forecast : block) {
            for (const Term& term : terms)
                values.push_back(valueOf(term, all[forecast.series], forecast.step - design.horizon, design));
            appendCycles(forecast.time, design.cycles, values);
        }
        MatrixD piece = Eigen::Map<const MatrixD>(values.data(), std::ssize(block), data.columns());
        if (piece.array().isInf().any())
            throw InputError(data.name + ": holds values too large to compute with.");
        collector.append(std::move(piece));
    }
    collector.finish(data);
}

Dataset build(Dataset table, const std::vector<TimeSeries>& all, Forecasting design, double designedUntil,
              bool withGaps, const Control& control) {
    const std::vector<Forecast> forecasts = listForecasts(table, all, design);
    Timeline timeline = timelineOf(forecasts, all, table.targets.cols(), design);
    timeline.designedUntil = designedUntil;
    design.columns = table.schema.inputs; // New rows may have brought new categories.
    const std::vector<Term> terms = termsOf(table.schema.targets, design, withGaps);

    Dataset data{.name = table.name, .schema = table.schema};
    data.schema.inputs.clear();
    std::ranges::transform(terms, std::back_inserter(data.schema.inputs), &Term::input);
    if (!design.time.empty())
        std::ranges::move(cycleColumns(design.time[0], design.cycles), std::back_inserter(data.schema.inputs));
    data.targets.setConstant(std::ssize(forecasts), table.targets.cols(), missingCell);
    const int pastTheEnd = table.sourceRows.empty() ? table.rows() : std::ranges::max(table.sourceRows) + 1;
    for (Index row = 0; const Forecast& forecast : forecasts) {
        if (forecast.row >= 0)
            data.targets.row(row) = table.targets.row(forecast.row) - timeline.anchors.row(row);
        data.times.push_back(forecast.time);
        data.rowNames.push_back(timeText(forecast.time, design));
        data.sourceRows.push_back(forecast.row >= 0 ? sourceRow(table, forecast.row) : pastTheEnd);
        data.testRows += forecast.part == Forecast::Test;
        ++row;
    }
    data.schema.forecast = std::move(design);
    makeInputs(data, forecasts, all, terms, control);
    data.timeline = std::make_shared<const Timeline>(std::move(timeline));
    data.notes = std::move(table.notes);
    data.findings = std::move(table.findings);
    std::erase_if(data.findings, [](const Finding& each) { return each.kind == Finding::Kind::RepeatedId; });
    data.reading = std::move(table.reading);
    return data;
}

/// The columns that the reading took for an option. A list has commas between its names, but one name may have them
/// too.
std::vector<std::string> columnsOfOption(const Reading& reading, const std::string& option) {
    const auto found = reading.settings.find(option);
    if (found == reading.settings.end() || found->second == "none")
        return {};
    return std::ranges::count(reading.columns, found->second, &SourceColumn::name) > 0 ? std::vector{found->second}
                                                                                       : splitList(found->second);
}

std::string describe(const Forecasting& design, size_t series) {
    return concat("Forecasts ", stepText(design.horizon, design), " ahead, ",
                  design.time.empty() ? "in the order of the rows" : concat("by ", inQuotes(joinList(design.time))),
                  !design.time.empty() && design.unit == TimeUnit::Row ? ", whose steps are uneven" : "",
                  design.series.empty() ? ""
                                        : concat(", for ", series, " series in ", inQuotes(joinList(design.series))),
                  ". The lags are ", joinList(printLags(design.lags)), ", where 1 is the last known value.");
}

} // namespace

ReadOptions forecastOptions(ReadOptions options) {
    if (!options.horizon) {
        for (const auto& [name, value] : changedOptions(readOptionTable(), options))
            if (findOption(readOptionTable(), name).group == "Forecast")
                throw UsageError(concat(mention(name), " has no effect without ", mention("horizon"), "."));
        return options;
    }
    if (options.task.value_or(Task::Regression) != Task::Regression)
        throw UsageError(
            concat(mention("horizon"), " forecasts a quantity, so ", mention("task"), " must be regression."));
    options.task = Task::Regression;
    if (options.imageSize.empty())
        options.imageSize = "none";
    return options;
}

Dataset forecastsOf(Dataset table, std::vector<std::string> groupNames, const ReadOptions& options,
                    const Control& control) {
    if (table.schema.image || table.schema.task != Task::Regression)
        throw InputError(concat(table.name, ": ", mention("horizon"), " needs a table, and in it a quantity as the ",
                                mention("target"), "."));
    Forecasting design{.horizon = *options.horizon,
                       .time = columnsOfOption(table.reading, "time"),
                       .series = columnsOfOption(table.reading, "group"),
                       .lags = parseLags(options.lags),
                       .columns = table.schema.inputs,
                       .knownAhead = columnsOfOption(table.reading, "known-ahead")};
    findSteps(table, groupNames, design);
    const std::vector<TimeSeries> all = seriesOf(table, groupNames, design);
    const double until = chooseInputs(all, table.schema.targets, design);
    if (design.lags.empty())
        throw InputError(table.name + ": no training row has both a time and a value.");
    if (options.dateParts == false)
        design.cycles.clear();
    table.notes.push_back(describe(design, all.size()));
    table.reading.settings["horizon"] = concat(design.horizon);
    table.reading.settings["group"] = joinList(design.series, ",");
    table.reading.settings["lags"] = joinList(printLags(design.lags), ",");
    const bool withGaps = std::ranges::any_of(all, [](const TimeSeries& series) {
        return !std::ranges::equal(std::span(series.observed).first(series.trainingPlaces),
                                   rowRange(0, series.trainingPlaces));
    });
    Dataset data = build(std::move(table), all, std::move(design), until, withGaps, control);
    if (data.rows() == data.testRows + data.timeline->futureRows)
        throw InputError(concat(data.name, ": has too few rows to learn a forecast ",
                                stepText(*options.horizon, *data.schema.forecast), " ahead from."));
    return data;
}

Schema tableSchemaOf(Schema schema) {
    schema.inputs = schema.forecast->columns;
    schema.forecast.reset();
    return schema;
}

Dataset forecastsFor(const Schema& schema, Dataset table, const std::vector<std::string>& groupNames,
                     const Control& control) {
    const Forecasting& design = *schema.forecast;
    if (!design.series.empty() && table.groups.empty())
        throw InputError(concat(table.name, ": the model tells its series apart by ", shortList(design.series),
                                ", which the file does not have."));
    const std::vector<TimeSeries> all = seriesOf(table, groupNames, design);
    const bool withGaps = std::ranges::count(schema.inputs, ageName, &Column::name) > 0;
    Dataset data = build(std::move(table), all, design, -INFINITY, withGaps, control);
    if (data.columns() != std::ssize(schema.inputs))
        throw InputError("The model is damaged: its inputs are not those of its lags.");
    const int future = data.timeline->futureRows;
    data.notes.push_back(
        future > 0 ? concat("The last ", future == 1 ? "row continues" : concat(future, " rows continue"),
                            " the series. Each forecast is made ", stepText(design.horizon, design), " ahead.")
                   : concat("To continue the series, add rows that give the time and ", shortList(design.knownAhead),
                            ", and leave the target empty."));
    return data;
}

} // namespace hebb
