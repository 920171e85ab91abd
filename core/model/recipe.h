#pragma once

#include "core/model/model_options.h"

namespace hebb {

class LayerKind;

/// One layer to build. Its kind says which of the fields it takes. Choices that are still open are made from the
/// training rows.
struct LayerRecipe {
    const LayerKind* kind = nullptr;
    std::optional<int> nodes; ///< Open: the option of that name.
    std::optional<int> rank;
    std::optional<int> filters; ///< If given, they set the width.
    std::optional<int> patch;
    std::optional<int> stride;
    std::optional<int> grid;
    bool mirror = false;
    std::optional<double> shape;
    std::optional<bool> spread; ///< Whether each node bends at a place of its own.
    bool direct = false;        ///< The inputs take the place of the last nodes, and so reach the readout as they are.
    bool early = false;         ///< Growth ends early, when the error on held-out rows stops falling.

    /// Whether plasticity fits its slopes and biases.
    [[nodiscard]] bool plastic() const;
    bool operator==(const LayerRecipe&) const = default;
};

using Recipe = std::vector<LayerRecipe>;

/// Reads "psl:200:rank=48,ipl:middle,psl". Throws UsageError.
[[nodiscard]] Recipe parseLayers(std::string_view text, int middleNodes);
[[nodiscard]] std::string printLayers(const Recipe& recipe);

/// The layers that the options ask for, with every width set, and ranks and shapes where options or preset fix them.
/// Throws UsageError if the options do not go together.
[[nodiscard]] Recipe recipeOf(const ModelOptions& options);

/// The one that was asked for, or else the usual one of the preset and the kind.
[[nodiscard]] Activation activationOf(const ModelOptions& options, const LayerRecipe& layer);

[[nodiscard]] Solver solverOf(const ModelOptions& options);

/// Whether the model of the first recipe is the first nodes of the model of the second. Both have no open choices.
[[nodiscard]] bool nestsIn(const Recipe& narrow, const Recipe& wide, const ModelOptions& options);

} // namespace hebb
