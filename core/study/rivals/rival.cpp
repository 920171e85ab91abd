#include "core/study/rivals/rival.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// The solver would hardly end at the infinite C that a readout takes.
double svmC(const ModelOptions& options) {
    return std::min(options.C.value_or(1), 1e6);
}

/// Fits each target of a regression alone, at mean 0 and variance 1, so that its unit does not matter.
Predictor fitEachTarget(const Targets& targets, const Control& control,
                        const std::function<Predictor(const Targets&, const Control&)>& fitOne) {
    if (targets.classes())
        return fitOne(targets, control);
    const Index count = targets.outputs();
    const VectorD means = targets.values.colwise().mean();
    VectorD deviations(count);
    std::vector<Predictor> predictors;
    predictors.reserve(count);
    for (Index target = 0; target < count; ++target) {
        Targets one{.values = targets.values.col(target).array() - means[target], .rowWeights = targets.rowWeights};
        deviations[target] = one.values.norm() / std::sqrt(double(one.rows()));
        if (deviations[target] > 0)
            one.values /= deviations[target];
        predictors.push_back(
            fitOne(one, control.part(double(target) / double(count), double(target + 1) / double(count))));
    }
    return [=](const MatrixF& inputs, const Control& own) {
        MatrixD outputs(inputs.rows(), count);
        for (Index target = 0; target < count; ++target)
            outputs.col(target) = predictors[target](inputs, own).array() * deviations[target] + means[target];
        return outputs;
    };
}

} // namespace

Predictor fitRival(const Training& training, const Control& control) {
    const ModelOptions& options = training.options;
    if (options.method == Method::Knn)
        return fitNeighbours(training.inputs, training.targets, control);
    if (options.method == Method::Forest)
        return fitForest(training.inputs, training.targets, training.random, control);
    return fitEachTarget(training.targets, control, [&](const Targets& targets, const Control& own) {
        return options.method == Method::Svm ? fitSvm(training.inputs, targets, svmC(options), own)
                                             : fitBoosting(training.inputs, targets, own);
    });
}

MatrixD evidenceOf(Method method, const MatrixD& outputs) {
    if (method == Method::Svm)
        return outputs;
    // A class without a vote counts as having half of one.
    const double floor = method == Method::Boosting ? 1e-6 : 0.5 / (method == Method::Knn ? neighbourCount : treeCount);
    return (outputs.array() + floor).log();
}

std::string describeRival(const ModelOptions& options) {
    switch (options.method) {
    case Method::Knn:
        return concat("the ", neighbourCount, " nearest training rows by Euclidean distance");
    case Method::Svm:
        return concat("LIBSVM with a Gaussian kernel, C = ", svmC(options),
                      " and gamma = 1 / the inputs' total variance");
    case Method::Forest:
        return concat("a random forest of ", treeCount, " fully grown trees");
    default:
        return concat("XGBoost with ", treeCount, " rounds of trees of ", boostedLeaves, " leaves");
    }
}

} // namespace hebb
