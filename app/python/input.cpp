#include "app/python/input.h"

#include "core/io/import/arrays/array_table.h"
#include "core/io/import/read_source.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/header_names.h"
#include "core/io/import/tables/layout.h"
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
    table.record(&ReadOptions::header, !table.positional);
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
void nameAsInTraining(Table& table, const Schema& schema, Index targets) {
    const std::vector<std::string> names = columnsOfX(schema);
    if (!table.positional || std::ssize(names) + targets != table.columns())
        return;
    for (size_t c = 0; c < names.size(); ++c)
        table.fields[c].name = names[c];
    table.positional = false;
}

/// It uses up an array.
Table tableOf(Inputs& inputs, const Answers& answers, const ReadRequest& request) {
    // The codes of classes mean nothing to a model's schema.
    const MatrixD targets = request.schema && !answers.classes.empty() ? MatrixD() : answers.values;
    Array* const array = std::get_if<Array>(&inputs);
    Table table = array ? tableOf(std::move(*array), targets, request)
                        : tableOf(std::get<std::vector<FrameColumn>>(inputs), targets, request);
    for (Index k = 0; k < targets.cols(); ++k)
        table.fields.end()[k - targets.cols()] = {answers.names[k], ColumnType::Number, ColumnRole::Target};
    if (request.schema)
        nameAsInTraining(table, *request.schema, targets.cols());
    return table;
}

} // namespace

std::vector<std::string> columnsOfX(const Schema& schema) {
    std::vector<std::string> names = schema.fileColumns;
    std::erase_if(names, [&](const std::string& name) { return std::ranges::count(schema.targets, name) > 0; });
    return names;
}

Dataset datasetOf(Inputs inputs, const Answers& answers, ReadOptions options, const Schema* schema,
                  const Control& control) {
    if (const std::string* const path = std::get_if<std::string>(&inputs))
        return readSourceFor(*schema, *path, options, control);
    if (!schema)
        options.task = answers.names.empty()     ? Task::None
                       : answers.classes.empty() ? Task::Regression
                                                 : Task::Classification;
    const TableReader read = [&](const ReadRequest& request) { return tableOf(inputs, answers, request); };
    Dataset data = schema ? readSourceFor(*schema, read, options, control) : readSource(read, options, control);
    data.name = source;
    data.weights = answers.weights;
    if (!answers.classes.empty()) { // Python has told them apart already, and no two spellings may be merged.
        data.schema.classes = answers.classes;
        data.labels.assign(answers.values.data(), answers.values.data() + answers.values.size());
    }
    return data;
}

} // namespace hebb
