#pragma once

#include "core/data/dataset.h"

namespace hebb {

/// Inputs that are mostly zero, with only the others in memory.
class SparseRows final : public RowStore {
public:
    explicit SparseRows(Index columns) : m_columns(columns) {}

    /// Those of the data, or null if its inputs are kept in another way.
    [[nodiscard]] static const SparseRows* of(const Dataset& data) {
        return dynamic_cast<const SparseRows*>(data.stored.get());
    }

    void append(const Values& piece);
    /// Replaces each category code c of a column by codes[c].
    void recode(int column, const std::vector<int>& codes);

    [[nodiscard]] Index columns() const { return m_columns; }
    [[nodiscard]] int rows() const override { return int(m_starts.size()) - 1; }
    [[nodiscard]] Values read(RowSpan wanted) const override;
    [[nodiscard]] double value(Index row, Index column) const;

    /// Calls take(column, value) for each value of a row that is not zero, from left to right.
    template <class Take>
    void forEntries(Index row, const Take& take) const {
        for (size_t entry = m_starts[row]; entry < m_starts[row + 1]; ++entry)
            take(m_places[entry], m_values[entry]);
    }

private:
    void add(int column, double value);

    Index m_columns;
    std::vector<size_t> m_starts{0}; ///< Of each row's entries, and then their end.
    std::vector<int> m_places;
    std::vector<double> m_values;
};

} // namespace hebb
