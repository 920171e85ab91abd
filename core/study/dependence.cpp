#include "core/study/dependence.h"

#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/math/random.h"
#include "core/model/confidence.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr int mostAveragedRows = 300;
constexpr double fewestAveragedRows = 20;
/// Rows predicted times the model's parameters: about a second.
constexpr double dependenceBudget = 1e10;

/// Without gaps, in ascending order.
std::vector<double> sortedValues(const MatrixD& rows, int input) {
    std::vector<double> values(rows.col(input).begin(), rows.col(input).end());
    std::erase_if(values, [](double value) { return std::isnan(value); });
    std::ranges::sort(values);
    return values;
}

std::vector<double> commonestFirst(const Column& column, const std::vector<double>& values) {
    std::vector<int> counts(column.categories.size());
    for (const double value : values)
        if (value < double(counts.size()))
            ++counts[size_t(value)];
    Rows codes = rowRange(0, int(counts.size()));
    std::ranges::stable_sort(codes, std::greater(), [&counts](int code) { return counts[code]; });
    return {codes.begin(), codes.end()};
}

std::vector<double> gridOf(const Column& column, const std::vector<double>& values, int points) {
    if (column.categorical()) {
        std::vector<double> codes = commonestFirst(column, values);
        codes.resize(std::min<size_t>(codes.size(), points));
        std::ranges::sort(codes);
        return codes;
    }
    if (values.empty())
        return {0};
    size_t tail = values.size() / 50; // Few rows lie out there, so the model knows little of it.
    if (values[tail] == values[values.size() - 1 - tail])
        tail = 0;
    const double least = values[tail];
    const double span = values[values.size() - 1 - tail] - least;
    if (span < points &&
        (span == 0 || std::ranges::all_of(values, [](double value) { return value == std::round(value); })))
        points = int(span) + 1;
    std::vector<double> grid(points, least);
    for (int point = 1; point < points; ++point)
        grid[point] += span * point / (points - 1);
    return grid;
}

} // namespace

std::vector<int> dependenceInputs(const Schema& schema, const std::string& names) {
    if (schema.forecast)
        throw UsageError(mention("dependence") + " does not apply to a forecast, whose lags cannot vary one by one.");
    const auto find = [&schema](std::string_view name) {
        const auto found = std::ranges::find(schema.inputs, trimmed(name), &Column::name);
        return found == schema.inputs.end() ? -1 : int(found - schema.inputs.begin());
    };
    if (find(names) >= 0)
        return {find(names)};
    for (size_t colon = names.find(':'); colon != std::string::npos; colon = names.find(':', colon + 1))
        if (const int first = find(names.substr(0, colon)), second = find(names.substr(colon + 1));
            first >= 0 && second >= 0 && first != second)
            return {first, second};
    std::vector<std::string> known(schema.inputs.size());
    std::ranges::transform(schema.inputs, known.begin(), &Column::name);
    throw UsageError(concat(mention("dependence"), " takes an input, or two as A:B; found ", inQuotes(names),
                            ". The inputs are ", shortList(known, 20), "."));
}

MatrixD backgroundRows(const Dataset& data) {
    Rows rows = rowRange(0, data.testRows < data.rows() ? data.rows() - data.testRows : data.rows());
    Random(1).shuffle(rows);
    rows.resize(std::min<size_t>(rows.size(), mostAveragedRows));
    return inputsOf(data, rows);
}

std::vector<std::vector<double>> dependenceGrids(const Schema& schema, const MatrixD& rows,
                                                 const std::vector<int>& inputs) {
    std::vector<std::vector<double>> grids;
    grids.reserve(inputs.size());
    for (const int input : inputs)
        grids.push_back(gridOf(schema.inputs[input], sortedValues(rows, input), inputs.size() > 1 ? 20 : 40));
    return grids;
}

Dependence partialDependence(const Model& model, const MatrixD& rows, std::vector<int> inputs,
                             std::vector<std::vector<double>> grids, const Control& control) {
    Index points = 1;
    for (const std::vector<double>& grid : grids)
        points *= std::ssize(grid);
    const double affordable = dependenceBudget / double(points) / double(model.parameters() + 20 * rows.cols());
    const auto count = int(std::min(double(rows.rows()), std::max(affordable, fewestAveragedRows)));
    MatrixD means(points, model.schema.outputs());
    const bool chances = whyUncalibrated(model, Task::Classification).empty();
    // Several points at a time, so that a single row does not make a batch of its own.
    parallelBlocks(points, std::max(1, mostAveragedRows / count), [&](Index first, Index size) {
        control.report("Varying the inputs", double(first) / double(points));
        MatrixD varied = rows.topRows(count).replicate(size, 1);
        for (Index point = 0; point < size; ++point) {
            Index rest = first + point;
            for (size_t axis = 0; axis < inputs.size(); rest /= std::ssize(grids[axis++]))
                varied.col(inputs[axis])
                    .segment(point * count, count)
                    .setConstant(grids[axis][rest % std::ssize(grids[axis])]);
        }
        MatrixD outputs =
            predict(model, {.values = std::move(varied)}, rowRange(0, int(size) * count), control.quiet());
        if (chances)
            outputs = probabilities(model, outputs);
        for (Index point = 0; point < size; ++point)
            means.row(first + point) = outputs.middleRows(point * count, count).colwise().mean();
    });
    return {std::move(inputs), std::move(grids), std::move(means), count};
}

VectorD typicalCase(const Schema& schema, const MatrixD& rows) {
    VectorD typical = VectorD::Constant(rows.cols(), NAN);
    for (int input = 0; input < rows.cols(); ++input)
        if (const std::vector<double> values = sortedValues(rows, input); !values.empty())
            typical[input] = schema.inputs[input].categorical() ? commonestFirst(schema.inputs[input], values).front()
                                                                : values[values.size() / 2];
    return typical;
}

MatrixD standInRows(const Model& model) {
    MatrixD rows = MatrixD::Constant(3, std::ssize(model.schema.inputs), NAN);
    VectorD shares = VectorD::Zero(rows.cols());
    for (const Feature& feature : model.preprocessor.features()) {
        if (feature.category == Feature::number && feature.unit == 0) {
            for (int row = 0; row < 3; ++row)
                rows(row, feature.column) =
                    std::clamp(feature.mean + 2 * (row - 1) / feature.scale, feature.least, feature.most);
        } else if (feature.category >= 0 && feature.mean > shares[feature.column]) {
            shares[feature.column] = feature.mean;
            rows.col(feature.column).setConstant(feature.category);
        }
    }
    return rows;
}

} // namespace hebb
