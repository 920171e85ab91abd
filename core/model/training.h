#pragma once

#include "core/data/preprocessor.h"
#include "core/data/splits.h"
#include "core/model/recipe.h"
#include "core/readout/ridge.h"

namespace hebb {

/// The training rows of one split, ready to learn from. Nothing here has seen a test row.
struct Training {
    /// Throws InputError if there is nothing to learn: too few rows, one class, or no usable column.
    Training(const Dataset& data, const Split& split, const ModelOptions& asked, const Control& control);
    Training(const Training&) = delete; // `inputs` refers to the other members.
    Training& operator=(const Training&) = delete;

    const Schema& schema;
    ModelOptions options;
    Random random; ///< Keyed by seed, repeat and fold.
    Rows rows;     ///< In random order.
    Targets targets;
    std::optional<ImageShape> image;
    Preprocessor preprocessor;
    RowSource inputs;
    RidgeOptions ridge;

    /// The stream that layer `index` draws from.
    [[nodiscard]] Random layerStream(size_t index) const { return random.stream("layer", index); }
    /// The range of random weights on so many inputs.
    [[nodiscard]] double weightRange(Index fanIn) const;
};

/// The stream that a split's fit draws from.
[[nodiscard]] Random streamOf(const Split& split, int seed);

/// The targets of some rows, with the classes weighted as the options say, and stray values held in.
[[nodiscard]] Targets weightedTargets(const Dataset& data, RowSpan rows, const ModelOptions& options);

/// For RidgeOptions::folds: stretches of time, or whole groups. Empty if the rows are as good as independent.
[[nodiscard]] std::vector<int> foldsOfRelatedRows(const Dataset& data, RowSpan rows, bool timeOrder);

/// How to fit the readout on so many rows of so many inputs.
[[nodiscard]] RidgeOptions ridgeOptionsOf(const ModelOptions& options, Index rows, Index inputs);

} // namespace hebb
