#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/study/rivals/rival.h"

#include <xgboost/c_api.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace hebb {
namespace {

using Handle = std::shared_ptr<void>;

void check(int status) {
    if (status != 0) {
        const std::string_view message = XGBGetLastError();
        throw InputError(concat("XGBoost failed: ", message.substr(0, message.find('\n'))));
    }
}

Handle matrixOf(const MatrixF& rows) {
    DMatrixHandle matrix = nullptr;
    check(XGDMatrixCreateFromMat_omp(rows.data(), rows.rows(), rows.cols(), NAN, &matrix, 1));
    return {matrix, XGDMatrixFree};
}

/// Those of scikit-learn's HistGradientBoosting, as far as XGBoost has them. It gets one thread, since the cells of a
/// sweep share out ours.
OptionValues parametersOf(const Targets& targets) {
    OptionValues values{
        {"nthread", "1"},   {"verbosity", "0"}, {"tree_method", "hist"},    {"grow_policy", "lossguide"},
        {"max_depth", "0"}, {"eta", "0.1"},     {"min_child_weight", "0.5"}};
    values["max_leaves"] = concat(boostedLeaves);
    if (!targets.classes()) {
        values["base_score"] = "0";
        values["min_child_weight"] = concat(std::clamp<Index>(targets.rows() / 20, 1, 20));
    } else if (targets.outputs() == 2) {
        values["objective"] = "binary:logistic";
    } else {
        values["objective"] = "multi:softprob";
        values["num_class"] = concat(targets.outputs());
        values["eta"] = "0.2"; // XGBoost doubles the curvature of this loss, which halves each step.
    }
    return values;
}

} // namespace

Predictor fitBoosting(const RowSource& inputs, const Targets& targets, const Control& control) {
    // The copies of the inputs, the gradients, a histogram of each input at each node of one tree, and the trees.
    const auto rows = double(inputs.rows);
    const auto outputs = double(targets.outputs());
    requireMemory(double(inputs.columns) * (20 * rows + 32.0 * boostedLeaves * std::min(rows, 256.0)) +
                      outputs * (24 * rows + 200.0 * treeCount * boostedLeaves),
                  "Boosting");
    const Handle matrix = matrixOf(gather(inputs, control.quiet()));
    std::vector<float> answers(inputs.rows);
    std::vector<float> weights(inputs.rows);
    for (Index row = 0; row < inputs.rows; ++row) {
        answers[row] = float(targets.classes() ? targets.labels[row] : targets.values(row, 0));
        weights[row] = float(targets.weight(row));
    }
    check(XGDMatrixSetFloatInfo(matrix.get(), "label", answers.data(), answers.size()));
    check(XGDMatrixSetFloatInfo(matrix.get(), "weight", weights.data(), weights.size()));

    DMatrixHandle cached = matrix.get();
    BoosterHandle created = nullptr;
    check(XGBoosterCreate(&cached, 1, &created));
    const Handle booster(created, XGBoosterFree);
    for (const auto& [name, value] : parametersOf(targets))
        check(XGBoosterSetParam(created, name.c_str(), value.c_str()));
    for (int round = 0; round < treeCount; ++round) {
        control.report("Boosting", double(round) / treeCount);
        check(XGBoosterUpdateOneIter(created, round, cached));
    }

    return [booster, width = targets.outputs()](const MatrixF& queries, const Control& own) {
        own.poll();
        bst_ulong count = 0;
        const float* values = nullptr;
        check(XGBoosterPredict(booster.get(), matrixOf(queries).get(), 0, 0, 0, &count, &values));
        const Index given = Index(count) / queries.rows();
        MatrixD scores(queries.rows(), width);
        scores.rightCols(given) = Eigen::Map<const MatrixF>(values, queries.rows(), given).cast<double>();
        if (given < width) // Of two classes it gives the second's probability.
            scores.col(0) = 1 - scores.col(1).array();
        return scores;
    };
}

} // namespace hebb
