#pragma once

#include "core/base/control.h"
#include "core/math/matrix.h"

namespace hebb {

/// Past so many, a fit's rows come in the order of their file, which a disk can keep up with.
inline constexpr Index mostShuffledRows = 1 << 16;

/// Rows that are made on demand, a block at a time, from any thread and as often as needed. A fit hands them out in a
/// seeded random order, so the first n are a fair sample, up to mostShuffledRows.
struct RowSource {
    Index rows = 0;
    Index columns = 0;
    std::function<MatrixF(Index first, Index count, Arithmetic arithmetic)> make;

    /// The arithmetic is that of any products that go into making the rows.
    [[nodiscard]] MatrixF read(Index first, Index count, Arithmetic arithmetic = Arithmetic::Plain) const {
        return make(first, count, arithmetic);
    }
    /// At most the first `count` rows.
    [[nodiscard]] RowSource head(Index count) const { return {std::min(rows, count), columns, make}; }
};

/// A source that owns its rows.
[[nodiscard]] RowSource sourceOf(MatrixF matrix);

/// The source with a function of each block in place of the block.
[[nodiscard]] RowSource mapped(const RowSource& source, Index columns, std::function<MatrixF(MatrixF)> function);

/// The source less the mean of its first few thousand rows.
[[nodiscard]] RowSource centred(const RowSource& source, const Control& control = {});

/// All the rows at once.
[[nodiscard]] MatrixF gather(const RowSource& source, const Control& control = {});

/// The mean of each column, summed in double.
[[nodiscard]] VectorD columnMeans(const ViewF& rows);

} // namespace hebb
