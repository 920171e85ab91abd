#pragma once

#include "core/io/import/tables/columns.h"

namespace hebb {

/// The ways in which a column may name its rows instead of describing them.
enum class IdKind {
    None,
    Unique,   ///< An id that never repeats.
    Counter,  ///< Consecutive whole numbers, in any order and under any name.
    Subject,  ///< A patient, a speaker or the like, with several rows; or any id that seldom repeats.
    Repeated, ///< Some other id with many rows each, such as shop_id. It may well be a category.
};

struct Identifier {
    IdKind kind = IdKind::None;
    int distinct = 0;
    bool calledId = false;
};

[[nodiscard]] Identifier identifierIn(const Table& table, int column, ColumnType type, const ColumnCounts& counts);

/// Whether a column, whatever its name, holds many subjects that were each measured several times: its value all but
/// fixes the target, and the rows of one value lie close together in most of the measurements.
[[nodiscard]] bool behavesAsSubjects(const Table& table, int column, int target, const std::vector<int>& measurements);

/// Whether rows that agree in one column always agree in the other.
[[nodiscard]] bool determines(const Table& table, int column, int other);

} // namespace hebb
