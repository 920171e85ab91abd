#include "core/study/sweep_cell.h"

#include "core/base/stopwatch.h"
#include "core/model/confidence.h"
#include "core/model/fit.h"
#include "core/model/prune_model.h"
#include "core/study/forecasts.h"
#include "core/study/metrics.h"
#include "core/study/rivals/rival.h"
#include "core/study/sweep_metrics.h"

#include <algorithm>

namespace hebb {
namespace {

using OutputSink = std::function<void(RowSpan rows, const MatrixD& outputs)>;

/// Models whose outputs come side by side, from one pass over the test rows.
struct Candidates {
    std::vector<int> sizes;
    std::vector<std::shared_ptr<const Calibration>> calibrations; ///< Per size; each may be null.
    std::function<void(const OutputSink&)> predict;
};

/// A family's readouts side by side, padded with zeros, are one readout.
void predictFamily(const Family& family, const Dataset& data, const Rows& test, const Control& control,
                   const OutputSink& take) {
    const Index outputs = data.schema.outputs();
    const auto count = Index(family.readouts.size());
    Readout joint{MatrixD::Zero(family.widest.nodes(), count * outputs), VectorD(count * outputs)};
    for (Index index = 0; const Readout& readout : family.readouts) {
        joint.weights.block(0, index * outputs, readout.weights.rows(), outputs) = readout.weights;
        joint.intercept.segment(index++ * outputs, outputs) = readout.intercept;
    }
    predictInParts(family.widest, joint, data, test, control, take);
}

void predictRival(const Training& training, const Predictor& predictor, const Dataset& data, RowSpan rows,
                  const Control& control, const OutputSink& take) {
    constexpr size_t partRows = 2048;
    for (size_t first = 0; first < rows.size(); first += partRows) {
        control.report("Predicting", double(first) / double(rows.size()));
        const RowSpan part = rows.subspan(first, std::min(partRows, rows.size() - first));
        take(part, predictor(training.preprocessor.apply(data, part), control.quiet()));
    }
}

/// A rival has no leave-one-out outputs, so a second one is fitted without a quarter of the training rows.
std::shared_ptr<const Calibration> calibrateRival(const Dataset& data, const Split& split, const ModelOptions& options,
                                                  const Control& control) {
    const Random random = streamOf(split, options.seed).stream("calibration");
    Split inner = holdOut(data, split.train, 0.25, split.timeOrder, random);
    shuffleForLearning(inner.test, random);
    inner.test.resize(std::min<size_t>(inner.test.size(), calibrationRows));
    const Training training(data, inner, options, control.quiet());
    const MatrixD outputs = fitRival(training, control)(training.preprocessor.apply(data, inner.test), control.quiet());
    return calibrate({data.schema, options}, data, inner.test, evidenceOf(options.method, outputs));
}

class CellRunner {
public:
    CellRunner(const Dataset& data, const Split& split, const Variant& variant, const Control& control,
               const CellSinks& sinks)
        : m_data(data), m_split(split), m_variant(variant), m_control(control), m_sinks(sinks) {}

    Seconds run(const std::vector<int>& sizes) {
        const auto take = [this](const Family& family) { score(family); };
        if (isRival(m_variant.model.method))
            runRival(sizes);
        else if (m_variant.pruning)
            runPruning(sizes);
        else
            fitSizes(m_data, m_split, m_variant.model, sizes, m_control, take, {}, m_variant.calibrated);
        return m_seconds;
    }

private:
    void runRival(const std::vector<int>& sizes) {
        const bool calibrated = m_variant.calibrated && m_data.schema.task == Task::Classification;
        const double start = calibrated ? 0.35 : 0;
        const auto calibration =
            calibrated ? calibrateRival(m_data, m_split, m_variant.model, m_control.part(0, start)) : nullptr;
        const Training training(m_data, m_split, m_variant.model, m_control.quiet());
        const Predictor predictor = fitRival(training, m_control.part(start, 0.8));
        score(Candidates{sizes, {calibration}, [&](const OutputSink& take) {
                             predictRival(training, predictor, m_data, m_split.test, m_control.part(0.8, 1), take);
                         }});
    }

    void runPruning(const std::vector<int>& sizes) {
        PruneOptions pruning = *m_variant.pruning;
        pruning.schedule = Schedule::Trajectory;
        pruning.keep = sizes.back();
        const Model model = modelToPrune(fit(m_data, m_split, m_variant.model, m_control.part(0, 0.4)), m_data, m_split,
                                         m_control.quiet());
        const Trajectory trajectory = pruningTrajectory(model, m_data, m_split, pruning, m_control.part(0.4, 1));
        for (const int size : sizes) {
            const Model pruned = prunedModel(model, m_data, m_split, trajectory, size, m_control.quiet());
            score(Family{pruned, {size}, {pruned.readout}, {pruned.calibration}});
        }
    }

    void score(const Family& family) {
        score(Candidates{family.sizes, family.calibrations, [&](const OutputSink& take) {
                             predictFamily(family, m_data, m_split.test, m_control.quiet(), take);
                         }});
    }

    /// The score is of all test rows. The other metrics need theirs at once, so past 64 MB they get a sample.
    void score(const Candidates& candidates) {
        m_control.poll();
        m_seconds.fit += m_watch.lap();
        std::vector<Outcome> outcomes(candidates.sizes.size());
        const Index columns = std::ssize(outcomes) * m_data.schema.outputs();
        const double share = std::max(4096.0, 8e6 / double(columns)) / double(m_split.test.size());
        Rows sample;
        std::ranges::copy_if(m_split.test, std::back_inserter(sample),
                             [share](int row) { return Random(row).uniform() < share; });
        MatrixD kept(sample.size(), columns);
        Index filled = 0;
        candidates.predict([&](RowSpan rows, const MatrixD& all) {
            m_seconds.predict += m_watch.lap();
            for (size_t index = 0; index < outcomes.size(); ++index) {
                const Predictions part = predictionsAt(candidates, index, rows, all);
                const Targets decided{part.decided, part.truth.classWeights};
                outcomes[index].score.add(part.truth,
                                          part.decided.empty() ? part.outputs : decided.block(0, all.rows()));
                if (m_sinks.heldOut)
                    m_sinks.heldOut(candidates.sizes[index], part);
            }
            for (Index place = 0; place < all.rows() && filled < kept.rows(); ++place)
                if (rows[place] == sample[filled])
                    kept.row(filled++) = all.row(place);
            m_watch.lap();
        });
        for (size_t index = 0; index < outcomes.size(); ++index) {
            Predictions predictions = predictionsAt(candidates, index, sample, kept);
            placeInTime(predictions, m_data);
            const Metrics metrics = metricsOf(predictions, m_control.quiet());
            for (const SweepMetric& metric : sweepMetrics())
                if (const auto value = metric.valueOf != nullptr ? metric.valueOf(metrics) : std::nullopt)
                    outcomes[index].metrics[metric.name] = *value;
        }
        m_sinks.scores(candidates.sizes, outcomes);
        m_watch.lap();
    }

    /// A rival's decisions are its own, whether it is calibrated or not.
    [[nodiscard]] Predictions predictionsAt(const Candidates& candidates, size_t index, RowSpan rows,
                                            const MatrixD& all) const {
        const Index outputs = m_data.schema.outputs();
        Predictions predictions{
            {rows.begin(), rows.end()}, all.middleCols(Index(index) * outputs, outputs), Targets::of(m_data, rows)};
        if (!predictions.truth.classes() || !candidates.calibrations[index])
            return predictions;
        const Model judge{.schema = {.task = Task::Classification, .classes = m_data.schema.classes},
                          .calibration = candidates.calibrations[index]};
        const Method method = m_variant.model.method;
        if (!isRival(method))
            predictions.decided = decidedClasses(judge, predictions.outputs);
        if (m_variant.calibrated)
            predictions.probabilities =
                probabilities(judge, isRival(method) ? evidenceOf(method, predictions.outputs) : predictions.outputs);
        return predictions;
    }

    const Dataset& m_data;
    const Split& m_split;
    const Variant& m_variant;
    const Control& m_control;
    const CellSinks& m_sinks;
    Seconds m_seconds;
    Stopwatch m_watch;
};

} // namespace

Seconds runCell(const Dataset& data, const Split& split, const Variant& variant, const std::vector<int>& sizes,
                const Control& control, const CellSinks& sinks) {
    return CellRunner(data, split, variant, control, sinks).run(sizes);
}

} // namespace hebb
