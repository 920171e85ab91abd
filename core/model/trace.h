#pragma once

#include "core/data/schema.h"
#include "core/math/matrix.h"
#include "core/model/recipe.h"

#include <memory>

// What a fit showed on its way. A trace is cheap to copy: its large parts are shared and never change.
namespace hebb {

/// The leading filters at one moment.
struct FilterFrame {
    Index samplesSeen = 0;
    Matrix<Eigen::half> filters; ///< One a row.
    VectorF angles;              ///< Degrees between each and its true principal component, where there is one.
    double captured = 0; ///< The share of the variance that lies in their span; in a convolution, along winners.
};

/// What the nodes of a layer responded with, and what plasticity made of it.
struct ResponseTrace {
    Activation activation = Activation::Relu;
    MatrixF quantiles; ///< Per node: evenly spaced quantiles of its responses s.
    VectorF slopeBefore;
    VectorF biasBefore;
    VectorF slopeAfter;
    VectorF biasAfter;
    std::optional<double> shape; ///< None in a layer without plasticity.
    Index fittedRows = 0;        ///< The N of the Weber target.
    VectorF shifts;              ///< Of each node's target and bias: see spreadBends. Empty if none is shifted.

    /// Every `step`-th of the first nodes, with so many quantiles each.
    [[nodiscard]] ResponseTrace thinned(Index nodes, Index step, Index count) const;

    /// A node's slope and bias on their way from before plasticity, at time 0, to after it, at 1. Plasticity solves for
    /// them in one step, so the way between is only for showing.
    [[nodiscard]] std::pair<double, double> slopeAndBias(Index node, double time) const;
    /// A node's outputs at such a time, in ascending order.
    [[nodiscard]] std::vector<double> outputs(Index node, double time) const;
    /// The share of a plastic node's target that lies below an output.
    [[nodiscard]] double targetBelow(Index node, double output) const;
    /// The Kolmogorov-Smirnov distance of a plastic node's outputs from its target, and that of the median node.
    [[nodiscard]] double distance(Index node, double time) const;
    [[nodiscard]] double medianDistance(bool after) const;
};

/// The median node's Kolmogorov-Smirnov distance from its target.
struct PlasticityFit {
    double before = 0;
    double after = 0;
};

/// Plasticity is shown in so many steps: a second and a half at the window's usual pace.
inline constexpr int plasticitySteps = 60;

/// The error rate, or the RMSE, of a growing layer when it has so many nodes.
struct GrowthPoint {
    int nodes = 0;
    double trainingError = 0;
    double heldOutError = 0;
};

struct LayerTrace {
    LayerRecipe recipe;
    std::optional<ImageShape> image;     ///< If the layer's inputs are pixels; in a convolution, a patch.
    std::vector<std::string> inputNames; ///< If they are a table's.
    Index trainingRows = 0;
    Index referenceRows = 0;                                ///< The rows that the true components are of.
    double bestCaptured = 0;                                ///< By as many true components as there are filters.
    std::vector<std::shared_ptr<const FilterFrame>> frames; ///< One only, if the weights are not learned.
    std::string framesOf;                                   ///< "relevance" if the frames are rounds of that.
    std::vector<GrowthPoint> growth; ///< Of the layer, or of one that grew beside it and has no trace of its own.
    std::shared_ptr<const ResponseTrace> responses;
    int plasticityStep = plasticitySteps; ///< Less only while plasticity is being shown.
};

using FitTrace = std::vector<LayerTrace>;
/// Called on the fitting thread after each frame. It may block, to slow the fit down; it cannot change the result.
using TraceSink = std::function<void(const FitTrace&)>;

} // namespace hebb
