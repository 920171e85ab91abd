#pragma once

#include "core/study/project.h"

#include <QStringList>

namespace hebb {

/// A paragraph on how the run was made, from its settings and from what the automatic ones came to.
[[nodiscard]] QString methodsText(const Run& run);

/// The papers that it cites as [1] and [2].
[[nodiscard]] QStringList references();

} // namespace hebb
