#pragma once

#include "core/data/finding.h"
#include "core/data/reading.h"
#include "core/data/schema.h"
#include "core/math/matrix.h"

#include <memory>
#include <span>
#include <variant>

namespace hebb {

/// Row numbers. Folds and samples are such lists, never copies of the data.
using Rows = std::vector<int>;
using RowSpan = std::span<const int>;

/// first, first + 1, .. up to `end`.
[[nodiscard]] Rows rowRange(int first, int end);

/// Rows x inputs. Each type holds every value of those before it.
using Values = std::variant<MatrixU8, MatrixF, MatrixD>;

/// Inputs that are not one dense matrix: they are kept on disk, or are sparse.
class RowStore {
public:
    virtual ~RowStore() = default;

    [[nodiscard]] virtual int rows() const = 0;
    /// From any thread. Rows in ascending order are quickest.
    [[nodiscard]] virtual Values read(RowSpan rows) const = 0;
};

struct Timeline;

/// Plain data, in the type that it came in. It is never changed once read.
struct Dataset {
    std::string name;
    Schema schema;
    Values values;                     ///< N x inputs. NaN is missing; nothing is infinite.
    std::vector<int> labels;           ///< Classification: N indices of classes, -1 for none.
    MatrixD targets;                   ///< Regression: N x targets, NaN for none.
    std::vector<double> weights;       ///< Empty, or N positive numbers: how much each row counts in a readout.
    std::vector<int> groups;           ///< Empty, or N codes: rows with the same code stay in the same fold.
    std::vector<double> times;         ///< Empty, or for rows that come in date order N numbers that grow with time.
    std::vector<std::string> rowNames; ///< Empty, or N names, such as those of image files.
    std::vector<int> sourceRows;       ///< Empty if no row was left out, or N: see sourceRow in steps.h.
    int testRows = 0;                  ///< The last so many rows are the test split.
    std::vector<std::string> notes;    ///< What the user should know: guesses, and what was left out and why.
    std::vector<Finding> findings;     ///< What would have spoiled a score or a fit.
    Reading reading;
    /// The inputs of streamed data (see allowStreaming). `values` then has their type and no rows.
    std::shared_ptr<const RowStore> stored;
    std::shared_ptr<const Timeline> timeline; ///< Of forecasts: see timeline.h.

    [[nodiscard]] int rows() const;
    [[nodiscard]] int columns() const { return int(schema.inputs.size()); }
    [[nodiscard]] double value(Index row, Index column) const;
    [[nodiscard]] bool hasTarget(int row) const;

    /// How many rows to take at a time, in a pass over them all.
    [[nodiscard]] int blockRows() const;

    /// Returns use(matrix, places): the inputs of the rows are at those places in the matrix, wherever they are kept.
    template <class Use>
    auto withRows(RowSpan wanted, const Use& use) const {
        if (!stored)
            return std::visit([&](const auto& matrix) { return use(matrix, wanted); }, values);
        const Rows places = rowRange(0, int(wanted.size()));
        return std::visit([&](const auto& matrix) { return use(matrix, RowSpan(places)); }, stored->read(wanted));
    }

    /// Calls use(block) on consecutive blocks of the inputs of rows `first` to `end`. Each is contiguous.
    template <class Use>
    void forBlocks(int first, int end, const Use& use) const {
        for (; first < end; first += blockRows())
            withRows(rowRange(first, std::min(end, first + blockRows())),
                     [&use](const auto& matrix, RowSpan places) { use(matrix.middleRows(places[0], places.size())); });
    }
};

/// A copy of some rows' inputs.
[[nodiscard]] MatrixD inputsOf(const Dataset& data, const Rows& rows);

} // namespace hebb
