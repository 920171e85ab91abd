#pragma once

#include "ui/results/table_spec.h"

class QWidget;

namespace hebb {

/// Opens a dialog that exports the table with the columns, caption and label that the user chooses, and returns.
void openTableExport(QWidget* parent, const TableSpec& table);

} // namespace hebb
