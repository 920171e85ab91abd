#pragma once

#include "core/data/splits.h"
#include "core/model/model.h"
#include "core/study/cells.h"

#include <memory>

namespace hebb {

/// Outputs for rows that the model giving them was not trained on.
struct Predictions {
    Rows rows;
    MatrixD outputs; ///< rows x outputs.
};

/// How well one way of training does on rows that it has not seen.
struct Assessment {
    std::vector<double> scores; ///< Per split: accuracy, or RMSE. Empty without a target.
    Predictions predictions;    ///< Of the first repeat's splits, together.
    Seconds seconds;
    std::shared_ptr<const Model> firstModel; ///< That of the first split.
};

/// Makes a model from a split's training rows. `first` marks the one worth watching, which runs alone, before the rest.
using Trainer = std::function<Model(const Split& split, const Control& control, bool first)>;

[[nodiscard]] Assessment assess(const Dataset& data, const std::vector<Split>& splits, const Trainer& trainer,
                                const Control& control = {});

/// The model to keep: trained on all rows but the test split's. It is the first model if that already was.
[[nodiscard]] std::shared_ptr<const Model> keptModel(const Split& all, const Split& first, const Assessment& assessment,
                                                     const Trainer& trainer, const Control& control = {});

/// "accuracy" or "rmse".
[[nodiscard]] std::string scoreName(Task task);

} // namespace hebb
