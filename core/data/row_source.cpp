#include "core/data/row_source.h"

#include "core/math/parallel.h"

#include <memory>

namespace hebb {
namespace {

constexpr Index blockRows = 256;

} // namespace

RowSource sourceOf(MatrixF matrix) {
    const auto owned = std::make_shared<const MatrixF>(std::move(matrix));
    return {owned->rows(), owned->cols(),
            [owned](Index first, Index count, Arithmetic) -> MatrixF { return owned->middleRows(first, count); }};
}

RowSource mapped(const RowSource& source, Index columns, std::function<MatrixF(MatrixF)> function) {
    return {source.rows, columns,
            [source, function = std::move(function)](Index first, Index count, Arithmetic arithmetic) {
                return function(source.read(first, count, arithmetic));
            }};
}

RowSource centred(const RowSource& source, const Control& control) {
    const RowSource sample = source.head(2048);
    VectorD sum = VectorD::Zero(source.columns);
    parallelReduce(sample.rows, blockRows, [&](Index first, Index count) -> MergeStep {
        control.poll();
        return [&sum, part = VectorD(columnMeans(sample.read(first, count, Arithmetic::Rounded)) * count)] {
            sum += part;
        };
    });
    return mapped(source, source.columns, [mean = VectorF((sum / sample.rows).cast<float>())](MatrixF block) {
        block.rowwise() -= mean;
        return block;
    });
}

MatrixF gather(const RowSource& source, const Control& control) {
    MatrixF all(source.rows, source.columns);
    parallelBlocks(source.rows, blockRows, [&](Index first, Index count) {
        control.poll();
        all.middleRows(first, count) = source.read(first, count);
    });
    return all;
}

VectorD columnMeans(const ViewF& rows) {
    VectorD sum = VectorD::Zero(rows.cols());
    for (Index row = 0; row < rows.rows(); ++row)
        sum += rows.row(row).cast<double>();
    return sum / rows.rows();
}

} // namespace hebb
