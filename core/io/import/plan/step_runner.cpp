#include "core/io/import/plan/step_runner.h"

#include "core/io/files/names.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hebb {
namespace {

/// The columns that a step reads.
std::vector<std::string> namesReadBy(const DataStep& step) {
    return step.formula ? step.formula->names() : std::vector{step.column};
}

/// Replaces numbers by the names of their bands. Those are numbered, which keeps them in order.
void cutIntoBands(std::vector<double>& values, const std::vector<double>& edges, TextPool& texts) {
    std::vector<double> bands(edges.size() + 1);
    for (size_t k = 0; k < bands.size(); ++k)
        bands[k] = texts.cell(
            concat(k + 1, ": ", rangeName(k > 0 ? edges[k - 1] : -INFINITY, k < edges.size() ? edges[k] : INFINITY)));
    for (double& value : values)
        value = std::isnan(value) ? value : bands[std::ranges::upper_bound(edges, value) - edges.begin()];
}

int addColumn(Table& table, const std::string& name) {
    const int column = table.columns();
    requireSize(table.source, table.rows(), column + 1, sizeof(double));
    table.cells.conservativeResize(table.rows(), column + 1);
    table.fields.push_back({.name = name});
    table.prepared[column].added = true;
    return column;
}

} // namespace

StepRunner::StepRunner(const ReadRequest& request)
    : steps(request.options.steps.begin(), request.options.steps.end()), given(steps.size()), columns(request),
      m_schema(request.schema), m_test(request.testSplit), m_forecast(request.options.horizon.has_value()) {
    if (m_schema && m_schema->reading && !m_test)
        for (const std::string& step : m_schema->reading->steps)
            steps.emplace_back(step);
    restart();
}

void StepRunner::restart() {
    counts.assign(steps.size(), {});
    keptRows.clear();
    seenRows = 0;
}

void StepRunner::run(Table& table, Part part) {
    m_part = part;
    m_kept.assign(table.rows(), true);
    m_lacking.clear();
    for (size_t k = 0; k < steps.size(); ++k) {
        const DataStep& step = steps[k];
        if (k >= given && !canRun(table, step))
            continue;
        // What there is to say of a column's cells is said when the data set is built, if they are still there.
        const size_t notes = table.notes.size();
        const bool replaces = step.changesColumns() && columnNamed(table, step.column) >= 0;
        try {
            runStep(table, step, counts[k]);
        } catch (const InputError& error) {
            throw InputError(concat(error.what(), "\n  in the step: ", shortStep(step.text)));
        }
        table.notes.resize(replaces ? table.notes.size() : notes);
    }
    for (const Column& input : m_lacking.empty() ? std::span<const Column>() : m_schema->inputs)
        if (const auto lacking = m_lacking.find(folded(input.name)); lacking != m_lacking.end())
            throw InputError(concat(table.source, ": the model needs the column ", inQuotes(lacking->second),
                                    ", which the file does not have."));
    if (part == Part::Sample)
        return;
    for (int row = 0; row < table.rows(); ++row)
        if (m_kept[row])
            keptRows.push_back(seenRows + row);
    seenRows += table.rows();
    if (std::find(m_kept.begin(), m_kept.end(), false) != m_kept.end())
        table.keepRows([this](int row) { return m_kept[row]; });
}

/// New rows need not have the target, nor any column that the model left out.
bool StepRunner::canRun(Table& table, const DataStep& step) {
    const std::string result = folded(step.result());
    for (const std::string& name : namesReadBy(step)) {
        const auto lacking = m_lacking.find(folded(name));
        if (lacking == m_lacking.end() && columnNamed(table, name) >= 0)
            continue;
        // A file that has a column of the step's own making has been prepared already.
        const int column = columnNamed(table, step.result());
        if (column >= 0 && std::ranges::count(m_schema->fileColumns, result, folded) == 0)
            return false;
        m_lacking[result] = lacking == m_lacking.end() ? name : lacking->second;
        if (column >= 0) // A target is not scored on another scale.
            table.cells.col(column).setConstant(missingCell);
        return false;
    }
    m_lacking.erase(result);
    return true;
}

void StepRunner::requireRows(const std::string& source) const {
    for (const DataStep& step : steps)
        for (const RowRun& rows : step.rows)
            if (rows.test == m_test && rows.last > seenRows + m_forecast)
                throw InputError(concat(source, ": has ", counted(seenRows, "row"), ", but the step ",
                                        inQuotes(step.text), " names row ", rows.last, "."));
    for (size_t k = steps.size(); keptRows.empty() && k-- > 0;)
        if (steps[k].column.empty() && counts[k].rows > 0)
            throw InputError(concat(source, ": no row is left after the step ", inQuotes(steps[k].text), "."));
}

int StepRunner::columnOf(const Table& table, const DataStep& step, const std::string& name, size_t place) const {
    const int column = columnNamed(table, name);
    if (column >= 0)
        return column;
    std::vector<std::string> names(table.columns());
    std::ranges::transform(table.fields, names.begin(), [](const Field& field) { return spelledName(field.name); });
    for (const auto& [c, prepared] : table.prepared)
        if (!prepared.fileName.empty() && folded(prepared.fileName) == folded(name))
            step.fail(place, concat("After an earlier step, this column is ", names[c], "."));
    const bool value = std::ranges::count(table.texts.all(), name) > 0;
    step.fail(place, concat(table.source, " has no column ", inQuotes(name), ". ",
                            value ? "A value goes in quotes." : concat("Its columns are ", shortList(names, 20), ".")));
}

/// A value that no row of the training data has was mistyped.
void StepRunner::requireValue(const Table& table, const DataStep& step, int column, const std::string& value,
                              size_t place) const {
    if (m_schema || m_part != Part::Whole || std::ranges::count(StepColumns::matches(table, column, {value}), 1) > 0)
        return;
    std::vector<std::string> values;
    for (const Tally& tally : tallyColumn(table, column, mostCategories))
        values.push_back(table.texts.spell(tally.cell));
    step.fail(place, concat("No row has ", inQuotes(value), " in ", inQuotes(table.fields[column].name),
                            ". Its values are ", shortList(values, 12), "."));
}

std::vector<double> StepRunner::evaluate(Table& table, const DataStep& step, std::set<int>& sources) {
    const std::vector<Expression::Input>& inputs = step.formula->inputs();
    std::vector<std::vector<double>> arrays(inputs.size());
    std::vector<Expression::Value> values(inputs.size());
    for (const Expression::Input& input : inputs) // A wrong name is told before what it makes of the others.
        sources.insert(columnOf(table, step, input.name, step.formulaPlace + input.position));
    for (size_t k = 0; k < inputs.size(); ++k) {
        const size_t place = step.formulaPlace + inputs[k].position;
        const int column = columnNamed(table, inputs[k].name);
        values[k] = std::span<const double>(arrays[k] = columns.values(table, column, inputs[k]));
        if (inputs[k].use == Expression::Input::Match && std::ranges::count(arrays[k], 0) == 0)
            requireValue(table, step, column, inputs[k].text, place);
    }
    std::vector<double> results(table.rows());
    step.formula->evaluate(values, std::span(results));
    return results;
}

void StepRunner::runStep(Table& table, const DataStep& step, StepCounts& count) {
    if (step.column.empty())
        return chooseRows(table, step, count);
    if (step.kind == DataStep::Derive)
        return compute(table, step, count);
    const int column = columnOf(table, step, step.column, step.columnPlace);
    if (step.kind == DataStep::Merge)
        merge(table, step, column, count);
    else if (step.changesColumns() && step.kind != DataStep::Rename)
        compute(table, step, count);
    if (step.renames()) {
        if (const int other = columnNamed(table, step.name); other >= 0 && other != column)
            step.fail(step.columnPlace,
                      concat(table.source, " has a column ", inQuotes(table.fields[other].name), " already."));
        std::string& fileName = table.prepared[column].fileName;
        fileName = fileName.empty() ? table.fields[column].name : fileName;
        table.fields[column].name = step.name;
    }
}

void StepRunner::chooseRows(Table& table, const DataStep& step, StepCounts& count) {
    std::vector<double> keep;
    if (std::set<int> sources; step.formula) {
        keep = evaluate(table, step, sources);
    } else {
        // A list that names no row of this source leaves it whole.
        const bool listedStay = step.kind == DataStep::Keep;
        keep.assign(table.rows(), !listedStay || std::ranges::count(step.rows, m_test, &RowRun::test) == 0);
        for (const RowRun& rows : step.rows)
            for (int row = std::max(0, rows.first - 1 - seenRows);
                 rows.test == m_test && row < std::min(table.rows(), rows.last - seenRows); ++row)
                keep[row] = listedStay;
    }
    for (int row = 0; row < table.rows(); ++row)
        if (m_kept[row] && (keep[row] == 0 || std::isnan(keep[row]))) {
            m_kept[row] = false;
            ++count.rows;
            count.missing += std::isnan(keep[row]);
        }
}

void StepRunner::compute(Table& table, const DataStep& step, StepCounts& count) {
    int column = columnNamed(table, step.column);
    std::set<int> sources;
    std::vector<double> values = step.formula ? evaluate(table, step, sources) : columns.numbers(table, column);
    const double largest =
        table.singlePrecision ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
    for (int row = 0; row < table.rows(); ++row) {
        double& value = values[row];
        const double before = value;
        const auto isCode = [&](double code) {
            return table.singlePrecision ? float(code) == float(before) : code == before;
        };
        if (step.kind == DataStep::Log)
            value = std::log(value + (step.numbers.empty() ? 0 : step.numbers[0]));
        else if (step.kind == DataStep::Missing && std::ranges::any_of(step.numbers, isCode))
            value = missingCell;
        else if (step.kind == DataStep::Clip)
            value = std::clamp(value, step.numbers[0], step.numbers[1]);
        // Arithmetic may leave any bits in a NaN, and some of those stand for texts.
        value = std::abs(value) <= largest ? value : missingCell;
        const bool lost = m_kept[row] && std::isnan(value) && (step.formula || !std::isnan(before));
        if (lost && step.kind == DataStep::Log && !m_schema && m_part != Part::Sample &&
            row < table.rows() - table.testRows)
            throw InputError(concat(table.source, ", ", table.place(row), ": ", inQuotes(step.column), " is ", before,
                                    ", which has no logarithm. Add to it first, as in \"log ", spelledName(step.column),
                                    " + ", exactNumber(1 - std::floor(before)), "\", or leave such rows out."));
        count.missing += lost;
        count.rows += m_kept[row] && !std::isnan(before) && value != before;
    }
    if (step.kind == DataStep::Cut)
        cutIntoBands(values, step.numbers, table.texts);
    if (!step.formula)
        sources.insert(column);
    for (const int source : std::set(sources))
        sources.insert(table.preparedColumn(source).sources.begin(), table.preparedColumn(source).sources.end());
    column = column < 0 ? addColumn(table, step.column) : column;
    std::ranges::copy(values, table.cells.col(column).begin());

    // A condition has no declared type, so that as a target it is taken for two classes.
    Field& field = table.fields[column];
    field = {field.name, step.kind == DataStep::Cut ? std::optional(ColumnType::Category) : std::nullopt, field.role};
    PreparedColumn& prepared = table.prepared[column];
    prepared.computed = true;
    prepared.counter = false;
    prepared.sources = std::move(sources);
    prepared.missingCodes = prepared.missingCodes.value_or(std::vector<double>());
}

void StepRunner::merge(Table& table, const DataStep& step, int column, StepCounts& count) {
    for (const std::string& value : step.values)
        requireValue(table, step, column, value,
                     std::min(step.text.size(), step.text.find(value, step.columnPlace + step.column.size())));
    if (!m_schema && m_part != Part::Piece && columns.type(table, column) != ColumnType::Category)
        table.fields[column].type = ColumnType::Category;
    const double number = parseNumber(step.name).value_or(NAN);
    const bool plain = std::isfinite(number) && exactNumber(number) == step.name && !table.fields[column].verbatim;
    const double merged = plain ? number : table.texts.cell(step.name);
    const std::vector<double> matches = StepColumns::matches(table, column, step.values);
    for (int row = 0; row < table.rows(); ++row)
        if (matches[row] == 1) {
            table.cells(row, column) = merged;
            count.rows += m_kept[row];
        }
}

} // namespace hebb
