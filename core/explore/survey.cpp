#include "core/explore/survey.h"

#include "core/explore/row_sets.h"
#include "core/math/parallel.h"
#include "core/math/products.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// The squared length of the sum of some rows' targets, over their number. A class is a one-hot vector.
double squaredSum(RowSpan rows, const std::vector<double>& targets, std::vector<double>& classCounts) {
    double sum = 0;
    if (classCounts.empty()) {
        for (const int row : rows)
            sum += targets[row];
        return sum * sum / double(rows.size());
    }
    for (const int row : rows)
        sum += 2 * classCounts[size_t(targets[row])]++ + 1;
    for (const int row : rows)
        classCounts[size_t(targets[row])] = 0;
    return sum / double(rows.size());
}

// Kelley's epsilon squared, 1 - (within / (n - k)) / (total / (n - 1)), of the target over k groups of the input: its
// categories, or equally full bins, with gaps as one more. Unlike a correlation, it also finds a bent relation.
double shareExplained(const std::vector<double>& input, bool categorical, const std::vector<double>& targets,
                      size_t classes) {
    const size_t count = input.size();
    const Rows order = sortedBy(rowRange(0, int(count)), input);
    const size_t binRows = categorical ? 1 : count / std::clamp<size_t>(size_t(std::sqrt(count)), 2, 20);
    std::vector<double> classCounts(classes);
    double squares = 0;
    for (const double target : targets)
        squares += classes > 0 ? 1 : target * target;
    const double total = squares - squaredSum(order, targets, classCounts);

    const auto key = [&](size_t place) { return std::isnan(input[order[place]]) ? INFINITY : input[order[place]]; };
    double within = squares;
    size_t groups = 0;
    for (size_t first = 0, end = 0; first < count; first = end, ++groups) {
        // A bin takes whole runs of equal values, and a run that would fill one has its own.
        const auto fillsBin = [&](size_t place) {
            return std::isinf(key(place)) || (place + binRows <= count && key(place) == key(place + binRows - 1));
        };
        end = first + 1;
        while (end < count && (key(end) == key(end - 1) || (end - first < binRows && !fillsBin(end))))
            ++end;
        within -= squaredSum(RowSpan(order).subspan(first, end - first), targets, classCounts);
    }
    const double share = 1 - within / total * double(count - 1) / double(count - groups);
    return groups > 1 && groups < count && total > 0 && share > 0 ? std::min(share, 1.0) : 0;
}

std::vector<double> sharesExplained(const Dataset& data, const Summary& summary, const Control& control) {
    Rows known = rowRange(0, data.rows() - data.testRows);
    std::erase_if(known, [&](int row) { return !data.hasTarget(row); });
    Rows rows = sampleOfRows(int(known.size()), std::clamp(4'000'000 / std::max(1, data.columns()), 100, 50'000));
    std::vector<double> targets;
    targets.reserve(rows.size());
    const size_t classes = data.schema.classes.size();
    for (int& row : rows) {
        row = known[row];
        targets.push_back(variableValue(data, row, data.columns()));
    }
    if (classes == 0 && !targets.empty()) // A large mean would cost precision.
        for (const double origin = targets.front(); double& target : targets)
            target -= origin;
    std::vector<double> shares(data.columns());
    const MatrixD sample = inputsOf(data, rows);
    parallelFor(rows.size() > 2 ? data.columns() : 0, [&](Index input) {
        control.poll();
        if (!summary.inputs[input].constant())
            shares[input] = shareExplained({sample.col(input).begin(), sample.col(input).end()},
                                           data.schema.inputs[input].categorical(), targets, classes);
    });
    return shares;
}

} // namespace

Survey::Survey(std::shared_ptr<const Dataset> surveyed, const Control& control)
    : data(std::move(surveyed)), summary(summarise(*data, control)), dates(dateVariables(*data)),
      ranking(rowRange(0, data->columns())) {
    std::erase_if(ranking, [this](int input) { return summary.inputs[input].constant(); });
    if (data->schema.task == Task::None)
        return;
    explained = sharesExplained(*data, summary, control);
    ranking = sortedBy(ranking, explained, true);
}

Correlations correlate(const Survey& survey, size_t most, const Control& control) {
    const Dataset& data = *survey.data;
    std::vector<int> variables = rowRange(data.columns(), variableCount(data));
    variables.resize(std::min(variables.size(), most / 2));
    variables.insert(variables.end(), survey.ranking.begin(), survey.ranking.end());
    std::erase_if(variables, [&](int variable) {
        return variableCategories(data, variable).size() > 2 || survey.summary.of(variable).constant();
    });
    const int candidates = int(variables.size());
    variables.resize(std::min(variables.size(), most));
    std::ranges::sort(variables);

    const Rows rows = sampleOfRows(data.rows(), 50'000);
    MatrixD values(rows.size(), variables.size());
    for (Index column = 0; column < values.cols(); ++column) {
        control.poll();
        const ColumnSummary& summary = survey.summary.of(variables[column]);
        const std::vector<double> all = variableValues(data, variables[column]);
        for (Index row = 0; row < values.rows(); ++row)
            values(row, column) = (all[rows[row]] - summary.mean) / (summary.most - summary.least);
    }
    if (values.size() == 0)
        return {};
    // With gaps as zeros, products with the marks of presence give each pair's sums over the rows that have both.
    const MatrixD present = values.array().isFinite().cast<double>();
    values = values.array().isFinite().select(values, 0);
    const MatrixD counts = transposedTimes(present, present);
    const MatrixD sums = transposedTimes(values, present);
    const MatrixD squares = transposedTimes(MatrixD(values.cwiseAbs2()), present);
    MatrixD products = transposedTimes(values, values);
    const auto spread = [&](Index i, Index j) {
        const double scatter = squares(i, j) - sums(i, j) * sums(i, j) / counts(i, j);
        return counts(i, j) > 2 && scatter > 1e-12 * squares(i, j) ? std::sqrt(scatter) : NAN;
    };
    for (Index i = 0; i < products.rows(); ++i)
        for (Index j = 0; j < products.cols(); ++j)
            products(i, j) = std::clamp(
                (products(i, j) - sums(i, j) * sums(j, i) / counts(i, j)) / (spread(i, j) * spread(j, i)), -1.0, 1.0);
    return {std::move(variables), std::move(products), int(rows.size()), candidates};
}

} // namespace hebb
