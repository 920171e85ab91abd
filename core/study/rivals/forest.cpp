#include "core/base/memory.h"
#include "core/math/parallel.h"
#include "core/study/rivals/rival.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

// Breiman's random forest (2001). XGBoost's forests would grow trees for each class apart, with a histogram of every
// input at every node.
namespace hebb {
namespace {

/// What a row or a leaf adds to one output. A row of classes has one of these, and any other one for each target.
struct Term {
    int output = 0;
    double value = 0;
};

struct Node {
    int input = -1; ///< -1 in a leaf.
    float threshold = 0;
    int first = 0; ///< The child for values up to the threshold, which the other follows. In a leaf, its first term.
    int end = 0;
};

struct Tree {
    std::vector<Node> nodes;
    std::vector<Term> terms;

    void addAnswer(const float* row, double* outputs) const {
        const Node* node = nodes.data();
        while (node->input >= 0)
            node = &nodes[node->first + int(row[node->input] > node->threshold)];
        for (int term = node->first; term < node->end; ++term)
            outputs[terms[term].output] += terms[term].value / treeCount;
    }
};

/// The weighted sums S of some rows' targets, and their weight W. The split with the largest sum of |S|^2 / W over its
/// sides has the least squared error, which for one-hot classes is the Gini impurity.
struct Side {
    std::vector<double> sums;
    double squares = 0;
    double weight = 0;

    void add(std::span<const Term> terms, double rowWeight) {
        weight += rowWeight;
        for (const Term& term : terms) {
            const double step = rowWeight * term.value;
            squares += step * (2 * sums[term.output] + step);
            sums[term.output] += step;
        }
    }
};

struct Sample {
    MatrixF columns;         ///< inputs x rows.
    std::vector<Term> terms; ///< Row by row. Numbers are less their means, which keeps the sums of squares exact.
    VectorD means;
    const Targets& targets;

    [[nodiscard]] std::span<const Term> termsOf(int row) const {
        const size_t count = targets.classes() ? 1 : targets.outputs();
        return {&terms[row * count], count};
    }
};

/// Grows one tree on a bootstrap sample, until its leaves are pure.
class Grower {
public:
    Grower(const Sample& sample, Random random)
        : m_sample(sample), m_random(random), m_weights(sample.columns.cols()),
          m_inputs(rowRange(0, int(sample.columns.rows()))) {
        for (size_t draw = 0; draw < m_weights.size(); ++draw) {
            const int row = m_random.below(std::ssize(m_weights));
            m_weights[row] += sample.targets.weight(row);
        }
        for (int row = 0; row < std::ssize(m_weights); ++row)
            if (m_weights[row] > 0)
                m_rows.push_back(row);
        const auto inputs = double(m_inputs.size());
        m_tries = std::max(1, int(sample.targets.classes() ? std::sqrt(inputs) : inputs / 3));
    }

    [[nodiscard]] Tree grow(const Control& control) {
        Tree tree;
        tree.nodes.push_back({.end = int(m_rows.size())}); // Until its turn, a node holds its range of the rows.
        for (size_t index = 0; index < tree.nodes.size(); ++index) {
            control.poll();
            const Node open = tree.nodes[index];
            const std::span rows = std::span(m_rows).subspan(open.first, open.end - open.first);
            m_all = {std::vector<double>(m_sample.targets.outputs())};
            for (const int row : rows)
                m_all.add(m_sample.termsOf(row), m_weights[row]);
            Node node = isPure(rows) ? Node() : bestSplit(rows);
            if (node.input < 0) {
                node.first = int(tree.terms.size());
                for (int output = 0; output < std::ssize(m_all.sums); ++output)
                    if (m_all.sums[output] != 0)
                        tree.terms.push_back({output, m_all.sums[output] / m_all.weight});
                node.end = int(tree.terms.size());
            } else {
                const auto isLeft = [&](int row) { return m_sample.columns(node.input, row) <= node.threshold; };
                const int middle = open.end - int(std::ranges::stable_partition(rows, isLeft).size());
                node.first = int(tree.nodes.size());
                tree.nodes.push_back({.first = open.first, .end = middle});
                tree.nodes.push_back({.first = middle, .end = open.end});
            }
            tree.nodes[index] = node;
        }
        tree.nodes.shrink_to_fit();
        tree.terms.shrink_to_fit();
        return tree;
    }

private:
    [[nodiscard]] bool isPure(RowSpan rows) const {
        const auto same = [](const Term& a, const Term& b) { return a.output == b.output && a.value == b.value; };
        return std::ranges::all_of(
            rows, [&](int row) { return std::ranges::equal(m_sample.termsOf(row), m_sample.termsOf(rows[0]), same); });
    }

    /// Among a few inputs, drawn from those that vary on these rows. A leaf if none does.
    [[nodiscard]] Node bestSplit(RowSpan rows) {
        Node best;
        double bestGain = -1;
        m_sorted.resize(rows.size());
        for (int drawn = 0, tried = 0; drawn < std::ssize(m_inputs) && tried < m_tries; ++drawn) {
            std::swap(m_inputs[drawn], m_inputs[drawn + m_random.below(std::ssize(m_inputs) - drawn)]);
            const int input = m_inputs[drawn];
            bool varies = false;
            for (size_t place = 0; place < rows.size(); ++place) {
                m_sorted[place] = {m_sample.columns(input, rows[place]), rows[place]};
                varies = varies || m_sorted[place].first != m_sorted[0].first;
            }
            if (!varies)
                continue;
            ++tried;
            std::ranges::sort(m_sorted, {}, &std::pair<float, int>::first);
            m_left.sums.assign(m_all.sums.size(), 0);
            m_left.squares = m_left.weight = 0;
            m_right = m_all;
            for (size_t place = 0; place + 1 < rows.size(); ++place) {
                const auto [value, row] = m_sorted[place];
                m_left.add(m_sample.termsOf(row), m_weights[row]);
                m_right.add(m_sample.termsOf(row), -m_weights[row]);
                const float next = m_sorted[place + 1].first;
                if (value == next)
                    continue;
                if (const double gain = m_left.squares / m_left.weight + m_right.squares / m_right.weight;
                    gain > bestGain) {
                    bestGain = gain;
                    const float middle = std::midpoint(value, next);
                    best = {input, middle < next ? middle : value};
                }
            }
        }
        return best;
    }

    const Sample& m_sample;
    Random m_random;
    std::vector<double> m_weights; ///< Per row, times how often it was drawn.
    Rows m_rows;
    std::vector<int> m_inputs;
    int m_tries = 1;
    Side m_all;
    Side m_left;
    Side m_right;
    std::vector<std::pair<float, int>> m_sorted;
};

} // namespace

Predictor fitForest(const RowSource& inputs, const Targets& targets, Random random, const Control& control) {
    // A tree has at most a leaf for each row that it draws, which is 63% of them, and as many other nodes.
    const double termsPerRow = targets.classes() ? 1 : double(targets.outputs());
    const double treeBytes = 0.64 * (2 * sizeof(Node) + termsPerRow * sizeof(Term));
    requireMemory(double(inputs.rows) * (4.0 * double(inputs.columns) + (treeCount + 3.0 * threadCount()) * treeBytes),
                  "A random forest");
    Sample sample{MatrixF(inputs.columns, inputs.rows), {}, VectorD::Zero(targets.outputs()), targets};
    parallelBlocks(inputs.rows, 256, [&](Index first, Index count) {
        control.poll();
        sample.columns.middleCols(first, count) = inputs.read(first, count).transpose();
    });
    if (!targets.classes())
        sample.means = targets.values.colwise().mean();
    for (Index row = 0; row < inputs.rows; ++row) {
        if (targets.classes())
            sample.terms.push_back({targets.labels[row], 1});
        for (int target = 0; target < targets.values.cols(); ++target)
            sample.terms.push_back({target, targets.values(row, target) - sample.means[target]});
    }
    const auto trees = std::make_shared<std::vector<Tree>>(treeCount);
    parallelFor(treeCount, [&](Index index) {
        control.report("Growing trees", double(index) / treeCount);
        (*trees)[index] = Grower(sample, random.stream("tree", index)).grow(control);
    });
    return [trees, means = sample.means](const MatrixF& queries, const Control& own) {
        MatrixD outputs = means.replicate(queries.rows(), 1);
        parallelBlocks(queries.rows(), 512, [&](Index first, Index count) {
            own.poll();
            for (const Tree& tree : *trees)
                for (Index row = first; row < first + count; ++row)
                    tree.addAnswer(&queries(row, 0), &outputs(row, 0));
        });
        return outputs;
    };
}

} // namespace hebb
