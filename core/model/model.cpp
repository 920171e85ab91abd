#include "core/model/model.h"

#include "core/math/parallel.h"
#include "core/math/products.h"

#include <algorithm>

namespace hebb {

Index Model::parameters() const {
    Index count = readout.weights.size() + readout.intercept.size();
    for (const Layer& layer : layers)
        count += layer.parameters();
    return count;
}

RowSource hiddenOutputs(const Model& model, const Dataset& data, RowSpan rows) {
    return mapped(model.preprocessor.source(data, rows), model.nodes(),
                  [&model](MatrixF inputs) { return forward(model.layers, std::move(inputs)); });
}

MatrixD predict(const Model& model, const Dataset& data, RowSpan rows, const Control& control) {
    return predict(model, model.readout, data, rows, control);
}

MatrixD predict(const Model& model, const Readout& readout, const Dataset& data, RowSpan rows, const Control& control) {
    constexpr Index blockRows = UniformRows::multiple;
    MatrixD outputs(rows.size(), readout.weights.cols());
    parallelBlocks(outputs.rows(), blockRows, [&](Index first, Index count) {
        control.report("Predicting", double(first) / double(outputs.rows()));
        const UniformRows uniform;
        MatrixF hidden = hiddenOutputs(model, data, rows).read(first, count);
        if (count < blockRows)
            hidden.conservativeResizeLike(MatrixF::Zero(blockRows, hidden.cols()));
        outputs.middleRows(first, count) = outputsOf(readout, hidden).topRows(count);
    });
    return outputs;
}

void predictInParts(const Model& model, const Readout& readout, const Dataset& data, RowSpan rows,
                    const Control& control, const std::function<void(RowSpan, const MatrixD&)>& take) {
    const size_t partRows = std::clamp<Index>((1 << 21) / readout.weights.cols(), 4096, 1 << 17);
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
    if (model.readout.C > 0) {
        options.C = model.readout.C;
        add({"C"});
    }
    if (options.classWeights != ModelOptions().classWeights)
        add({"class-weights"});
    if (!model.recipe.empty())
        add({"nodes", "activation"});
    if (const auto plastic = std::ranges::find_if(model.recipe, &LayerRecipe::plastic); plastic != model.recipe.end()) {
        options.shape = plastic->shape;
        add({"shape"});
    }
    if (const auto hebbian = std::ranges::find(model.recipe, LayerKind::Psl, &LayerRecipe::kind);
        hebbian != model.recipe.end()) {
        options.rank = hebbian->rank;
        options.solver = solverOf(options);
        add({"rank", "solver", "epochs"});
        if (options.solver == Solver::Sanger)
            add({"rate"});
    }
    if (!model.recipe.empty() && model.recipe.front().kind == LayerKind::Conv) {
        const LayerRecipe& first = model.recipe.front();
        options.nodes = *model.recipe.back().nodes;
        options.filters = int(model.layers.front().nodes());
        options.patch = first.patch;
        options.stride = first.stride;
        options.grid = first.grid;
        options.mirror = std::ranges::any_of(model.recipe, &LayerRecipe::mirror);
        add({"filters", "patch", "stride", "grid", "mirror", "epochs"});
    }
    if (model.recipe.size() > 1) {
        options.layers = printLayers(model.recipe);
        add({"layers", "lambda", "merge"});
    }
    OptionValues values;
    for (const std::string& name : names)
        values[name] = findOption(modelOptionTable(), name).get(options);
    return values;
}

} // namespace hebb
