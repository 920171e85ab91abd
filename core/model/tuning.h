#pragma once

#include "core/model/training.h"

namespace hebb {

/// Closes a recipe's open choices of rank, shape and spread, from the training rows alone.
class Tuner {
public:
    explicit Tuner(const Training& training) : m_training(training) {}

    /// Recipes that differ only in a width over 250 share one search.
    [[nodiscard]] Recipe settle(Recipe recipe, const Control& control = {});

private:
    const Training& m_training;
    std::vector<std::pair<LayerRecipe, LayerRecipe>> m_searched; ///< What was asked, and what was found.
};

} // namespace hebb
