#include "core/io/import/label_table.h"

#include "core/io/files/names.h"
#include "core/io/import/formats.h"
#include "core/io/import/images/image_names.h"
#include "core/io/import/plan/guess_target.h"
#include "core/io/import/tables/column_names.h"
#include "core/io/import/tables/columns.h"

#include <algorithm>

namespace hebb {
namespace {

/// A table of labels, and how its rows go with those of the inputs.
struct Labels {
    Table table;
    std::vector<int> columns; ///< Those to add.
    int inputKey = -1;        ///< The inputs' column of ids; -1 if rows go by their order.
    std::unordered_map<std::string, int> rowOfId;
    Rows rowOfImage; ///< Empty unless a column names the image files.

    /// Looks for a named column that the inputs have too, and whose values differ in every row.
    void findKey(const Table& inputs) {
        for (int c = 0; c < table.columns(); ++c) {
            const std::string name = folded(table.fields[c].name);
            const auto shared =
                std::ranges::find(inputs.fields, name, [](const Field& field) { return folded(field.name); });
            if (name.empty() && !table.positional && c == 0 && table.columns() > 1)
                continue; // A data frame's index.
            if (name.empty() || shared == inputs.fields.end() || table.columns() == 1) {
                columns.push_back(c);
            } else if (inputKey < 0 && std::ssize(tallyColumn(table, c, table.rows())) == table.rows()) {
                inputKey = int(shared - inputs.fields.begin());
                for (int row = 0; row < table.rows(); ++row)
                    rowOfId.emplace(table.texts.spell(table.cells(row, c)), row);
            }
        }
    }

    /// Those of the model, or else those with a name such as "label" or with none, or else the last.
    [[nodiscard]] std::vector<int> targets(const Schema* schema) const {
        std::vector<int> found;
        std::ranges::copy_if(columns, std::back_inserter(found), [&](int c) {
            return schema && std::ranges::count(schema->targets, folded(table.fields[c].name), folded) > 0;
        });
        if (found.empty())
            std::ranges::copy_if(columns, std::back_inserter(found), [this](int c) {
                const Field& field = table.fields[c];
                return field.role == ColumnRole::Target || table.positional || isTargetName(field.name);
            });
        return found.empty() ? std::vector{columns.back()} : found;
    }

    /// Columns of which exactly one is 1 in each row, and the others 0, become one column of their names.
    void joinOneHot() {
        const MatrixD flags = table.cells(Eigen::indexing::all, columns);
        if (columns.size() < 2 || !(flags.array() == 0 || flags.array() == 1).all() ||
            !(flags.rowwise().sum().array() == 1).all())
            return;
        for (Index row = 0; row < flags.rows(); ++row) {
            Index hot = 0;
            flags.row(row).maxCoeff(&hot);
            const std::string& name = table.fields[columns[hot]].name;
            table.cells(row, columns[0]) = name.empty() ? double(hot) : table.texts.cell(name);
        }
        columns.resize(1);
        table.fields[columns[0]] = {"class", ColumnType::Category};
    }

    /// Widens the cells of the inputs' rows from `first` on. Returns how many of them have a row of labels.
    int addTo(Table& rows, int first) const {
        const Index width = rows.cells.cols();
        rows.cells.conservativeResize(rows.rows(), width + std::ssize(columns));
        rows.cells.rightCols(std::ssize(columns)).setConstant(missingCell);
        int matched = 0;
        for (int row = 0; row < rows.rows(); ++row) {
            int own = first + row;
            if (inputKey >= 0) {
                const auto found = rowOfId.find(rows.texts.spell(rows.cells(row, inputKey)));
                own = found == rowOfId.end() ? table.rows() : found->second;
            }
            own = rowOfImage.empty() ? own : rowOfImage[row];
            if (own < 0 || own >= table.rows())
                continue;
            ++matched;
            for (Index k = 0; k < std::ssize(columns); ++k) {
                const double cell = table.cells(own, columns[k]);
                rows.cells(row, width + k) = isText(cell) ? rows.texts.cell(table.texts.text(cell)) : cell;
            }
        }
        return matched;
    }

    void requireMatch(const std::string& source, int rows, int matched) const {
        if (inputKey >= 0 && matched == 0)
            throw InputError(concat(table.source, ": none of its ids is in ", source, "."));
        if (inputKey < 0 && rowOfImage.empty() && rows != table.rows())
            throw InputError(concat(table.source, ": has ", counted(table.rows(), "row"), " of labels, but ", source,
                                    " has ", counted(rows, "row"), ", and they share no column of ids or file names."));
    }
};

} // namespace

void attachLabelTable(Table& table, const File& file, const ReadRequest& request) {
    const ReadOptions& options = request.options;
    ReadRequest own{.options = {.task = options.task,
                                .decimal = options.decimal,
                                .encoding = options.encoding,
                                .variable = "none",
                                .labels = "none"},
                    .control = request.control.quiet(),
                    .everyRow = true}; // A blank label must not shift those below it.
    const auto labels = std::make_shared<Labels>(Labels{readFile(file, own)});
    if (labels->table.rows() == 0 && !labels->table.readPieces)
        file.fail("holds no labels.");
    // In one column of words, the first is a name unless it comes again, or the number of rows needs it.
    if (labels->table.columns() == 1 && !labels->table.readPieces &&
        labels->table.reading.settings.contains("header")) {
        own.options.header = false;
        Table bare = readFile(file, own);
        if (isText(bare.cells(0, 0))) {
            own.options.header = tallyColumn(bare, 0, 0)[0].count == 1 &&
                                 bare.rows() != (table.readPieces ? table.rowsInPieces : table.rows());
            labels->table = *own.options.header ? readFile(file, own) : std::move(bare);
        }
    }
    if (labels->table.readPieces || labels->table.hasPixels())
        file.fail("is too large, or holds images, so it cannot be a table of labels.");
    labels->findKey(table);
    const NameColumn names = findNameColumn(table, labels->table);
    std::erase(labels->columns, names.column);
    if (labels->columns.empty())
        file.fail("has no column that ", table.source, " does not have too.");
    if (options.target.empty() && (request.schema ? request.schema->task : options.task) != Task::Regression)
        labels->joinOneHot();
    const std::vector<int> targets = options.target.empty() ? labels->targets(request.schema) : std::vector<int>();
    if (names.column >= 0)
        labels->rowOfImage = matchedRows(table, labels->table, names, targets);
    else if (labels->inputKey < 0 && request.schema && !request.everyRow) // They are those of the training rows.
        throw InputError(concat(table.source,
                                ": has no labels to test against. It shares no column of ids or file names with ",
                                file.name(), "."));
    else if (const auto split = table.reading.settings.find("stored-split");
             split != table.reading.settings.end() && split->second == "true")
        file.fail("its rows cannot be matched in order, since ", table.source, " has a test split. ",
                  mention("stored-split", "false"), " reads it as one list.");

    if (table.readPieces) {
        table.cells.resize(0, table.columns() + std::ssize(labels->columns));
        table.readPieces = [labels, read = table.readPieces, source = table.source](const Control& control,
                                                                                    const auto& take) {
            int rows = 0;
            int matched = 0;
            read(control, [&](Table piece) {
                matched += labels->addTo(piece, rows);
                rows += piece.rows();
                piece.fields.resize(piece.cells.cols());
                take(std::move(piece));
            });
            labels->requireMatch(source, rows, matched);
        };
    } else {
        labels->requireMatch(table.source, table.rows(), labels->addTo(table, 0));
    }
    for (Field& field : table.fields)
        if (field.role == ColumnRole::Target)
            field.role = ColumnRole::LeftOut;
    if (labels->inputKey >= 0)
        table.fields[labels->inputKey].role = ColumnRole::LeftOut;
    for (const int c : labels->columns) {
        Field& field = table.fields.emplace_back(labels->table.fields[c]);
        field.name = field.name.empty() ? "label" : field.name;
        // No label is an input, whichever is chosen as the target.
        field.role = std::ranges::count(targets, c) > 0 ? ColumnRole::Target : ColumnRole::LeftOut;
    }
    if (!targets.empty() && targets.size() < labels->columns.size() && !request.schema)
        table.notes.push_back(concat("Took ", inQuotes(labels->table.fields[targets[0]].name), " as the target; ",
                                     mention("target"), " chooses another."));
    table.record(&ReadOptions::encoding, options.encoding);
    table.record(&ReadOptions::decimal, options.decimal);
    table.reading.settings["labels"] = options.labels;
    table.notes.push_back(concat("The labels are from ", file.name(), ", matched by ",
                                 names.column >= 0      ? "file name"
                                 : labels->inputKey < 0 ? "their order"
                                                        : inQuotes(table.fields[labels->inputKey].name),
                                 "."));
}

} // namespace hebb
