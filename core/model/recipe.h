#pragma once

#include "core/model/model_options.h"

namespace hebb {

enum class LayerKind { Random, Ipl, Constrained, Psl, Conv };

/// One layer to build. Choices that are still open are made from the training rows.
struct LayerRecipe {
    LayerKind kind = LayerKind::Random;
    std::optional<int> nodes;    ///< Open: --nodes.
    std::optional<int> rank;     ///< Of a Psl layer.
    std::optional<double> shape; ///< Of a plastic layer.
    // Of a convolution. Its filters, if given, set its width.
    std::optional<int> filters;
    std::optional<int> patch;
    std::optional<int> stride;
    std::optional<int> grid;
    bool mirror = false;

    [[nodiscard]] bool plastic() const {
        return kind == LayerKind::Ipl || kind == LayerKind::Psl || kind == LayerKind::Conv;
    }
    bool operator==(const LayerRecipe&) const = default;
};

using Recipe = std::vector<LayerRecipe>;

/// The names of the kinds, in order.
[[nodiscard]] const std::vector<std::string>& layerKindNames();

/// Reads "psl:200:rank=48,ipl:middle,psl". Throws UsageError.
[[nodiscard]] Recipe parseLayers(std::string_view text, int middleNodes);
[[nodiscard]] std::string printLayers(const Recipe& recipe);
/// The fields that only a convolution has, each after a colon.
[[nodiscard]] std::string printConvolution(const LayerRecipe& layer);

/// The layers that the options ask for, with every width set, and ranks and shapes where options or preset fix them.
/// Throws UsageError if the options do not go together.
[[nodiscard]] Recipe recipeOf(const ModelOptions& options);

[[nodiscard]] Solver solverOf(const ModelOptions& options);

/// Whether the model of the first recipe is the first nodes of the model of the second. Both have no open choices.
[[nodiscard]] bool nestsIn(const Recipe& narrow, const Recipe& wide, Solver solver);

} // namespace hebb
