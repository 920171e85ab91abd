#pragma once

#include "core/io/import/tables/table.h"

#include <QHash>

#include <algorithm>

namespace hebb {

/// From the cells of a table to values. The pool's first texts, which hold nearly all categories, need no hashing.
template <class Value>
class CellMap {
public:
    CellMap() = default;
    CellMap(const Table& table, Value absent)
        : m_absent(absent), m_texts(std::min<std::size_t>(table.texts.all().size(), table.rows() / 4), absent) {
        m_others.reserve(std::min(table.rows() / 16, 2000)); // A lookup that seldom collides takes a third of the time.
    }

    [[nodiscard]] Value at(double cell) const {
        return isListed(cell) ? m_texts[textIndex(cell)] : m_others.value(keyOf(cell), m_absent);
    }
    void set(double cell, Value value) { (isListed(cell) ? m_texts[textIndex(cell)] : m_others[keyOf(cell)]) = value; }

private:
    [[nodiscard]] bool isListed(double cell) const { return isText(cell) && textIndex(cell) < m_texts.size(); }
    [[nodiscard]] static std::uint64_t keyOf(double cell) {
        return std::bit_cast<std::uint64_t>(cell == 0 ? 0.0 : cell);
    }

    Value m_absent{};
    std::vector<Value> m_texts;
    QHash<std::uint64_t, Value> m_others;
};

} // namespace hebb
