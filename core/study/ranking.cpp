#include "core/study/ranking.h"

#include "core/study/sweep_metrics.h"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>
#include <set>

namespace hebb {
namespace {

Spread scoreOf(const Sweep& sweep, const Variant& method) {
    const auto found = std::ranges::find(sweep.variants, method.name, &Variant::name);
    return found == sweep.variants.end() ? Spread()
                                         : sweep.spread(found - sweep.variants.begin(), sweep.sizes.size() - 1);
}

std::vector<double> ranksOf(const std::vector<Spread>& scores, bool lowerIsBetter) {
    std::vector<double> ranks(scores.size(), 0.5);
    for (size_t method = 0; method < scores.size(); ++method)
        for (const Spread& other : scores) {
            const double lead = (lowerIsBetter ? -1 : 1) * (other.mean - scores[method].mean);
            ranks[method] += std::abs(lead) <= 1e-12 * std::abs(other.mean) ? 0.5 : double(lead > 0);
        }
    return ranks;
}

/// The range of k standard normal numbers is under q with the chance k ∫ φ(z) (Φ(z + q) - Φ(z))^(k - 1) dz. Returns the
/// q at which that is 95%.
double rangeQuantile(int k) {
    const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
    constexpr double step = 0.05;
    double low = 0;
    double high = 16;
    while (high - low > 1e-6) {
        const double q = (low + high) / 2;
        double integral = 0;
        for (int point = -160; point <= 160; ++point) {
            const double z = point * step;
            integral += step * std::exp(-z * z / 2) * std::pow(below(z + q) - below(z), k - 1);
        }
        (k * integral / std::sqrt(2 * std::numbers::pi) < 0.95 ? low : high) = q;
    }
    return low;
}

/// Friedman's statistic is the spread of the rank sums over that of the ranks, which allows for ties.
void addTests(Ranking& ranking) {
    const auto k = double(ranking.methods.size());
    const auto n = double(ranking.dataSets.size());
    double between = 0;
    double within = 0;
    for (size_t method = 0; method < ranking.methods.size(); ++method) {
        double sum = 0;
        for (const Ranking::Entry& entry : ranking.dataSets) {
            sum += entry.ranks[method];
            within += std::pow(entry.ranks[method] - (k + 1) / 2, 2);
        }
        ranking.meanRanks.push_back(sum / n);
        between += std::pow(sum - n * (k + 1) / 2, 2);
    }
    if (within > 0)
        ranking.friedmanP = boost::math::gamma_q((k - 1) / 2, (k - 1) * between / within / 2);
    ranking.criticalDifference = rangeQuantile(int(k)) * std::sqrt(k * (k + 1) / (12 * n));
}

} // namespace

std::optional<Ranking> rankMethods(const std::vector<PartResult>& parts) {
    Ranking ranking;
    for (const auto& [part, run] : parts)
        if (run.sweep)
            ranking.dataSets.push_back({part.name, measuredSweep(run)});
    if (ranking.dataSets.size() < 2)
        return std::nullopt;
    for (const Variant& method : ranking.dataSets.front().sweep.variants)
        if (!method.pruning && std::ranges::all_of(ranking.dataSets, [&method](const Ranking::Entry& entry) {
                return scoreOf(entry.sweep, method).count > 0;
            }))
            ranking.methods.push_back(method);
    if (ranking.methods.size() < 2)
        return std::nullopt;
    for (Ranking::Entry& entry : ranking.dataSets) {
        for (const Variant& method : ranking.methods)
            entry.scores.push_back(scoreOf(entry.sweep, method));
        entry.ranks = ranksOf(entry.scores, metricOf(entry.sweep).lowerIsBetter);
    }
    addTests(ranking);
    return ranking;
}

std::vector<PartResult> comparisonsLike(const Run& run, const std::vector<RunPointer>& history) {
    const auto isComparison = [](const Run& each) {
        return each.finished && each.result.sweep && !each.result.stages.fit && !each.result.stages.prune;
    };
    if (!isComparison(run))
        return {};
    std::map<int, const Run*> chosen;
    std::set<std::string> seen;
    const auto consider = [&](const Run& other) {
        const RunResult& result = other.result;
        if (isComparison(other) &&
            std::ranges::is_permutation(result.sweep->variants, run.result.sweep->variants, {}, &Variant::name,
                                        &Variant::name) &&
            seen.insert(concat(result.settings.source, result.dataName, joinList(result.schema->targets))).second)
            chosen[other.number] = &other;
    };
    consider(run);
    for (const RunPointer& other : std::views::reverse(history))
        consider(*other);
    std::vector<PartResult> parts;
    parts.reserve(chosen.size());
    for (const auto& [number, other] : chosen) {
        const std::string& name = other->result.dataName;
        const bool shared =
            std::ranges::count(chosen, name, [](const auto& each) { return each.second->result.dataName; }) > 1;
        parts.push_back({{.name = shared ? concat(name, " (run ", number, ")") : name}, other->result});
        parts.back().run.settings.sweep.metric = run.result.settings.sweep.metric;
    }
    return parts;
}

std::string describeRanking(const Ranking& ranking) {
    return concat("Rank 1 is the best; methods with hidden nodes count at their largest size. Friedman's test over ",
                  ranking.dataSets.size(), " data sets gives p = ", roundedNumber(ranking.friedmanP, 2),
                  ", and by Nemenyi's, mean ranks more than ", roundedNumber(ranking.criticalDifference, 3),
                  " apart differ at the 5% level.");
}

} // namespace hebb
