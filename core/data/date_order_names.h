#pragma once

#include <string>
#include <vector>

namespace hebb {

/// In options and files, in the order of DateOrder.
inline const std::vector<std::string>& dateOrderNames() {
    static const std::vector<std::string> names{"day-first", "month-first"};
    return names;
}

} // namespace hebb
