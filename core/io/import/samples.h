#pragma once

#include <string>
#include <vector>

namespace hebb {

/// Data that is compiled into the program.
struct Sample {
    std::string name; ///< A data set opens as "sample:NAME".
    std::string title;
    std::string credit;
    std::string path; ///< A Qt resource.
};

/// The data sets, the opening one first.
[[nodiscard]] const std::vector<Sample>& samples();
/// Photographs to cut patches from. QImage opens their paths.
[[nodiscard]] const std::vector<Sample>& photographs();

} // namespace hebb
