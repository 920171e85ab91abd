#include "app/python/input.h"

#include "core/data/check.h"
#include "core/io/import/arrays/array_table.h"
#include "core/io/import/plan/interpret.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/header_names.h"
#include "core/io/import/tables/layout.h"
#include "core/io/read_dataset.h"
#include "core/math/parallel.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr const char* source = "X";

Table tableOf(Array inputs, const MatrixD& targets, ReadRequest request) {
    request.options.variable = inputs.name = source;
    request.options.labels = targets.size() > 0 ? "y" : "none";
    request.options.samplesIn = Along::EachRow;
    ArraySet set{.source = source};
    set.arrays.push_back(std::move(inputs));
    if (targets.size() > 0)
        set.arrays.push_back(
            {.name = "y",
             .shape = {targets.rows(), targets.cols()},
             .storage = File("y", {reinterpret_cast<const char*>(targets.data()), targets.size() * sizeof(double)})});
    return tableOfArrays(std::move(set), request);
}

/// The texts of the first rows, from which the reader of files too tells whether NA is a category.
std::vector<TextRow> firstTexts(const std::vector<FrameColumn>& columns) {
    std::vector<TextRow> rows(std::min<size_t>(columns.front().values.size(), 200));
    for (size_t row = 0; row < rows.size(); ++row)
        for (const FrameColumn& column : columns) {
            const double code = column.values[row];
            rows[row].cells.push_back(column.texts.empty() || std::isnan(code) ? "" : column.texts[size_t(code)]);
        }
    return rows;
}

double cellOf(std::string_view text, const Field& field, const ReadOptions& options, TextPool& texts) {
    text = trimmed(text);
    if (isMissingText(field, text))
        return missingCell;
    const auto number = field.verbatim || options.decimal == DecimalMark::Comma ? std::nullopt : parseNumber(text);
    return number && std::isfinite(*number) ? *number : texts.cell(text);
}

Table tableOf(const std::vector<FrameColumn>& columns, const MatrixD& targets, const ReadRequest& request) {
    Table table{.source = source, .positional = columns.front().name.empty()};
    for (const FrameColumn& column : columns)
        table.fields.push_back({std::string(trimmed(column.name)), column.type});
    markTextFields(table.fields, firstTexts(columns), request);
    std::vector<std::vector<double>> cellsOfTexts(columns.size());
    for (size_t c = 0; c < columns.size(); ++c) {
        // Numbers that were read as a file's categories are matched with their spellings later.
        table.fields[c].verbatim = table.fields[c].verbatim && !columns[c].texts.empty();
        for (const std::string& text : columns[c].texts)
            cellsOfTexts[c].push_back(cellOf(text, table.fields[c], request.options, table.texts));
    }
    table.fields.resize(columns.size() + targets.cols(), {.role = ColumnRole::Target});
    table.allocate(double(columns.front().values.size()));
    parallelBlocks(table.rows(), 128, [&](Index first, Index count) {
        for (Index c = 0; c < std::ssize(columns); ++c) {
            const double origin = columns[c].type == ColumnType::Date ? daysAtUnixEpoch : 0;
            for (Index row = first; row < first + count; ++row) {
                const double value = columns[c].values[row];
                table.cells(row, c) = !std::isfinite(value)     ? missingCell
                                      : cellsOfTexts[c].empty() ? value + origin
                                                                : cellsOfTexts[c][size_t(value)];
            }
        }
    });
    if (targets.size() > 0)
        table.cells.rightCols(targets.cols()) = targets;
    return table;
}

/// Unlike a file with no header, X never holds the target. So if it is as wide as in training, its columns are those.
void nameByPosition(Table& table, const Schema& schema) {
    std::vector<std::string> names = schema.fileColumns;
    std::erase_if(names, [&](const std::string& name) { return std::ranges::count(schema.targets, name) > 0; });
    if (!table.positional || names.size() != table.fields.size())
        return;
    for (size_t c = 0; c < names.size(); ++c)
        table.fields[c].name = std::move(names[c]);
    table.positional = false;
}

Table tableOf(Inputs inputs, const MatrixD& targets, const ReadRequest& request) {
    if (Array* const array = std::get_if<Array>(&inputs))
        return tableOf(std::move(*array), targets, request);
    return tableOf(std::get<std::vector<FrameColumn>>(inputs), targets, request);
}

/// Python has told the classes apart already, and no two spellings may be merged.
void setClasses(Dataset& data, const Answers& answers) {
    data.schema.classes = answers.classes;
    data.labels.assign(answers.values.data(), answers.values.data() + answers.values.size());
}

Dataset newRows(Inputs inputs, const Answers& answers, const ReadRequest& request) {
    if (const std::string* const path = std::get_if<std::string>(&inputs))
        return readDatasetFor(*request.schema, *path, {}, request.control);
    Table table = tableOf(std::move(inputs), {}, request);
    nameByPosition(table, *request.schema);
    Dataset data = interpret(std::move(table), request);
    if (!answers.classes.empty())
        setClasses(data, answers);
    else if (answers.values.size() > 0)
        data.targets = answers.values;
    return data;
}

Dataset trainingRows(Inputs inputs, const Answers& answers, const ReadRequest& request) {
    Table table = tableOf(std::move(inputs), answers.values, request);
    for (auto field = table.fields.end() - std::ssize(answers.names); const std::string& name : answers.names)
        *field++ = {name, ColumnType::Number, ColumnRole::Target};
    Dataset data = interpret(std::move(table), request);
    if (!answers.classes.empty())
        setClasses(data, answers);
    checkData(data, request.options, request.control.quiet());
    return data;
}

} // namespace

Dataset datasetOf(Inputs inputs, const Answers& answers, ReadOptions options, const Schema* schema,
                  const Control& control) {
    if (!schema)
        options.task = answers.names.empty()     ? Task::None
                       : answers.classes.empty() ? Task::Regression
                                                 : Task::Classification;
    const ReadRequest request{.options = std::move(options), .control = control, .schema = schema, .everyRow = true};
    Dataset data = (schema ? newRows : trainingRows)(std::move(inputs), answers, request);
    data.name = source;
    data.weights = answers.weights;
    return data;
}

} // namespace hebb
