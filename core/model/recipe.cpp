#include "core/model/recipe.h"

#include "core/base/error.h"

#include <algorithm>
#include <array>
#include <utility>

namespace hebb {
namespace {

constexpr size_t mostLayers = 16;

/// A size of a convolution, which --layers and an option of the same name can both set.
struct ConvSize {
    const char* name;
    std::optional<int> LayerRecipe::* inLayer;
    std::optional<int> ModelOptions::* inOptions;
};
constexpr std::array convSizes{ConvSize{"filters", &LayerRecipe::filters, &ModelOptions::filters},
                               ConvSize{"patch", &LayerRecipe::patch, &ModelOptions::patch},
                               ConvSize{"stride", &LayerRecipe::stride, &ModelOptions::stride},
                               ConvSize{"grid", &LayerRecipe::grid, &ModelOptions::grid}};

/// The options speak of the convolution that sees the pixels.
void applyConvOptions(Recipe& recipe, const ModelOptions& options) {
    if (!std::ranges::is_partitioned(recipe, [](const LayerRecipe& layer) { return layer.kind == LayerKind::Conv; }))
        throw UsageError("--layers: a conv layer needs images, so only other conv layers can come before it.");
    if (recipe.empty() || recipe.front().kind != LayerKind::Conv)
        return;
    LayerRecipe& first = recipe.front();
    for (const ConvSize& size : convSizes)
        if (!(first.*size.inLayer))
            first.*size.inLayer = options.*size.inOptions;
    bool mirror = options.mirror;
    for (LayerRecipe& layer : recipe)
        mirror = std::exchange(layer.mirror, false) || mirror;
    recipe[std::ranges::count(recipe, LayerKind::Conv, &LayerRecipe::kind) - 1].mirror = mirror;
}

LayerRecipe parseLayer(const std::string& text, int middleNodes) {
    const std::vector<std::string> fields = splitList(text, ':');
    const auto kind = std::ranges::find(layerKindNames(), fields.empty() ? "" : fields.front());
    if (kind == layerKindNames().end())
        throw UsageError(
            concat("--layers: \"", text, "\" does not start with one of ", joinList(layerKindNames()), "."));
    LayerRecipe layer{.kind = LayerKind(kind - layerKindNames().begin())};
    const auto number = [](const std::string& name, std::string_view value) {
        OptionInfo info = findOption(modelOptionTable(), name);
        info.name = "layers: " + name;
        info.automatic = false;
        return info.number(value);
    };
    for (size_t index = 1; index < fields.size(); ++index) {
        const std::string& field = fields[index];
        const auto size = std::ranges::find(convSizes, field.substr(0, field.find('=')), &ConvSize::name);
        if (layer.kind == LayerKind::Conv && size != convSizes.end())
            layer.*size->inLayer = int(number(size->name, field.substr(field.find('=') + 1)));
        else if (layer.kind == LayerKind::Conv && field == "mirror")
            layer.mirror = true;
        else if (field.starts_with("rank=") && layer.kind == LayerKind::Psl)
            layer.rank = int(number("rank", field.substr(5)));
        else if (field.starts_with("shape=") && layer.plastic())
            layer.shape = number("shape", field.substr(6));
        else if (field.find('=') != std::string::npos)
            throw UsageError(concat("--layers: a layer of kind ", *kind, " does not take \"", field, "\"."));
        else
            layer.nodes = field == "middle" ? middleNodes : int(number("nodes", field));
    }
    return layer;
}

} // namespace

const std::vector<std::string>& layerKindNames() {
    static const std::vector<std::string> names{"random", "ipl", "constrained", "psl", "conv"};
    return names;
}

Recipe parseLayers(std::string_view text, int middleNodes) {
    Recipe recipe;
    for (const std::string& layer : splitList(text))
        recipe.push_back(parseLayer(layer, middleNodes));
    if (recipe.size() > mostLayers)
        throw UsageError(concat("--layers takes at most ", mostLayers, " layers."));
    return recipe;
}

std::string printConvolution(const LayerRecipe& layer) {
    std::string text;
    for (const ConvSize& size : convSizes)
        if (layer.*size.inLayer)
            text += concat(":", size.name, "=", *(layer.*size.inLayer));
    return layer.mirror ? text + ":mirror" : text;
}

std::string printLayers(const Recipe& recipe) {
    std::vector<std::string> layers;
    for (const LayerRecipe& layer : recipe)
        layers.push_back(concat(layerKindNames()[size_t(layer.kind)], layer.nodes ? concat(":", *layer.nodes) : "",
                                layer.rank ? concat(":rank=", *layer.rank) : "", printConvolution(layer),
                                layer.shape ? ":shape=" + exactNumber(*layer.shape) : ""));
    return joinList(layers, ",");
}

Recipe recipeOf(const ModelOptions& options) {
    const bool stack = options.method == Method::Stack;
    Recipe recipe = parseLayers(stack ? options.layers : infoOf(options.method).layers, options.middleNodes);
    if (stack && recipe.empty())
        throw UsageError("The method stack needs --layers, such as psl,ipl:2000,psl.");

    applyConvOptions(recipe, options);
    const bool paper = options.preset == Preset::Paper;
    std::optional<int> rank = options.rank;
    for (LayerRecipe& layer : recipe) {
        layer.nodes = layer.nodes.value_or(options.nodes);
        if (layer.plastic() && !layer.shape)
            layer.shape = paper ? options.shape.value_or(1) : options.shape;
        if (layer.kind == LayerKind::Psl) {
            const std::optional<int> asked = layer.rank ? layer.rank : rank;
            if (asked || paper)
                layer.rank = std::min(asked.value_or(*layer.nodes), *layer.nodes);
            rank.reset();
        }
        if (layer.plastic() ? !invertible(options.activation)
                            : layer.kind == LayerKind::Constrained && options.activation == Activation::Rbf)
            throw UsageError(concat("The activation ", findOption(modelOptionTable(), "activation").get(options),
                                    " is for the plain ELM: ", infoOf(options.method).name,
                                    " takes relu, sigmoid or tanh."));
    }
    return recipe;
}

Solver solverOf(const ModelOptions& options) {
    return options.solver.value_or(options.preset == Preset::Paper || options.rate ? Solver::Sanger : Solver::Batch);
}

bool nestsIn(const Recipe& narrow, const Recipe& wide, Solver solver) {
    if (narrow == wide)
        return true;
    if (narrow.size() != 1 || wide.size() != 1 || wide.front().kind == LayerKind::Conv)
        return false;
    const LayerRecipe& part = narrow.front();
    const LayerRecipe& whole = wide.front();
    // Under Sanger's rule a component never hears of the later ones.
    const bool unmixed = solver == Solver::Sanger && part.rank == part.nodes && part.rank <= whole.rank;
    return part.kind == whole.kind && part.nodes <= whole.nodes && part.shape == whole.shape &&
           (part.rank == whole.rank || unmixed);
}

} // namespace hebb
