#include "core/model/folds.h"

#include "core/base/memory.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr double sampleValues = 5e7;
constexpr Index largestFold = 2000;
constexpr Index fewestFolds = 6;

/// How many folds of related rows the sample has. One is of no use.
int relatedFolds(const Training& training) {
    const std::vector<int>& folds = training.ridge.folds;
    return folds.empty() ? 1 : *std::max_element(folds.begin(), folds.begin() + Folds::rowsOf(training)) + 1;
}

int foldCount(const Training& training) {
    const Index rows = Folds::rowsOf(training);
    const int related = relatedFolds(training);
    return related > 1 ? related : int(std::min(rows, std::max(fewestFolds, rows / largestFold)));
}

} // namespace

Index Folds::rowsOf(const Training& training) {
    // A row takes its outputs of some thousands of nodes, and copies of its inputs and targets for each member.
    const auto inputs = double(training.inputs.columns);
    const double bytes =
        35e3 * std::pow(training.options.effort, 0.75) + 30 * inputs + 150 * double(training.targets.outputs());
    const auto affordable = Index(std::min(0.4 * memoryLimit() / bytes, sampleValues / inputs));
    return std::min({training.inputs.rows, mostShuffledRows, std::max(largestFold, affordable)});
}

Folds::Folds(const Training& training, const Control& control)
    : m_training(training), m_inputs(gather(training.inputs.head(rowsOf(training)), control)),
      m_count(foldCount(training)) {
    const Index rows = m_inputs.rows();
    if (relatedFolds(training) > 1) {
        for (Index row = 0; row < rows; ++row) // Stretches of time are held out from the latest back.
            m_foldOf.push_back(m_count - 1 - training.ridge.folds[row]);
        return;
    }
    Rows dealt = rowRange(0, int(rows));
    if (training.targets.classes())
        std::ranges::stable_sort(dealt, {}, [&training](int row) { return training.targets.labels[row]; });
    m_foldOf.resize(rows);
    for (int turn = 0; const int row : dealt)
        m_foldOf[row] = turn++ % m_count;
}

int Folds::membersFor(const Training& training, Index heldOutRows) {
    const Index folds = foldCount(training);
    const Index members = (heldOutRows * folds + rowsOf(training) - 1) / rowsOf(training);
    return int(std::clamp<Index>(members, relatedFolds(training) > 1 ? 2 : 1, folds));
}

int Folds::growersFor(const Training& training) {
    return std::max(1, int(std::lround((rowsOf(training) > 20000 ? 2 : 4) * std::sqrt(training.options.effort))));
}

Rows Folds::order(int member) const {
    Rows rows = rowRange(0, int(m_inputs.rows()));
    std::ranges::stable_partition(rows, [&](int row) { return m_foldOf[row] != member % m_count; });
    return rows;
}

Index Folds::fitted(int member) const {
    return m_inputs.rows() - std::ranges::count(m_foldOf, member % m_count);
}

Rows Folds::heldOut(int members) const {
    Rows rows = rowRange(0, int(m_inputs.rows()));
    std::erase_if(rows, [&](int row) { return m_foldOf[row] >= members; });
    std::ranges::stable_sort(rows, {}, [this](int row) { return m_foldOf[row]; });
    return rows;
}

MatrixF Folds::inputs(int member) const {
    return m_inputs(order(member), Eigen::indexing::all);
}

ReweightedRidge Folds::ridge(int member) const {
    return {Loss(m_training.targets, order(member)), fitted(member),
            m_training.ridge.precise && !m_training.targets.classes()};
}

} // namespace hebb
