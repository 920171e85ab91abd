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
    addOutputs(graph, model, writeLayers(graph, model.layers, preprocessed(graph, model)));
    return graph.bytes();
}

} // namespace hebb
