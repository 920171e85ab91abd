#include "core/io/images/image_rows.h"
#include "core/io/names.h"
#include "core/io/tables/cell_text.h"
#include "core/io/tables/plan.h"
#include "core/math/parallel.h"

#include <algorithm>

namespace hebb {
namespace {

std::vector<std::vector<std::string>> firstRows(const Table& table) {
    std::vector<std::vector<std::string>> rows(std::min({table.rows(), 50, 1 + 100'000 / (1 + table.columns())}));
    for (std::size_t r = 0; r < rows.size(); ++r)
        for (int c = 0; c < table.columns(); ++c) {
            const double cell = table.cells(Index(r), c);
            const bool date = table.fields[c].type == ColumnType::Date && !std::isnan(cell);
            rows[r].push_back(date ? dateText(cell) : table.texts.spell(cell));
        }
    return rows;
}

/// Codes a column, and says which of its values a model has not seen.
void encode(Table& table, int column, std::vector<std::string>& categories, int most) {
    const std::ptrdiff_t known = std::ssize(categories);
    convertToCodes(table, column, categories, known > 0 ? std::max(most, table.rows()) : most);
    if (known > 0 && std::ssize(categories) > known)
        table.notes.push_back(concat(inQuotes(table.fields[column].name),
                                     " has values that the training data did not: ",
                                     shortList({categories.begin() + known, categories.end()}), "."));
}

std::vector<int> codesIn(const Table& table, int column) {
    std::vector<int> codes;
    codes.reserve(table.rows());
    for (const double code : table.cells.col(column))
        codes.push_back(std::isnan(code) ? -1 : int(code));
    return codes;
}

void takeTargets(Table& table, const Plan& plan, Dataset& data) {
    if (plan.task == Task::Classification && plan.targets.empty()) {
        data.labels.assign(table.rows(), -1);
    } else if (plan.task == Task::Classification) {
        encode(table, plan.targets[0], data.schema.classes, mostClasses);
        data.labels = codesIn(table, plan.targets[0]);
    } else if (plan.task == Task::Regression) {
        data.targets.setConstant(table.rows(), Index(data.schema.targets.size()), missingCell);
        for (std::size_t t = 0; t < plan.targets.size(); ++t)
            data.targets.col(Index(t)) = table.cells.col(plan.targets[t]);
    }
    int without = 0;
    for (int row = 0; row < table.rows() && !plan.targets.empty(); ++row)
        without += !data.hasTarget(row);
    if (without > 0)
        table.notes.push_back(concat(counted(without, "row"), without == 1 ? " has" : " have",
                                     " no target, and cannot be trained on or scored."));
}

void takeGroups(Table& table, int column, Dataset& data) {
    std::vector<std::string> names;
    convertToCodes(table, column, names, table.rows());
    data.groups = codesIn(table, column);
    int next = int(names.size());
    for (int& code : data.groups)
        code = code < 0 ? next++ : code;
}

template <class Scalar>
Matrix<Scalar> gathered(const MatrixD& cells, const std::vector<int>& columns) {
    Matrix<Scalar> values(cells.rows(), std::ssize(columns));
    parallelBlocks(cells.rows(), 256, [&](Index first, Index size) {
        for (Index row = first; row < first + size; ++row)
            for (Index k = 0; k < values.cols(); ++k)
                values(row, k) = Scalar(cells(row, columns[k]));
    });
    return values;
}

/// The inputs are packed to the front of the table's own storage, which the data set then takes over.
MatrixD gatheredInPlace(MatrixD cells, const std::vector<int>& columns) {
    const Index width = std::ssize(columns);
    VectorD buffer(width);
    for (Index row = 0; row < cells.rows(); ++row) {
        for (Index k = 0; k < width; ++k)
            buffer[k] = cells(row, columns[k]);
        std::copy_n(buffer.data(), width, cells.data() + row * width);
    }
    shrinkInPlace(cells, cells.rows(), width);
    return cells;
}

bool areBytes(const MatrixD& cells, const std::vector<int>& columns) {
    for (Index row = 0; row < cells.rows(); ++row)
        for (const int c : columns)
            if (const double value = cells(row, c);
                std::isnan(value) || value < 0 || value > 255 || value != int(value))
                return false;
    return true;
}

} // namespace

Dataset buildDataset(Table table, Plan plan, const ReadOptions& options, const Schema* known) {
    Dataset data{.schema = known ? *known : Schema{.image = plan.image, .task = plan.task}};
    Schema& schema = data.schema;
    table.reading.firstRows = firstRows(table);
    if (!known) {
        for (const int c : plan.inputs)
            schema.inputs.push_back({table.fields[c].name});
        for (const int c : plan.targets)
            schema.targets.push_back(table.fields[c].name);
        for (int c = 0; c < table.columns() && !table.hasPixels(); ++c)
            schema.fileColumns.push_back(table.fields[c].name);
    }
    for (int c = 0; c < table.columns(); ++c) {
        const SourceColumn& column = plan.columns[c];
        if (column.role == ColumnRole::Group)
            takeGroups(table, c, data);
        else if (column.role != ColumnRole::LeftOut && column.type != ColumnType::Category && plan.counts[c].texts > 0)
            convertToNumbers(table, c, options);
    }
    for (std::size_t k = 0; k < plan.inputs.size(); ++k)
        if (plan.columns[plan.inputs[k]].type == ColumnType::Category)
            encode(table, plan.inputs[k], schema.inputs[k].categories, mostCategories);
    takeTargets(table, plan, data);

    if (table.hasPixels()) {
        schema.inputs = pixelColumns(*table.image);
        data.values = std::move(table.pixels);
    } else if (plan.image && areBytes(table.cells, plan.inputs)) {
        data.values = gathered<std::uint8_t>(table.cells, plan.inputs);
    } else if (table.singlePrecision) {
        data.values = gathered<float>(table.cells, plan.inputs);
    } else {
        data.values = gatheredInPlace(std::move(table.cells), plan.inputs);
    }
    data.rowNames = std::move(table.rowNames);
    data.testRows = table.testRows;
    data.notes = std::move(table.notes);
    data.reading = std::move(table.reading);
    data.reading.columns = std::move(plan.columns);
    return data;
}

} // namespace hebb
