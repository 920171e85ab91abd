#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// Fills the cells of a table that is read in pieces with the rows to make its guesses from: the first few, a random
/// sample, and those that show something new of a column, such as its first fraction or a new word. No test row is one.
void takeSample(Table& table, const Control& control);

} // namespace hebb
