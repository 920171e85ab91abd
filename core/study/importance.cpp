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

/// Of more inputs than this, only those that a screening leaves are measured.
constexpr size_t mostUnscreened = 1000;
constexpr size_t screenedInputs = 128;
constexpr size_t screeningRows = 32;
constexpr int screeningSplit = 4;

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

/// The inputs that move the outputs most. Shuffling each alone would take time in the square of their number. So runs
/// of inputs are shuffled together, and those that move the outputs most are split and tried again.
std::vector<int> screened(const Model& model, const Dataset& data, Rows rows, const Random& random,
                          const Control& control) {
    rows.resize(std::min(rows.size(), screeningRows));
    Rows donors = rows;
    std::ranges::rotate(donors, donors.begin() + 1);
    const Rows all = rowRange(0, int(rows.size()));
    const MatrixD intact = predict(model, data, rows, control.quiet());
    std::vector<int> inputs = rowRange(0, data.columns());
    random.stream("screening").shuffle(inputs); // Neighbours that matter would hide in one run.
    for (const double start = std::log(double(inputs.size())); inputs.size() > screenedInputs;) {
        control.report("Screening inputs", 1 - std::log(double(inputs.size())) / start);
        const size_t count = std::min(inputs.size(), screeningSplit * screenedInputs);
        const auto run = [&](size_t index) {
            return std::vector(inputs.begin() + Index(index * inputs.size() / count),
                               inputs.begin() + Index((index + 1) * inputs.size() / count));
        };
        std::vector<double> moves(count);
        parallelFor(Index(count), [&](Index index) {
            moves[index] =
                (predict(model, shuffled(data, rows, run(index), donors), all, control.quiet()) - intact).squaredNorm();
        });
        std::vector<int> order = rowRange(0, int(count));
        std::ranges::stable_sort(order, std::greater(), [&moves](int index) { return moves[index]; });
        std::vector<int> kept;
        for (const int index : std::span(order).first(screenedInputs))
            std::ranges::copy(run(index), std::back_inserter(kept));
        inputs = std::move(kept);
    }
    return inputs;
}

} // namespace

Importance permutationImportance(const Model& model, const Dataset& data, Rows rows, int seed, const Control& control) {
    if (rows.size() < 2)
        throw InputError(concat(data.name, ": shuffling inputs needs at least two scored rows."));
    Importance result;
    if (const auto& image = model.schema.image)
        result.squareSide = squaresAlong(std::max(image->width, image->height), mostSquaresAcross);
    const std::vector<std::vector<int>> groups = groupsOf(model.schema, result.squareSide);

    const Random random = Random(seed).stream("importance");
    random.stream("rows").shuffle(rows);
    const bool screens = groups.size() > mostUnscreened;
    const std::vector<int> measured =
        screens ? screened(model, data, rows, random, control.part(0, 0.7)) : rowRange(0, int(groups.size()));
    const Control rest = control.part(screens ? 0.7 : 0, 1);

    constexpr double cellWork = 100; // Copying and scaling a cell, in multiplications.
    const double rowWork = double(model.parameters()) + cellWork * data.columns();
    const double trials = std::clamp(workBudget / double(measured.size()) / rowWork, fewestRows, enoughTrials);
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
    result.rise.resize(groups.size(), NAN);
    result.deviation.resize(groups.size(), NAN);
    std::atomic<int> started = 0;
    parallelFor(std::ssize(measured), [&](Index place) {
        const int group = measured[place];
        rest.report("Shuffling inputs", started++ / double(measured.size()));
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
    std::erase_if(inputs, [&importance](int input) { return std::isnan(importance.rise[input]); });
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
