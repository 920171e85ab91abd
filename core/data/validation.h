#pragma once

#include "core/data/dataset.h"

// Checks at the library's entry points, for data that a program has filled in itself. Each throws UsageError, saying
// what is wrong. None looks at the inputs' values, so they cost little.
namespace hebb {

/// The matrix has so many columns, and the rows are among its own.
void requireInputs(const Dataset& data, size_t columns, RowSpan rows = {});

/// Inputs, targets, groups and the test split agree with the schema and with each other.
void requireConsistent(const Dataset& data);

/// So is the data, and each of the rows has a target if the data has any.
void requireTrainable(const Dataset& data, RowSpan rows);

/// Every option has a value that it would have taken from a user.
template <class Owner>
void requireInRange(const Options<Owner>& table, Owner owner) {
    for (const Option<Owner>& each : table)
        each.set(owner, each.get(owner));
}

} // namespace hebb
