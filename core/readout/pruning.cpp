#include "core/readout/pruning.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/math/products.h"
#include "core/readout/eliminator.h"
#include "core/readout/sensitivity.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr Index trainingSample = 2000;
constexpr Index validationSample = 6000;

/// Follows the readout's outputs on some rows through removals, at O(N L) each.
struct TrackedRows {
    MatrixD hidden; ///< About the readout's mean.
    Targets targets;
    MatrixD wanted;
    MatrixD outputs;

    TrackedRows(const PruningRows& rows, Index most, const Eliminator& state, const Control& control)
        : hidden(gather(rows.hidden.head(most), control).cast<double>()), targets(rows.targets.head(most)),
          wanted(targets.block(0, targets.rows())) {
        hidden.rowwise() -= state.hiddenMean();
        outputs = outputsAt(state, 0, hidden.rows());
    }

    [[nodiscard]] MatrixD outputsAt(const Eliminator& state, Index first, Index count) const {
        const Readout readout = state.readout();
        MatrixD result = times(hidden.middleRows(first, count), readout.weights);
        result.rowwise() += VectorD(readout.intercept + times(state.hiddenMean(), readout.weights));
        return result;
    }

    /// Calls visit(i) with `outputs` as they are after change i.
    void follow(const std::vector<Eliminator::Change>& changes, const std::function<void(size_t)>& visit) {
        MatrixD directions(changes.size(), hidden.cols());
        for (size_t index = 0; index < changes.size(); ++index)
            directions.row(Index(index)) = changes[index].direction;
        const MatrixD moves = timesTransposed(directions, hidden);
        for (size_t index = 0; index < changes.size(); ++index) {
            subtractTransposedTimes(outputs, moves.middleRows(Index(index), 1), changes[index].amount);
            visit(index);
        }
    }
};

/// |h_l|_q over the fitted rows. The moments hold it for q = 2, which saves a pass.
VectorD normsOf(const RowSource& hidden, const Moments& moments, double q, bool weighted, const Control& control) {
    if (q == 2 && !weighted)
        return (moments.scatter.diagonal().head(moments.nodes).transpose() +
                moments.weight * moments.mean.head(moments.nodes).cwiseAbs2())
            .cwiseMax(0)
            .cwiseSqrt();
    return hiddenNorms(hidden, q, control);
}

class Pruner {
public:
    Pruner(const PruningRows& fitted, const PruningRows& heldBack, const PruneOptions& options,
           const RidgeOptions& ridge, const Control& control, const TrajectorySink& sink)
        : m_options(options), m_ridge(ridge), m_control(control), m_sink(sink),
          m_moments(momentsOf(fitted.hidden, fitted.targets, true, control.quiet())),
          m_state(m_moments, chooseC(rowRange(0, int(m_moments.nodes)), fitted.targets.classes()), ridge.intercept),
          m_training(fitted, trainingSample, m_state, control),
          m_validation(heldBack, validationSample, m_state, control), m_rechosenAt(m_moments.nodes),
          m_groups(fitted.groups) {
        const bool weighted = !fitted.targets.classWeights.isOnes() || fitted.targets.rowWeights.size() > 0;
        m_norms = normsOf(fitted.hidden, m_moments, options.q, weighted, control.quiet());
        if (options.criterion == Criterion::Sa || options.criterion == Criterion::Imsap) {
            m_meanSizes = normsOf(fitted.hidden, m_moments, 1, weighted, control.quiet());
            m_firstRanking = m_meanSizes.cwiseProduct(m_state.weights().rowwise().norm().transpose());
        }
        VectorD distances(m_moments.nodes);
        for (const int node : m_state.remaining())
            distances[node] = distance(node);
        m_path.alpha = alphaFor(distances, options);
        m_path.initialSensitivities = sensitivities();
        m_path.epsilonSe = options.epsilonSe.value_or(median(m_path.initialSensitivities));
        m_path.epsilon = options.epsilon;
        m_path.points.push_back({.nodes = int(m_moments.nodes)});
        measureTraining(m_path.points.back());
        measureValidation(m_path.points.back());
        catchUp();
    }

    Trajectory removeAll() {
        while (left() > 1) {
            ++m_path.steps;
            remove(weakest());
        }
        catchUp();
        return finish(chooseSize());
    }

    /// S3 to S5, going round the held-back rows until a whole round removes nothing.
    Trajectory stream() {
        const VectorD errors = (m_validation.outputs - m_validation.wanted).rowwise().squaredNorm().transpose();
        m_path.epsilon = m_options.epsilon.value_or(median(errors));
        for (Index idle = 0; idle < errors.size() && left() > m_options.keep.value_or(1); ++idle) {
            m_control.poll();
            const Index row = m_path.steps++ % errors.size();
            const double error = (m_validation.outputsAt(m_state, row, 1) - m_validation.wanted.row(row)).squaredNorm();
            if (!(error < *m_path.epsilon))
                continue;
            const int node = weakest();
            if (!(sensitivity(node) < m_path.epsilonSe))
                break; // Nothing changes until a node goes, so none ever will.
            remove(node);
            idle = -1;
        }
        catchUp();
        return finish(left());
    }

private:
    [[nodiscard]] int left() const { return int(m_state.remaining().size()); }

    [[nodiscard]] double chooseC(const std::vector<int>& nodes, bool classes) const {
        return m_ridge.C ? *m_ridge.C : solveFromMoments(m_moments, nodes, classes, m_ridge).readout.C;
    }

    [[nodiscard]] double distance(int node) const {
        return contribution(m_norms[node], m_state.weights().row(node), m_options.q);
    }

    [[nodiscard]] double sensitivity(int node) const { return sensitivityOf(distance(node), m_path.alpha); }

    [[nodiscard]] VectorD sensitivities() const {
        VectorD values = VectorD::Constant(m_moments.nodes, std::numeric_limits<double>::quiet_NaN());
        for (const int node : m_state.remaining())
            values[node] = sensitivity(node);
        return values;
    }

    [[nodiscard]] double importance(int node) const {
        switch (m_options.criterion) {
        case Criterion::Sa:
            return m_firstRanking[node];
        case Criterion::Imsap:
            return m_meanSizes[node] * m_state.weights().row(node).norm();
        case Criterion::Exact:
            return m_state.cost(node);
        case Criterion::Ips:
            break;
        }
        return distance(node);
    }

    int weakest() {
        // Choosing C costs O(L^3), and the choice hardly moves with one node.
        if (m_options.criterion == Criterion::Imsap && left() <= 0.9 * double(m_rechosenAt)) {
            m_rechosenAt = left();
            refit(chooseC(m_state.remaining(), m_training.targets.classes()));
        }
        if (std::ranges::any_of(m_state.remaining(), [this](int node) { return m_state.drifted(node); }))
            refit(m_state.readout().C);
        return std::ranges::min(m_groups.empty() ? m_state.remaining() : weakestGroup(), {},
                                [this](int node) { return importance(node); });
    }

    /// What is left of the group that is being removed or, after it, of the one that matters least.
    [[nodiscard]] std::vector<int> weakestGroup() const {
        std::map<int, double> totals;
        for (const int node : m_state.remaining())
            totals[m_groups[node]] += std::pow(importance(node), m_options.criterion == Criterion::Exact ? 1 : 2);
        const int last = m_path.points.back().removed;
        const int group = last >= 0 && totals.contains(m_groups[last])
                              ? m_groups[last]
                              : std::ranges::min_element(totals, {}, &std::pair<const int, double>::second)->first;
        std::vector<int> nodes = m_state.remaining();
        std::erase_if(nodes, [&](int node) { return m_groups[node] != group; });
        return nodes;
    }

    void refit(double c) {
        catchUp();
        m_state.refit(c);
        for (TrackedRows* rows : {&m_training, &m_validation})
            rows->outputs = rows->outputsAt(m_state, 0, rows->hidden.rows());
    }

    void remove(int node) {
        m_path.points.push_back(
            {.step = m_path.steps, .nodes = left() - 1, .removed = node, .sensitivity = sensitivity(node)});
        m_changes.push_back(m_state.remove(node));
        if (Index(m_changes.size()) * 100 >= m_moments.nodes)
            catchUp();
    }

    void measureTraining(PrunePoint& point) const {
        point.trainingError = m_training.targets.errorOf(m_training.targets.losses(m_training.outputs).mean());
    }

    void measureValidation(PrunePoint& point) const {
        const VectorD losses = m_validation.targets.losses(m_validation.outputs);
        point.validationLoss = losses.mean();
        point.validationError = m_validation.targets.errorOf(point.validationLoss);
        point.lossError = std::sqrt((losses.array() - point.validationLoss).square().sum()) / double(losses.size());
        point.squaredError = (m_validation.outputs - m_validation.wanted).squaredNorm() / double(losses.size());
    }

    /// Fills in the errors of the latest points, with one product for all of them, and shows the result.
    void catchUp() {
        PrunePoint* const latest = m_path.points.data() + (m_path.points.size() - m_changes.size());
        m_training.follow(m_changes, [&](size_t index) { measureTraining(latest[index]); });
        m_validation.follow(m_changes, [&](size_t index) { measureValidation(latest[index]); });
        m_changes.clear();
        m_path.sensitivities = sensitivities();
        if (m_sink)
            m_sink(m_path);
        m_control.report("Pruning", 1 - double(left()) / double(m_moments.nodes));
    }

    [[nodiscard]] int chooseSize() const {
        const std::vector<PrunePoint>& points = m_path.points;
        if (m_options.keep)
            return *m_options.keep;
        if (m_options.epsilon || m_options.epsilonSe) {
            const auto refused = std::find_if(points.begin() + 1, points.end(), [this](const PrunePoint& point) {
                return (m_options.epsilonSe && point.sensitivity >= *m_options.epsilonSe) ||
                       (m_options.epsilon && point.squaredError >= *m_options.epsilon);
            });
            return std::prev(refused)->nodes;
        }
        const PrunePoint best = std::ranges::min(points, {}, &PrunePoint::validationLoss);
        return std::find_if(points.rbegin(), points.rend(),
                            [&best](const PrunePoint& point) {
                                return point.validationLoss <= best.validationLoss + best.lossError / 2;
                            })
            ->nodes;
    }

    Trajectory finish(int chosen) {
        m_path.chosen = chosen;
        return std::move(m_path);
    }

    const PruneOptions& m_options;
    const RidgeOptions& m_ridge;
    const Control& m_control;
    const TrajectorySink& m_sink;
    Moments m_moments;
    Eliminator m_state;
    TrackedRows m_training;
    TrackedRows m_validation;
    Index m_rechosenAt;
    const std::vector<int>& m_groups;
    VectorD m_norms;
    VectorD m_meanSizes;
    VectorD m_firstRanking;
    std::vector<Eliminator::Change> m_changes; ///< Those that the rowss have not seen yet.
    Trajectory m_path;
};

} // namespace

std::vector<int> Trajectory::nodesLeft(int count) const {
    std::vector<bool> removed(points.front().nodes, false);
    for (const PrunePoint& point : points)
        if (point.removed >= 0 && point.nodes >= count)
            removed[point.removed] = true;
    std::vector<int> nodes = rowRange(0, points.front().nodes);
    std::erase_if(nodes, [&removed](int node) { return removed[node]; });
    return nodes;
}

Trajectory prune(const PruningRows& fitted, const PruningRows& heldBack, const PruneOptions& options,
                 const RidgeOptions& ridge, const Control& control, const TrajectorySink& sink) {
    const auto nodes = double(fitted.hidden.columns);
    if (options.keep > nodes)
        throw UsageError(concat(mention("keep", concat(*options.keep)), " is more than the ", fitted.hidden.columns,
                                " nodes there are."));
    requireMemory(48 * nodes * nodes + 12 * nodes * (trainingSample + validationSample),
                  concat("Pruning ", fitted.hidden.columns, " nodes"));
    Pruner pruner(fitted, heldBack, options, ridge, control, sink);
    return options.schedule == Schedule::Stream ? pruner.stream() : pruner.removeAll();
}

} // namespace hebb
