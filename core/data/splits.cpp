#include "core/data/splits.h"

#include "core/base/error.h"
#include "core/data/row_source.h"
#include "core/data/timeline.h"
#include "core/data/validation.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace hebb {
namespace {

constexpr size_t fewestToForecastFrom = 4;

/// Divides rows into stratified parts. A unit is a group, or a row by itself. Units are assigned class by class, and
/// within a class in random order.
class Partition {
public:
    Partition(const Dataset& data, const Rows& rows, bool keepGroups, Random random) : m_data(data), m_rows(rows) {
        std::unordered_map<int, int> unitOfGroup;
        for (const int row : keepGroups && !data.groups.empty() ? RowSpan(rows) : RowSpan()) {
            const auto [entry, added] = unitOfGroup.try_emplace(data.groups[row], int(m_groups.size()));
            if (added)
                m_groups.push_back({.firstRow = row});
            ++m_groups[entry->second].size;
            m_unitOfRow.push_back(entry->second);
        }
        m_order = rowRange(0, int(m_groups.empty() ? rows.size() : m_groups.size()));
        random.shuffle(m_order);
        sortByClass();
        m_parts.resize(units());
    }

    [[nodiscard]] size_t units() const { return m_order.size(); }

    [[nodiscard]] Split cut(int testPart) const {
        Split split;
        split.train.reserve(m_rows.size());
        for (size_t index = 0; index < m_rows.size(); ++index)
            (m_parts[m_groups.empty() ? index : m_unitOfRow[index]] == testPart ? split.test : split.train)
                .push_back(m_rows[index]);
        return split;
    }

    /// Large units first, each goes to the fold with the fewest rows of its class, then the fewest in all.
    void assignFolds(int folds) {
        std::vector<std::pair<int, int>> load(folds);
        for (size_t label = 0; label + 1 < m_classStarts.size(); ++label) {
            const std::span ofClass(m_order.begin() + m_classStarts[label], m_order.begin() + m_classStarts[label + 1]);
            if (!m_groups.empty())
                std::ranges::stable_sort(ofClass, {}, [this](int unit) { return -sizeOf(unit); });
            for (auto& fold : load)
                fold.first = 0;
            for (const int unit : ofClass) {
                const auto fold = std::ranges::min_element(load);
                m_parts[unit] = Part(fold - load.begin());
                fold->first += sizeOf(unit);
                fold->second += sizeOf(unit);
            }
        }
    }

    /// Part 1 takes a unit whenever that keeps it nearest its share of the rows seen.
    void assignShare(double share) {
        double seen = 0;
        double taken = 0;
        size_t takenUnits = 0;
        for (const int unit : m_order) {
            seen += sizeOf(unit);
            const int part = taken + sizeOf(unit) / 2.0 <= share * seen ? 1 : 0;
            m_parts[unit] = Part(part);
            taken += part * sizeOf(unit);
            takenUnits += part;
        }
        if (takenUnits == 0 || takenUnits == units())
            m_parts[m_order.back()] ^= 1;
    }

private:
    using Part = std::uint16_t;
    struct Group {
        int firstRow = 0;
        int size = 0;
    };

    [[nodiscard]] int sizeOf(int unit) const { return m_groups.empty() ? 1 : m_groups[unit].size; }
    [[nodiscard]] int labelOf(int unit) const {
        if (m_data.schema.task != Task::Classification)
            return 0;
        return m_data.labels[m_groups.empty() ? m_rows[unit] : m_groups[unit].firstRow];
    }

    /// A stable counting sort, so that time is linear in the rows.
    void sortByClass() {
        m_classStarts.assign(m_data.schema.classes.size() + 2, 0);
        for (int unit = 0; unit < int(units()); ++unit)
            ++m_classStarts[labelOf(unit) + 1];
        std::partial_sum(m_classStarts.begin(), m_classStarts.end(), m_classStarts.begin());
        std::vector<int> next = m_classStarts;
        std::vector<int> sorted(units());
        for (const int unit : m_order)
            sorted[next[labelOf(unit)]++] = unit;
        m_order = std::move(sorted);
    }

    const Dataset& m_data;
    const Rows& m_rows;
    std::vector<Group> m_groups; ///< Empty if each row is a unit.
    std::vector<int> m_unitOfRow;
    std::vector<int> m_order;
    std::vector<int> m_classStarts; ///< In m_order.
    std::vector<Part> m_parts;      ///< Per unit: the fold, or the side of a hold-out, that it was assigned to.
};

std::vector<bool> maskOf(const Rows& rows) {
    std::vector<bool> mask(rows.empty() ? 0 : std::ranges::max(rows) + 1);
    for (const int row : rows)
        mask[row] = true;
    return mask;
}

Rows rowsOf(const std::vector<bool>& mask) {
    Rows rows;
    rows.reserve(std::ranges::count(mask, true));
    for (int row = 0; row < std::ssize(mask); ++row)
        if (mask[row])
            rows.push_back(row);
    return rows;
}

Rows usableRows(const Dataset& data, int first, int end) {
    Rows rows = rowRange(first, end);
    if (data.schema.task != Task::None)
        std::erase_if(rows, [&data](int row) { return !data.hasTarget(row); });
    return rows;
}

void requireUnits(const Dataset& data, size_t found, int needed, const std::string& purpose) {
    if (found < size_t(needed))
        throw InputError(concat(data.name, " has too few ", data.groups.empty() ? "rows" : "distinct rows or groups",
                                " with a target for ", purpose, ": ", found, ", where ", needed, " are needed."));
}

bool inTimeOrder(const Dataset& data, const Protocol& protocol) {
    return data.timeline ||
           protocol.timeOrder.value_or(std::ranges::count(data.findings, Finding::Kind::TimeOrder, &Finding::kind) > 0);
}

/// Without dates, the order of the file is that of time.
Rows earliestFirst(const Dataset& data, Rows rows) {
    const auto time = [&data](int row) { return data.times[row]; };
    if (!data.times.empty() && !std::ranges::is_sorted(rows, {}, time))
        std::ranges::stable_sort(rows, {}, time);
    return rows;
}

/// The place nearest to `place` at which the date changes, so that no date is both trained on and scored.
size_t dateBoundary(const Dataset& data, const Rows& ordered, size_t place) {
    if (data.times.empty() || place == ordered.size())
        return place;
    const auto time = [&data](int row) { return data.times[row]; };
    const auto sameDate = std::ranges::equal_range(ordered, time(ordered[place]), {}, time);
    const size_t first = sameDate.begin() - ordered.begin();
    const size_t end = first + sameDate.size();
    if (first < 2) // A fit needs two rows.
        return end == ordered.size() ? place : end;
    return end == ordered.size() || place - first <= end - place ? first : end;
}

std::vector<bool> groupsOf(const Dataset& data, const Rows& rows) {
    std::vector<bool> present(size_t(std::ranges::max(data.groups)) + 1);
    for (const int row : rows)
        present[data.groups[row]] = true;
    return present;
}

/// Takes the scored groups out of the training rows. If groups last through most of the time, that would leave little
/// to train on, so only a fifth of them is scored: another fifth in each turn.
void separateGroups(const Dataset& data, Split& split, size_t turn) {
    std::vector<bool> scored = groupsOf(data, split.test);
    const auto isScored = [&](int row) -> bool { return scored[data.groups[row]]; };
    if (2 * std::ranges::count_if(split.train, isScored) > std::ssize(split.train)) {
        const size_t shares = std::min<size_t>(defaultFolds, std::ranges::count(scored, true));
        for (size_t group = 0, index = 0; group < scored.size(); ++group)
            scored[group] = scored[group] && index++ % shares == turn % shares;
        std::erase_if(split.test, std::not_fn(isScored));
    }
    std::erase_if(split.train, isScored);
    if (split.train.empty())
        throw InputError(concat("In time order no row is left to train on: every earlier group also has later rows. ",
                                mention("time-order", "false"), " keeps only the groups apart."));
}

/// A forecast may only be trained on values that were known when the first scored one was made.
void dropUnknownTargets(const Dataset& data, Split& split) {
    if (!data.timeline || split.test.empty())
        return;
    const auto origin = [&data](int row) { return data.timeline->origins[row]; };
    const double first = origin(std::ranges::min(split.test, {}, origin));
    std::erase_if(split.train, [&](int row) { return data.times[row] > first; });
}

/// Whether a row's forecast is made before the end of the values that its lags were chosen from.
bool shapedDesign(const Dataset& data, int row) {
    return data.timeline && data.timeline->origins[row] < data.timeline->designedUntil;
}

/// The first place at which forecasts can be scored: the lags have been chosen, and some targets are known.
size_t firstScorable(const Dataset& data, const Rows& ordered) {
    if (!data.timeline)
        return 0;
    const double trained = data.times[ordered[std::min(ordered.size() - 1, fewestToForecastFrom)]];
    return std::ranges::find_if(
               ordered, [&](int row) { return !shapedDesign(data, row) && data.timeline->origins[row] >= trained; }) -
           ordered.begin();
}

Split cutInTime(const Dataset& data, const Rows& ordered, size_t testFirst, size_t testEnd, size_t turn) {
    Split split{.train = Rows(ordered.begin(), ordered.begin() + Index(testFirst)),
                .test = Rows(ordered.begin() + Index(testFirst), ordered.begin() + Index(testEnd))};
    if (!data.times.empty()) {
        split.train = rowsOf(maskOf(split.train));
        split.test = rowsOf(maskOf(split.test));
    }
    if (!data.groups.empty())
        separateGroups(data, split, turn);
    return split;
}

void cutFolds(const Dataset& data, const Rows& rows, int folds, bool timeOrder, Random random,
              const std::function<void(Split)>& take) {
    if (timeOrder) {
        requireUnits(data, rows.size(), folds + 1, concat(folds, " folds in time order"));
        const Rows ordered = earliestFirst(data, rows);
        const size_t first = firstScorable(data, ordered);
        requireUnits(data, rows.size(), int(first) + folds, concat(folds, " folds at this ", mention("horizon")));
        const auto start = [&](size_t period) {
            const size_t evenly = rows.size() * period / (folds + 1);
            return dateBoundary(data, ordered,
                                first > rows.size() / (folds + 1) ? first + (rows.size() - first) * (period - 1) / folds
                                                                  : evenly);
        };
        for (size_t fold = 1; fold <= size_t(folds); ++fold)
            if (start(fold) < start(fold + 1)) // There may be fewer dates than folds.
                take(cutInTime(data, ordered, start(fold), start(fold + 1), fold));
        return;
    }
    Partition partition(data, rows, true, random);
    requireUnits(data, partition.units(), folds, concat(folds, " folds"));
    partition.assignFolds(folds);
    for (int fold = 0; fold < folds; ++fold)
        if (Split split = partition.cut(fold); !split.test.empty()) // Very uneven groups can leave a fold empty.
            take(std::move(split));
}

void limitTraining(const Dataset& data, Split& split, const Protocol& protocol, Random random) {
    split.timeOrder = inTimeOrder(data, protocol);
    if (!protocol.trainRows || size_t(*protocol.trainRows) >= split.train.size())
        return;
    Partition partition(data, split.train, false, random.stream("train-rows"));
    partition.assignShare(double(*protocol.trainRows) / double(split.train.size()));
    const Rows all = std::exchange(split.train, partition.cut(1).test);
    split.unusedRows = int(all.size() - split.train.size());
}

Random repeatStream(int seed, int repeat) {
    return Random(seed).stream("splits", repeat);
}

} // namespace

PackedSplit::PackedSplit(const Split& split)
    : m_rest{.repeat = split.repeat, .fold = split.fold, .timeOrder = split.timeOrder, .unusedRows = split.unusedRows},
      m_train(maskOf(split.train)), m_test(maskOf(split.test)) {}

Split PackedSplit::unpacked() const {
    Split split = m_rest;
    split.train = rowsOf(m_train);
    split.test = rowsOf(m_test);
    return split;
}

void shuffleForLearning(Rows& rows, Random random) {
    if (std::ssize(rows) <= mostShuffledRows)
        return random.shuffle(rows);
    // Selection sampling, from the back: a row is taken with the chance of those still wanted among those left.
    Rows sample;
    auto rest = rows.rbegin();
    for (Index left = std::ssize(rows); left > 0; --left)
        if (random.below(left) < mostShuffledRows - std::ssize(sample))
            sample.push_back(rows[left - 1]);
        else
            *rest++ = rows[left - 1];
    random.shuffle(sample);
    std::ranges::copy(sample, rows.begin());
}

const Options<Protocol>& protocolOptionTable() {
    static const Options<Protocol> table{
        option(&Protocol::folds,
               {.name = "folds",
                .label = "Folds",
                .help = "Score by cross-validation. Automatic: the test split if the data has one, else 5 folds.",
                .group = "Scoring",
                .least = 2,
                .most = 1000}),
        option(&Protocol::holdout, {.name = "holdout",
                                    .label = "Hold-out",
                                    .help = "Score on this fraction of the rows, held out once, in place of folds.",
                                    .group = "Scoring",
                                    .least = 0.01,
                                    .most = 0.99}),
        option(&Protocol::repeats, {.name = "repeats",
                                    .label = "Repeats",
                                    .help = "How often to repeat everything, with new folds and new random weights.",
                                    .group = "Scoring",
                                    .least = 1,
                                    .most = 1000}),
        option(&Protocol::trainRows, {.name = "train-rows",
                                      .label = "Training rows",
                                      .help = "Train on a seeded subset of so many rows. Automatic: all.",
                                      .group = "Scoring",
                                      .least = 2}),
        option(&Protocol::timeOrder,
               {.name = "time-order",
                .label = "In time order",
                .help = "Always train on earlier rows and score on later ones. Automatic: if the rows are in date "
                        "order, and the target drifts or follows its own past.",
                .group = "Scoring",
                .choices = {"true", "false"}}),
    };
    return table;
}

Split holdOut(const Dataset& data, const Rows& rows, double fraction, bool timeOrder, Random random) {
    requireUnits(data, rows.size(), 2, "holding some back");
    if (timeOrder) {
        const auto held = std::clamp<size_t>(std::lround(fraction * double(rows.size())), 1, rows.size() - 1);
        const Rows ordered = earliestFirst(data, rows);
        const Split whole = cutInTime(data, ordered, dateBoundary(data, ordered, rows.size() - held), rows.size(), 0);
        Split split = whole;
        dropUnknownTargets(data, split);
        return 2 * split.train.size() > whole.train.size() ? split : whole; // makeSplits is strict where it scores.
    }
    Partition partition(data, rows, true, random);
    requireUnits(data, partition.units(), 2, "holding some back");
    partition.assignShare(fraction);
    return partition.cut(1);
}

Split finalSplit(const Dataset& data, const Protocol& protocol, int seed) {
    Split split{.train = usableRows(data, 0, data.rows() - data.testRows)};
    limitTraining(data, split, protocol, repeatStream(seed, 0).stream("fold", 0));
    return split;
}

std::vector<PackedSplit> makeSplits(const Dataset& data, const Protocol& protocol, int seed) {
    requireConsistent(data);
    requireInRange(protocolOptionTable(), protocol);
    if (protocol.folds && protocol.holdout)
        throw UsageError(concat("Give either ", mention("folds"), " or ", mention("holdout"), ", not both."));
    if (data.timeline && protocol.timeOrder == false)
        throw UsageError(concat("A forecast is always scored in time order, so ", mention("time-order", "false"),
                                " does not go with ", mention("horizon"), "."));
    if (data.schema.task == Task::None)
        return {PackedSplit(finalSplit(data, protocol, seed))};

    const int firstTest = data.rows() - data.testRows;
    const Rows rows = usableRows(data, 0, firstTest);
    const bool timeOrder = inTimeOrder(data, protocol);
    std::vector<PackedSplit> all;
    for (int repeat = 0; repeat < protocol.repeats; ++repeat) {
        const Random random = repeatStream(seed, repeat);
        int fold = 0;
        const auto take = [&](Split split) {
            std::erase_if(split.test, [&data](int row) { return shapedDesign(data, row); });
            dropUnknownTargets(data, split);
            if (data.timeline && (split.train.size() < 2 || split.test.empty()))
                throw InputError(concat(data.name,
                                        " has too few values that are known before the scored forecasts are made. "
                                        "Score later rows, or give a shorter ",
                                        mention("horizon"), "."));
            if (split.test.empty())
                throw InputError(
                    "No test row has a target, so there is nothing to score. To predict such rows, use predict.");
            split.repeat = repeat;
            split.fold = fold++;
            limitTraining(data, split, protocol, random.stream("fold", split.fold));
            all.emplace_back(split);
        };
        if (usesTestSplit(data, protocol))
            take({.train = rows, .test = usableRows(data, firstTest, data.rows())});
        else if (protocol.holdout)
            take(holdOut(data, rows, *protocol.holdout, timeOrder, random));
        else
            cutFolds(data, rows, protocol.folds.value_or(defaultFolds), timeOrder, random, take);
    }
    return all;
}

bool usesTestSplit(const Dataset& data, const Protocol& protocol) {
    return data.testRows > 0 && !protocol.folds && !protocol.holdout;
}

Rows independentTestRows(const Dataset& data, const Split& split) {
    Rows rows = split.test;
    if (!data.groups.empty())
        std::erase_if(rows,
                      [&data, trained = groupsOf(data, split.train)](int row) { return trained[data.groups[row]]; });
    return rows;
}

std::string describeProtocol(const Dataset& data, const Protocol& protocol) {
    const bool timeOrder = inTimeOrder(data, protocol) && !usesTestSplit(data, protocol);
    const bool stratified = data.schema.task == Task::Classification && !timeOrder;
    // There are no more folds in time order than the dates allow.
    const Index folds = timeOrder ? std::ssize(makeSplits(data, protocol, 1)) / protocol.repeats
                                  : protocol.folds.value_or(defaultFolds);
    std::string text = usesTestSplit(data, protocol) ? concat("the test split of ", data.testRows, " rows")
                       : protocol.holdout            ? concat("a hold-out of ", *protocol.holdout * 100, "%")
                                                     : counted(folds, stratified ? "stratified fold" : "fold");
    if (timeOrder)
        text += " in time order";
    if (protocol.trainRows)
        text += concat(", at most ", *protocol.trainRows, " training rows");
    if (protocol.repeats > 1)
        text += concat(", ", protocol.repeats, " repeats");
    return text;
}

} // namespace hebb
