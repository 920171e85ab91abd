#pragma once

#include "core/model/model.h"

namespace hebb {

/// Partial dependence: a model's mean answer over some rows, when one input or two are set to each value of a grid.
struct Dependence {
    std::vector<int> inputs;
    std::vector<std::vector<double>> grids; ///< Per input: evenly spaced numbers, or the codes of categories.
    /// A row per point, with the first input running fastest. The columns are the targets, or the classes'
    /// probabilities: their scores, if the model is not calibrated.
    MatrixD means;
    int rows = 0;
};

struct Dependences {
    std::vector<Dependence> each;
};

/// The inputs that "A" or "A:B" names. Throws UsageError.
[[nodiscard]] std::vector<int> dependenceInputs(const Schema& schema, const std::string& names);

/// The inputs of a fixed random sample of the rows that are no test split: enough to average over.
[[nodiscard]] MatrixD backgroundRows(const Dataset& data);

/// Per input, a grid over the bulk of these rows' numbers, or over their commonest categories.
[[nodiscard]] std::vector<std::vector<double>> dependenceGrids(const Schema& schema, const MatrixD& rows,
                                                               const std::vector<int>& inputs);

/// The work is bounded: a large model is averaged over the first rows only.
[[nodiscard]] Dependence partialDependence(const Model& model, const MatrixD& rows, std::vector<int> inputs,
                                           std::vector<std::vector<double>> grids, const Control& control = {});

/// Per input, the median or the commonest category of these rows.
[[nodiscard]] VectorD typicalCase(const Schema& schema, const MatrixD& rows);

/// Rows that stand in for the training rows of a model whose data is not at hand. They give each input's centre and
/// range as the model records them, and nothing of how inputs go together.
[[nodiscard]] MatrixD standInRows(const Model& model);

} // namespace hebb
