#include "core/base/memory.h"
#include "core/base/stopwatch.h"
#include "core/math/parallel.h"
#include "core/study/rivals/rival.h"

#include <svm.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <set>

namespace hebb {
namespace {

constexpr double mostCacheBytes = 200e6;

/// Rows as LIBSVM takes them: numbered values, and a node that ends each row.
void writeNodes(const ViewF& rows, svm_node* node) {
    for (Index row = 0; row < rows.rows(); ++row) {
        for (Index column = 0; column < rows.cols(); ++column)
            *node++ = {int(column + 1), rows(row, column)};
        *node++ = {-1, 0};
    }
}

/// LIBSVM cannot be asked to stop, but it prints a dot every thousand steps, and that call can throw. Its work arrays
/// then leak, so a fit that has only just begun is left to end.
svm_model* trainStoppably(const svm_problem& problem, const svm_parameter& parameters, const Control& control) {
    thread_local const Control* current = nullptr;
    thread_local Stopwatch age;
    static std::once_flag once;
    std::call_once(once, svm_set_print_string_function, [](const char*) {
        if (age.seconds() > 0.5)
            current->poll();
    });
    current = &control;
    age.lap();
    return svm_train(&problem, &parameters);
}

struct Machine {
    std::vector<svm_node> nodes; ///< The model points into these.
    std::unique_ptr<svm_model, void (*)(svm_model*)> model{nullptr,
                                                           [](svm_model* old) { svm_free_and_destroy_model(&old); }};

    /// A class scores the pairs that it wins. The sum of its margins, squashed to under a third, breaks ties.
    [[nodiscard]] VectorD classScores(const svm_node* row, Index classes) const {
        const int present = model->nr_class;
        std::vector<double> margins(size_t(present) * present / 2 + 1);
        svm_predict_values(model.get(), row, margins.data());
        VectorD wins = VectorD::Constant(classes, -1);
        VectorD sums = VectorD::Zero(classes);
        for (int first = 0, pair = 0; first < present; ++first) {
            const int label = model->label[first];
            ++wins[label];
            for (int second = first + 1; second < present; ++second, ++pair) {
                ++wins[margins[pair] > 0 ? label : model->label[second]];
                sums[label] += margins[pair];
                sums[model->label[second]] -= margins[pair];
            }
        }
        return wins.array() + sums.array() / (3 * (sums.array().abs() + 1));
    }
};

} // namespace

Predictor fitSvm(const RowSource& inputs, const Targets& targets, double C, const Control& control) {
    const Index stride = inputs.columns + 1;
    const auto rows = double(inputs.rows);
    const double cacheBytes = std::clamp(std::min(8 * rows * rows, memoryLimit() / 16), 1e6, mostCacheBytes);
    requireMemory(rows * (double(sizeof(svm_node) * stride) + 24.0 * double(targets.outputs()) + 200) + cacheBytes,
                  "A support vector machine");
    const auto machine = std::make_shared<Machine>();
    machine->nodes.resize(inputs.rows * stride);
    double variance = 0; // Of all inputs together, which are centred.
    parallelReduce(inputs.rows, 256, [&](Index first, Index count) {
        control.poll();
        const MatrixF block = inputs.read(first, count);
        writeNodes(block, &machine->nodes[first * stride]);
        return [&variance, part = block.squaredNorm() / rows] { variance += part; };
    });
    std::vector<svm_node*> starts(inputs.rows);
    std::vector<double> answers(inputs.rows);
    for (Index row = 0; row < inputs.rows; ++row) {
        starts[row] = &machine->nodes[row * stride];
        answers[row] = targets.classes() ? targets.labels[row] : targets.values(row, 0);
    }
    const std::set<int> present(targets.labels.begin(), targets.labels.end());
    std::vector<int> labels(present.begin(), present.end());
    std::vector<double> weights(labels.size());
    std::ranges::transform(labels, weights.begin(), [&](int label) { return targets.classWeights[label]; });
    const svm_parameter parameters{.svm_type = targets.classes() ? C_SVC : EPSILON_SVR,
                                   .kernel_type = RBF,
                                   .gamma = variance > 0 ? 1 / variance : 1,
                                   .cache_size = cacheBytes / 1e6,
                                   .eps = 1e-3,
                                   .C = C,
                                   .nr_weight = int(labels.size()),
                                   .weight_label = labels.data(),
                                   .weight = weights.data(),
                                   .p = 0.1,
                                   .shrinking = 1};
    machine->model.reset(trainStoppably({int(inputs.rows), answers.data(), starts.data()}, parameters, control));

    return [machine, classes = targets.classWeights.size()](const MatrixF& queries, const Control& own) {
        MatrixD outputs(queries.rows(), std::max<Index>(classes, 1));
        parallelBlocks(queries.rows(), 16, [&](Index first, Index count) {
            std::vector<svm_node> query(queries.cols() + 1);
            for (Index row = first; row < first + count; ++row) {
                own.poll();
                writeNodes(queries.middleRows(row, 1), query.data());
                if (classes > 0)
                    outputs.row(row) = machine->classScores(query.data(), classes);
                else
                    outputs(row, 0) = svm_predict(machine->model.get(), query.data());
            }
        });
        return outputs;
    };
}

} // namespace hebb
