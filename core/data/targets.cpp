#include "core/data/targets.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/timeline.h"

#include <algorithm>

namespace hebb {

Targets Targets::of(const Dataset& data, RowSpan rows) {
    Targets targets;
    if (data.schema.task == Task::Classification) {
        targets.classWeights = VectorD::Ones(data.schema.outputs());
        targets.labels.reserve(rows.size());
        for (const int row : rows)
            targets.labels.push_back(data.labels[row]);
    } else if (data.schema.task == Task::Regression) {
        targets.values = data.targets(rows, Eigen::indexing::all);
    }
    if (!data.weights.empty())
        targets.rowWeights = Eigen::Map<const VectorD>(data.weights.data(), std::ssize(data.weights))(rows);
    return targets;
}

MatrixD Targets::block(Index first, Index count) const {
    if (!classes())
        return values.middleRows(first, count);
    MatrixD oneHot = MatrixD::Zero(count, outputs());
    for (Index row = 0; row < count; ++row)
        oneHot(row, labels[first + row]) = 1;
    return oneHot;
}

Targets Targets::head(Index count) const {
    count = std::min(count, rows());
    const VectorD weights = rowWeights.head(std::min(count, rowWeights.size()));
    if (classes())
        return {
            .labels = {labels.begin(), labels.begin() + count}, .classWeights = classWeights, .rowWeights = weights};
    return {.values = values.topRows(count), .rowWeights = weights};
}

VectorD Targets::losses(const ViewD& outputs) const {
    VectorD result(outputs.rows());
    for (Index row = 0; row < outputs.rows(); ++row)
        result[row] = classes() ? double(predictedClass(outputs, row) != labels[row])
                                : (outputs.row(row) - values.row(row)).squaredNorm() / double(values.cols());
    return result;
}

std::string Targets::errorText(double error) const {
    return classes() ? roundedNumber(100 * error, 2) + "%" : roundedNumber(error, 3);
}

double Targets::score(const ViewD& outputs) const {
    Score sum;
    sum.add(*this, outputs);
    return sum.value();
}

void Score::add(const Targets& targets, const ViewD& outputs) {
    const VectorD losses = targets.losses(outputs);
    m_loss += losses.sum();
    m_rows += outputs.rows();
    if (m_correct.size() == 0)
        m_correct.setZero(targets.classWeights.size());
    for (Index row = 0; row < losses.size() && targets.classes(); ++row)
        m_correct[targets.labels[row]] += 1 - losses[row];
}

double Score::value() const {
    const auto count = double(m_rows);
    return m_correct.size() > 0 ? (count - m_loss) / count : std::sqrt(m_loss / count);
}

double baselineScore(const Dataset& data, RowSpan train, RowSpan test) {
    if (data.schema.task == Task::Classification) {
        const int commonest = predictedClass(classCounts(data, train), 0);
        return classCounts(data, test)[commonest] / double(test.size());
    }
    if (data.timeline)
        return naiveScore(data, data.timeline->lastValues, test);
    VectorD mean = VectorD::Zero(data.targets.cols());
    for (double seen = 0; const int row : train)
        mean += (data.targets.row(row) - mean) / ++seen;
    double squares = 0;
    for (const int row : test)
        squares += (data.targets.row(row) - mean).squaredNorm();
    return std::sqrt(squares / double(test.size()) / double(mean.size()));
}

VectorD classCounts(const Dataset& data, RowSpan rows) {
    VectorD counts = VectorD::Zero(std::ssize(data.schema.classes));
    for (const int row : data.schema.task == Task::Classification ? rows : RowSpan())
        if (data.hasTarget(row))
            ++counts[data.labels[row]];
    return counts;
}

bool areUnequal(const VectorD& rowsPerClass) {
    constexpr double evenRatio = 1.5; // Up to 60:40 the two accuracies seldom differ by more than a point or two.
    return std::ranges::any_of(rowsPerClass, [most = rowsPerClass.lpNorm<Eigen::Infinity>()](double rows) {
        return rows > 0 && evenRatio * rows < most;
    });
}

double balancedAccuracy(const VectorD& correct, const VectorD& rowsPerClass) {
    return correct.cwiseQuotient(rowsPerClass.cwiseMax(1)).sum() / double((rowsPerClass.array() > 0).count());
}

int predictedClass(const ViewD& outputs, Index row) {
    const double* scores = outputs.row(row).data();
    return int(std::max_element(scores, scores + outputs.cols()) - scores);
}

void weighClasses(Targets& targets, const Schema& schema, const std::string& weights) {
    if (weights == "equal" || weights.empty())
        return;
    if (!targets.classes())
        throw UsageError(mention("class-weights") + " needs a classification task.");
    VectorD counts = VectorD::Zero(targets.outputs());
    for (const int label : targets.labels)
        ++counts[label];
    if (weights == "balanced")
        targets.classWeights = counts.cwiseMax(1).cwiseInverse();
    else
        for (const std::string& entry : splitList(weights)) {
            const size_t equals = entry.rfind('=');
            const auto name = std::ranges::find(schema.classes, trimmed(std::string_view(entry).substr(0, equals)));
            const std::optional<double> weight = parseNumber(trimmed(std::string_view(entry).substr(equals + 1)));
            const bool inRange = weight >= 1e-6 && weight <= 1e6;
            if (equals == std::string::npos || name == schema.classes.end() || !inRange)
                throw UsageError(concat(mention("class-weights"),
                                        " takes equal, balanced, or CLASS=WEIGHT with a class of the data "
                                        "and a weight from 1e-6 to 1e6; found \"",
                                        entry, "\"."));
            targets.classWeights[name - schema.classes.begin()] = *weight;
        }
    targets.classWeights *= counts.sum() / counts.dot(targets.classWeights);
}

} // namespace hebb
