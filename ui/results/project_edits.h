#pragma once

#include "core/study/project.h"

namespace hebb {

/// As loadProject, and the chart edits, which the core cannot read, are checked too.
[[nodiscard]] Project loadProjectWithEdits(const std::string& path, const Control& control = {});

} // namespace hebb
