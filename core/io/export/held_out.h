#pragma once

#include "core/study/run.h"

// What it takes to check a sweep, or to score another program on the same folds. Rows count from 1 in their source.
namespace hebb {

/// A CSV line for each row of each split: repeat, fold, row, and its role, "train" or "test".
void saveFolds(const Dataset& data, const Settings& settings, const std::string& path, const Control& control = {});

/// Calls `sweep` with a CellStorage::heldOut that writes a CSV line for each curve, size and test row.
void saveHeldOut(const Dataset& data, const Settings& settings, const std::string& path,
                 const std::function<void(const CellStorage&)>& sweep, CellStorage cells = {});

} // namespace hebb
