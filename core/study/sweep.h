#pragma once

#include "core/data/splits.h"
#include "core/model/model_options.h"
#include "core/readout/prune_options.h"
#include "core/study/cells.h"
#include "core/study/statistics.h"

namespace hebb {

struct Predictions;

/// One curve of a sweep.
struct Variant {
    std::string name; ///< As the command line spells it.
    std::string title;
    ModelOptions model;
    /// With this, one model of `model.nodes` is pruned down to each size, instead of one being fitted at each.
    std::optional<PruneOptions> pruning;
    bool calibrated = false; ///< It takes the time to learn probabilities, for the metrics that need them.

    /// Whether it takes the sweep's sizes. A baseline has none, and auto may choose its own.
    [[nodiscard]] bool sized() const {
        return hasHiddenLayer(model.method) && (model.nodes || model.method != Method::Auto);
    }
};

/// The variant that is these options under another method.
[[nodiscard]] Variant variantOf(Method method, ModelOptions options);

/// What one variant scored on one split: the unit that is run, shown and stored.
struct Cell {
    std::vector<double> scores; ///< Per size; NaN until it is in.
    Seconds seconds;            ///< For all the sizes.
    /// Per size: the split's term in the balanced accuracy, which pools the first repeat's rows. Empty in later
    /// repeats, and unless the classes are unequal.
    std::vector<double> balancedTerms;
    /// By the name of a further metric, per size; NaN where the split's rows do not define it.
    std::map<std::string, std::vector<double>> metrics;
};

/// Variants at several sizes, all on the same splits and seeds.
struct Sweep {
    Task task = Task::Classification;
    std::vector<Variant> variants;
    std::vector<int> sizes;  ///< Ascending.
    std::vector<Cell> cells; ///< Split by split, and within a split variant by variant.
    Seconds seconds;
    /// Test rows per row that could be trained on, for the t-test. 0 if all splits have the same test rows, which
    /// allows no test.
    double testToTrain = 0;
    int restored = 0;              ///< Cells that an earlier run had stored.
    std::vector<double> baselines; ///< Per split: see baselineScore. Empty in the runs of earlier releases.
    std::string metric;            ///< What the cells' scores are, if not accuracy or RMSE: see measuredBy.

    [[nodiscard]] size_t splits() const { return cells.size() / variants.size(); }
    /// Split by split.
    [[nodiscard]] std::vector<double> scores(size_t variant, size_t size) const;
    [[nodiscard]] Spread spread(size_t variant, size_t size) const { return spreadOf(scores(variant, size)); }
    /// Absent unless the classes are unequal and every split is scored.
    [[nodiscard]] std::optional<double> balancedAccuracy(size_t variant, size_t size) const;
    /// The mean over the variant's finished cells.
    [[nodiscard]] std::optional<Seconds> secondsPerSplit(size_t variant) const;
    [[nodiscard]] size_t finishedCells() const;
};

/// The cells of one sweep, stored as they finish, so that a sweep that was stopped or killed resumes.
class CellStore {
public:
    virtual ~CellStore() = default;

    /// By its index in Sweep::cells.
    [[nodiscard]] virtual std::optional<Cell> find(size_t index) const = 0;
    /// From any thread.
    virtual void keep(size_t index, const Cell& cell) const = 0;
    /// The sweep has ended.
    virtual void finish() const = 0;
};

struct CellStorage {
    /// Empty: cells are not stored. See core/io/store/cell_store.h.
    std::function<std::unique_ptr<CellStore>(const Dataset&, const std::vector<PackedSplit>&, const Sweep&)> open;
    /// Of the cells that are not stored yet, this process runs only its share. From 0.
    int shard = 0;
    int shards = 1;
    /// If given, no cell is restored, and this gets the test rows' outputs in parts, one call at a time.
    std::function<void(const Variant&, int nodes, size_t split, const Predictions&)> heldOut;
};

/// Called on a worker, one call at a time, whenever scores have come in.
using SweepSink = std::function<void(const Sweep&)>;

[[nodiscard]] Sweep runSweep(const Dataset& data, const std::vector<PackedSplit>& splits, std::vector<Variant> variants,
                             std::vector<int> sizes, const Control& control = {}, const SweepSink& sink = {},
                             const CellStorage& storage = {});

/// About six round sizes that lead up to this one, and it.
[[nodiscard]] std::vector<int> sizesUpTo(int nodes);

} // namespace hebb
