#pragma once

#include "core/base/option.h"

namespace hebb {

enum class Criterion { Ips, Sa, Imsap, Exact };
enum class Schedule { Trajectory, Stream };

struct PruneOptions {
    std::optional<int> keep;
    std::optional<double> kilobytes;
    Criterion criterion = Criterion::Ips;
    Schedule schedule = Schedule::Trajectory;
    bool wholeFilters = false;
    std::optional<double> alpha;
    double q = 2;
    std::optional<double> epsilon;
    std::optional<double> epsilonSe;
};

[[nodiscard]] const Options<PruneOptions>& pruneOptionTable();

} // namespace hebb
