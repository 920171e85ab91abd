#include "core/data/splits.h"

#include "core/base/error.h"

#include <algorithm>
#include <unordered_map>

namespace hebb {
namespace {

constexpr int defaultFolds = 5;

/// Rows that stay together: a group, or a row by itself.
struct Unit {
    int label = 0;
    int size = 0;
    int part = 0; ///< The fold, or the side of a hold-out, that it was dealt to.
};

/// The units of some rows, and the order to deal them in: by class, and otherwise at random.
struct Deck {
    std::vector<Unit> units;
    std::vector<int> unitOfRow;
    std::vector<int> order;

    Deck(const Dataset& data, const Rows& rows, bool keepGroups, Random random) {
        std::unordered_map<int, int> unitOfGroup;
        for (const int row : rows) {
            int unit = int(units.size());
            if (keepGroups && !data.groups.empty())
                unit = unitOfGroup.try_emplace(data.groups[row], unit).first->second;
            if (unit == int(units.size()))
                units.push_back({.label = data.schema.task == Task::Classification ? data.labels[row] : 0});
            ++units[unit].size;
            unitOfRow.push_back(unit);
        }
        order = rowRange(0, int(units.size()));
        random.shuffle(order);
        std::ranges::stable_sort(order, {}, [this](int unit) { return units[unit].label; });
    }

    [[nodiscard]] Split cut(const Rows& rows, int testPart) const {
        Split split;
        for (size_t index = 0; index < rows.size(); ++index)
            (units[unitOfRow[index]].part == testPart ? split.test : split.train).push_back(rows[index]);
        return split;
    }

    /// Large units first, each goes to the fold with the fewest rows of its class, then the fewest in all.
    void dealFolds(int folds) {
        std::ranges::stable_sort(order, {},
                                 [this](int unit) { return std::pair(units[unit].label, -units[unit].size); });
        std::vector<std::pair<int, int>> load(folds);
        int label = -1;
        for (const int index : order) {
            Unit& unit = units[index];
            if (std::exchange(label, unit.label) != unit.label)
                for (auto& [ofClass, inAll] : load)
                    ofClass = 0;
            unit.part = int(std::ranges::min_element(load) - load.begin());
            load[unit.part].first += unit.size;
            load[unit.part].second += unit.size;
        }
    }

    /// Part 1 takes a unit whenever that keeps it nearest its share of the rows seen.
    void dealShare(double share) {
        double seen = 0;
        double taken = 0;
        size_t takenUnits = 0;
        for (const int index : order) {
            Unit& unit = units[index];
            seen += unit.size;
            unit.part = taken + unit.size / 2.0 <= share * seen ? 1 : 0;
            taken += unit.part * unit.size;
            takenUnits += unit.part;
        }
        if (takenUnits == 0 || takenUnits == units.size())
            units[order.back()].part ^= 1;
    }
};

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

/// Rows of a group that reaches into the test rows leave the training rows.
Split cutInTime(const Dataset& data, const Rows& rows, size_t testFirst, size_t testEnd) {
    Split split{.train = Rows(rows.begin(), rows.begin() + Index(testFirst)),
                .test = Rows(rows.begin() + Index(testFirst), rows.begin() + Index(testEnd))};
    if (!data.groups.empty()) {
        std::unordered_map<int, bool> tested;
        for (const int row : split.test)
            tested[data.groups[row]] = true;
        std::erase_if(split.train, [&](int row) { return tested.contains(data.groups[row]); });
        if (split.train.empty())
            throw InputError("In time order no row is left to train on: every earlier group also has later rows.");
    }
    return split;
}

std::vector<Split> foldSplits(const Dataset& data, const Rows& rows, int folds, bool timeOrder, Random random) {
    std::vector<Split> splits;
    splits.reserve(std::min<size_t>(folds, rows.size()));
    if (timeOrder) {
        requireUnits(data, rows.size(), folds + 1, concat(folds, " folds in time order"));
        for (size_t fold = 1; fold <= size_t(folds); ++fold)
            splits.push_back(
                cutInTime(data, rows, rows.size() * fold / (folds + 1), rows.size() * (fold + 1) / (folds + 1)));
        return splits;
    }
    Deck deck(data, rows, true, random);
    requireUnits(data, deck.units.size(), folds, concat(folds, " folds"));
    deck.dealFolds(folds);
    for (int fold = 0; fold < folds; ++fold)
        splits.push_back(deck.cut(rows, fold));
    std::erase_if(splits, [](const Split& split) { return split.test.empty(); }); // Very uneven groups.
    return splits;
}

void limitTraining(const Dataset& data, Split& split, const Protocol& protocol, Random random) {
    split.timeOrder = protocol.timeOrder;
    if (!protocol.trainRows || size_t(*protocol.trainRows) >= split.train.size())
        return;
    Deck deck(data, split.train, false, random.stream("train-rows"));
    deck.dealShare(double(*protocol.trainRows) / double(split.train.size()));
    split.train = deck.cut(split.train, 1).test;
}

bool usesTestSplit(const Dataset& data, const Protocol& protocol) {
    return data.testRows > 0 && !protocol.folds && !protocol.holdout;
}

Random repeatStream(int seed, int repeat) {
    return Random(seed).stream("splits", repeat);
}

} // namespace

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
                .help = "The rows are in time order: always train on earlier rows and score on later ones.",
                .group = "Scoring"}),
    };
    return table;
}

Split holdOut(const Dataset& data, const Rows& rows, double fraction, bool timeOrder, Random random) {
    requireUnits(data, rows.size(), 2, "holding some back");
    if (timeOrder) {
        const auto held = std::clamp<size_t>(std::lround(fraction * double(rows.size())), 1, rows.size() - 1);
        return cutInTime(data, rows, rows.size() - held, rows.size());
    }
    Deck deck(data, rows, true, random);
    requireUnits(data, deck.units.size(), 2, "holding some back");
    deck.dealShare(fraction);
    return deck.cut(rows, 1);
}

Split finalSplit(const Dataset& data, const Protocol& protocol, int seed) {
    Split split{.train = usableRows(data, 0, data.rows() - data.testRows)};
    limitTraining(data, split, protocol, repeatStream(seed, 0).stream("fold", 0));
    return split;
}

std::vector<Split> makeSplits(const Dataset& data, const Protocol& protocol, int seed) {
    if (protocol.folds && protocol.holdout)
        throw UsageError("Give either --folds or --holdout, not both.");
    if (data.schema.task == Task::None)
        return {finalSplit(data, protocol, seed)};

    const int firstTest = data.rows() - data.testRows;
    const Rows rows = usableRows(data, 0, firstTest);
    std::vector<Split> all;
    for (int repeat = 0; repeat < protocol.repeats; ++repeat) {
        const Random random = repeatStream(seed, repeat);
        std::vector<Split> splits;
        if (usesTestSplit(data, protocol))
            splits.push_back({.train = rows, .test = usableRows(data, firstTest, data.rows())});
        else if (protocol.holdout)
            splits.push_back(holdOut(data, rows, *protocol.holdout, protocol.timeOrder, random));
        else
            splits = foldSplits(data, rows, protocol.folds.value_or(defaultFolds), protocol.timeOrder, random);
        if (splits.front().test.empty())
            throw InputError(
                "No test row has a target, so there is nothing to score. To predict such rows, use predict.");
        for (int fold = 0; Split & split : splits) {
            split.repeat = repeat;
            split.fold = fold++;
            limitTraining(data, split, protocol, random.stream("fold", split.fold));
            all.push_back(std::move(split));
        }
    }
    return all;
}

std::string describeProtocol(const Dataset& data, const Protocol& protocol) {
    const bool stratified = data.schema.task == Task::Classification && !protocol.timeOrder;
    std::string text = usesTestSplit(data, protocol) ? concat("the test split of ", data.testRows, " rows")
                       : protocol.holdout
                           ? concat("a hold-out of ", *protocol.holdout * 100, "%")
                           : concat(protocol.folds.value_or(defaultFolds), stratified ? " stratified" : "", " folds");
    if (protocol.timeOrder && !usesTestSplit(data, protocol))
        text += " in time order";
    if (protocol.trainRows)
        text += concat(", at most ", *protocol.trainRows, " training rows");
    if (protocol.repeats > 1)
        text += concat(", ", protocol.repeats, " repeats");
    return text;
}

} // namespace hebb
