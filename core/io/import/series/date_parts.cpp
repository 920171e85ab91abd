#include "core/io/import/series/date_parts.h"

#include "core/base/error.h"
#include "core/data/sparse_rows.h"
#include "core/io/import/tables/value_collector.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hebb {
namespace {

constexpr double daysInYear = 365.2425;
constexpr double halfSecond = 0.5 / 86400;
constexpr int fewestDates = 20; // Fewer cannot tell what a cycle does.

double timeOfDay(double date) {
    return date - std::floor(date + halfSecond);
}

/// The inputs that have cycles, in the order in which their parts follow the other inputs.
std::vector<std::pair<int, ColumnReading>> datesWithParts(const Schema& schema) {
    std::vector<std::pair<int, ColumnReading>> dates;
    if (!schema.reading)
        return dates;
    for (const ColumnReading& column : schema.reading->columns) {
        if (column.cycles.empty())
            continue;
        const auto input = std::ranges::find(schema.inputs, column.name, &Column::name);
        if (input == schema.inputs.end())
            throw InputError(concat("The model takes parts of ", inQuotes(column.name), ", which is not an input."));
        dates.emplace_back(int(input - schema.inputs.begin()), column);
    }
    return dates;
}

} // namespace

int weekdayOf(double date) {
    constexpr int saturday = 5; // Day 0.
    return (int(std::fmod(std::floor(date + halfSecond), 7)) + 7 + saturday) % 7;
}

std::vector<std::string> cyclesOf(std::span<const double> dates, double rounds) {
    if (dates.size() < fewestDates)
        return {};
    const auto [first, last] = std::ranges::minmax(dates);
    const auto any = [&dates](const auto& holds) { return std::ranges::any_of(dates, holds); };
    const auto offBy = [from = first](double date, double period) {
        return std::abs(date - from - period * std::floor((date - from) / period + 0.5));
    };
    // A clock change moves midnight by an hour, and the first of a month lies within three days of its even place.
    const bool daily = !any([&](double date) { return offBy(date, 1) > 1.5 / 24; });
    const bool weekly = !any([&](double date) { return offBy(date, 7) > 0.5; });
    const bool monthly = !any([&](double date) { return offBy(date, daysInYear / 12) > 3; });
    const bool yearly = !any([&](double date) { return offBy(date, daysInYear) > 3; });
    const auto spans = [length = last - first, rounds](double period) { return length >= 0.9 * rounds * period; };
    std::vector<std::string> cycles;
    if (!daily && spans(1))
        cycles.emplace_back("hour");
    if (!weekly && !monthly && spans(7))
        cycles.emplace_back("weekday");
    if (!yearly && spans(daysInYear))
        cycles.emplace_back("season");
    return cycles;
}

std::vector<Column> cycleColumns(const std::string& name, const std::vector<std::string>& cycles) {
    std::vector<Column> columns;
    for (const std::string& cycle : cycles)
        if (cycle == "weekday")
            columns.push_back({name + " (weekday)", {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"}});
        else
            for (const char* wave : {"sine", "cosine"})
                columns.push_back({concat(name, " (", cycle, ", ", wave, ")")});
    return columns;
}

void appendCycles(double date, const std::vector<std::string>& cycles, std::vector<double>& values) {
    constexpr double firstNewYear = 2;
    for (const std::string& cycle : cycles) {
        if (cycle == "weekday") {
            values.push_back(std::isnan(date) ? date : weekdayOf(date));
            continue;
        }
        // In whole seconds, since formats round a time differently.
        const double turns = cycle == "hour" ? std::round(timeOfDay(date) * 86400) / 86400
                                             : std::floor(date + halfSecond - firstNewYear) / daysInYear;
        values.push_back(std::sin(2 * std::numbers::pi * turns));
        values.push_back(std::cos(2 * std::numbers::pi * turns));
    }
}

void chooseDateParts(Dataset& data) {
    if (!data.schema.reading || data.schema.image)
        return;
    for (ColumnReading& column : data.schema.reading->columns) {
        const auto& inputs = data.schema.inputs;
        const auto input = column.date ? std::ranges::find(inputs, column.name, &Column::name) : inputs.end();
        if (input == inputs.end() || input->categorical())
            continue;
        std::vector<double> dates;
        data.forBlocks(0, data.rows() - data.testRows, [&](const auto& block) {
            for (const double date : block.col(input - inputs.begin()))
                if (!std::isnan(date))
                    dates.push_back(date);
        });
        column.cycles = cyclesOf(dates, 1);
        if (column.cycles.empty())
            continue;
        data.reading.settings["date-parts"] = "true";
        data.notes.push_back(concat(inQuotes(column.name), " also gives these inputs: ", joinList(column.cycles), "; ",
                                    mention("date-parts", "false"), " leaves them out."));
    }
}

void addDateParts(Dataset& data) {
    const auto dates = datesWithParts(data.schema);
    if (dates.empty())
        return;
    std::vector<Column> inputs = data.schema.inputs;
    for (const auto& [input, column] : dates)
        std::ranges::move(cycleColumns(column.name, column.cycles), std::back_inserter(inputs));
    ValueCollector collector(data.name, data.rows(), SparseRows::of(data) != nullptr);
    parallelReduce(
        data.rows(), data.stored ? data.blockRows() : data.rows(), [&](Index start, Index size) -> MergeStep {
            MatrixD wider(size, std::ssize(inputs));
            parallelBlocks(size, data.blockRows(), [&](Index first, Index count) {
                auto rows = wider.middleRows(first, count);
                data.forBlocks(int(start + first), int(start + first + count),
                               [&](const auto& block) { rows.leftCols(block.cols()) = block.template cast<double>(); });
                std::vector<double> parts;
                for (auto row : rows.rowwise()) {
                    parts.clear();
                    for (const auto& [input, column] : dates)
                        appendCycles(row[input], column.cycles, parts);
                    std::ranges::copy(parts, row.data() + data.columns());
                }
            });
            return [&collector, wider = std::move(wider)]() mutable { collector.append(std::move(wider)); };
        });
    collector.finish(data);
    data.schema.inputs = std::move(inputs);
}

void updateDateParts(const Schema& schema, VectorD& row) {
    std::vector<double> parts;
    for (const auto& [input, column] : datesWithParts(schema))
        appendCycles(row[input], column.cycles, parts);
    if (std::ssize(parts) < row.size())
        std::ranges::copy(parts, row.data() + row.size() - parts.size());
}

const ColumnReading* dateReadingOf(const Schema& schema, Index input) {
    if (schema.reading && !schema.inputs[input].categorical())
        for (const ColumnReading& column : schema.reading->columns)
            if (column.date && column.name == schema.inputs[input].name)
                return &column;
    return nullptr;
}

Schema withoutDateParts(Schema schema) {
    for (const auto& [input, column] : datesWithParts(schema)) {
        const size_t parts = cycleColumns(column.name, column.cycles).size();
        schema.inputs.resize(schema.inputs.size() - std::min(parts, schema.inputs.size()));
    }
    return schema;
}

} // namespace hebb
