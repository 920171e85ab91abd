#include "app/evaluation_output.h"

#include "app/console.h"
#include "core/study/dependence.h"
#include "ui/results/evaluation.h"
#include "ui/results/importance_chart.h"

#include <QJsonArray>

namespace hebb {
namespace {

constexpr size_t mostPrintedInputs = 20;

QJsonValue jsonOf(const std::optional<double>& value) {
    return value ? QJsonValue(*value) : QJsonValue();
}

void printTable(const TableSpec& table) {
    printResult("\n" + tableMarkdown(table).trimmed().toStdString());
}

QJsonArray classesJson(const Predictions& predictions, const Metrics& metrics, const Schema& schema) {
    std::vector<QJsonObject> takenFor(metrics.classes.size());
    for (const auto& [pair, count] : confusionOf(predictions))
        takenFor[pair.first][QString::fromStdString(schema.classes[pair.second])] = count;
    QJsonArray classes;
    for (const ClassMetrics& each : metrics.classes)
        classes.append(QJsonObject{{"class", QString::fromStdString(schema.classes[classes.size()])},
                                   {"rows", each.rows},
                                   {"precision", jsonOf(each.precision)},
                                   {"recall", jsonOf(each.recall)},
                                   {"f1", jsonOf(each.f1)},
                                   {"roc_auc", jsonOf(each.rocArea)},
                                   {"average_precision", jsonOf(each.averagePrecision)},
                                   {"predicted_as", takenFor[classes.size()]}});
    return classes;
}

QJsonArray targetsJson(const Metrics& metrics, const Schema& schema) {
    QJsonArray targets;
    for (const TargetMetrics& each : metrics.targets)
        targets.append(QJsonObject{{"target", QString::fromStdString(schema.targets[targets.size()])},
                                   {"rmse", each.rmse},
                                   {"mae", each.mae},
                                   {"r2", jsonOf(each.r2)},
                                   {"coverage", jsonOf(each.coverage)},
                                   {"interval_width", jsonOf(each.width)}});
    return targets;
}

QJsonObject importanceJson(const Importance& importance, const Schema& schema) {
    QJsonArray inputs;
    for (const int input : rankedInputs(importance))
        inputs.append(QJsonObject{{"input", QString::fromStdString(inputName(importance, schema, input))},
                                  {"rise", importance.rise[input]},
                                  {"std", importance.shuffles > 1 ? importance.deviation[input] : QJsonValue()}});
    return {{"rows", importance.rows}, {"shuffles", importance.shuffles}, {"inputs", inputs}};
}

QJsonArray dependencesJson(const Dependences& dependences, const Schema& schema) {
    QJsonArray all;
    for (const Dependence& each : dependences.each) {
        QJsonArray inputs;
        for (size_t axis = 0; axis < each.inputs.size(); ++axis) {
            const Column& column = schema.inputs[each.inputs[axis]];
            QJsonArray values;
            for (const double value : each.grids[axis])
                values.append(column.categorical() ? QString::fromStdString(column.categories[size_t(value)])
                                                   : QJsonValue(value));
            inputs.append(QJsonObject{{"input", QString::fromStdString(column.name)}, {"values", values}});
        }
        QJsonObject means;
        for (Index output = 0; const std::string& name : schema.classes.empty() ? schema.targets : schema.classes) {
            QJsonArray values;
            std::ranges::copy(VectorD(each.means.col(output++)), std::back_inserter(values));
            means[QString::fromStdString(name)] = values;
        }
        all.append(QJsonObject{{"inputs", inputs}, {"means", means}, {"rows", each.rows}});
    }
    return all;
}

} // namespace

void addEvaluation(QJsonObject& object, const Assessment& assessment, const Schema& schema, bool perClass) {
    if (assessment.predictions.rows.empty())
        return;
    const Metrics metrics = metricsOf(assessment.predictions);
    if (schema.task == Task::Classification) {
        object["balanced_accuracy"] = jsonOf(metrics.balancedAccuracy);
        object["macro_f1"] = jsonOf(metrics.macroF1);
        object["roc_auc"] = jsonOf(metrics.rocArea);
        object["average_precision"] = jsonOf(metrics.averagePrecision);
        object["log_loss"] = jsonOf(metrics.logLoss);
        object["brier"] = jsonOf(metrics.brierScore);
        object["ece"] = jsonOf(metrics.calibrationError);
        if (perClass)
            object["per_class"] = classesJson(assessment.predictions, metrics, schema);
    } else {
        object["mae"] = jsonOf(metrics.mae);
        object["r2"] = jsonOf(metrics.r2);
        object["interval"] = metrics.level;
        object["coverage"] = jsonOf(metrics.coverage);
        object["interval_width"] = jsonOf(metrics.width);
        object["per_target"] = targetsJson(metrics, schema);
    }
    if (assessment.importance)
        object["importance"] = importanceJson(*assessment.importance, schema);
    if (assessment.dependences)
        object["dependence"] = dependencesJson(*assessment.dependences, schema);
}

void printEvaluation(const Assessment& assessment, const Schema& schema, bool perClass) {
    if (assessment.predictions.rows.empty())
        return;
    const Metrics metrics = metricsOf(assessment.predictions);
    printResult(metricsText(metrics).toStdString());
    if (perClass || metrics.targets.size() > 1)
        printTable(metricsTable(metrics, schema));
    if (assessment.importance) {
        TableSpec table = importanceTable(*assessment.importance, schema);
        if (table.rows.size() > mostPrintedInputs) {
            table.header.front() += QString(" (first %1 of %2)").arg(mostPrintedInputs).arg(table.rows.size());
            table.rows.resize(mostPrintedInputs);
        }
        printTable(table);
    }
    if (perClass || metrics.targets.size() > 1 || assessment.importance)
        printResult("");
}

} // namespace hebb
