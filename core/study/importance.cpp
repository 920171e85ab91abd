#include "core/study/importance.h"

#include "core/base/error.h"
#include "core/data/targets.h"
#include "core/math/parallel.h"
#include "core/math/random.h"
#include "core/model/confidence.h"
#include "core/study/statistics.h"

#include <algorithm>
#include <atomic>

namespace hebb {
namespace {

constexpr int mostSquaresAcross = 10;
constexpr int mostShuffles = 20;
constexpr double mostRows = 2000;
constexpr double fewestRows = 100;
/// Rows times shuffles of one input, past which its figure hardly gets steadier.
constexpr double enoughTrials = 10'000;
/// Rows predicted times the model's parameters: a few seconds.
constexpr double workBudget = 6e10;

/// The columns that move together.
std::vector<std::vector<int>> groupsOf(const Schema& schema, int side) {
    std::vector<std::vector<int>> groups;
    for (int column = 0; column < std::ssize(schema.inputs); ++column) {
        int group = column;
        if (const auto& image = schema.image) {
            const int pixel = column / image->channels;
            group = pixel / image->width / side * squaresAlong(image->width, side) + pixel % image->width / side;
        }
        groups.resize(std::max(groups.size(), size_t(group) + 1));
        groups[group].push_back(column);
    }
    return groups;
}

/// The inputs of the rows, where row i has these columns from row donors[i].
Dataset shuffled(const Dataset& data, const Rows& rows, const std::vector<int>& columns, const Rows& donors) {
    Rows both = rows;
    both.insert(both.end(), donors.begin(), donors.end());
    return data.withRows(both, [&]<class Kind>(const Kind& all, RowSpan places) {
        Kind values = all(places.first(rows.size()), Eigen::indexing::all);
        values(Eigen::indexing::all, columns) = all(places.last(rows.size()), columns);
        return Dataset{.values = std::move(values)};
    });
}

} // namespace

Importance permutationImportance(const Model& model, const Dataset& data, Rows rows, int seed, const Control& control) {
    if (rows.size() < 2)
        throw InputError(concat(data.name, ": shuffling inputs needs at least two scored rows."));
    Importance result;
    if (const auto& image = model.schema.image)
        result.squareSide = squaresAlong(std::max(image->width, image->height), mostSquaresAcross);
    const std::vector<std::vector<int>> groups = groupsOf(model.schema, result.squareSide);

    const double affordable = workBudget / double(groups.size()) / double(model.parameters() + data.columns());
    const double trials = std::clamp(affordable, fewestRows, enoughTrials);
    const Random random = Random(seed).stream("importance");
    random.stream("rows").shuffle(rows);
    rows.resize(std::min(rows.size(), size_t(std::min(trials, mostRows))));
    result.rows = int(rows.size());
    result.shuffles = std::clamp(int(trials) / result.rows, 1, mostShuffles);

    const Targets truth = Targets::of(data, rows);
    const MatrixD wanted = truth.block(0, result.rows).leftCols(model.schema.outputs());
    const auto errorOn = [&, all = rowRange(0, result.rows)](const std::vector<int>& columns, const Rows& donors) {
        const MatrixD outputs = predict(model, shuffled(data, rows, columns, donors), all, control.quiet());
        if (model.schema.image)
            return std::sqrt((outputs - wanted).array().square().mean());
        return truth.errorOf(truth.losses(answers(model, outputs)).mean());
    };
    const double intact = errorOn({}, rows);
    result.rise.resize(groups.size());
    result.deviation.resize(groups.size());
    std::atomic<int> started = 0;
    parallelFor(std::ssize(groups), [&](Index group) {
        control.report("Shuffling inputs", started++ / double(groups.size()));
        std::vector<double> rises;
        // Every input meets the same shuffles, so that their differences are not those of luck.
        for (int shuffle = 0; shuffle < result.shuffles; ++shuffle) {
            Rows donors = rows;
            random.stream("shuffle", shuffle).shuffle(donors);
            rises.push_back(errorOn(groups[group], donors) - intact);
        }
        const Spread spread = spreadOf(rises);
        result.rise[group] = spread.mean;
        result.deviation[group] = spread.deviation;
    });
    return result;
}

std::vector<int> rankedInputs(const Importance& importance) {
    std::vector<int> inputs = rowRange(0, int(importance.rise.size()));
    std::ranges::stable_sort(inputs, std::greater(), [&importance](int input) { return importance.rise[input]; });
    return inputs;
}

std::string inputName(const Importance& importance, const Schema& schema, int input) {
    if (!schema.image)
        return schema.inputs[input].name;
    const int side = importance.squareSide;
    const int across = squaresAlong(schema.image->width, side);
    const auto span = [side](int square, int pixels) {
        return concat(square * side, "-", std::min((square + 1) * side, pixels) - 1);
    };
    return concat("x ", span(input % across, schema.image->width), ", y ", span(input / across, schema.image->height));
}

} // namespace hebb
