#pragma once

#include <string>
#include <vector>

// The pruning criteria in options and in forms, each in the order of Criterion.
namespace hebb {

inline const std::vector<std::string>& criterionNames() {
    static const std::vector<std::string> names{"ips", "sa", "imsap", "exact"};
    return names;
}

inline const std::vector<std::string>& criterionLabels() {
    static const std::vector<std::string> labels{"Least sensitive (IPS)", "Ranked once (SA)", "Ranked anew (ImSAP)",
                                                 "Least rise in error (exact)"};
    return labels;
}

} // namespace hebb
