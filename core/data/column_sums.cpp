#include "core/data/column_sums.h"

#include "core/base/error.h"
#include "core/data/sparse_rows.h"
#include "core/math/kernels.h"
#include "core/math/parallel.h"

#include <algorithm>

namespace hebb {
namespace {

template <class Scalar>
std::vector<ColumnSums> blockSums(const Matrix<Scalar>& values, RowSpan rows) {
    std::vector<ColumnSums> sums(values.cols());
    for (const int row : rows)
        for (Index column = 0; column < values.cols(); ++column)
            sums[column].add(values(row, column));
    return sums;
}

std::vector<ColumnSums> blockSums(const MatrixU8& values, RowSpan rows) {
    std::vector<std::int32_t> totals(values.cols(), 0);
    std::vector<std::int32_t> squares = totals;
    std::vector<std::int32_t> most = totals;
    std::vector<std::int32_t> least(values.cols(), 255);
    for (const int row : rows)
        sumPixels(values.row(row).data(), values.cols(), {totals.data(), squares.data(), least.data(), most.data()});
    std::vector<ColumnSums> sums(values.cols());
    for (Index column = 0; column < values.cols(); ++column)
        sums[column] = {.count = double(rows.size()),
                        .sum = double(totals[column]),
                        .squares = double(squares[column]),
                        .least = double(least[column]),
                        .most = double(most[column]),
                        .binary = most[column] <= 1};
    return sums;
}

/// Adds the entries, and then each column's zeros at once.
std::vector<ColumnSums> sparseSums(const SparseRows& sparse, const Schema& schema, RowSpan rows) {
    std::vector<ColumnSums> sums(sparse.columns());
    std::vector<double> zeros(sums.size(), double(rows.size()));
    for (size_t column = 0; column < sums.size(); ++column)
        sums[column].categories.resize(schema.inputs[column].categories.size());
    for (const int row : rows)
        sparse.forEntries(row, [&](int column, double value) {
            sums[column].add(value);
            --zeros[column];
            if (!sums[column].categories.empty() && !std::isnan(value))
                ++sums[column].categories[size_t(value)];
        });
    for (size_t column = 0; column < sums.size(); ++column) {
        ColumnSums rest{.count = zeros[column], .least = 0, .most = 0};
        rest.categories.resize(sums[column].categories.size());
        if (!rest.categories.empty())
            rest.categories[0] = rest.count;
        if (rest.count > 0)
            sums[column].merge(rest);
    }
    return sums;
}

} // namespace

void ColumnSums::merge(const ColumnSums& other) {
    if (count == 0)
        origin = other.origin;
    const double step = other.count > 0 ? other.origin - origin : 0;
    squares += other.squares + step * (2 * other.sum + other.count * step);
    sum += other.sum + other.count * step;
    count += other.count;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    binary = binary && other.binary;
    categories.resize(other.categories.size(), 0);
    std::ranges::transform(categories, other.categories, categories.begin(), std::plus());
}

std::vector<ColumnSums> columnSums(const Dataset& data, RowSpan rows, const Control& control) {
    if (const SparseRows* sparse = SparseRows::of(data))
        return sparseSums(*sparse, data.schema, rows);
    const auto sumBlock = [&data](const auto& values, RowSpan places) {
        std::vector<ColumnSums> part = blockSums(values, places);
        for (int column = 0; column < data.columns(); ++column) {
            std::vector<double>& counts = part[column].categories;
            counts.assign(data.schema.inputs[column].categories.size(), 0);
            if (!counts.empty() && (part[column].least < 0 || part[column].most >= double(counts.size())))
                throw InputError(concat("The column ", inQuotes(data.schema.inputs[column].name),
                                        " holds a number that is none of its ", counts.size(), " categories."));
            for (const int row : counts.empty() ? RowSpan() : places)
                if (const double code = values(row, column); !std::isnan(code))
                    ++counts[size_t(code)];
        }
        return part;
    };
    std::vector<ColumnSums> sums(data.columns());
    parallelReduce(Index(rows.size()), data.blockRows(), [&](Index first, Index count) -> MergeStep {
        control.poll();
        std::vector<ColumnSums> part = data.withRows(rows.subspan(first, count), sumBlock);
        return [&sums, part = std::move(part)] {
            for (size_t column = 0; column < sums.size(); ++column)
                sums[column].merge(part[column]);
        };
    });
    return sums;
}

} // namespace hebb
