#include "core/layers/hebbian.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/layers/random_layer.h"
#include "core/math/decompositions.h"
#include "core/math/kernels.h"
#include "core/math/parallel.h"
#include "core/math/products.h"

#include <atomic>
#include <thread>

namespace hebb {
namespace {

constexpr Index blockRows = 256;
// Oja's and Sanger's rules overshoot once rate |x|^2 nears 1. So a typical sample's step is well below that, and an
// outlier's is capped just below it.
constexpr double defaultGain = 0.3;
constexpr double largestStep = 0.75;

MatrixF readWrapping(const RowSource& source, Index position, Index count, Arithmetic arithmetic) {
    const Index first = position % source.rows;
    const Index head = std::min(count, source.rows - first);
    if (head == count)
        return source.read(first, count, arithmetic);
    MatrixF rows(count, source.columns);
    rows << source.read(first, head, arithmetic), source.read(0, count - head, arithmetic);
    return rows;
}

/// w += rate y (x - decay y w), for each node on its own.
template <int decay>
void independentSteps(MatrixF& weights, const MatrixF& samples, float rate) {
    for (Index sample = 0; sample < samples.rows(); ++sample)
        for (Index node = 0; node < weights.rows(); ++node) {
            const float y = weights.row(node).dot(samples.row(sample));
            weights.row(node) += rate * y * (samples.row(sample) - decay * y * weights.row(node));
        }
}

/// Algorithm 3 of Chen et al. Runs of samples follow each other down the nodes on several threads, as on a production
/// line. Every node still sees the samples in order, so the weights are those of one thread.
void sangerUpdate(MatrixF& weights, const MatrixF& samples, float rate) {
    constexpr Index finished = std::numeric_limits<Index>::max();
    const Index runRows = std::clamp<Index>(50'000 / samples.cols(), 16, 256);
    std::vector<std::atomic<Index>> nodesDone((samples.rows() + runRows - 1) / runRows);
    const auto takeRun = [&](Index run) {
        // Also when the run throws, or the next would wait for ever.
        const std::unique_ptr<std::atomic<Index>, void (*)(std::atomic<Index>*)> finish(
            &nodesDone[run], [](std::atomic<Index>* done) { *done = finished; });
        const Index count = std::min(runRows, samples.rows() - run * runRows);
        sangerSteps(weights.data(), weights.rows(), {samples.row(run * runRows).data(), count, samples.cols()}, rate,
                    [&](Index node) {
                        nodesDone[run] = node;
                        while (run > 0 && nodesDone[run - 1] < node + 4) // A matter of microseconds.
                            std::this_thread::yield();
                    });
    };
    parallelFor(std::ssize(nodesDone), takeRun, int(std::max<Index>(1, weights.rows() / 12)));
}

} // namespace

const std::vector<HebbianRule>& hebbianRules() {
    static const std::vector<HebbianRule> rules{
        {Solver::Batch, "batch", "Batch", "in mini-batches", true},
        {Solver::Sanger, "sanger", "Sanger", "Sanger's rule, a sample at a time", true, sangerUpdate},
        {Solver::Oja, "oja", "Oja", "Oja's rule", false, independentSteps<1>},
        {Solver::Hebb, "hebb", "Hebb", "Hebb's rule", false, independentSteps<0>}};
    return rules;
}

const HebbianRule& ruleOf(Solver solver) {
    return hebbianRules().at(size_t(solver));
}

MatrixF unitRows(Index nodes, Index inputs, const Random& random) {
    MatrixF weights = uniformWeights(nodes, inputs, 1, random);
    for (Index node = 0; node < nodes; ++node)
        weights.row(node).normalize();
    return weights;
}

OnlineLearner::OnlineLearner(Solver solver, RowSource inputs, Index nodes, std::optional<double> gain,
                             const Random& random)
    : m_rule(&ruleOf(solver)), m_inputs(std::move(inputs)), m_weights(unitRows(nodes, m_inputs.columns, random)),
      m_gain(gain) {
    const MatrixF sample = gather(m_inputs.head(1024));
    m_meanSquare = std::max(1e-12, sample.rowwise().squaredNorm().cast<double>().mean());
}

void OnlineLearner::step(Index samples, const Control& control) {
    for (const Index end = m_seen + samples; m_seen < end;) {
        control.poll();
        const Index epoch = m_seen / m_inputs.rows;
        const Index first = m_seen % m_inputs.rows;
        MatrixF block = m_inputs.read(first, std::min({2 * blockRows, end - m_seen, m_inputs.rows - first}));
        const double rate = m_gain.value_or(defaultGain) / m_meanSquare / (1 + double(epoch) / 2);
        // The step is quadratic in x, so shortening an outlier is the same as lowering the rate for it alone.
        for (Index row = 0; row < block.rows() && !m_gain; ++row) {
            const VectorF sample = block.row(row);
            if (const double size = rate * sample.squaredNorm(); size > largestStep)
                block.row(row) *= float(std::sqrt(largestStep / size));
        }
        m_rule->update(m_weights, block, float(rate));
        m_seen += block.rows();
        if (!(m_weights.squaredNorm() < 1e6F * float(m_weights.rows())))
            throw InputError(concat(m_rule->title, "'s rule diverged within ", m_seen, " samples: the learning rate ",
                                    m_gain.value_or(defaultGain),
                                    " is too high for this data. Lower it, or leave it automatic."));
    }
}

BatchLearner::BatchLearner(RowSource inputs, Index nodes, const Random& random)
    : m_inputs(std::move(inputs)), m_weights(unitRows(nodes, m_inputs.columns, random)),
      m_batch(batchRows(m_inputs.rows, nodes)) {}

Index BatchLearner::batchRows(Index rows, Index nodes) {
    const Index batch = std::max(2 * blockRows, 2 * nodes);
    return rows < 2 * batch ? rows : batch;
}

void BatchLearner::step(Index batches, const Control& control) {
    // The noise of sampling a batch is far above that of rounding.
    const Arithmetic arithmetic = m_batch < m_inputs.rows ? Arithmetic::Rounded : Arithmetic::Plain;
    for (const Index end = m_steps + batches; m_steps < end; ++m_steps) {
        MatrixF hebbian; // Y'X
        VectorF energies = VectorF::Zero(m_weights.rows());
        float inputEnergy = 0;
        const Index pieces = std::clamp<Index>(m_batch / blockRows, 2, 4);
        parallelReduce(m_batch, (m_batch + pieces - 1) / pieces, [&](Index first, Index count) -> MergeStep {
            control.poll();
            const MatrixF x = readWrapping(m_inputs, samplesSeen() + first, count, arithmetic);
            const MatrixF y = timesTransposed(x, m_weights, arithmetic);
            VectorF squares = VectorF::Zero(y.cols());
            for (Index row = 0; row < y.rows(); ++row)
                squares += y.row(row).cwiseAbs2();
            return [&, part = transposedTimes(y, x, arithmetic), squares, energy = x.squaredNorm()]() mutable {
                if (hebbian.size() == 0)
                    hebbian = std::move(part);
                else
                    hebbian += part;
                energies += squares;
                inputEnergy += energy;
            };
        });
        // The step shrinks to average out the noise of sampling; a batch of all the rows has none.
        const float step = m_batch == m_inputs.rows ? 4 : 20 / (20 + float(m_steps));
        // A node outside the span of the data has no response to divide by.
        energies.array() += 1e-7F * inputEnergy + 1e-30F;
        for (Index node = 0; node < m_weights.rows(); ++node)
            m_weights.row(node) += step / energies[node] * hebbian.row(node);
        m_weights = orthonormalRows(std::move(m_weights));
    }
}

} // namespace hebb
