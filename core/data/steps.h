#pragma once

#include "core/base/expression.h"
#include "core/data/dataset.h"
#include "core/data/read_options.h"

namespace hebb {

// A step is a line of text in ReadOptions::steps, such as "filter age >= 18" or "log income". To add one, append it and
// read the source again: in the window, with Document::editReading.

/// Rows from `first` to `last`, counted from 1.
struct RowRun {
    bool test = false; ///< In the test data.
    int first = 0;
    int last = 0;
};

/// What the text of a step says.
struct DataStep {
    enum Kind {
        Filter,   ///< filter CONDITION
        Derive,   ///< derive COLUMN = FORMULA
        Log,      ///< log COLUMN, or log COLUMN + 1
        Missing,  ///< missing COLUMN 0, -1
        Clip,     ///< clip COLUMN 0 to 100
        ClipEnds, ///< clip COLUMN 1%
        Bin,      ///< bin COLUMN 4
        Cut,      ///< cut COLUMN 18, 65
        Rename,   ///< rename COLUMN to NAME
        Merge,    ///< merge COLUMN a, b into NAME
        Drop,     ///< drop 3, 7-9, t2
        Keep,     ///< keep 3, 7-9, t2
    };

    /// Throws ExpressionError.
    explicit DataStep(std::string line);

    /// Whether a model must repeat it on new rows. The others choose rows, or are learned by a fit.
    [[nodiscard]] bool changesColumns() const { return !column.empty() && kind != ClipEnds && kind != Bin; }
    /// A logarithm renames its column too, so that no chart, form or export passes it off as the raw value.
    [[nodiscard]] bool renames() const { return kind == Rename || kind == Log; }
    /// The column that it leaves its result in.
    [[nodiscard]] const std::string& result() const { return renames() ? name : column; }
    /// Throws ExpressionError for a place in the text.
    [[noreturn]] void fail(size_t place, std::string cause) const;

    std::string text;
    Kind kind = Filter;
    std::string column;
    size_t columnPlace = 0;
    std::optional<Expression> formula; ///< Of the first two kinds.
    size_t formulaPlace = 0;
    std::vector<double> numbers; ///< The offset, the codes, the limits, the share, the count or the edges.
    std::vector<std::string> values;
    std::string name;
    std::vector<RowRun> rows;
};

/// A category as a step spells it: in quotes if it must be.
[[nodiscard]] std::string spelledValue(std::string_view value);

/// "under 18", "18 to 65" or "65 or more". Either end may be infinite.
[[nodiscard]] std::string rangeName(double least, double end);

/// The step's text, cut short if it is long.
[[nodiscard]] std::string shortStep(const std::string& step);
/// A sentence for each step that `data` was read with, on what it did.
[[nodiscard]] std::vector<std::string> describeSteps(const ReadOptions& options, const Dataset& data);

/// The options without one of their steps. If it renamed a column, those that name the column go back to its old name.
[[nodiscard]] ReadOptions withoutStep(ReadOptions options, size_t step);

/// The place of a row in its source, from 0, whatever the steps left out. Row r of the test data is at -1 - r.
[[nodiscard]] inline int sourceRow(const Dataset& data, int row) {
    return data.sourceRows.empty() ? row : data.sourceRows[row];
}

/// The options with a step that leaves out these rows of `data`, or all the others. The step names rows of the source,
/// so it means the same ones when other steps change.
[[nodiscard]] ReadOptions leavingOutRows(ReadOptions options, const Dataset& data, RowSpan rows);
[[nodiscard]] ReadOptions keepingRows(ReadOptions options, const Dataset& data, RowSpan rows);

} // namespace hebb
