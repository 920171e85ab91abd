#include "core/explore/projection.h"

#include "core/base/error.h"
#include "core/explore/row_sets.h"
#include "core/layers/principal_axes.h"
#include "core/layers/random_layer.h"
#include "core/layers/skips.h"
#include "core/math/products.h"
#include "core/model/layer_kind.h"
#include "core/model/model.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr Index mostFittedRows = 5000;

std::vector<Layer> layersAt(const Viewpoint& viewpoint) {
    const Model& model = *viewpoint.model;
    std::vector<Layer> layers(model.layers.begin(),
                              model.layers.begin() + Index(std::min(viewpoint.depth, model.layers.size())));
    for (size_t index = 0; viewpoint.untrained && index < layers.size(); ++index) {
        Layer& layer = layers[index];
        if (model.recipe[index].kind->learnsWeights()) {
            const bool slides = layer.wiring->patch().has_value();
            MatrixF weights =
                uniformWeights(slides ? layer.nodes() : layer.outputs(), slides ? layer.weights.cols() : layer.inputs(),
                               1, Random(model.options.seed).stream("untrained", index));
            weights.rowwise().normalize();
            if (slides)
                layer.weights = layer.weights.rowwise().norm().eval().asDiagonal() * weights;
            else
                layer = layerOf(std::move(weights), layer.activation);
        }
        if (layer.activation == Activation::Rbf) {
            layer.slope.setConstant(model.layers[index].slope.mean());
        } else if (model.recipe[index].plastic()) {
            layer.slope.setOnes();
            layer.bias.setZero();
        }
    }
    if (viewpoint.untrained && !layers.empty()) {
        // Random nodes that stand in for a layer on the network's inputs must be given those inputs too.
        const auto* last = dynamic_cast<const SkipWiring*>(model.layers[layers.size() - 1].wiring.get());
        if (last != nullptr && !last->seesLayerBefore())
            layers.erase(layers.begin(), layers.end() - 1);
    }
    return layers;
}

MatrixF seenFrom(const Viewpoint& viewpoint, const Dataset& data, const Rows& rows, const Control& control) {
    const Model& model = *viewpoint.model;
    if (viewpoint.depth > model.layers.size())
        return predict(model, data, rows, control).cast<float>();
    const std::vector<Layer> layers = layersAt(viewpoint);
    return gather(outputsOf(layers, model.preprocessor.source(data, rows)), control);
}

} // namespace

Projection project(const Dataset& data, const Viewpoint& viewpoint, int mostRows, Index mostComponents,
                   const Control& control) {
    // What a model makes is held in memory; inputs are only passed through.
    Index width = std::max(1, data.columns());
    for (size_t index = 0; viewpoint.model && index < viewpoint.model->layers.size(); ++index)
        width = std::max(width, viewpoint.model->layers[index].outputs());
    const Index affordable = std::max<Index>(300, (viewpoint.model ? 20'000'000 : 100'000'000) / width);
    Projection projection{sampleOfRows(data.rows(), std::min<Index>(mostRows, affordable))};
    const Rows& rows = projection.rows;
    Rows places =
        sampleOfRows(int(std::ranges::lower_bound(rows, data.rows() - data.testRows) - rows.begin()), mostFittedRows);
    if (places.size() < 2)
        throw InputError("There are too few training rows to have principal components.");
    Random(1).shuffle(places); // principalAxes may use only the first.

    Preprocessor preprocessor;
    RowSource all;
    RowSource fitted;
    if (viewpoint.model) {
        MatrixF seen = seenFrom(viewpoint, data, rows, control);
        seen.rowwise() -= columnMeans(MatrixF(seen(places, Eigen::indexing::all))).cast<float>();
        if (!seen.allFinite() || seen(places, Eigen::indexing::all).cwiseAbs().maxCoeff() == 0)
            throw InputError("All the samples look the same from here.");
        fitted = sourceOf(seen(places, Eigen::indexing::all));
        all = sourceOf(std::move(seen));
    } else {
        for (int& place : places)
            place = rows[place];
        preprocessor = Preprocessor::learn(data, places, Scaling::Tuned, control);
        fitted = preprocessor.source(data, places);
        all = preprocessor.source(data, rows);
    }
    const PrincipalAxes principal = principalAxes(fitted, mostComponents, control);
    projection.scores = gather(mapped(all, principal.axes.rows(),
                                      [&](const MatrixF& block) { return timesTransposed(block, principal.axes); }),
                               control);
    projection.shares.reserve(principal.variances.size());
    for (const double variance : principal.variances)
        projection.shares.push_back(variance / principal.totalVariance);
    return projection;
}

bool learnsWithin(const Model& model, size_t depth) {
    return std::ranges::any_of(std::span(model.recipe).first(std::min(depth, model.recipe.size())),
                               [](const LayerRecipe& layer) { return layer.kind->learnsWeights() || layer.plastic(); });
}

double neighbourAgreement(const Dataset& data, const Rows& rows, const MatrixF& places) {
    Rows judged = sampleOfRows(int(rows.size()), 2500);
    std::erase_if(judged, [&](int point) { return !data.hasTarget(rows[point]); });
    const Eigen::MatrixXf points = places(judged, Eigen::indexing::all);
    double agreeing = 0;
    Eigen::VectorXf distances;
    for (Index point = 0; point < points.rows(); ++point) {
        distances = (points.rowwise() - points.row(point)).rowwise().squaredNorm();
        distances[point] = INFINITY;
        Index nearest = 0;
        distances.minCoeff(&nearest);
        agreeing += int(nearest != point && data.labels[rows[judged[nearest]]] == data.labels[rows[judged[point]]]);
    }
    return agreeing / double(std::max<size_t>(1, judged.size()));
}

std::pair<ImageShape, std::vector<float>> smallImages(const Dataset& data, RowSpan rows, int side) {
    const ImageShape whole = *data.schema.image;
    const int step = (std::max(whole.width, whole.height) + side - 1) / side;
    const ImageShape shape{(whole.width + step - 1) / step, (whole.height + step - 1) / step, whole.channels};
    std::vector<float> pixels;
    pixels.reserve(rows.size() * shape.values());
    data.withRows(rows, [&](const auto& matrix, RowSpan places) {
        for (const int place : places)
            for (Index y = 0; y < whole.height; y += step)
                for (Index x = 0; x < whole.width; x += step)
                    for (int channel = 0; channel < whole.channels; ++channel)
                        pixels.push_back(float(matrix(place, (y * whole.width + x) * whole.channels + channel)));
    });
    float least = INFINITY;
    float most = -INFINITY;
    for (const float pixel : pixels) {
        least = std::min(least, pixel);
        most = std::max(most, pixel);
    }
    for (float& pixel : pixels)
        pixel = most > least ? (pixel - least) / (most - least) : 0;
    return {shape, std::move(pixels)};
}

} // namespace hebb
