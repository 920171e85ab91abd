#include "app/python/input.h"

#include "core/data/check.h"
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

Dataset throughTable(Inputs inputs, const Answers& answers, const ReadOptions& options, const Schema* schema,
                     const Control& control) {
    const TableReader read = [&](const ReadRequest& request) { return tableOf(inputs, answers, request); };
    return schema ? readSourceFor(*schema, read, options, control) : readSource(read, options, control);
}

/// As the readers keep them: in bytes if they are all whole and fit, and with no infinity.
template <class Scalar>
Values pixelsOf(const Array& array) {
    const Index rows = array.shape.front();
    const auto all =
        Matrix<Scalar>::Map(reinterpret_cast<const Scalar*>(array.data()), rows, Index(array.count()) / rows);
    if constexpr (std::is_floating_point_v<Scalar>)
        if (!std::all_of(all.data(), all.data() + all.size(),
                         [](Scalar x) { return x >= 0 && x < 256 && x == int(x); }))
            return Matrix<Scalar>(all.unaryExpr([](Scalar x) { return std::isfinite(x) ? x : Scalar(NAN); }));
    return MatrixU8(all.template cast<std::uint8_t>());
}

Values pixelsOf(const Array& array) {
    return array.elementSize == 1               ? pixelsOf<std::uint8_t>(array)
           : array.elementSize == sizeof(float) ? pixelsOf<float>(array)
                                                : pixelsOf<double>(array);
}

/// A table of doubles would take as long as the fit. So of a long array only a sample is read; if that turns out to be
/// images that reading leaves as they are, the others are taken directly. The result lacks its labels and its check.
std::optional<Dataset> imagesAsTheyAre(const Inputs& inputs, const Answers& answers, const ReadOptions& options,
                                       const Schema* schema, const Control& control) {
    constexpr int sampleRows = 1000;
    const Array* const array = std::get_if<Array>(&inputs);
    const bool quantities = answers.classes.empty() && !answers.names.empty();
    const bool codes = !(schema ? storedOptions(schema) : options).missing.empty();
    if (!array || array->shape.front() < 4 * sampleRows || quantities || codes)
        return std::nullopt;
    if (array->elementSize == 1 && array->shape.size() > 2) // The reader copies these directly itself.
        return std::nullopt;
    const Index rows = array->shape.front();
    const size_t rowBytes = array->storage.size() / rows;
    Rows places = rowRange(0, sampleRows);
    std::string bytes;
    for (int& place : places) {
        place = int(place * rows / sampleRows);
        bytes.append(array->data() + place * rowBytes, rowBytes);
    }
    Array sample = *array;
    sample.shape.front() = sampleRows;
    sample.storage = File(source, std::move(bytes));
    Answers some{answers.names, answers.classes};
    if (!answers.classes.empty())
        some.values = answers.values(places, Eigen::indexing::all);

    Dataset data;
    try {
        data = throughTable(sample, some, options, schema, control.quiet());
    } catch (const InputError&) {
        return std::nullopt; // All the rows will say what is wrong, if anything is.
    }
    const auto same = []<class A, class B>(const Matrix<A>& read, const Matrix<B>& given) {
        return std::equal(read.data(), read.data() + read.size(), given.data(), given.data() + given.size());
    };
    if (!data.schema.image || !std::visit(same, data.values, pixelsOf(sample)))
        return std::nullopt;
    Dataset whole{.schema = std::move(data.schema),
                  .values = pixelsOf(*array),
                  .notes = std::move(data.notes),
                  .reading = std::move(data.reading)};
    if (whole.schema.task == Task::Classification)
        whole.labels.assign(rows, -1);
    else if (whole.schema.task == Task::Regression)
        whole.targets.setConstant(rows, whole.schema.outputs(), missingCell);
    return whole;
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
    std::optional<Dataset> images = imagesAsTheyAre(inputs, answers, options, schema, control);
    Dataset data = images ? std::move(*images) : throughTable(std::move(inputs), answers, options, schema, control);
    data.name = source;
    data.weights = answers.weights;
    if (!answers.classes.empty()) { // Python has told them apart already, and no two spellings may be merged.
        data.schema.classes = answers.classes;
        data.labels.assign(answers.values.data(), answers.values.data() + answers.values.size());
    }
    if (images && !schema)
        checkData(data, options, control.quiet());
    return data;
}

} // namespace hebb
