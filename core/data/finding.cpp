#include "core/data/finding.h"

namespace hebb {

const std::vector<std::string>& findingKindNames() {
    static const std::vector<std::string> names{"missing_code",       "row_counter",  "repeated_id",
                                                "copied_rows",        "test_overlap", "time_order",
                                                "target_in_disguise", "small_class",  "stray_value"};
    return names;
}

} // namespace hebb
