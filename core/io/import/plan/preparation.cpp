#include "core/io/import/plan/preparation.h"

#include "core/io/files/names.h"
#include "core/io/import/plan/identifiers.h"
#include "core/io/import/plan/missing_codes.h"
#include "core/io/import/plan/step_runner.h"
#include "core/io/import/plan/table_sample.h"

#include <algorithm>
#include <ranges>

namespace hebb {
namespace {

auto isCalled(const std::string& name) {
    return [key = folded(name)](const std::string& other) { return folded(other) == key; };
}

/// Changes a schema to what it was before this step.
void undo(const DataStep& step, Schema& schema) {
    const auto input = std::ranges::find_if(schema.inputs, isCalled(step.result()), &Column::name);
    const auto target = std::ranges::find_if(schema.targets, isCalled(step.result()));
    const bool isInput = input != schema.inputs.end();
    const bool isTarget = target != schema.targets.end();
    if (step.renames()) {
        const auto own = std::ranges::find_if(schema.fileColumns, isCalled(step.column));
        const std::string& name = own == schema.fileColumns.end() ? step.column : *own;
        for (ColumnReading& column : schema.reading->columns)
            column.name = column.name == step.name ? name : column.name;
        if (isInput || isTarget)
            (isInput ? input->name : *target) = name;
    } else if (step.kind == DataStep::Merge && (isInput || isTarget)) {
        std::ranges::copy(step.values, std::back_inserter(isInput ? input->categories : schema.classes));
    } else if (step.kind == DataStep::Cut && isInput) {
        input->categories.clear();
    } else if (step.formula && isInput) {
        schema.inputs.erase(input);
        for (const Expression::Input& used : step.formula->inputs()) {
            const auto own = std::ranges::find_if(schema.fileColumns, isCalled(used.name));
            if (std::ranges::none_of(schema.inputs, isCalled(used.name), &Column::name))
                schema.inputs.push_back({own == schema.fileColumns.end() ? used.name : *own,
                                         std::vector(used.use == Expression::Input::Match ? 1 : 0, used.text)});
        }
    } else if (step.formula && isTarget && !step.formula->inputs().empty() &&
               std::ranges::none_of(step.formula->names(), isCalled(*target))) {
        *target = step.formula->inputs().front().name;
    }
}

/// Gives the columns that the file marks as targets the names that a model's steps know them by.
void nameMarkedTargets(Table& table, const Schema& schema) {
    auto name = schema.targets.begin();
    for (Field& field : table.fields)
        if (field.role == ColumnRole::Target && name != schema.targets.end()) {
            field.name = columnNamed(table, *name) < 0 ? *name : field.name;
            ++name;
        }
}

/// With rows gone, a column that numbered them could pass for a measurement.
void markCounters(Table& table, const std::vector<ColumnCounts>& counts) {
    for (int c = 0; c < table.columns(); ++c)
        if (counts[c].texts == 0 && identifierIn(table, c, ColumnType::Number, counts[c]).kind == IdKind::Counter)
            table.prepared[c].counter = table.fields[c].type != ColumnType::Date;
}

std::string effectOf(const DataStep& step, const StepCounts& count) {
    const std::string gaps = count.missing > 0 ? concat(", with no value in ", counted(count.missing, "row")) : "";
    switch (step.kind) {
    case DataStep::Derive:
        return "computes " + step.column + gaps;
    case DataStep::Log:
        return "takes the natural logarithm" + gaps;
    case DataStep::Missing:
        return "blanks " + counted(count.missing, "further value");
    case DataStep::Clip:
    case DataStep::Merge:
        return "changes " + counted(count.rows, "row");
    case DataStep::ClipEnds:
        return "each fit learns the limits from its training rows";
    case DataStep::Bin:
        return "each fit learns the edges from its training rows";
    case DataStep::Cut:
        return "makes " + counted(std::ssize(step.numbers) + 1, "band");
    case DataStep::Rename:
        return "renames the column";
    default:
        return concat("leaves out ", counted(count.rows, "row"),
                      count.missing > 0 ? concat(", ", count.missing, " for a missing value") : "");
    }
}

/// Leaves it to each fit to learn the quantiles of the column, under the name that it ends up with.
void askOfFits(std::span<const DataStep> steps, Dataset& data, std::string& effect) {
    const DataStep& step = steps.front();
    std::string name = step.column;
    for (const DataStep& later : steps)
        name = later.renames() && isCalled(name)(later.column) ? later.name : name;
    Schema& schema = data.schema;
    const auto input = std::ranges::find_if(schema.inputs, isCalled(name), &Column::name);
    if (std::ranges::any_of(schema.targets, isCalled(name)))
        step.fail(step.columnPlace,
                  concat("The target must be the same in every fold, so it takes fixed limits, as in \"",
                         step.kind == DataStep::Bin ? "cut " : "clip ", spelledName(step.column),
                         step.kind == DataStep::Bin ? " 10, 20" : " 0 to 100", "\"."));
    if (schema.image || (input != schema.inputs.end() && input->categorical()))
        step.fail(step.columnPlace, "This step needs a table's column of numbers.");
    if (input == schema.inputs.end())
        effect = "does nothing, since the column is no input";
    else if (step.kind == DataStep::Bin)
        input->bins = int(step.numbers[0]);
    else
        input->clippedShare = step.numbers[0] / 100;
}

} // namespace

Schema schemaBeforeSteps(Schema schema) {
    if (schema.reading)
        for (const std::string& step : std::views::reverse(schema.reading->steps))
            undo(DataStep(step), schema);
    return schema;
}

Preparation::Preparation(Table& table, const ReadRequest& request)
    : m_runner(std::make_unique<StepRunner>(request)), m_training(!request.schema), m_test(request.testSplit) {
    StepRunner& runner = *m_runner;
    const bool choosesRows =
        std::ranges::any_of(runner.steps, [](const DataStep& step) { return step.column.empty(); });
    if (!runner.steps.empty() && request.schema)
        nameMarkedTargets(table, schemaBeforeSteps(*request.schema));
    if (!runner.steps.empty() && !request.schema) {
        runner.columns.count(table);
        if (choosesRows)
            markCounters(table, runner.columns.counts());
        for (const Field& field : table.fields)
            m_fileColumns.push_back(field.name);
    }
    if (table.readPieces)
        table.readPieces = [&runner, read = table.readPieces, fields = table.fields, missing = request.options.missing,
                            settings = table.reading.settings, decimal = table.decimal,
                            source = table.source](const Control& control, const auto& take) {
            runner.restart();
            read(control, [&](Table piece) {
                blankValues(piece, missing);
                if (!runner.steps.empty()) {
                    piece.fields = fields;
                    piece.reading.settings = settings;
                    piece.decimal = decimal;
                    runner.run(piece, StepRunner::Part::Piece);
                }
                take(std::move(piece));
            });
            runner.requireRows(source);
        };
    if (runner.steps.empty())
        return;
    runner.run(table, table.readPieces ? StepRunner::Part::Sample : StepRunner::Part::Whole);
    if (!table.readPieces) {
        runner.requireRows(table.source);
    } else if (choosesRows) { // Categories and guesses must come from rows that stay.
        table.lines.clear();
        takeSample(table, request.control.quiet());
    }
}

Preparation::~Preparation() = default;

void Preparation::record(Dataset& data) const {
    const StepRunner& runner = *m_runner;
    const std::vector<DataStep>& steps = runner.steps;
    if (std::ssize(runner.keptRows) < runner.seenRows)
        data.sourceRows = runner.keptRows;
    for (size_t k = 0; k < steps.size(); ++k) {
        const DataStep& step = steps[k];
        std::string effect = effectOf(step, runner.counts[k]);
        if (m_training && step.changesColumns())
            data.schema.reading->steps.push_back(step.text);
        else if (m_training && !step.column.empty())
            askOfFits(std::span(steps).subspan(k), data, effect);
        else if (!m_training && (step.column.empty() ? runner.counts[k].rows : runner.counts[k].missing) > 0)
            data.notes.push_back(concat("The step ", inQuotes(step.text), " ", effect, "."));
        if (step.kind == DataStep::Log && !m_test && std::ranges::any_of(data.schema.targets, isCalled(step.name)))
            data.notes.push_back(concat("Scores are of ", inQuotes(step.name),
                                        ", a natural logarithm. Predictions for new rows are in the units of ",
                                        inQuotes(step.column), "."));
        data.reading.stepEffects.push_back(std::move(effect));
    }
    if (!m_training || steps.empty())
        return;
    runner.columns.store(*data.schema.reading);
    if (!data.schema.fileColumns.empty())
        data.schema.fileColumns = m_fileColumns;
}

} // namespace hebb
