#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"
#include "core/data/read_options.h"
#include "core/io/files/array.h"

#include <span>

namespace hebb {

/// A column of a data frame.
struct FrameColumn {
    std::string name;
    std::optional<ColumnType> type; ///< If its dtype settles that. A date is in days since 1970.
    std::span<const double> values; ///< With texts, indices into those. NaN is missing.
    std::vector<std::string> texts;
};

/// What Python hands over as X: an array, the columns of a data frame, or the path of a file.
using Inputs = std::variant<Array, std::vector<FrameColumn>, std::string>;

/// What it hands over as y, and the weights of the rows.
struct Answers {
    std::vector<std::string> names;
    std::vector<std::string> classes; ///< Empty in regression.
    MatrixD values;                   ///< Rows x names. For classes, indices into those.
    std::vector<double> weights;
};

/// Those of the training table, without its targets.
[[nodiscard]] std::vector<std::string> columnsOfX(const Schema& schema);

/// Reads the inputs by the rules for files. With the schema of a model, they are new rows for it. Only those may be a
/// path.
[[nodiscard]] Dataset datasetOf(Inputs inputs, const Answers& answers, ReadOptions options, const Schema* schema,
                                const Control& control);

} // namespace hebb
