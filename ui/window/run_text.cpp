#include "ui/window/run_text.h"

#include "core/study/metrics.h"
#include "ui/document/document.h"
#include "ui/results/chart_words.h"
#include "ui/results/option_words.h"
#include "ui/results/score_text.h"

#include <QCollator>

namespace hebb {
namespace {

bool isComparison(const RunResult& result) {
    return result.stages.sweep && !result.stages.fit && !result.stages.prune;
}

/// The pruned model's if the user chose its size, and otherwise the fitted one's. Null if there is none.
const Assessment* scored(const RunResult& result) {
    const Assessment* assessment = showsPruned(result) ? result.pruned.get() : result.fitted.get();
    return assessment != nullptr && !assessment->scores.empty() ? assessment : nullptr;
}

/// Lower is better.
double lossOf(const RunResult& result) {
    const Assessment* assessment = scored(result);
    if (assessment == nullptr)
        return HUGE_VAL;
    return (result.schema->task == Task::Regression ? 1 : -1) * spreadOf(assessment->scores).mean;
}

} // namespace

QString runTitle(const Run& run) {
    const RunResult& result = run.result;
    const ModelOptions& model = result.settings.model;
    if (!run.name.empty())
        return QString::fromStdString(run.name);
    if (isComparison(result))
        return result.sweep && result.sweep->variants.size() > 1
                   ? QObject::tr("Comparison, %1 curves").arg(result.sweep->variants.size())
                   : QObject::tr("Comparison");
    const QString method = QString::fromStdString(infoOf(model.method).label).section(" (", 0, 0);
    const Index nodes = result.fitted ? result.fitted->model()->nodes() : model.width();
    const bool open = !result.fitted && model.method == Method::Auto && !model.nodes;
    return hasHiddenLayer(model.method) && !open ? method + ", " + QString::fromStdString(counted(nodes, "node"))
                                                 : method;
}

QString runSubtitle(const Run& run, bool withData) {
    const RunResult& result = run.result;
    QStringList parts{QObject::tr("Run %1").arg(run.number)};
    const Assessment* assessment = scored(result);
    if (const auto balanced = assessment != nullptr ? balancedAccuracyIfUnequal(assessment->predictions) : std::nullopt)
        parts << QObject::tr("balanced %1").arg(scoreText(Task::Classification, {*balanced}));
    if (withData)
        parts << QString::fromStdString(result.dataName);
    if (!run.finished)
        parts << QObject::tr("stopped");
    else if (result.pruned)
        parts << QObject::tr("pruned to %1").arg(result.pruned->model()->nodes());
    if (assessment != nullptr)
        for (const auto& [name, value] : resolvedSettings(*assessment->model()))
            if (name == "activation")
                parts << valueLabel(findOption(modelOptionTable(), name), value);
    return parts.join(" · ");
}

QString runScore(const Run& run) {
    const Assessment* assessment = scored(run.result);
    return assessment != nullptr ? scoreText(run.result.schema->task, {spreadOf(assessment->scores).mean}) : QString();
}

QString runDetails(const Run& run) {
    const RunResult& result = run.result;
    OptionValues values = changedOptions(settingsOptionTable(), result.settings);
    // Automatic choices are those of the model that the plots show.
    if (const auto& assessment = result.fitted ? result.fitted : result.pruned)
        for (const auto& [name, value] : resolvedSettings(*assessment->firstModel))
            values[name] = name == "C" ? roundedNumber(assessment->firstModel->readout.C, 3) : value;
    std::erase_if(values, [](const auto& each) {
        return each.first == "method" || each.first == "nodes" || each.second == "auto";
    });
    const Assessment* assessment = scored(result);
    const QString score =
        assessment != nullptr ? scoreWithBaseline(result.schema->task, *assessment) + " on " : QObject::tr("on ");
    const std::vector<std::string> reasons =
        result.fitted ? result.fitted->model()->reasons : std::vector<std::string>();
    return ((result.protocol.empty() ? QString() : score + QString::fromStdString(result.protocol) + ". ") +
            (reasons.empty() ? describeSettings(values) : QString::fromStdString(joinList(reasons, " "))))
        .trimmed();
}

QString runDifferences(const Run& first, const Run& second) {
    QStringList lines;
    if (first.result.settings.source != second.result.settings.source)
        lines << QString::fromStdString(concat("Data: ", first.result.dataName, " / ", second.result.dataName));
    for (const Option<Settings>& each : settingsOptionTable())
        if (const std::string own = each.get(first.result.settings), other = each.get(second.result.settings);
            own != other)
            lines << QString("%1: %2 / %3")
                         .arg(QString::fromStdString(each.label), valueLabel(each, own), valueLabel(each, other));
    return (lines.empty() ? QObject::tr("Runs %1 / %2 have the same settings.")
                          : QObject::tr("Runs %1 / %2 differ in\n"))
               .arg(first.number)
               .arg(second.number) +
           lines.join('\n');
}

std::vector<RunPointer> sortedRuns(std::vector<RunPointer> runs, RunOrder order) {
    QCollator names;
    names.setNumericMode(true);
    names.setCaseSensitivity(Qt::CaseInsensitive);
    std::ranges::stable_sort(runs, [&](const RunPointer& left, const RunPointer& right) {
        switch (order) {
        case RunOrder::Oldest:
            return left->number < right->number;
        case RunOrder::Newest:
            return left->number > right->number;
        case RunOrder::Best:
            return std::pair(left->result.dataName, lossOf(left->result)) <
                   std::pair(right->result.dataName, lossOf(right->result));
        case RunOrder::Name:
            return names.compare(runTitle(*left), runTitle(*right)) < 0;
        case RunOrder::Starred:
            return std::pair(left->starred, left->number) > std::pair(right->starred, right->number);
        }
        return false;
    });
    return runs;
}

} // namespace hebb
