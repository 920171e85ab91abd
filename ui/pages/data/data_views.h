#pragma once

#include "ui/pages/data/data_view.h"

#include <vector>

namespace hebb {

/// In the order of their tabs.
[[nodiscard]] std::vector<DataView*> makeDataViews(Document& document);

} // namespace hebb
