#pragma once

#include "core/study/project.h"

namespace hebb {

/// Throws InputError, naming the field, unless it is a schema that a reader could have made.
void requireSound(const Schema& schema);

/// Throws InputError, naming the run and the part, unless all sizes and indices agree as those of real runs do.
void requireSound(const Project& project);

/// Whether the run's columns and rows are to be found in the data.
[[nodiscard]] bool suits(const RunResult& run, const Dataset& data);

} // namespace hebb
