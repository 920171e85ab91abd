#pragma once

#include "core/base/control.h"
#include "ui/lessons/material/lesson_state.h"

// A user's files, cut down to what a lesson can show.
namespace hebb {

/// An image file in grey, upright, and scaled to between leastPictureSide and mostPictureSide each way. Throws
/// InputError.
[[nodiscard]] Picture readPicture(const std::string& path);

/// At most mostLessonPoints rows of a table, drawn evenly and shuffled.
struct OwnTable {
    struct Column {
        std::string name;
        std::vector<double> values; ///< NaN is missing.
    };
    std::vector<Column> numbers; ///< At least two. Each varies.
    std::vector<Column> classes; ///< Ways to part the rows in two, such as "species = setosa". Values are 0 or 1.
};

/// Reads whatever the workbench reads. Throws InputError.
[[nodiscard]] OwnTable readOwnTable(const std::string& path, const Control& control = {});

// Both centre each column and rein in its outliers. Columns share one scale, so that a cloud keeps its shape, unless
// their units are plainly not the same.

/// The columns that vary most. A missing value becomes its column's mean.
[[nodiscard]] LessonTable scaledTable(const OwnTable& table);
/// The rows that have both numbers, within pointReach. `classes` is an index into the table's, or -1.
[[nodiscard]] PointList scaledPoints(const OwnTable& table, int x, int y, int classes);

} // namespace hebb
