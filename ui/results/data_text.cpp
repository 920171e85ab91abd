#include "ui/results/data_text.h"

#include "core/base/text.h"
#include "core/data/check.h"
#include "core/data/timeline.h"
#include "core/io/files/names.h"
#include "core/io/import/series/clock.h"
#include "ui/results/option_words.h"

namespace hebb {

QString describeShape(const Dataset& data) {
    const Schema& schema = data.schema;
    std::string text = counted(data.rows() - data.testRows, "row");
    if (data.testRows > 0)
        text += concat(" and ", data.testRows, " to test on");
    text += schema.image ? concat(", ", schema.image->channels == 3 ? "colour" : "grey", " images of ",
                                  schema.image->width, "x", schema.image->height)
                         : ", " + counted(data.columns(), "input");
    if (schema.task == Task::Classification)
        text += concat(". Target: ", schema.targets[0], ", with ", schema.classes.size(),
                       schema.classes.size() == 1 ? " class." : " classes.");
    else if (schema.forecast)
        text += concat(". Forecast of ", shortList(schema.targets, 4), ", ",
                       stepText(schema.forecast->horizon, *schema.forecast), " ahead.");
    else
        text += schema.task == Task::Regression ? concat(". Regression on ", shortList(schema.targets, 4), ".")
                                                : ". No target.";
    return QString::fromStdString(text);
}

QString describeFlaws(const Summary& summary) {
    return QString::fromStdString(concat(
        "Missing values: ", summary.missing, ". Constant inputs: ", summary.constantInputs,
        ". Duplicate rows: ", summary.duplicateRows, ".",
        summary.rowsWithoutTarget > 0 ? concat(" Rows without a target: ", summary.rowsWithoutTarget, ".") : ""));
}

QString describeNotes(const Dataset& data, const Protocol& protocol) {
    std::vector<std::string> lines;
    std::ranges::transform(findingsUnder(data, protocol), std::back_inserter(lines), &Finding::message);
    lines.insert(lines.end(), data.notes.begin(), data.notes.end());
    return withLabels(QString::fromStdString(joinList(lines, "\n")));
}

QString targetText(const Dataset& data, int row) {
    if (data.schema.task == Task::None || !data.hasTarget(row))
        return {};
    return QString::fromStdString(data.schema.task == Task::Classification ? data.schema.classes[data.labels[row]]
                                                                           : roundedNumber(actualTarget(data, row, 0)));
}

} // namespace hebb
