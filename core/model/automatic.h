#pragma once

#include "core/model/training.h"

// The choices of the method auto that come before any layer is learned.
namespace hebb {

struct Approach {
    /// The method is conv or pslelm for images, pslelm without a target, and otherwise still auto.
    ModelOptions options;
    std::vector<std::string> reasons;
};

/// The options with those that auto decides for itself left open.
[[nodiscard]] ModelOptions autoOptions(const ModelOptions& asked);

/// For images it tries both methods on a sample of the training rows.
[[nodiscard]] Approach chooseApproach(const Dataset& data, const Split& split, const ModelOptions& asked,
                                      const Control& control);

/// The layers of the approach that the training was made with, for this width, or else for one that suits the rows and
/// the effort.
[[nodiscard]] Recipe autoRecipe(const Training& training, std::optional<int> nodes);

} // namespace hebb
