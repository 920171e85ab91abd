#pragma once

#include "core/data/row_source.h"
#include "core/layers/dense.h"
#include "core/layers/solver.h"
#include "core/math/random.h"

#include <optional>
#include <string>

// The principal-subspace layer (Algorithms 3 and 4 of Chen et al.).
namespace hebb {

struct SubspaceOptions {
    Index rank = 1;
    Solver solver = Solver::Batch;
    std::optional<int> epochs;
    std::optional<double> gain; ///< Of an online rule.
    std::string rule;           ///< A typed rule, in place of the solver. What it learns need not be components.
};

/// Sees the leading filters as they learn. It changes nothing.
struct SubspaceWatcher {
    Index filters = 0;
    int frames = 0; ///< At most so many, closer together at the start, where the filters change fastest.
    std::function<void(const MatrixF& filters, Index samplesSeen)> show;
};

/// The leading principal components of centred inputs, one a row: `rank` of them, or the data's rank if that is lower.
[[nodiscard]] MatrixF learnSubspace(const RowSource& inputs, const SubspaceOptions& options, const Random& random,
                                    const Control& control = {}, const SubspaceWatcher& watcher = {});

/// nodes x rank: the components themselves, then standard normal mixtures of them.
[[nodiscard]] MatrixF mixingWeights(Index nodes, Index rank, const Random& random);

/// The layer over those components, with slope 1 and bias 0.
[[nodiscard]] Layer subspaceLayer(MatrixF components, Index nodes, Activation activation, const Random& random,
                                  std::vector<Skip> skips = {});

} // namespace hebb
