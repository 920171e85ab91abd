#pragma once

#include "core/study/project.h"

#include <QStringList>

namespace hebb {

/// The papers behind these runs, numbered. The two that Hebbench implements are always [1] and [2].
[[nodiscard]] QStringList references(const std::vector<RunPointer>& runs);
/// The same as BibTeX.
[[nodiscard]] QString referencesBibtex(const std::vector<RunPointer>& runs);

} // namespace hebb
