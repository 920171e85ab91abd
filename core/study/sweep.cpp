#include "core/study/sweep.h"

#include "core/base/error.h"
#include "core/model/recipe.h"
#include "core/study/assessment.h"
#include "core/study/sweep_cell.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace hebb {
namespace {

/// The correlation between splits comes from the share of the data that each one tests. It does not grow when only a
/// sample of the other rows is trained on, so the unused rows count as training rows.
double testToTrainOf(const std::vector<PackedSplit>& splits) {
    double test = 0;
    double train = 0;
    bool differ = false;
    const Rows firstTest = splits.front().unpacked().test;
    for (const PackedSplit& packed : splits) {
        const Split split = packed.unpacked();
        test += double(split.test.size());
        train += double(split.train.size()) + split.unusedRows;
        differ = differ || split.test != firstTest;
    }
    return differ ? test / train : 0;
}

/// Per class, the rows that the first repeat scores.
VectorD scoredClassCounts(const Dataset& data, const std::vector<PackedSplit>& splits) {
    VectorD counts = VectorD::Zero(std::ssize(data.schema.classes));
    for (const PackedSplit& packed : splits) {
        const Split split = packed.unpacked();
        if (split.repeat > 0)
            break;
        counts += classCounts(data, split.test);
    }
    return counts;
}

void record(Cell& cell, size_t size, const Outcome& outcome, const VectorD& scoredRows) {
    cell.scores[size] = outcome.score.value();
    if (!cell.balancedTerms.empty())
        cell.balancedTerms[size] = balancedAccuracy(outcome.score.correct(), scoredRows);
    for (const auto& [name, value] : outcome.metrics)
        cell.metrics.try_emplace(name, cell.scores.size(), NAN).first->second[size] = value;
}

bool isFinished(const Cell& cell) {
    return std::ranges::none_of(cell.scores, [](double score) { return std::isnan(score); });
}

/// Fills in the cells that are stored, and returns those of the others that fall to this shard.
std::vector<size_t> restore(Sweep& sweep, const CellStore* store, const CellStorage& storage) {
    const size_t width = sweep.variants.size();
    std::vector<size_t> open;
    for (size_t index = 0; index < sweep.cells.size(); ++index) {
        if (std::optional<Cell> stored = store != nullptr ? store->find(index) : std::nullopt) {
            sweep.cells[index] = std::move(*stored);
            ++sweep.restored;
        } else if ((index / width + index % width) % storage.shards == storage.shard) {
            open.push_back(index); // Diagonals share out slow methods.
        }
    }
    return open;
}

} // namespace

Variant variantOf(Method method, ModelOptions options) {
    options.method = method;
    return {infoOf(method).name, infoOf(method).title, std::move(options)};
}

std::vector<double> Sweep::scores(size_t variant, size_t size) const {
    std::vector<double> values;
    for (size_t cell = variant; cell < cells.size(); cell += variants.size())
        values.push_back(cells[cell].scores[size]);
    return values;
}

std::optional<double> Sweep::balancedAccuracy(size_t variant, size_t size) const {
    std::optional<double> sum;
    for (size_t cell = variant; cell < cells.size(); cell += variants.size()) {
        if (std::isnan(cells[cell].scores[size]))
            return std::nullopt;
        if (size < cells[cell].balancedTerms.size())
            sum = sum.value_or(0) + cells[cell].balancedTerms[size];
    }
    return sum;
}

std::optional<Seconds> Sweep::secondsPerSplit(size_t variant) const {
    Seconds sum;
    int count = 0;
    for (size_t cell = variant; cell < cells.size(); cell += variants.size())
        if (cells[cell].seconds.fit > 0) {
            sum.fit += cells[cell].seconds.fit;
            sum.predict += cells[cell].seconds.predict;
            ++count;
        }
    return count > 0 ? std::optional(Seconds{sum.fit / count, sum.predict / count}) : std::nullopt;
}

size_t Sweep::finishedCells() const {
    return std::ranges::count_if(cells, isFinished);
}

Sweep runSweep(const Dataset& data, const std::vector<PackedSplit>& splits, std::vector<Variant> variants,
               std::vector<int> sizes, const Control& control, const SweepSink& sink, const CellStorage& storage) {
    if (data.schema.task == Task::None)
        throw InputError(concat(data.name, " has no target, so there is nothing to score."));
    if (variants.empty() || sizes.empty())
        throw UsageError("A sweep needs at least one method and one size.");
    for (const Variant& variant : variants)
        (void)recipeOf(variant.model); // Refuses bad options before any work.
    std::ranges::sort(sizes);
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());

    Sweep sweep{data.schema.task, std::move(variants), std::move(sizes)};
    const size_t width = sweep.variants.size();
    sweep.cells.assign(splits.size() * width,
                       {std::vector(sweep.sizes.size(), std::numeric_limits<double>::quiet_NaN())});
    sweep.testToTrain = testToTrainOf(splits);
    sweep.baselines = baselinesOf(data, splits);
    const VectorD scoredRows = scoredClassCounts(data, splits);
    const std::unique_ptr<CellStore> store = storage.open ? storage.open(data, splits, sweep) : nullptr;
    const std::vector<size_t> open = restore(sweep, storage.heldOut ? nullptr : store.get(), storage);
    if (sink && sweep.restored > 0)
        sink(sweep);

    std::mutex mutex;
    const auto run = [&](Index task, const Control& own) {
        const size_t index = open[task];
        Cell& cell = sweep.cells[index];
        const Variant& variant = sweep.variants[index % width];
        const Split split = splits[index / width].unpacked();
        const bool sized = variant.sized(); // Otherwise one fit stands for every size.
        CellSinks sinks;
        sinks.scores = [&](const std::vector<int>& done, const std::vector<Outcome>& outcomes) {
            const std::scoped_lock lock(mutex);
            if (split.repeat == 0 && areUnequal(scoredRows))
                cell.balancedTerms.resize(sweep.sizes.size());
            for (size_t entry = 0; entry < done.size(); ++entry)
                for (size_t size = 0; size < sweep.sizes.size(); ++size)
                    if (!sized || sweep.sizes[size] == done[entry])
                        record(cell, size, outcomes[entry], scoredRows);
            if (sink)
                sink(sweep);
        };
        if (storage.heldOut)
            sinks.heldOut = [&](int size, const Predictions& predictions) {
                storage.heldOut(variant, sized ? size : 0, index / width, predictions);
            };
        const Seconds seconds =
            runCell(data, split, variant,
                    sized ? sweep.sizes : std::vector{variant.model.method == Method::Auto ? 0 : sweep.sizes.back()},
                    own, sinks);
        if (store)
            store->keep(index, {cell.scores, seconds, cell.balancedTerms, cell.metrics});
        const std::scoped_lock lock(mutex);
        return cell.seconds = seconds;
    };
    // Held-out predictions are handed over in one order, and once, so their cells take turns.
    const Index count = std::ssize(open);
    for (Index task = 0; storage.heldOut && task < count; ++task) {
        const Control own = control.part(double(task) / double(count), double(task + 1) / double(count));
        const Seconds seconds = run(task, own);
        sweep.seconds = {sweep.seconds.fit + seconds.fit, sweep.seconds.predict + seconds.predict};
    }
    if (!storage.heldOut)
        sweep.seconds = runCells(count, "Sweeping sizes", data, control, run);
    if (store)
        store->finish();
    return sweep;
}

std::vector<int> sizesUpTo(int nodes) {
    std::vector<int> sizes{nodes};
    for (int decade = 100'000'000; decade > 0; decade /= 10)
        for (const int digit : {5, 2, 1})
            if (sizes.size() < 6 && digit * decade <= 0.75 * nodes)
                sizes.insert(sizes.begin(), digit * decade);
    return sizes;
}

} // namespace hebb
