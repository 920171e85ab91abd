#include "core/model/model.h"

#include "core/data/validation.h"
#include "core/math/parallel.h"
#include "core/model/layer_kind.h"

#include <algorithm>

namespace hebb {

Index Model::parameters() const {
    Index count = readout.weights.size() + readout.intercept.size();
    for (const Layer& layer : layers)
        count += layer.parameters();
    return count;
}

MatrixD Model::outputBounds() const {
    MatrixD bounds = targetRange;
    if (bounds.size() > 0) {
        const VectorD margin = rangeMargin * (targetRange.row(1) - targetRange.row(0));
        bounds.row(0) -= margin;
        bounds.row(1) += margin;
    }
    return bounds;
}

void Model::widenTargetRange(const Targets& targets) {
    if (targets.values.size() == 0)
        return;
    if (targetRange.size() == 0)
        targetRange = targets.values.topRows(1).replicate(2, 1);
    targetRange.row(0) = targetRange.row(0).cwiseMin(targets.values.colwise().minCoeff());
    targetRange.row(1) = targetRange.row(1).cwiseMax(targets.values.colwise().maxCoeff());
}

RowSource hiddenOutputs(const Model& model, const Dataset& data, RowSpan rows) {
    return outputsOf(model.layers, model.preprocessor.source(data, rows));
}

MatrixD predict(const Model& model, const Dataset& data, RowSpan rows, const Control& control) {
    return predict(model, model.readout, data, rows, control);
}

MatrixD predict(const Model& model, const Readout& readout, const Dataset& data, RowSpan rows, const Control& control) {
    requireInputs(data, model.schema.inputs.size(), rows);
    constexpr Index blockRows = 192;
    MatrixD outputs(rows.size(), readout.weights.cols());
    parallelBlocks(outputs.rows(), blockRows, [&](Index first, Index count) {
        control.report("Predicting", double(first) / double(outputs.rows()));
        outputs.middleRows(first, count) =
            outputsOf(readout, hiddenOutputs(model, data, rows).read(first, count, Arithmetic::InOrder));
    });
    const MatrixD bounds = model.outputBounds();
    for (Index column = 0; bounds.size() > 0 && column < outputs.cols(); ++column) {
        const Index target = column % bounds.cols(); // Another readout may be several side by side.
        outputs.col(column) = outputs.col(column).cwiseMax(bounds(0, target)).cwiseMin(bounds(1, target));
    }
    return outputs;
}

void predictInParts(const Model& model, const Readout& readout, const Dataset& data, RowSpan rows,
                    const Control& control, const std::function<void(RowSpan, const MatrixD&)>& take) {
    const size_t partRows = std::clamp<Index>((1 << 21) / readout.weights.cols(), 768, 1 << 17);
    for (size_t first = 0; first < rows.size(); first += partRows) {
        const RowSpan part = rows.subspan(first, std::min(partRows, rows.size() - first));
        const Control own =
            control.part(double(first) / double(rows.size()), double(first + part.size()) / double(rows.size()));
        take(part, predict(model, readout, data, part, own));
    }
}

OptionValues resolvedSettings(const Model& model) {
    ModelOptions options = model.options;
    std::vector<std::string> names{"method", "preset", "seed"};
    const auto add = [&names](std::initializer_list<const char*> more) {
        names.insert(names.end(), more.begin(), more.end());
    };
    if (model.readout.C > 0 && (model.readout.choice != PenaltyChoice::Blend || options.C)) {
        options.C = model.readout.C;
        add({"C"});
    }
    if (options.classWeights != ModelOptions().classWeights)
        add({"class-weights"});
    if (!options.threshold.empty())
        add({"threshold"});
    if (!options.costs.empty())
        add({"costs"});
    if (!model.layers.empty()) {
        options.activation = model.layers.back().activation;
        add({"nodes", "activation"});
    }
    // Backwards, so that the options are those of the first layer of each kind.
    for (size_t index = model.recipe.size(); index-- > 0;) {
        const LayerRecipe& layer = model.recipe[index];
        if (layer.plastic()) {
            options.shape = layer.shape;
            add({"shape"});
        }
        std::ranges::copy(layer.kind->resolve(options, model.recipe, index), std::back_inserter(names));
    }
    if (model.recipe.size() > 1 && !model.recipe.back().kind->followsTargets())
        add({"lambda", "merge"});
    if (options.method == Method::Auto)
        add({"effort"});
    if (model.recipe.size() > 1 || options.method == Method::Auto ||
        std::ranges::any_of(model.recipe,
                            [](const LayerRecipe& layer) { return layer.direct || layer.spread == true; })) {
        options.layers = printLayers(model.recipe);
        add({"layers"});
    }
    OptionValues values;
    for (const std::string& name : names)
        values[name] = findOption(modelOptionTable(), name).get(options);
    return values;
}

} // namespace hebb
