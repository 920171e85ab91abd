#include "core/data/stray_values.h"

#include "core/data/steps.h"
#include "core/data/tails.h"
#include "core/math/parallel.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr size_t mostFindings = 8;

/// What counts as stray in one column, and the rows that hold such a value.
struct Fence {
    Tails usual{-INFINITY, INFINITY};
    double reach = 0;
    Rows rows;
    double first = 0; ///< The value in the first of those.

    explicit Fence(std::vector<double> values = {}) {
        std::erase_if(values, [](double value) { return std::isnan(value); });
        if (values.empty())
            return;
        if (const Tails tails = tailsOf(std::move(values)); tails.least < tails.most) {
            usual = tails;
            reach = tails.reach();
        }
    }

    void look(int row, double value) {
        if (value < usual.least - reach || value > usual.most + reach) {
            first = rows.empty() ? value : first;
            rows.push_back(row);
        }
    }
};

/// The rows before `end` that have a value beyond its fence.
Rows rowsBeyond(const std::vector<Fence>& fences, const Dataset& data, int end) {
    VectorD least(data.columns());
    VectorD most(data.columns());
    for (Index column = 0; column < least.size(); ++column) {
        least[column] = fences[column].usual.least - fences[column].reach;
        most[column] = fences[column].usual.most + fences[column].reach;
    }
    Rows all;
    parallelReduce(end, data.blockRows(), [&](Index first, Index count) -> MergeStep {
        Rows found;
        int row = int(first);
        data.forBlocks(row, int(first + count), [&](const auto& block) {
            for (Index place = 0; place < block.rows(); ++place, ++row) {
                const auto values = block.row(place).template cast<double>();
                // A missing value may let a row through, which costs only time.
                if ((least - values).cwiseMax(values - most).cwiseMax(0).sum() != 0)
                    found.push_back(row);
            }
        });
        return [&all, found] { all.insert(all.end(), found.begin(), found.end()); };
    });
    return all;
}

void report(Dataset& data, Fence fence, const std::string& column, std::string_view action) {
    const size_t count = fence.rows.size();
    if (count == 0 || count > mostStrays(data.rows() - data.testRows) ||
        size_t(std::ranges::count(data.findings, Finding::Kind::StrayValue, &Finding::kind)) >= mostFindings)
        return;
    std::string message = concat(
        inQuotes(column), " is ", fence.first, " in row ", sourceRow(data, fence.rows.front()) + 1,
        count > 1 ? concat(", and as far out in ", count - 1, " more") : "", ", where it is otherwise about ",
        roundedNumber(fence.usual.least), " to ", roundedNumber(fence.usual.most), ". Is that mistyped? ", action);
    data.findings.push_back({Finding::Kind::StrayValue, std::move(message), {column}, std::move(fence.rows)});
}

} // namespace

void findStrayValues(Dataset& data, const Rows& rows, const MatrixD& sample) {
    const int end = data.rows() - data.testRows;
    std::vector<Fence> fences(data.columns());
    parallelFor(data.columns(), [&](Index column) {
        if (!data.schema.inputs[column].categorical())
            fences[column] = Fence({sample.col(column).begin(), sample.col(column).end()});
    });
    for (const int row : rowsBeyond(fences, data, data.stored ? 0 : end)) // It is not worth a pass over a disk.
        for (int column = 0; column < data.columns(); ++column)
            fences[column].look(row, data.value(row, column));
    for (int column = 0; column < data.columns(); ++column)
        report(data, std::move(fences[column]), data.schema.inputs[column].name, "A tuned fit takes it as missing.");

    for (Index target = 0; target < data.targets.cols(); ++target) {
        const Eigen::VectorXd values = data.targets(rows, target);
        Fence fence({values.begin(), values.end()});
        for (int row = 0; row < end; ++row)
            fence.look(row, data.targets(row, target));
        report(data, std::move(fence), data.schema.targets[target],
               "A tuned fit holds it to that range, but it counts in full in the score.");
    }
}

} // namespace hebb
