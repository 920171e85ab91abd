#include "core/base/memory.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/study/rivals/rival.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace hebb {
namespace {

constexpr Index queryBlock = 128;
constexpr Index trainingBlock = 2048;

struct Neighbours {
    MatrixF inputs;
    VectorF halfSquares; ///< |x|^2 / 2 of each row.
    Targets targets;

    /// The nearest x to q has the least |x|^2 / 2 - x q, so one product ranks a whole block.
    [[nodiscard]] MatrixD answer(const ViewF& queries, const Control& control) const {
        using Candidate = std::pair<float, Index>;
        const Index k = std::min<Index>(neighbourCount, inputs.rows());
        std::vector nearest(queries.rows(), std::vector(k, Candidate(INFINITY, 0)));
        for (Index first = 0; first < inputs.rows(); first += trainingBlock) {
            control.poll();
            const Index count = std::min(trainingBlock, inputs.rows() - first);
            const MatrixF products = timesTransposed(queries, inputs.middleRows(first, count));
            for (Index query = 0; query < queries.rows(); ++query) {
                std::vector<Candidate>& best = nearest[query];
                for (Index row = 0; row < count; ++row)
                    if (const float distance = halfSquares[first + row] - products(query, row);
                        distance < best.back().first) {
                        best.back() = {distance, first + row};
                        std::ranges::sort(best);
                    }
            }
        }
        MatrixD outputs = MatrixD::Zero(queries.rows(), targets.outputs());
        for (Index query = 0; query < queries.rows(); ++query) {
            double weight = 0;
            for (const auto& [distance, row] : nearest[query]) {
                outputs.row(query) += targets.weight(row) * targets.block(row, 1);
                weight += targets.weight(row);
            }
            if (weight > 0)
                outputs.row(query) /= weight;
        }
        return outputs;
    }
};

} // namespace

Predictor fitNeighbours(const RowSource& inputs, const Targets& targets, const Control& control) {
    requireMemory(4.0 * double(inputs.rows) * double(inputs.columns + 4), "Finding nearest neighbours");
    const auto model = std::make_shared<Neighbours>(Neighbours{.inputs = gather(inputs, control), .targets = targets});
    model->halfSquares = model->inputs.rowwise().squaredNorm() / 2;
    return [model](const MatrixF& queries, const Control& own) {
        MatrixD outputs(queries.rows(), model->targets.outputs());
        parallelBlocks(queries.rows(), queryBlock, [&](Index first, Index count) {
            outputs.middleRows(first, count) = model->answer(queries.middleRows(first, count), own);
        });
        return outputs;
    };
}

} // namespace hebb
