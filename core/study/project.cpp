#include "core/study/project.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace hebb {
namespace {

std::vector<double> meanScores(const RunResult& run) {
    std::vector<double> means;
    for (const auto& assessment : {run.fitted, run.pruned})
        if (assessment)
            means.push_back(spreadOf(assessment->scores).mean);
    for (size_t variant = 0; run.sweep && variant < run.sweep->variants.size(); ++variant)
        for (size_t size = 0; size < run.sweep->sizes.size(); ++size)
            means.push_back(run.sweep->spread(variant, size).mean);
    return means;
}

std::vector<double> allNumbers(const RunResult& run) {
    std::vector<double> numbers;
    const auto add = [&numbers](const auto& values) { numbers.insert(numbers.end(), values.begin(), values.end()); };
    for (const auto& assessment : {run.fitted, run.pruned})
        if (assessment) {
            add(assessment->scores);
            add(assessment->predictions.outputs.reshaped());
            if (assessment->importance)
                add(assessment->importance->rise);
        }
    for (const LayerTrace& layer : run.trace)
        if (!layer.frames.empty())
            add(layer.frames.back()->angles);
    if (run.sweep)
        for (const Cell& cell : run.sweep->cells)
            add(cell.scores);
    if (run.trajectory)
        for (const PrunePoint& point : run.trajectory->points)
            add(std::array{double(point.removed), point.trainingError, point.validationError});
    return numbers;
}

bool same(double left, double right) {
    return left == right || (std::isnan(left) && std::isnan(right));
}

} // namespace

void forgetOldFrames(std::vector<RunPointer>& runs, Index budgetBytes) {
    Index bytes = 0;
    std::set<const FilterFrame*> counted;
    for (RunPointer& entry : std::views::reverse(runs)) {
        const bool over = bytes > budgetBytes;
        Run run = *entry;
        for (LayerTrace& layer : run.result.trace)
            for (auto& frame : layer.frames)
                if (over && frame != layer.frames.back())
                    frame = std::make_shared<FilterFrame>(
                        FilterFrame{frame->samplesSeen, {}, frame->angles, frame->captured});
                else if (counted.insert(frame.get()).second)
                    bytes += frame->filters.size() * Index(sizeof(Eigen::half));
        if (over)
            entry = std::make_shared<const Run>(std::move(run));
    }
}

Agreement agreementOf(const RunResult& stored, const RunResult& again) {
    Agreement agreement{.identical = std::ranges::equal(allNumbers(stored), allNumbers(again), same)};
    const std::vector<double> before = meanScores(stored);
    const std::vector<double> after = meanScores(again);
    if (before.size() != after.size())
        return {false, 1};
    for (size_t index = 0; index < before.size(); ++index)
        if (!same(before[index], after[index])) {
            const double scale = stored.schema->task == Task::Regression ? std::max(before[index], after[index]) : 1;
            const double difference = std::abs(before[index] - after[index]) / scale;
            agreement.largestDifference = std::max(agreement.largestDifference, difference <= 1 ? difference : 1);
        }
    return agreement;
}

} // namespace hebb
