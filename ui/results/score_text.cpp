#include "ui/results/score_text.h"

#include "core/io/import/series/clock.h"
#include "core/study/metrics.h"
#include "ui/results/chart_words.h"

#include <QStringList>

#include <algorithm>

namespace hebb {

QString scoreWithBaseline(Task task, const Spread& score, const std::vector<double>& baselines,
                          std::optional<double> balanced) {
    QStringList beside;
    if (balanced)
        beside << "balanced " + scoreText(task, {*balanced});
    if (!baselines.empty())
        beside << "baseline " + scoreText(task, {spreadOf(baselines).mean}).remove("RMSE ");
    return scoreText(task, score) + (beside.isEmpty() ? QString() : " (" + beside.join(", ") + ")");
}

QString scoreWithBaseline(Task task, const Assessment& assessment) {
    return scoreWithBaseline(task, spreadOf(assessment.scores), assessment.baselines,
                             balancedAccuracyIfUnequal(assessment.predictions));
}

QString scoredNodes(const Assessment& assessment) {
    if (assessment.nodes.empty())
        return QString::number(assessment.model()->nodes());
    const auto [least, most] = std::ranges::minmax(assessment.nodes);
    return least == most ? QString::number(least) : QString("%1 to %2").arg(least).arg(most);
}

QString seasonText(const Assessment& assessment) {
    const Forecasting design = assessment.firstModel->schema.forecast.value_or(Forecasting());
    return QString::fromStdString(stepText(seasonsAhead(design.horizon, design.season), design)) + " ago";
}

QStringList scoreRemarks(Task task, const Assessment& assessment) {
    QStringList remarks;
    if (assessment.firstModel && assessment.firstModel->schema.forecast)
        remarks << "The baseline is the last known value.";
    if (!assessment.seasonalBaselines.empty())
        remarks << QString("The same time %1 gives %2.")
                       .arg(seasonText(assessment), scoreText(task, {spreadOf(assessment.seasonalBaselines).mean}));
    if (std::ranges::adjacent_find(assessment.nodes, std::not_equal_to()) != assessment.nodes.end()) {
        QStringList sizes;
        for (const int nodes : assessment.nodes)
            sizes << QString::number(nodes);
        remarks << QString("The splits' models have %1 nodes.").arg(sizes.join(", "));
        if (assessment.keptModel)
            remarks.back() += QString(" The model that is kept has %1.").arg(assessment.keptModel->nodes());
    }
    if (const Overlap& overlap = assessment.overlap; overlap.rows > 0)
        remarks << (overlap.scoresWithout.empty()
                        ? QString("Every test row copies a training row or shares its group.")
                        : QString("Without the %1 whose copy or group is in the training rows: %2.")
                              .arg(QString::fromStdString(counted(overlap.rows, "test row")),
                                   scoreText(task, spreadOf(overlap.scoresWithout))));
    return remarks;
}

} // namespace hebb
