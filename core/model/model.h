#pragma once

#include "core/data/preprocessor.h"
#include "core/layers/layer.h"
#include "core/model/trace.h"
#include "core/readout/moments.h"
#include "core/readout/readout.h"

#include <memory>

namespace hebb {

struct Calibration;

/// What the readout knows of its training rows, so that more can be added: see update.h.
struct RowSums {
    Moments moments;
    VectorD classWeights; ///< Empty in regression.
};

/// What was learned: preprocessing, layers and a readout.
struct Model {
    Schema schema;
    ModelOptions options; ///< As asked for.
    Recipe recipe;        ///< As built, before any pruning.
    Preprocessor preprocessor;
    std::vector<Layer> layers;
    Readout readout;                     ///< Empty if the data had no target.
    std::shared_ptr<const RowSums> sums; ///< Only on request.
    /// 2 x targets: the least and the most of each in training. Empty for classes, and where no range is known.
    MatrixD targetRange;
    std::vector<std::string> reasons;        ///< What the method auto chose and why, in sentences.
    std::optional<PlasticityFit> plasticity; ///< Of the first plastic layer.
    /// Null in a model that was saved without one: see confidence.h.
    std::shared_ptr<const Calibration> calibration;

    /// The width of the readout.
    [[nodiscard]] Index nodes() const { return layers.empty() ? preprocessor.width() : layers.back().outputs(); }
    [[nodiscard]] Index parameters() const;
    /// That range with its margin: no prediction lies outside it.
    [[nodiscard]] MatrixD outputBounds() const;
    void widenTargetRange(const Targets& targets);
};

/// H for some rows, on demand. The model, the data and the rows must outlive the source.
[[nodiscard]] RowSource hiddenOutputs(const Model& model, const Dataset& data, RowSpan rows);

/// rows x outputs: a score per class, or the targets' values. A row gets the same bits alone as in any batch.
[[nodiscard]] MatrixD predict(const Model& model, const Dataset& data, RowSpan rows, const Control& control = {});
/// The same, with another readout on the model's layers.
[[nodiscard]] MatrixD predict(const Model& model, const Readout& readout, const Dataset& data, RowSpan rows,
                              const Control& control = {});

/// The same for consecutive parts of the rows, each of a bounded size.
void predictInParts(const Model& model, const Readout& readout, const Dataset& data, RowSpan rows,
                    const Control& control, const std::function<void(RowSpan part, const MatrixD& outputs)>& take);

/// The options that bear on this model, with the automatic ones as they came out.
[[nodiscard]] OptionValues resolvedSettings(const Model& model);

} // namespace hebb
