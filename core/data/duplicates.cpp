#include "core/data/duplicates.h"

#include "core/data/splits.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <bit>
#include <string_view>
#include <unordered_map>

namespace hebb {
namespace {

template <class Scalar>
std::string_view bytesOf(const Matrix<Scalar>& matrix, int row) {
    return {reinterpret_cast<const char*>(matrix.row(row).data()), matrix.cols() * sizeof(Scalar)};
}

double pairsOf(double count) {
    return count * (count - 1) / 2;
}

/// The chance that two rows agree in this column.
double matchChance(const MatrixD& sample, Index column) {
    std::vector<std::uint64_t> values(sample.rows()); // As bits, so that missing values agree.
    std::ranges::transform(sample.col(column), values.begin(),
                           [](double value) { return std::bit_cast<std::uint64_t>(value); });
    std::ranges::sort(values);
    double pairs = 0;
    for (size_t index = 1, run = 0; index < values.size(); ++index) {
        run = values[index] == values[index - 1] ? run + 1 : 0;
        pairs += double(run);
    }
    return pairs / std::max(1.0, pairsOf(double(values.size())));
}

bool haveSameTarget(const Dataset& data, int first, int second) {
    return data.schema.task == Task::Classification ? data.labels[first] == data.labels[second]
                                                    : data.targets.row(first) == data.targets.row(second);
}

/// In how many columns two rows differ, counting no further than two.
int differences(const MatrixD& inputs, int first, int second) {
    int count = 0;
    for (Index column = 0; column < inputs.cols() && count < 2; ++column)
        count +=
            std::bit_cast<std::uint64_t>(inputs(first, column)) != std::bit_cast<std::uint64_t>(inputs(second, column));
    return count;
}

/// Whether the repeated rows only lie where rows are dense, as happens with columns that depend on each other. Most of
/// them then have neighbours that differ in one column, and those tell the target about as well as the repeats do.
bool repeatsHaveNeighbours(const Dataset& data, const Rows& firsts, int end) {
    constexpr size_t mostProbes = 64; // Shares to within a few points, in milliseconds.
    const Rows rows = rowRange(0, std::min(end, (1 << 19) / data.columns()));
    Rows probes;
    std::ranges::copy_if(rows, std::back_inserter(probes), [&firsts](int row) { return firsts[row] != row; });
    Random(1).shuffle(probes);
    probes.resize(std::min(probes.size(), mostProbes));
    const MatrixD inputs = inputsOf(data, rows);
    double withNeighbours = 0;
    Eigen::Array2d errors = Eigen::Array2d::Zero(); // Of the repeats, and of the neighbours, as guesses at the target.
    for (const int probe : probes) {
        Eigen::Array2d found = Eigen::Array2d::Zero();
        Eigen::Array2d wrong = Eigen::Array2d::Zero();
        for (const int row : rows)
            if (const int distance = differences(inputs, probe, row); distance < 2 && row != probe) {
                ++found[distance];
                wrong[distance] += double(!haveSameTarget(data, probe, row));
            }
        if (found.minCoeff() > 0) {
            ++withNeighbours;
            errors += wrong / found;
        }
    }
    // Keeping such repeats together would move an accuracy by a few points at most.
    return 2 * withNeighbours > double(probes.size()) && errors[1] <= 1.5 * errors[0] + 0.05 * withNeighbours;
}

/// Whether the rows before `end` hold copies, and not only inputs that repeat by nature. New rows would repeat such
/// inputs too, so a score may profit from them. Copies are more frequent than the columns' own frequencies predict,
/// and they share their target.
bool holdsCopies(const Dataset& data, const Rows& firsts, int end, const MatrixD& sample) {
    double distinct = 0;
    double pairs = 0;
    double agreeing = 0;
    std::vector<int> earlier(end);
    for (int row = 0; row < end; ++row) {
        const int count = earlier[firsts[row]]++;
        distinct += count == 0;
        pairs += count;
        agreeing += count > 0 && haveSameTarget(data, firsts[row], row) ? count : 0;
    }
    // The rows are the levels of one factor if each kind of row is more frequent than there are kinds, or if a category
    // with several rows a level accounts for all kinds.
    const auto isFactor = [&](const Column& input) { return double(input.categories.size()) >= distinct; };
    if (pairs == 0 || distinct * distinct <= end ||
        (5 * distinct <= end && std::ranges::any_of(data.schema.inputs, isFactor)))
        return false;

    // A category and a few columns that describe it repeat more often than independent ones, but not this much more.
    constexpr double beyondDependence = 1e4;
    double expected = pairsOf(end);
    for (Index column = 0; column < sample.cols() && pairs <= beyondDependence * expected; ++column)
        expected *= std::max(matchChance(sample, column), pairs / pairsOf(end));
    // Twice the expected pairs, and five of their standard deviations, allow for mild dependence and luck. Pairs with
    // different targets are no copies. With 5% of wrong labels, each of them comes with ten natural pairs that agree.
    const double natural = 2 * expected + 5 * std::sqrt(expected) + 10 * std::max(0.0, pairs - agreeing - expected);
    return (pairs > beyondDependence * expected || agreeing > natural) && !repeatsHaveNeighbours(data, firsts, end);
}

/// Codes for the connected sets of rows, where each row is linked to its parent and to its group.
std::vector<int> joinedGroups(const std::vector<int>& groups, Rows parent) {
    const auto root = [&parent](int row) {
        while (parent[row] != row)
            row = parent[row] = parent[parent[row]];
        return row;
    };
    std::unordered_map<int, int> firstOfGroup;
    for (int row = 0; row < std::ssize(groups); ++row) {
        const int own = root(row);
        const int other = root(firstOfGroup.emplace(groups[row], row).first->second);
        parent[std::max(own, other)] = std::min(own, other);
    }
    std::vector<int> codes(parent.size());
    for (int row = 0, next = 0; row < std::ssize(codes); ++row)
        codes[row] = root(row) == row ? next++ : codes[root(row)];
    return codes;
}

} // namespace

Rows firstIdenticalRows(const Dataset& data, const Control& control) {
    std::vector<std::uint64_t> hashes(data.rows());
    parallelBlocks(data.rows(), data.blockRows(), [&](Index first, Index size) {
        control.poll();
        data.withRows(rowRange(int(first), int(first + size)), [&](const auto& matrix, RowSpan places) {
            for (Index k = 0; k < size; ++k)
                hashes[first + k] = std::hash<std::string_view>()(bytesOf(matrix, places[k]));
        });
    });
    // Many rows are shared out by their hashes, so that each thread has a small open-addressing table of its own.
    const size_t parts = std::bit_ceil(std::min<size_t>(1 + hashes.size() / 500'000, 16));
    Rows firsts(hashes.size());
    parallelFor(Index(parts), [&](Index part) {
        const auto isOwn = [&](std::uint64_t hash) { return (hash >> 48 & (parts - 1)) == size_t(part); };
        Rows table(std::bit_ceil(size_t(std::ranges::count_if(hashes, isOwn)) * 3 / 2 + 1), -1);
        const size_t mask = table.size() - 1;
        for (int row = 0; row < std::ssize(hashes); ++row) {
            if (!isOwn(hashes[row]))
                continue;
            size_t slot = hashes[row] & mask;
            while (table[slot] >= 0 && hashes[table[slot]] != hashes[row])
                slot = (slot + 1) & mask;
            firsts[row] = table[slot] = table[slot] < 0 ? row : table[slot];
        }
    });
    return firsts;
}

void groupCopies(Dataset& data, const MatrixD& sample, std::optional<bool> wanted, const Control& control) {
    if (wanted == false)
        return;
    Rows firsts = firstIdenticalRows(data, control);
    const int firstTest = data.rows() - data.testRows;
    // Test rows have no say in how the training rows are grouped.
    const bool inTraining = wanted || holdsCopies(data, firsts, firstTest, sample);
    if (!inTraining && (data.testRows == 0 || !holdsCopies(data, firsts, data.rows(), sample)))
        return;
    Rows copies;
    for (int row = 0; row < data.rows(); ++row) {
        if (row < firstTest && !inTraining)
            firsts[row] = row;
        if (firsts[row] != row)
            copies.push_back(row);
    }
    if (copies.empty())
        return;
    std::vector<int> groups = joinedGroups(data.groups, std::move(firsts));
    // A row that every group has would join them all, and leave too few for folds.
    if (!wanted && std::ranges::max(groups) + 1 < defaultFolds)
        return;
    data.groups = std::move(groups);
    std::erase_if(copies, [firstTest](int row) { return row >= firstTest; });
    if (copies.empty())
        return;
    std::string message =
        concat(counted(std::ssize(copies), data.schema.image ? "image" : "row"),
               copies.size() == 1 ? " is a copy of another" : " are copies of others", ". Copies stay in one fold; ",
               mention("group-copies", "false"), " treats them as separate rows.");
    data.findings.push_back({.kind = Finding::Kind::CopiedRows,
                             .message = std::move(message),
                             .rows = std::move(copies),
                             .undo = {{"group-copies", "false"}}});
}

} // namespace hebb
