#include "core/model/growth.h"

#include "core/math/kernels.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

// The numbers here were set on generated tables and on training rows of public ones. None is delicate: halving or
// doubling one moves the mean error by a percent or two.
namespace hebb {
namespace {

constexpr Index binnedRows = 8192;
constexpr int parentsPerRound = 56;
constexpr int candidatesPerRound = 96;
constexpr int inputsPerParent = 64;
constexpr size_t rowsPerParent = 2500;
constexpr std::array reaches{0, 5, 16, 48}; // From a step to a nearly straight line: see Bins::rampAt.

Ramp turned(const Ramp& ramp) {
    return {ramp.parent, ramp.input, -ramp.slope, -ramp.bias};
}

/// Of some rows: the sum of the residuals and that of the curvatures.
using Sums = Eigen::Array2f;

} // namespace

Bins::Bins(const MatrixF& inputs) : ofRow(inputs.rows(), inputs.cols()), cuts(inputs.cols()), gaps(inputs.cols()) {
    const Index rows = std::min(inputs.rows(), binnedRows);
    parallelBlocks(inputs.cols(), 16, [&](Index first, Index count) {
        for (Index input = first; input < first + count; ++input) {
            VectorF sorted = inputs.col(input).head(rows).transpose();
            sortAscending(sorted.data(), rows);
            std::vector<float>& own = cuts[input];
            // A value that many rows share takes one bin, and leaves the others to the rest.
            for (Index start = 0; std::ssize(own) < most - 1;) {
                const float last = sorted[start + (rows - start - 1) / (most - std::ssize(own))];
                const auto [from, to] = std::equal_range(sorted.begin(), sorted.end(), last);
                const Index next = (to == sorted.end() ? from : to) - sorted.begin();
                if (next <= start)
                    break;
                start = next;
                own.push_back(std::midpoint(sorted[start - 1], sorted[start]));
                gaps[input].push_back(sorted[start] - sorted[start - 1]);
            }
            for (Index row = 0; row < inputs.rows(); ++row)
                ofRow(row, input) = std::uint8_t(std::ranges::lower_bound(own, inputs(row, input)) - own.begin());
        }
    });
}

Ramp Bins::rampAt(int input, int bin, int reach) const {
    const std::vector<float>& own = cuts[input];
    const int last = int(own.size()) - 1;
    const int steps = (reach * (last + 1) + most / 2) / most;
    const int low = std::max(0, bin - steps);
    const int high = std::min(last, bin + steps);
    const float between = high > low ? (own[high] - own[low]) * float(2 * steps) / float(high - low) : 0;
    // At its sharpest a ramp is all but 0 and 1 on the values next to it, yet not so steep that rounding would show.
    const float slope = 1 / std::max({gaps[input][bin] / 16, between / 4, 1e-3F * (0.1F + std::abs(own[bin]))});
    return {-1, input, slope, -slope * own[bin]};
}

Grower::Grower(const Bins& bins, Rows order, MatrixF inputs, ReweightedRidge ridge, Random random)
    : m_bins(bins), m_order(std::move(order)), m_inputs(std::move(inputs)), m_ridge(std::move(ridge)),
      m_random(random) {}

int Grower::add(Ramp ramp) {
    m_ramps.push_back(ramp);
    return int(m_ramps.size()) - 1;
}

int Grower::depth(int ramp) const {
    return ramp < 0 ? 0 : 1 + depth(m_ramps[ramp].parent);
}

/// The variance of the noise over that expected of a weight: about one logit, or an eighth of the target's deviation.
double Grower::penalty() const {
    const Loss& loss = m_ridge.loss();
    if (loss.classes())
        return 1 / std::sqrt(double(std::max<Index>(1, loss.outputs() - 1)));
    const Index heldOut = loss.rows() - m_ridge.fittedRows();
    return std::max(1e-6, 60 * 2 * m_ridge.heldOutLoss() / double(heldOut * loss.outputs()));
}

/// A node, its other side, or the node without one of its ramps. Now and then it is a new ramp, since two inputs may
/// matter together and neither alone.
int Grower::drawParent() {
    if (m_nodes.empty() || m_random.uniform() < 0.1) {
        const int input = m_random.below(m_inputs.cols());
        const auto bins = std::ssize(m_bins.cuts[input]);
        if (bins == 0)
            return -1;
        const Ramp ramp = m_bins.rampAt(input, int(bins / 4) + m_random.below(bins - bins / 4 * 2), reaches[2]);
        return add(m_random.below(2) == 0 ? ramp : turned(ramp));
    }
    const size_t from = m_random.uniform() < 0.2 ? m_latest : 0;
    int node = m_nodes[from + m_random.below(Index(m_nodes.size() - from))];
    if (const double draw = m_random.uniform(); draw < 0.6 && depth(node) < Cascade::deepest)
        return draw < 0.35 ? node : add(turned(m_ramps[node]));
    std::vector<Ramp> later;
    for (int skipped = m_random.below(depth(node)); skipped > 0; --skipped, node = m_ramps[node].parent)
        later.push_back(m_ramps[node]);
    node = m_ramps[node].parent;
    for (; !later.empty(); later.pop_back()) {
        later.back().parent = node;
        node = add(later.back());
    }
    return node;
}

std::vector<int> Grower::drawInputs(bool all) {
    if (all || m_inputs.cols() <= inputsPerParent)
        return rowRange(0, int(m_inputs.cols()));
    // Half are those of nodes that there are, since few of many inputs matter.
    std::vector<int> inputs(inputsPerParent);
    for (int& input : inputs)
        input = m_nodes.empty() || m_random.below(2) == 0 ? m_random.below(m_inputs.cols())
                                                          : m_ramps[m_nodes[m_random.below(std::ssize(m_nodes))]].input;
    std::ranges::sort(inputs);
    inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
    return inputs;
}

/// By its share of the squared residual of these rows. The two of a pair of classes are alike.
Index Grower::drawOutput(RowSpan rows) {
    const MatrixF& residuals = m_ridge.loss().residuals();
    if (residuals.cols() <= (m_ridge.loss().classes() ? 2 : 1))
        return 0;
    VectorF energy = VectorF::Zero(residuals.cols());
    for (const int row : rows)
        energy += residuals.row(row).cwiseAbs2();
    Index output = 0;
    for (double left = m_random.uniform() * energy.sum(); output + 1 < energy.size() && left > energy[output];)
        left -= energy[output++];
    return output;
}

/// For the best few inputs, the step that best fits one output's residual where the parent is on. With the sums G and H
/// of residuals and curvatures, a side of a step lowers the loss by G^2 / (H + penalty).
void Grower::addSplits(int parent, const float* values, const VectorF& curvatures, size_t most,
                       std::vector<Split>& splits) {
    const auto fitted = int(m_ridge.fittedRows());
    Rows rows(fitted);
    size_t count = 0;
    for (int step = 0, row = m_random.below(fitted); step < fitted && (count < rowsPerParent || parent < 0); ++step) {
        rows[count] = row;
        count += size_t(values[row] > 0.1F);
        row = row + 1 == fitted ? 0 : row + 1;
    }
    rows.resize(count);
    const MatrixF& residuals = m_ridge.loss().residuals();
    const Index output = drawOutput(rows);
    const std::vector<int> inputs = drawInputs(parent < 0);

    std::vector<Sums> histograms(inputs.size() * Bins::most, Sums::Zero());
    Sums total = Sums::Zero();
    for (const int row : rows) {
        const Sums terms(values[row] * residuals(row, output), values[row] * values[row] * curvatures[row]);
        const std::uint8_t* const bins = &m_bins.ofRow(m_order[row], 0);
        total += terms;
        for (Sums* own = histograms.data(); const int input : inputs) {
            own[bins[input]] += terms;
            own += Bins::most;
        }
    }

    const float extra = float(m_penalty) + 1e-5F * total[1];
    const auto gainOf = [extra](const Sums& side) { return side[0] * side[0] / (side[1] + extra); };
    const size_t first = splits.size();
    for (const Sums* own = histograms.data(); const int input : inputs) {
        Split best{.gain = -1, .parent = parent, .input = input};
        Sums below = Sums::Zero();
        for (int bin = 0; bin < std::ssize(m_bins.cuts[input]); ++bin) {
            below += own[bin];
            const Sums above = total - below;
            const float low = below[0] * below[0] * (above[1] + extra);
            const float high = above[0] * above[0] * (below[1] + extra);
            if (const float both = (below[1] + extra) * (above[1] + extra); low + high > best.gain * both)
                best = {(low + high) / both, parent, input, bin, high > low};
        }
        own += Bins::most;
        if (best.gain < 0)
            continue;
        // Jitter keeps the members of a committee from all making the same choices.
        best.gain = (best.gain - gainOf(total)) * float(m_random.uniform(0.5, 1.5));
        splits.push_back(best);
    }
    std::ranges::stable_sort(splits.begin() + Index(first), splits.end(), std::greater(), &Split::gain);
    splits.resize(std::min(splits.size(), first + most));
}

std::vector<Grower::Split> Grower::findSplits(double effort) {
    std::vector<int> parents(size_t(parentsPerRound * effort));
    std::ranges::generate(parents, [this] { return drawParent(); });
    std::erase(parents, -1);
    std::ranges::sort(parents);
    parents.erase(std::unique(parents.begin(), parents.end()), parents.end());

    const ViewF fitted = m_inputs.topRows(m_ridge.fittedRows());
    const MatrixF values = cascadeOutputs(cascadeLayer(m_ramps, parents, fitted.cols()), fitted).transpose();
    const VectorF curvatures = m_ridge.loss().curvatures();
    const VectorF everywhere = VectorF::Ones(fitted.rows());
    std::vector<Split> splits;
    for (Index turn = 0; turn < std::min<Index>(m_ridge.loss().outputs() / 3 + 1, 4); ++turn)
        addSplits(-1, everywhere.data(), curvatures, 8, splits);
    for (Index place = 0; place < values.rows(); ++place)
        addSplits(parents[place], values.row(place).data(), curvatures, 2, splits);
    std::ranges::stable_sort(splits, std::greater(), &Split::gain);
    return splits;
}

void Grower::grow(Index count, double effort) {
    m_penalty = penalty();
    std::vector<int> candidates;
    for (const Split& split : findSplits(effort)) {
        if (std::ssize(candidates) >= std::max(2 * count, Index(candidatesPerRound * effort)))
            break;
        // A sharp ramp and a soft one, unless the input has too few values for them to differ.
        for (float slope = 0; const int kind : {0, 2}) {
            Ramp ramp = m_bins.rampAt(split.input, split.bin, reaches[kind + m_random.below(2)]);
            ramp.parent = split.parent;
            if (std::exchange(slope, ramp.slope) != ramp.slope)
                candidates.push_back(add(split.above ? ramp : turned(ramp)));
        }
    }
    while (std::ssize(candidates) < count)
        candidates.push_back(
            add({-1, m_random.below(m_inputs.cols()), float(m_random.normal()), float(m_random.normal())}));
    m_latest = m_nodes.size();
    for (const int taken : m_ridge.addBest(cascadeOutputs(cascadeLayer(m_ramps, candidates, m_inputs.cols()), m_inputs),
                                           count, m_penalty))
        m_nodes.push_back(candidates[taken]);
}

} // namespace hebb
