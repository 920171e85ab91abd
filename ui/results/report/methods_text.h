#pragma once

#include "core/study/project.h"

#include <QString>

namespace hebb {

/// A paragraph on how the run was made, from its settings and from what the automatic ones came to.
[[nodiscard]] QString methodsText(const Run& run);

} // namespace hebb
