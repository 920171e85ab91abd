#include "core/io/export/onnx_graph.h"
#include "core/io/model_export.h"
#include "core/io/store/json.h"

#include <QJsonDocument>

#include <algorithm>

// The graph works in the same precisions as predict(): double for preprocessing and readout, float for the layers.
namespace hebb {
namespace {

using Value = OnnxGraph::Value;
using Shape = OnnxGraph::Shape;

Value perFeature(OnnxGraph& graph, const std::vector<Feature>& features, const auto& field) {
    MatrixD values(1, features.size());
    std::ranges::transform(features, values.data(), field);
    return graph.constant(values);
}

/// Whether any feature of the same column has a hit. Those features are adjacent, so a running sum tells.
Value anyInColumn(OnnxGraph& graph, const Value& hits, const std::vector<Feature>& features) {
    Shape firsts;
    Shape lasts;
    for (const Feature& feature : features) {
        const auto run = std::ranges::equal_range(features, feature.column, {}, &Feature::column);
        firsts.push_back(run.begin() - features.begin());
        lasts.push_back(run.end() - features.begin() - 1);
    }
    const Value through = graph.apply("CumSum", {hits, graph.scalar(1, OnnxGraph::Integer)});
    const Value before = graph.apply("Sub", {through, hits});
    return graph.apply("Greater", {graph.columns(through, lasts), graph.columns(before, firsts)});
}

Value preprocessed(OnnxGraph& graph, const Model& model) {
    const std::vector<Feature>& features = model.preprocessor.features();
    const Value input = graph.input("input", model.schema.image ? OnnxGraph::Float : OnnxGraph::Double,
                                    {std::ssize(model.schema.inputs)});
    Shape columns(features.size());
    std::ranges::transform(features, columns.begin(), &Feature::column);
    Value values = model.schema.image ? graph.cast(input, OnnxGraph::Double) : graph.columns(input, columns);
    const Value zero = graph.scalar(0, OnnxGraph::Double);

    Value known;
    if (std::ranges::any_of(features, [](const Feature& feature) { return feature.category >= 0; })) {
        const Value codes = perFeature(graph, features, &Feature::category);
        const Value isNumber = graph.apply("Less", {codes, zero});
        // A number is a hit if it equals itself, which NaN does not.
        const Value hits = graph.cast(graph.apply("Equal", {values, graph.apply("Where", {isNumber, values, codes})}),
                                      OnnxGraph::Double);
        known = anyInColumn(graph, hits, features);
        values = graph.apply("Where", {isNumber, values, hits});
    } else {
        known = graph.apply("Equal", {values, values});
    }
    values = graph.apply("Sub", {values, perFeature(graph, features, &Feature::mean)});
    values = graph.apply("Mul", {values, perFeature(graph, features, &Feature::scale)});
    return graph.apply("Clip",
                       {graph.cast(graph.apply("Where", {known, values, zero}), OnnxGraph::Float),
                        graph.scalar(-farthestInput, OnnxGraph::Float), graph.scalar(farthestInput, OnnxGraph::Float)});
}

Value responsesOf(OnnxGraph& graph, const Layer& layer, const Value& inputs) {
    const auto product = [&graph](const Value& rows, const MatrixF& weights) {
        return graph.apply("MatMul", {rows, graph.constant(MatrixF(weights.transpose()))});
    };
    if (layer.activation != Activation::Rbf)
        return product(layer.basis.size() > 0 ? product(inputs, layer.basis) : inputs, layer.weights);
    const Value centres = graph.constant(MatrixF(layer.weights.rowwise().squaredNorm().transpose()));
    return graph.apply("Add", {graph.apply("Add", {centres, product(inputs, -2 * layer.weights)}),
                               graph.apply("ReduceSumSquare", {inputs}, {{"axes", {1}}})});
}

/// `shape` is that of the slopes and biases, which must broadcast over the responses.
Value activated(OnnxGraph& graph, const Layer& layer, const Value& responses, const Shape& shape) {
    constexpr std::array operations{"Relu", "Sigmoid", "Tanh", "Sin", "Exp"};
    const Value scaled = graph.apply("Mul", {responses, graph.constant(layer.slope, shape)});
    Value argument = graph.apply("Add", {scaled, graph.constant(layer.bias, shape)});
    if (layer.activation == Activation::Sine)
        argument = graph.apply("Clip", {argument, graph.scalar(-farthestSine, OnnxGraph::Float),
                                        graph.scalar(farthestSine, OnnxGraph::Float)});
    return graph.apply(operations[size_t(layer.activation)], {argument});
}

/// The outputs of a convolution for rows of pixels. ONNX wants the channels first.
Value pooledOutputs(OnnxGraph& graph, const Layer& layer, const Value& pixels) {
    const Convolution& convolution = *layer.convolution;
    const ImageShape& image = convolution.layout.image;
    const Value rows =
        graph.apply("Reshape", {pixels, graph.integers({-1, image.height, image.width, image.channels})});
    const Value planes = graph.apply("Transpose", {rows}, {{"perm", {0, 3, 1, 2}}});
    const auto slide = [&graph, &layout = convolution.layout](const Value& over, const MatrixF& filters) {
        const Value stored =
            graph.constant(filters, {filters.rows(), layout.patch, layout.patch, layout.image.channels});
        return graph.apply("Conv", {over, graph.apply("Transpose", {stored}, {{"perm", {0, 3, 1, 2}}})},
                           {{"strides", {layout.stride, layout.stride}}});
    };
    const MatrixF box = MatrixF::Constant(1, layer.weights.cols(), 1 / float(layer.weights.cols()));
    const Value mean = slide(planes, box);
    const Value variance =
        graph.apply("Sub", {slide(graph.apply("Mul", {planes, planes}), box), graph.apply("Mul", {mean, mean})});
    const Value spread = graph.apply(
        "Sqrt", {graph.apply("Add", {graph.apply("Relu", {variance}), graph.scalar(contrastFloor, OnnxGraph::Float)})});
    Value maps =
        activated(graph, layer, graph.apply("Div", {slide(planes, layer.weights), spread}), {layer.nodes(), 1, 1});

    maps = graph.apply(
        "MatMul",
        {maps, graph.constant(MatrixF(poolingWindows(convolution.grid, convolution.layout.across()).transpose()))});
    maps = graph.apply("MatMul", {graph.constant(poolingWindows(convolution.grid, convolution.layout.down())), maps});
    const Value cells = graph.apply("Flatten", {graph.apply("Transpose", {maps}, {{"perm", {0, 2, 3, 1}}})});
    const Value pooled = graph.columns(cells, {convolution.outputs.begin(), convolution.outputs.end()});
    return graph.apply("Mul", {graph.apply("Sign", {pooled}), graph.apply("Sqrt", {graph.apply("Abs", {pooled})})});
}

Value convolved(OnnxGraph& graph, std::span<const Layer> convolutions, const Value& pixels) {
    const auto run = [&](Value values) {
        for (const Layer& layer : convolutions)
            values = pooledOutputs(graph, layer, values);
        return values;
    };
    Value outputs = run(pixels);
    if (!convolutions.back().convolution->mirror)
        return outputs;
    const std::vector<int> places = mirroredPlaces(convolutions.front().convolution->layout.image);
    const Value others = run(graph.columns(pixels, {places.begin(), places.end()}));
    return graph.apply("Mul", {graph.apply("Add", {outputs, others}), graph.scalar(0.5, OnnxGraph::Float)});
}

Value layerOutputs(OnnxGraph& graph, const Layer& layer, const Value& inputs, const std::vector<Value>& earlier) {
    std::vector<Value> terms;
    if (layer.nodes() > 0) { // Pruning may leave only what the skips bring.
        const Value own = activated(graph, layer, responsesOf(graph, layer, inputs), {layer.nodes()});
        const Index beside = layer.outputs() - layer.nodes();
        terms.push_back(beside > 0 ? graph.apply("Pad", {own, graph.integers({0, 0, 0, beside})}) : own);
    }
    for (const Skip& skip : layer.skips) {
        Shape sources;
        MatrixF weights(1, layer.outputs());
        for (const int source : skip.sources) {
            weights(0, std::ssize(sources)) = source < 0 ? 0 : skip.weight;
            sources.push_back(std::max(source, 0));
        }
        terms.push_back(graph.apply("Mul", {graph.columns(earlier[skip.from], sources), graph.constant(weights)}));
    }
    return terms.size() == 1 ? terms.front() : graph.apply("Sum", terms);
}

void addOutputs(OnnxGraph& graph, const Model& model, const Value& hidden) {
    if (model.schema.task == Task::None)
        return graph.output("features", hidden, OnnxGraph::Float, {model.nodes()});
    const Value product =
        graph.apply("MatMul", {graph.cast(hidden, OnnxGraph::Double), graph.constant(model.readout.weights)});
    const Value outputs = graph.apply("Add", {product, graph.constant(MatrixD(model.readout.intercept))});
    const bool classes = model.schema.task == Task::Classification;
    graph.output(classes ? "scores" : "prediction", outputs, OnnxGraph::Double, {model.schema.outputs()});
    if (classes) {
        const Value best = graph.apply("ArgMax", {outputs}, {{"axis", {1}}, {"keepdims", {0}}});
        graph.output("prediction", graph.apply("Gather", {graph.texts(model.schema.classes), best}), OnnxGraph::Text,
                     {});
    }
}

} // namespace

std::string encodeOnnx(const Model& model) {
    OnnxGraph graph;
    graph.describe("schema", QJsonDocument(schemaToJson(model.schema)).toJson(QJsonDocument::Compact).toStdString());
    Value hidden = preprocessed(graph, model);
    const std::span<const Layer> convolutions = convolutionsOf(model.layers);
    if (!convolutions.empty())
        hidden = convolved(graph, convolutions, hidden);
    std::vector<Value> outputs(convolutions.size());
    for (const Layer& layer : std::span(model.layers).subspan(convolutions.size()))
        hidden = outputs.emplace_back(layerOutputs(graph, layer, hidden, outputs));
    addOutputs(graph, model, hidden);
    return graph.bytes();
}

} // namespace hebb
