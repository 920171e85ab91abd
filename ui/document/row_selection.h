#pragma once

#include "core/explore/row_sets.h"

#include <QObject>

namespace hebb {

struct SelectedRows {
    Rows rows;
    RowFlags flags;
    QString what; ///< It completes "12 of 150 rows: ".
};

/// The one selection of the open data's rows. Views change it and observe it, and never each other.
class RowSelection : public QObject {
    Q_OBJECT
public:
    using QObject::QObject;

    /// Null if there is none. It never changes, so a job may hold it.
    [[nodiscard]] const std::shared_ptr<const SelectedRows>& current() const { return m_current; }

    /// The rows keep their order.
    void select(Rows rows, const QString& what);
    void add(const Rows& rows, const QString& what);
    void invert();
    void clear();
    /// For other data, with so many rows.
    void reset(int rows);

signals:
    void changed();

private:
    int m_rows = 0;
    std::shared_ptr<const SelectedRows> m_current;
};

} // namespace hebb
