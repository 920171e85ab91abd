#include "core/model/recipe.h"

#include "core/base/error.h"
#include "core/model/choice_names.h"
#include "core/model/layer_kind.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr size_t mostLayers = 16;

/// The fields of a layer, the width first. Most take what the model's option of the same name takes.
const Options<LayerRecipe>& fieldTable() {
    const auto field = [](auto member, std::string_view name) {
        return option(member, findOption(modelOptionTable(), name));
    };
    static const Options<LayerRecipe> table{field(&LayerRecipe::nodes, "nodes"),
                                            field(&LayerRecipe::rank, "rank"),
                                            field(&LayerRecipe::filters, "filters"),
                                            field(&LayerRecipe::patch, "patch"),
                                            field(&LayerRecipe::stride, "stride"),
                                            field(&LayerRecipe::grid, "grid"),
                                            field(&LayerRecipe::mirror, "mirror"),
                                            field(&LayerRecipe::shape, "shape"),
                                            option(&LayerRecipe::spread, {.name = "spread"}),
                                            option(&LayerRecipe::direct, {.name = "direct"}),
                                            option(&LayerRecipe::early, {.name = "early"})};
    return table;
}

LayerRecipe parseLayer(const std::string& text, int middleNodes) try {
    const std::vector<std::string> fields = splitList(text, ':');
    LayerRecipe layer{.kind = &layerKindNamed(fields.empty() ? "" : fields.front())};
    for (const std::string_view field : std::span(fields).subspan(1)) {
        const size_t equals = field.find('=');
        const std::string_view name = field.substr(0, equals);
        if (layer.kind->takes(name))
            findOption(fieldTable(), name).set(layer, name == field ? "true" : field.substr(equals + 1));
        else if (name != field || field.empty())
            throw UsageError(concat("A layer of kind ", layer.kind->name, " does not take ", inQuotes(field), "."));
        else if (field == "middle")
            layer.nodes = middleNodes;
        else
            fieldTable().front().set(layer, field);
    }
    return layer;
} catch (const UsageError& error) {
    throw UsageError(concat(mention("layers"), ", at ", inQuotes(text), ": ", error.what()));
}

} // namespace

bool LayerRecipe::plastic() const {
    return kind->takes("shape");
}

Recipe parseLayers(std::string_view text, int middleNodes) {
    Recipe recipe;
    for (const std::string& layer : splitList(text))
        recipe.push_back(parseLayer(layer, middleNodes));
    if (recipe.size() > mostLayers)
        throw UsageError(concat(mention("layers"), " takes at most ", mostLayers, " layers."));
    return recipe;
}

std::string printLayers(const Recipe& recipe) {
    std::vector<std::string> layers;
    for (const LayerRecipe& layer : recipe) {
        std::string& text = layers.emplace_back(layer.kind->name);
        for (const Option<LayerRecipe>& field : fieldTable())
            if (const std::string value = field.get(layer); value != field.get({}))
                text += concat(":", field.name == "nodes" ? value
                                    : value == "true"     ? field.name
                                                          : concat(field.name, "=", value));
    }
    return joinList(layers, ",");
}

Recipe recipeOf(const ModelOptions& options) {
    const bool stack = options.method == Method::Stack;
    Recipe recipe = parseLayers(stack ? options.layers : infoOf(options.method).layers, options.middleNodes);
    if (stack && recipe.empty())
        throw UsageError(concat("The method stack needs ", mention("layers"), ", such as psl,ipl:2000,psl."));
    for (size_t index = 0; index < recipe.size(); ++index) {
        LayerRecipe& layer = recipe[index];
        layer.nodes = layer.nodes.value_or(options.width());
        if (layer.plastic() && !layer.shape)
            layer.shape = options.preset == Preset::Paper ? options.shape.value_or(1) : options.shape;
        if (const Activation activation = activationOf(options, layer); !layer.kind->suits(activation))
            throw UsageError(concat("The activation ", nameOf(activation), " is for the plain ELM: ",
                                    infoOf(options.method).name, " takes relu, sigmoid or tanh."));
        if (layer.direct && (index + 1 < recipe.size() || (index > 0 && !layer.kind->followsTargets())))
            throw UsageError(concat(mention("layers"), ": only a lone layer, or a last grown one, can be direct."));
        layer.kind->takeOptions(recipe, index, options);
    }
    return recipe;
}

Activation activationOf(const ModelOptions& options, const LayerRecipe& layer) {
    return options.activation.value_or(options.preset == Preset::Paper ? Activation::Relu
                                                                       : layer.kind->usualActivation());
}

Solver solverOf(const ModelOptions& options) {
    return options.solver.value_or(options.preset == Preset::Paper || options.rate ? Solver::Sanger : Solver::Batch);
}

bool nestsIn(const Recipe& narrow, const Recipe& wide, const ModelOptions& options) {
    if (narrow == wide)
        return true;
    if (narrow.size() != 1 || wide.size() != 1)
        return false;
    const LayerRecipe& part = narrow.front();
    const LayerRecipe& whole = wide.front();
    return part.kind == whole.kind && part.nodes <= whole.nodes && part.shape == whole.shape &&
           part.spread == whole.spread && !part.direct && !whole.direct && part.kind->nests(part, whole, options);
}

} // namespace hebb
