#pragma once

#include "core/base/option.h"
#include "core/data/dataset.h"
#include "core/math/random.h"

namespace hebb {

inline constexpr int defaultFolds = 5;

/// Where scores come from: the data's test split if it has one and neither folds nor hold-out is asked for, else folds.
struct Protocol {
    std::optional<int> folds;
    std::optional<double> holdout;
    int repeats = 1;
    std::optional<int> trainRows;
    std::optional<bool> timeOrder; ///< Automatic: if the check of the data found a target that drifts.
};

[[nodiscard]] const Options<Protocol>& protocolOptionTable();

struct Split {
    Rows train;
    Rows test; ///< Empty when nothing is scored.
    int repeat = 0;
    int fold = 0;
    bool timeOrder = false; ///< Rows held back from `train` must be its latest.
    int unusedRows = 0;     ///< Rows that `train` would also hold, but for Protocol::trainRows.
};

/// A split at two bits a row, so that all the folds of large data take less room than one list of its rows.
class PackedSplit {
public:
    /// The rows must be in ascending order.
    explicit PackedSplit(const Split& split);

    [[nodiscard]] Split unpacked() const;

private:
    Split m_rest; ///< Without its rows.
    std::vector<bool> m_train;
    std::vector<bool> m_test;
};

/// The splits of every repeat, in order. Classes are spread evenly, groups stay whole, and rows without a target are
/// left out. Data with no target has one split, with no test rows.
[[nodiscard]] std::vector<PackedSplit> makeSplits(const Dataset& data, const Protocol& protocol, int seed);

/// The rows for the model that is kept: all that have a target, but for the test split.
[[nodiscard]] Split finalSplit(const Dataset& data, const Protocol& protocol, int seed);

/// Holds back about `fraction` of the rows, and at least one, as `test`.
[[nodiscard]] Split holdOut(const Dataset& data, const Rows& rows, double fraction, bool timeOrder, Random random);

/// Puts a random sample of up to mostShuffledRows first, in random order. The others keep theirs.
void shuffleForLearning(Rows& rows, Random random);

/// Whether scores come from the data's own test split.
[[nodiscard]] bool usesTestSplit(const Dataset& data, const Protocol& protocol);

/// The test rows whose group has no training row. Only in the data's own test split are these not all of them.
[[nodiscard]] Rows independentTestRows(const Dataset& data, const Split& split);

/// "5 stratified folds, 2 repeats".
[[nodiscard]] std::string describeProtocol(const Dataset& data, const Protocol& protocol);

} // namespace hebb
