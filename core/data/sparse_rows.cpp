#include "core/data/sparse_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hebb {

void SparseRows::add(int column, double value) {
    if (value != 0) {
        m_places.push_back(column);
        m_values.push_back(value);
    }
}

void SparseRows::append(const Values& piece) {
    std::visit(
        [this](const auto& matrix) {
            for (Index row = 0; row < matrix.rows(); ++row) {
                const auto* values = matrix.row(row).data();
                for (int column = 0; column < m_columns; ++column)
                    add(column, values[column]);
                m_starts.push_back(m_values.size());
            }
        },
        piece);
}

void SparseRows::recode(int column, const std::vector<int>& codes) {
    const SparseRows before = std::exchange(*this, SparseRows(m_columns));
    for (int row = 0; row < before.rows(); ++row) {
        const double code = before.value(row, column);
        before.forEntries(row, [&](int place, double entry) { add(place, place < column ? entry : 0); });
        add(column, std::isnan(code) ? code : codes[size_t(code)]);
        before.forEntries(row, [&](int place, double entry) { add(place, place > column ? entry : 0); });
        m_starts.push_back(m_values.size());
    }
}

Values SparseRows::read(RowSpan wanted) const {
    MatrixD dense = MatrixD::Zero(std::ssize(wanted), m_columns);
    for (Index place = 0; place < dense.rows(); ++place)
        forEntries(wanted[place], [&](int column, double entry) { dense(place, column) = entry; });
    return dense;
}

double SparseRows::value(Index row, Index column) const {
    const auto end = m_places.begin() + Index(m_starts[row + 1]);
    const auto found = std::lower_bound(m_places.begin() + Index(m_starts[row]), end, column);
    return found != end && *found == column ? m_values[found - m_places.begin()] : 0;
}

} // namespace hebb
