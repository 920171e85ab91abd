#include "ui/document/row_selection.h"

#include <utility>

namespace hebb {

void RowSelection::select(Rows rows, const QString& what) {
    RowFlags flags = flagsOf(rows, m_rows);
    m_current = std::make_shared<const SelectedRows>(SelectedRows{std::move(rows), std::move(flags), what});
    emit changed();
}

void RowSelection::add(const Rows& rows, const QString& what) {
    if (!m_current) {
        select(rows, what);
        return;
    }
    Rows both = m_current->rows;
    both.insert(both.end(), rows.begin(), rows.end());
    select(rowsOf(flagsOf(both, m_rows)), tr("several selections together"));
}

void RowSelection::invert() {
    if (m_current)
        select(rowsOf(m_current->flags, false), tr("all but %1").arg(m_current->what));
}

void RowSelection::clear() {
    if (std::exchange(m_current, nullptr))
        emit changed();
}

void RowSelection::reset(int rows) {
    m_rows = rows;
    clear();
}

} // namespace hebb
