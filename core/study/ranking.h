#pragma once

#include "core/study/project.h"
#include "core/study/study.h"

// Methods across several data sets, as in Demšar, Statistical comparisons of classifiers over multiple data sets
// (2006).
namespace hebb {

struct Ranking {
    struct Entry {
        std::string name;
        Sweep sweep;                ///< By its metric.
        std::vector<Spread> scores; ///< Per method, at the sweep's largest size: none is picked by its test rows.
        std::vector<double> ranks;  ///< Per method, from 1 for the best. Ties share the mean of their places.
    };

    std::vector<Variant> methods; ///< The curves that every data set has a score for, without the pruned ones.
    std::vector<Entry> dataSets;
    std::vector<double> meanRanks;
    double friedmanP = 1;          ///< Of the hypothesis that all methods do equally well.
    double criticalDifference = 0; ///< Nemenyi's: mean ranks that lie further apart differ at the 5% level.
};

/// Of the parts that are sweeps. Absent unless there are two data sets and two methods.
[[nodiscard]] std::optional<Ranking> rankMethods(const std::vector<PartResult>& parts);

/// This comparison, and of each other data set the latest finished one with the same curves, all by its metric.
[[nodiscard]] std::vector<PartResult> comparisonsLike(const Run& run, const std::vector<RunPointer>& history);

/// What the ranks are, and what the tests say of them.
[[nodiscard]] std::string describeRanking(const Ranking& ranking);

} // namespace hebb
