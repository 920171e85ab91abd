#include "core/study/run.h"

#include "core/model/fit.h"
#include "core/model/prune_model.h"
#include "core/study/dependence.h"
#include "core/study/reassess.h"
#include "core/study/sweep_metrics.h"
#include "core/study/sweep_plan.h"

#include <algorithm>

namespace hebb {
namespace {

using ModelPointer = std::shared_ptr<const Model>;

class Runner {
public:
    Runner(const Dataset& data, RunResult start, const RunRequest& request)
        : m_data(data), m_result(std::move(start)), m_request(request), m_settings(m_result.settings),
          m_splits(makeSplits(data, m_settings.protocol, m_settings.model.seed)) {
        for (const std::string& names : m_settings.evaluation.dependence)
            if (data.schema.task != Task::None)
                (void)dependenceInputs(data.schema, names); // Refuses a bad name before any work.
        m_result.protocol = describeProtocol(data, m_settings.protocol);
        if (const double share = keptShare(data, m_splits); share < 1 && (m_result.stages.fit || m_result.stages.prune))
            m_result.protocol += concat(" (other metrics: a random ", roundedNumber(100 * share, 2), "% of the rows)");
    }

    void fitStage(const Control& control) {
        m_result.fitted = assessed(
            control, [this](const Split& split, const Control& own, bool first) { return fitted(split, own, first); });
    }

    void sweepStage(const Control& control) {
        const SweepPlan plan = planSweep(m_settings, !m_result.stages.fit && !m_result.stages.prune);
        const auto show = [this](const Sweep& sweep) {
            m_result.sweep = std::make_shared<const Sweep>(sweep);
            m_request.watch(m_result, RunEvent::Scores);
        };
        m_result.sweep = std::make_shared<const Sweep>(runSweep(m_data, m_splits, plan.variants, plan.sizes, control,
                                                                m_request.watch ? show : SweepSink(), m_request.cells));
    }

    void pruneStage(const Control& control) {
        const auto show = [this](const Trajectory& trajectory) {
            m_result.trajectory = std::make_shared<const Trajectory>(trajectory);
            if (m_request.watch)
                m_request.watch(m_result, RunEvent::Pruning);
        };
        m_result.pruned = assessed(control, [&](const Split& split, const Control& own, bool first) {
            const Model model = modelToPrune(*fitted(split, own.part(0, 0.3), first), m_data, split, own.quiet());
            // The model on all rows takes the size that the trajectory on show came to.
            PruneOptions options = m_settings.pruning;
            if (split.test.empty() && !first)
                options.keep = m_result.trajectory->chosen;
            const Trajectory trajectory = pruningTrajectory(model, m_data, split, options, own.part(0.3, 0.95),
                                                            first && m_request.watch ? show : TrajectorySink());
            if (first)
                show(trajectory);
            return std::make_shared<const Model>(
                prunedModel(model, m_data, split, trajectory, *trajectory.chosen, own.quiet()));
        });
    }

    [[nodiscard]] RunResult take() { return std::move(m_result); }

private:
    /// The split's model, from the first stage if that kept it.
    ModelPointer fitted(const Split& split, const Control& control, bool first) {
        if (m_result.fitted && first)
            return m_result.fitted->firstModel;
        if (m_result.fitted && m_result.fitted->keptModel && split.test.empty())
            return m_result.fitted->keptModel;
        const auto show = [this](const FitTrace& trace) {
            m_result.trace = trace;
            m_request.watch(m_result, trace.back().responses ? RunEvent::Plasticity : RunEvent::Filters);
        };
        const bool watched = first && m_request.watch;
        auto model =
            std::make_shared<const Model>(fit(m_data, split, m_settings.model, control, watched ? show : TraceSink()));
        if (watched) {
            m_result.tracedModel = model;
            m_request.watch(m_result, RunEvent::Scores);
        }
        return model;
    }

    std::shared_ptr<const Assessment> assessed(const Control& control, const Trainer& trainer) {
        const Split all =
            m_request.keepModel ? finalSplit(m_data, m_settings.protocol, m_settings.model.seed) : Split();
        const bool oneMore = m_request.keepModel && all.train != m_splits.front().unpacked().train;
        const double share = oneMore ? 1 - 2 / double(m_splits.size() + 3) : 1;
        const bool shuffles = m_settings.evaluation.importance && m_data.schema.task != Task::None;
        const double scoringShare = shuffles ? share / 2 : share;
        Assessment assessment = assess(m_data, m_splits, trainer, control.part(0, scoringShare), bool(m_request.watch),
                                       m_settings.evaluation.interval);
        if (shuffles)
            assessment.importance =
                permutationImportance(*assessment.firstModel, m_data, m_splits.front().unpacked().test,
                                      m_settings.model.seed, control.part(scoringShare, share));
        if (oneMore)
            runCells(1, "Training on all rows", m_data, control.part(share, 1), [&](Index, const Control& own) {
                assessment.keptModel = trainer(all, own, false);
                return Seconds();
            });
        else if (m_request.keepModel)
            assessment.keptModel = assessment.firstModel;
        return withDependences(std::move(assessment), m_data, m_settings.evaluation, control.quiet());
    }

    const Dataset& m_data;
    RunResult m_result;
    const RunRequest& m_request;
    const Settings& m_settings;
    std::vector<PackedSplit> m_splits;
};

} // namespace

RunResult runStages(const Dataset& data, const Settings& settings, const RunRequest& request, const Control& control) {
    Stages stages = request.stages;
    if (stages.fit && data.schema.task == Task::None)
        stages = {.fit = true};
    if ((stages.fit || stages.sweep) && !hasHiddenLayer(settings.model.method))
        stages.prune = false;
    if (stages.sweep && !stages.fit && !stages.prune)
        requireSuits(settings.sweep.metric, data);
    Runner runner(data, {settings, stages, data.name, std::make_shared<const Schema>(data.schema)}, request);

    const double fitShare = stages.fit ? 4 : 0;
    const double sweepShare = stages.sweep ? 3 : 0;
    const double total = fitShare + sweepShare + (stages.prune ? 3 : 0);
    if (stages.fit)
        runner.fitStage(control.part(0, fitShare / total));
    if (stages.sweep)
        runner.sweepStage(control.part(fitShare / total, (fitShare + sweepShare) / total));
    if (stages.prune)
        runner.pruneStage(control.part((fitShare + sweepShare) / total, 1));
    return runner.take();
}

RunResult pruneTo(const Dataset& data, RunResult run, int nodes, const Control& control) {
    run.settings.pruning.keep = nodes;
    run.settings.pruning.kilobytes.reset();
    const RunRequest request{.keepModel = true};
    Runner runner(data, std::move(run), request);
    runner.pruneStage(control);
    return runner.take();
}

} // namespace hebb
