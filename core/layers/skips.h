#pragma once

#include "core/layers/layer.h"

namespace hebb {

/// Adds a weighted copy of an earlier layer's outputs to this layer's.
struct Skip {
    int from = 0; ///< The earlier layer, or -1 for the network's inputs.
    float weight = 1;
    std::vector<int> sources; ///< Per output of this layer: the output of that layer to add, or -1.
};

/// Adds what the skips bring to a layer's own outputs, and widens those if need be. `values` is as in Signals.
void addSkips(const std::vector<Skip>& skips, std::span<const MatrixF> values, MatrixF& outputs);

/// A wiring whose layer may also receive earlier outputs. Outputs past its own nodes come from those alone.
class SkipWiring : public Wiring {
public:
    std::vector<Skip> skips;

    [[nodiscard]] Index outputs(const Layer& layer) const final;
    [[nodiscard]] MatrixF apply(const Layer& layer, Signals<MatrixF> before, Arithmetic arithmetic) const final;
    [[nodiscard]] Graph::Value write(const Layer& layer, Signals<Graph::Value> before, Graph& graph) const final;

    /// False if only the skips bring it anything of the layer before.
    [[nodiscard]] virtual bool seesLayerBefore() const { return true; }
    [[nodiscard]] virtual std::shared_ptr<SkipWiring> copy() const = 0;

protected:
    [[nodiscard]] virtual MatrixF applyOwn(const Layer& layer, std::span<const MatrixF> values,
                                           Arithmetic arithmetic) const = 0;
    [[nodiscard]] virtual Graph::Value writeOwn(const Layer& layer, std::span<const Graph::Value> values,
                                                Graph& graph) const = 0;

    /// The skips into these outputs alone.
    [[nodiscard]] std::vector<Skip> skipsInto(std::span<const int> outputs) const;
    [[nodiscard]] NamedArrays skipArrays() const;
    /// `inputs` is the width of the network's.
    void readSkips(const ArrayReader& in, Index nodes, Index inputs, std::span<const Layer> earlier);
};

/// Such a layer with the first so many outputs of an earlier one, or of the network's inputs, after its own.
[[nodiscard]] Layer withOutputsBeside(Layer layer, int from, int count);

/// Drops the outputs of the last layer but one that the last no longer takes.
void dropUnusedOutputs(std::vector<Layer>& layers);

} // namespace hebb
