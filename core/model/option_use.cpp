#include "core/model/option_use.h"

#include "core/model/layer_kind.h"

#include <algorithm>

namespace hebb {
namespace {

/// The layers as they are written, before the options fill them in.
Recipe writtenLayers(const ModelOptions& model, int middleNodes = 1) {
    return parseLayers(model.method == Method::Stack ? model.layers : infoOf(model.method).layers, middleNodes);
}

/// Whether the first layer that takes the field leaves it to the option of that name.
template <auto Field>
bool fillsFirst(std::string_view option, const ModelOptions& model) {
    const Recipe layers = writtenLayers(model);
    const auto first =
        std::ranges::find_if(layers, [option](const LayerRecipe& layer) { return layer.kind->takes(option); });
    return first != layers.end() && !((*first).*Field);
}

bool fillsShape(std::string_view, const ModelOptions& model) {
    return std::ranges::any_of(writtenLayers(model),
                               [](const LayerRecipe& layer) { return layer.plastic() && !layer.shape; });
}

bool fillsWidth(std::string_view, const ModelOptions& model) {
    Recipe layers = writtenLayers(model);
    if (!layers.empty() && layers.front().kind->takes("filters") && model.filters)
        layers.erase(layers.begin());
    return std::ranges::any_of(layers, [](const LayerRecipe& layer) { return !layer.nodes && !layer.filters; });
}

bool fillsMiddle(std::string_view, const ModelOptions& model) {
    return writtenLayers(model, 1) != writtenLayers(model, 2);
}

/// Whether a kind of layer in the model says that it follows the option.
bool guidesLearning(std::string_view option, const ModelOptions& model) {
    ModelOptions options = model;
    options.rate = 1; // A rate chooses the solver that takes one, unless another is named.
    Recipe layers = writtenLayers(model);
    for (LayerRecipe& layer : layers)
        layer.nodes = 1;
    for (size_t index = 0; index < layers.size(); ++index)
        if (std::ranges::count(layers[index].kind->resolve(options, layers, index), option) > 0)
            return true;
    return false;
}

bool takesRule(std::string_view option, const ModelOptions& model) {
    ModelOptions options = model;
    options.rule = "oja";
    return guidesLearning(option, options);
}

/// Only Hebbian layers, which have a rank, receive earlier ones.
bool joinsLayers(std::string_view, const ModelOptions& model) {
    return std::ranges::count_if(writtenLayers(model),
                                 [](const LayerRecipe& layer) { return layer.kind->takes("rank"); }) > 1;
}

} // namespace

bool bearsOn(std::string_view option, const ModelOptions& model) {
    // The options that are not here bear on every method.
    static const std::map<std::string_view, bool (*)(std::string_view, const ModelOptions&)> rules{
        {"nodes", fillsWidth},
        {"effort", [](std::string_view, const ModelOptions& each) { return each.method == Method::Auto; }},
        {"activation", [](std::string_view, const ModelOptions& each) { return hasHiddenLayer(each.method); }},
        {"C",
         [](std::string_view, const ModelOptions& each) {
             return each.method == Method::Svm || (each.method != Method::Majority && !isRival(each.method));
         }},
        {"rank", fillsFirst<&LayerRecipe::rank>},
        {"shape", fillsShape},
        {"solver", guidesLearning},
        {"rule", takesRule},
        {"epochs", guidesLearning},
        {"rate", guidesLearning},
        {"filters", fillsFirst<&LayerRecipe::filters>},
        {"patch", fillsFirst<&LayerRecipe::patch>},
        {"stride", fillsFirst<&LayerRecipe::stride>},
        {"grid", fillsFirst<&LayerRecipe::grid>},
        {"mirror", guidesLearning},
        {"layers", [](std::string_view, const ModelOptions& each) { return each.method == Method::Stack; }},
        {"middle-nodes", fillsMiddle},
        {"lambda", joinsLayers},
        {"merge", joinsLayers},
    };
    const auto rule = rules.find(option);
    // Auto settles for itself all that describes layers.
    if (model.method == Method::Auto && option == "preset")
        return model.preset == Preset::Tuned;
    if (model.method == Method::Auto && rule != rules.end())
        return option == "nodes" || option == "effort" || option == "C";
    return rule == rules.end() || rule->second(option, model);
}

} // namespace hebb
