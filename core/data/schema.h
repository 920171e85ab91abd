#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hebb {

enum class Task { Classification, Regression, None };
enum class DateOrder { DayFirst, MonthFirst };

/// In the order of Task.
inline const std::vector<std::string>& taskNames() {
    static const std::vector<std::string> names{"classification", "regression", "none"};
    return names;
}

/// Pixels run row by row from the top left, with a pixel's channels (1 grey, 3 RGB) side by side.
struct ImageShape {
    int width = 0;
    int height = 0;
    int channels = 1;

    [[nodiscard]] int values() const { return width * height * channels; }
    bool operator==(const ImageShape&) const = default;
};

struct Column {
    std::string name;
    std::vector<std::string> categories; ///< Empty for a number; otherwise a value is an index into these.
    // These two are learned from the training rows of each fit.
    double clippedShare = 0; ///< A number is clamped to the quantiles that cut off this share at each end.
    int bins = 0;            ///< A number is replaced by which of so many equally full bins it lies in.

    [[nodiscard]] bool categorical() const { return !categories.empty(); }
    bool operator==(const Column&) const = default;
};

/// How the cells of a column were written in the training file.
struct ColumnReading {
    std::string name;
    bool date = false;
    std::optional<DateOrder> dateOrder;
    std::string unit;                 ///< What most of its numbers came with: "kg", "%", "$".
    std::vector<double> missingCodes; ///< Numbers that were found to stand for a missing value.
    bool verbatim = false;            ///< Its categories are taken exactly as typed.
    std::vector<std::string> cycles;  ///< Of a date: which of "hour", "weekday" and "season" are inputs too.

    bool operator==(const ColumnReading&) const = default;
};

/// How the training file was read. New rows are read in the same way.
struct StoredReading {
    /// Read options by name, given or guessed: separator, decimal, missing, image-size and pixel-order.
    std::map<std::string, std::string> options;
    std::vector<ColumnReading> columns;     ///< Those that are not plain numbers or categories.
    bool unitRows = false;                  ///< Rows of units or types stood under the names.
    std::vector<std::string> steps;         ///< Those that make or change columns: see steps.h.
    std::vector<ColumnReading> stepColumns; ///< The columns of the file that steps read as numbers.

    bool operator==(const StoredReading&) const = default;
};

/// What one step of a series counts. Uneven times are counted in rows.
enum class TimeUnit { Row, Fixed, BusinessDay, Month };
/// The naive forecast that a model corrects.
enum class Anchor { Last, Mean, Drift, Season, SeasonAndChange };

/// How the rows of a table became forecasts: see timeline.h.
struct Forecasting {
    int horizon = 1;
    std::vector<std::string> time; ///< Its columns. Without any, the order of the rows stands for it.
    bool dates = false;            ///< Times are in days, as dates are.
    TimeUnit unit = TimeUnit::Row;
    double step = 1;
    std::vector<std::string> series; ///< The columns that tell one series from another.

    std::vector<int> lags; ///< In ascending order. 1 is the last known value.
    int window = 0;        ///< The mean of so many last values is an input, unless this is 0.
    int season = 0;        ///< In steps, or 0 for none.
    Anchor anchor = Anchor::Last;
    std::vector<std::string> cycles; ///< Those of the time that are inputs: see ColumnReading::cycles.

    std::vector<Column> columns; ///< The inputs of the table itself.
    std::vector<std::string> knownAhead;
    std::vector<std::string> trending; ///< The targets and columns of which only changes are inputs.

    bool operator==(const Forecasting&) const = default;
};

/// What the columns of a data set mean. A model keeps it, to read new files in the same way. Text is UTF-8.
struct Schema {
    std::vector<Column> inputs; ///< One per column of values, pixels too.
    std::optional<ImageShape> image;
    Task task = Task::None;
    std::vector<std::string> targets; ///< One name for classification, one or more for regression.
    std::vector<std::string> classes;
    /// A table's columns in the order of its file, used or not: they place the columns of a file with no header.
    std::vector<std::string> fileColumns;
    std::optional<StoredReading> reading; ///< Absent from files of format version 1.
    std::optional<Forecasting> forecast;  ///< With it, a target is the difference from its anchor.

    /// The width of the readout.
    [[nodiscard]] int outputs() const { return int(task == Task::Classification ? classes.size() : targets.size()); }
    bool operator==(const Schema&) const = default;
};

} // namespace hebb
