#pragma once

#include "core/data/reading.h"
#include "core/data/schema.h"
#include "core/math/matrix.h"

#include <span>
#include <variant>

namespace hebb {

/// Row numbers. Folds and samples are such lists, never copies of the data.
using Rows = std::vector<int>;
using RowSpan = std::span<const int>;

/// Plain data, in the type that it came in. It is never changed once read.
struct Dataset {
    std::string name;
    Schema schema;
    std::variant<MatrixU8, MatrixF, MatrixD> values; ///< N x inputs. NaN is missing; nothing is infinite.
    std::vector<int> labels;                         ///< Classification: N indices of classes, -1 for none.
    MatrixD targets;                                 ///< Regression: N x targets, NaN for none.
    std::vector<int> groups;           ///< Empty, or N codes: rows with the same code stay in the same fold.
    std::vector<std::string> rowNames; ///< Empty, or N names, such as those of image files.
    int testRows = 0;                  ///< The last so many rows are the test split.
    std::vector<std::string> notes;    ///< What the user should know: guesses, and what was left out and why.
    Reading reading;

    [[nodiscard]] int rows() const;
    [[nodiscard]] int columns() const { return int(schema.inputs.size()); }
    [[nodiscard]] double value(Index row, Index column) const;
    [[nodiscard]] bool hasTarget(int row) const;
};

/// first, first + 1, .. up to `end`.
[[nodiscard]] Rows rowRange(int first, int end);

} // namespace hebb
