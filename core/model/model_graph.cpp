#include "core/model/model_graph.h"

#include "core/layers/c_graph.h"
#include "core/model/confidence.h"
#include "core/readout/calibration.h"

#include <algorithm>

// The graph works in the same precisions as predict(): double for preprocessing and readout, float for the layers.
namespace hebb {
namespace {

using Value = Graph::Value;
using Shape = Graph::Shape;

Value perFeature(Graph& graph, const std::vector<Feature>& features, const auto& field) {
    MatrixD values(1, features.size());
    std::ranges::transform(features, values.data(), field);
    return graph.constant(values);
}

/// Whether any feature of the same column has a hit. Those features are adjacent, so a running sum tells.
Value anyInColumn(Graph& graph, const Value& hits, const std::vector<Feature>& features) {
    Shape firsts;
    Shape lasts;
    for (const Feature& feature : features) {
        const auto run = std::ranges::equal_range(features, feature.column, {}, &Feature::column);
        firsts.push_back(run.begin() - features.begin());
        lasts.push_back(run.end() - features.begin() - 1);
    }
    const Value through = graph.apply("CumSum", {hits, graph.scalar(1, Graph::Integer)});
    const Value before = graph.apply("Sub", {through, hits});
    return graph.apply("Greater", {graph.columns(through, lasts), graph.columns(before, firsts)});
}

/// Max and Min as choices, which keep NaN as it is in every runtime.
Value clamped(Graph& graph, const Value& values, const Value& least, const Value& most) {
    const Value raised = graph.apply("Where", {graph.apply("Less", {values, least}), least, values});
    return graph.apply("Where", {graph.apply("Greater", {values, most}), most, raised});
}

/// The C header works in float, which would round the constants of a column that lies far from zero. So such a feature
/// is moved near zero, and this returns what is to be taken off each input.
MatrixD moveNearZero(std::vector<Feature>& features) {
    MatrixD shifts = MatrixD::Zero(1, std::ssize(features));
    for (double* shift = shifts.data(); Feature & feature : features) {
        double& centre = feature.unit > 0 ? feature.origin : feature.mean;
        const double spread = feature.unit > 0 ? feature.unit : 1 / feature.scale;
        if (feature.category == Feature::number && std::abs(centre) > 100 * spread && std::abs(centre) < 1e38)
            *shift = float(centre);
        for (double* constant : {&centre, &feature.least, &feature.most})
            *constant -= *shift;
        ++shift;
    }
    return shifts;
}

Value preprocessed(WholeGraph& graph, const Model& model) {
    std::vector<Feature> features = model.preprocessor.features();
    const MatrixD shifts = moveNearZero(features);
    // A bin ends just under the next one's edge, and rounding to float must not make the two meet.
    for (Feature& feature : features)
        if (const double edge = std::nextafter(feature.most, INFINITY); std::abs(edge) < 1e38 && float(edge) == edge)
            feature.most = feature.category == Feature::gap ? std::nextafter(float(edge), -INFINITY) : feature.most;
    const auto any = [&features](const auto& holds) { return std::ranges::any_of(features, holds); };
    const auto where = [&](const auto& holds) {
        return graph.cast(perFeature(graph, features, holds), Graph::Boolean);
    };
    const auto field = [&](const auto& member) { return perFeature(graph, features, member); };
    const auto isCategory = [](const Feature& feature) { return feature.category >= 0; };
    const auto isGap = [](const Feature& feature) { return feature.category == Feature::gap; };
    const auto isCompressed = [](const Feature& feature) { return feature.unit > 0; };

    const Value input =
        graph.input("input", model.schema.image ? Graph::Float : Graph::Double, {std::ssize(model.schema.inputs)});
    Shape columns(features.size());
    std::ranges::transform(features, columns.begin(), &Feature::column);
    Value cells = model.schema.image ? graph.cast(input, Graph::Double) : graph.columns(input, columns);
    if (!shifts.isZero(0))
        cells = graph.apply("Sub", {cells, graph.constant(shifts)});
    Value values = clamped(graph, cells, field(&Feature::least), field(&Feature::most));
    // NaN does not equal itself.
    const Value stray =
        graph.apply("Greater", {graph.apply("Abs", {graph.apply("Sub", {cells, values})}), field(&Feature::tolerance)});
    Value known = graph.apply("And", {graph.apply("Equal", {cells, cells}), graph.apply("Not", {stray})});

    if (any(isCompressed)) {
        const Value offset = graph.apply("Sub", {values, field(&Feature::origin)});
        const Value size =
            graph.apply("Div", {graph.apply("Abs", {offset}),
                                field([](const Feature& feature) { return feature.unit > 0 ? feature.unit : 1; })});
        const Value logarithm = graph.apply("Log", {graph.apply("Add", {size, graph.scalar(1, Graph::Double)})});
        values = graph.apply(
            "Where", {where(isCompressed), graph.apply("Mul", {graph.apply("Sign", {offset}), logarithm}), values});
    }
    if (any(isGap)) {
        values = graph.apply("Where", {where(isGap), graph.cast(graph.apply("Not", {known}), Graph::Double), values});
        known = graph.apply("Or", {known, where(isGap)});
    }
    if (any(isCategory)) {
        const Value categories = where(isCategory);
        const Value hits = graph.cast(
            graph.apply("And", {categories, graph.apply("Equal", {cells, field(&Feature::category)})}), Graph::Double);
        known = graph.apply(
            "And", {known, graph.apply("Or", {graph.apply("Not", {categories}), anyInColumn(graph, hits, features)})});
        values = graph.apply("Where", {categories, hits, values});
    }
    values = graph.apply("Mul", {graph.apply("Sub", {values, field(&Feature::mean)}), field(&Feature::scale)});
    return graph.apply("Clip",
                       {graph.cast(graph.apply("Where", {known, values, graph.scalar(0, Graph::Double)}), Graph::Float),
                        graph.scalar(-farthestInput, Graph::Float), graph.scalar(farthestInput, Graph::Float)});
}

Value probabilitiesOf(Graph& graph, const Calibration& calibration, const Value& scores) {
    const auto perClass = [&graph](const MatrixD& values) { return graph.constant(MatrixD(values.transpose())); };
    const Value zero = graph.scalar(0, Graph::Double);
    // A broken line is a straight one, plus a hinge at each knot.
    Value logits = graph.apply(
        "Mul", {graph.apply("Sub", {scores, perClass(calibration.knots.col(0))}), perClass(calibration.slopes.col(0))});
    for (int knot = 0; knot < Calibration::knotCount; ++knot) {
        const Value past = graph.apply("Sub", {scores, perClass(calibration.knots.col(knot))});
        const Value hinge = graph.apply("Where", {graph.apply("Less", {past, zero}), zero, past});
        const Value bend = perClass(calibration.slopes.col(knot + 1) - calibration.slopes.col(knot));
        logits = graph.apply("Add", {logits, graph.apply("Mul", {hinge, bend})});
    }
    return graph.apply("Softmax", {graph.apply("Add", {logits, graph.constant(MatrixD(calibration.biases))})});
}

/// The decided class has the greatest of these: see Decision.
Value worthOf(Graph& graph, const Decision& decision, const Value& chances) {
    Value worth = graph.apply("Mul", {chances, graph.constant(MatrixD(decision.costs))});
    if (decision.label < 0)
        return worth;
    const Value own =
        graph.cast(graph.constant(MatrixD(VectorD::Unit(decision.costs.size(), decision.label))), Graph::Boolean);
    const Value verdict = graph.apply(
        "Where", {graph.apply("Less", {chances, graph.scalar(decision.threshold, Graph::Double)}),
                  graph.scalar(-1, Graph::Double), graph.scalar(2 * decision.costs.maxCoeff(), Graph::Double)});
    return graph.apply("Where", {own, verdict, worth});
}

void addOutputs(WholeGraph& graph, const Model& model, const Value& hidden) {
    if (model.schema.task == Task::None)
        return graph.output("features", hidden, Graph::Float, {model.nodes()});
    const Value product =
        graph.apply("MatMul", {graph.cast(hidden, Graph::Double), graph.constant(model.readout.weights)});
    Value outputs = graph.apply("Add", {product, graph.constant(MatrixD(model.readout.intercept))});
    if (const MatrixD bounds = model.outputBounds(); bounds.size() > 0)
        outputs =
            clamped(graph, outputs, graph.constant(MatrixD(bounds.row(0))), graph.constant(MatrixD(bounds.row(1))));
    const bool classes = model.schema.task == Task::Classification;
    graph.output(classes ? "scores" : "prediction", outputs, Graph::Double, {model.schema.outputs()});
    if (classes) {
        const Value chances = model.calibration ? probabilitiesOf(graph, *model.calibration, outputs) : outputs;
        const Value best =
            graph.apply("ArgMax", {worthOf(graph, decisionOf(model), chances)}, {{"axis", {1}}, {"keepdims", {0}}});
        graph.output("prediction", graph.apply("Gather", {graph.texts(model.schema.classes), best}), Graph::Text, {});
        if (model.calibration)
            graph.output("probabilities", chances, Graph::Double, {model.schema.outputs()});
    }
}

} // namespace

void writeModel(WholeGraph& graph, const Model& model) {
    addOutputs(graph, model, writeLayers(graph, model.layers, preprocessed(graph, model)));
}

Footprint footprintOf(const Model& model) {
    CGraph graph;
    writeModel(graph, model);
    return graph.program().footprint();
}

} // namespace hebb
