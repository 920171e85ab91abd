#include "ui/pages/evaluate/evaluation_result.h"

#include "core/base/error.h"
#include "core/io/files/names.h"
#include "core/study/forecasts.h"
#include "core/study/probability_metrics.h"
#include "ui/results/evaluation.h"
#include "ui/results/forecast_chart.h"
#include "ui/results/score_text.h"

namespace hebb {
namespace {

constexpr size_t mostConfusions = 500;

Predictions scoredPart(const NewRows& rows) {
    const Rows& scored = rows.table.scoredRows();
    if (scored.empty())
        return {};
    Predictions predictions = predictionsOf(*rows.model, rows.data, scored,
                                            rows.table.outputs()(scored, Eigen::indexing::all), rows.table.level());
    placeInTime(predictions, rows.data);
    return predictions;
}

QString scoreSentences(const EvaluationInput& input, const Predictions& predictions) {
    const Task task = input.schema().task;
    const QString name = task == Task::Classification ? "Accuracy " : "";
    if (input.newRows) {
        const Rows& rows = predictions.rows;
        return name +
               scoreWithBaseline(task, {input.newRows->table.score().value_or(0)},
                                 {baselineScore(input.newRows->data, rows, rows)}, std::nullopt) +
               QString::fromStdString(concat(" on the ", counted(std::ssize(rows), "row"), " with a target."));
    }
    const Assessment& assessment = *input.assessment;
    QStringList sentences = scoreRemarks(task, assessment);
    sentences.prepend(name + scoreWithBaseline(task, spreadOf(assessment.scores), assessment.baselines, std::nullopt) +
                      " on " + QString::fromStdString(input.run->result.protocol) + '.');
    return sentences.join(' ');
}

} // namespace

std::shared_ptr<const Dataset> EvaluationInput::data() const {
    return newRows ? std::shared_ptr<const Dataset>(newRows, &newRows->data) : run->data;
}

Importance EvaluationInput::importance(const Control& control) const {
    if (newRows)
        return permutationImportance(*newRows->model, newRows->data, newRows->table.scoredRows(),
                                     newRows->model->options.seed, control);
    if (assessment->importance)
        return *assessment->importance;
    if (!run->data || !assessment->firstModel)
        throw InputError("This needs the run's data and its first split's model. Run it again.");
    const Settings& settings = run->result.settings;
    return permutationImportance(*assessment->firstModel, *run->data,
                                 makeSplits(*run->data, settings.protocol, settings.model.seed).front().unpacked().test,
                                 settings.model.seed, control);
}

EvaluationResult::EvaluationResult(EvaluationInput evaluated, const Control& control)
    : input(std::move(evaluated)),
      predictions(input.newRows ? scoredPart(*input.newRows) : input.assessment->predictions) {
    const Schema& schema = input.schema();
    if (!scored()) {
        summary = QString::fromStdString(concat("Predicted ", counted(input.newRows->table.rows(), "row"),
                                                ". There is no ", shortList(schema.targets), " to score against."));
        return;
    }
    metrics = metricsOf(predictions, control);
    summary = scoreSentences(input, predictions) + ' ' + metricsText(metrics) + '.';
    charts = predictionCharts(predictions, metrics, schema);
    if (const auto rows = input.data(); rows && rows->timeline) {
        const Model& model = input.newRows ? *input.newRows->model : *input.assessment->model();
        const Predictions next = continuationOf(model, *rows, predictions.level, control);
        charts[0] = forecastChart(predictions, schema, next);
        continuation = continuationTable(next, *rows);
    }
    for (ChartSpec& chart : charts)
        chart = ofPruned(std::move(chart), input.pruned);
    table = ofPruned(metricsTable(metrics, schema), input.pruned);
    if (schema.task == Task::Classification)
        listConfusions();
    worst = worstRows(predictions);
    m_indexOfRow.resize(size_t(std::ranges::max(predictions.rows)) + 1, -1);
    for (int index = 0; const int row : predictions.rows)
        m_indexOfRow[row] = index++;
}

void EvaluationResult::listConfusions() {
    const Confusion counts = confusionOf(predictions);
    for (const auto& [pair, count] : counts)
        if (pair.first != pair.second)
            confusions.push_back(pair);
    std::ranges::stable_sort(confusions, std::greater(), [&counts](const auto& pair) { return counts.at(pair); });
    confusions.resize(std::min(confusions.size(), mostConfusions));
    confusionTable = {"confusions", "The commonest mistakes", {"Actual", "Predicted", "Rows", "Share of class (%)"}};
    const std::vector<std::string>& names = input.schema().classes;
    for (const auto& pair : confusions)
        confusionTable.rows.push_back({QString::fromStdString(names[pair.first]),
                                       QString::fromStdString(names[pair.second]), counts.at(pair),
                                       100.0 * counts.at(pair) / metrics.classes[pair.first].rows});
}

QString EvaluationResult::predictionFor(int row) const {
    const int index = input.newRows ? row : row < std::ssize(m_indexOfRow) ? m_indexOfRow[row] : -1;
    if (index < 0)
        return {};
    const MatrixD& outputs = input.newRows ? input.newRows->table.values() : predictions.outputs;
    if (input.schema().task == Task::Classification)
        return QString::fromStdString(
            input.schema().classes[input.newRows ? input.newRows->table.decided()[index] : predictions.classAt(index)]);
    std::vector<std::string> numbers;
    for (const double value : outputs.row(index))
        numbers.push_back(roundedNumber(value, std::abs(value) < 1e4 ? 4 : 7));
    return QString::fromStdString(shortList(numbers));
}

Rows EvaluationResult::rowsWhere(const std::function<bool(Index)>& holds) const {
    Rows rows;
    for (Index index = 0; index < std::ssize(predictions.rows); ++index)
        if (holds(index))
            rows.push_back(predictions.rows[index]);
    std::ranges::sort(rows);
    return rows;
}

} // namespace hebb
