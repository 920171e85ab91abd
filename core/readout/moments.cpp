#include "core/readout/moments.h"

#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/math/products.h"

namespace hebb {
namespace {

constexpr Index blockRows = 1024;
constexpr Index fewestRoundedRows = 4096; // Fewer take no time in float.

/// Moves Z near zero and Y near unit size, so that its products in float lose little and cannot overflow.
struct Centring {
    VectorF hiddenOrigin;
    VectorD targetOrigin;
    VectorD targetUnit;

    Centring(const RowSource& hidden, const Targets& targets) {
        const Index count = std::min<Index>(hidden.rows, 64);
        hiddenOrigin = columnMeans(hidden.read(0, count)).cast<float>();
        targetOrigin = VectorD::Zero(targets.outputs());
        targetUnit = VectorD::Ones(targets.outputs());
        if (targets.classes())
            return;
        targetOrigin = targets.values.colwise().mean();
        targetUnit = (targets.values.rowwise() - targetOrigin).cwiseAbs().colwise().maxCoeff().cwiseMax(1e-150);
        if (!(targetUnit.maxCoeff() < 1e140))
            throw InputError("The target holds values too large to compute with (beyond about 1e140).");
    }
};

/// The lower triangle of A'A, and A'B. Only float has a choice of arithmetic.
struct Products {
    Arithmetic arithmetic = Arithmetic::Plain;

    [[nodiscard]] MatrixF gram(const ViewF& a) const { return lowerGram(a, arithmetic); }
    [[nodiscard]] static MatrixD gram(const ViewD& a) { return lowerGram(a); }
    [[nodiscard]] MatrixF cross(const ViewF& a, const ViewF& b) const { return transposedTimes(a, b, arithmetic); }
    [[nodiscard]] static MatrixD cross(const ViewD& a, const ViewD& b) { return transposedTimes(a, b); }
};

/// Adds the lower triangle of Z'Z, a tile a task. No row has two classes, so tiles of one against another are zero.
template <class Scalar>
void addTiles(MatrixD& sum, const Matrix<Scalar>& z, Index firstClass, const Products& products,
              const Control& control) {
    const Index tiles = (z.cols() + blockRows - 1) / blockRows;
    const auto start = [&](Index tile) { return tile * z.cols() / tiles; };
    const auto columns = [&](Index tile) { return z.middleCols(start(tile), start(tile + 1) - start(tile)); };
    parallelFor(tiles * tiles, [&](Index index) {
        const Index down = tiles - 1 - index / tiles;
        const Index across = index % tiles;
        control.poll();
        auto tile = sum.block(start(down), start(across), columns(down).cols(), columns(across).cols());
        if (across < down && (start(across) < firstClass || down + 1 == tiles))
            tile += products.cross(columns(down), columns(across)).template cast<double>();
        else if (across == down)
            tile.template triangularView<Eigen::Lower>() += products.gram(columns(down)).template cast<double>();
    });
}

/// The lower triangle of the Gram matrix of sqrt(w) [H Y 1], whose last row is the sums.
template <class Scalar>
MatrixD augmentedGram(const RowSource& hidden, const Targets& targets, const Centring& centring,
                      const Control& control) {
    const Index width = hidden.columns + targets.outputs() + 1;
    const Vector<Scalar> origin = centring.hiddenOrigin.cast<Scalar>();
    MatrixD sum = MatrixD::Zero(width, width);
    const bool rounds = std::is_same_v<Scalar, float> && hidden.rows >= fewestRoundedRows;
    const Products products{rounds ? Arithmetic::Rounded : Arithmetic::Plain};
    const auto fill = [&](Index first, Eigen::Ref<Matrix<Scalar>> z) {
        control.report("Fitting the readout", double(first) / double(hidden.rows));
        const MatrixF h = hidden.read(first, z.rows(), products.arithmetic);
        const MatrixD y = targets.block(first, z.rows());
        for (Index row = 0; row < z.rows(); ++row) {
            z.row(row) << h.row(row).cast<Scalar>() - origin,
                (y.row(row) - centring.targetOrigin).cwiseQuotient(centring.targetUnit).cast<Scalar>(), 1;
            if (const double weight = targets.weight(first + row); weight != 1)
                z.row(row) *= Scalar(std::sqrt(weight));
        }
    };
    if (width > widestBlockGram) {
        Matrix<Scalar> z;
        for (Index first = 0; first < hidden.rows; first += z.rows()) {
            z.resize(std::min(4 * blockRows, hidden.rows - first), width);
            parallelBlocks(z.rows(), 256, [&](Index row, Index count) { fill(first + row, z.middleRows(row, count)); });
            addTiles(sum, z, targets.classes() ? hidden.columns : width, products, control);
        }
        return sum;
    }
    const Index blocks = (hidden.rows + 2 * blockRows - 1) / (2 * blockRows) * 2; // Even, for few rows on two cores.
    parallelReduce(hidden.rows, (hidden.rows + blocks - 1) / blocks, [&](Index first, Index count) -> MergeStep {
        Matrix<Scalar> z(count, width);
        fill(first, z);
        return [&sum, part = products.gram(z)] { addLower(sum, part); };
    });
    return sum;
}

} // namespace

Moments momentsOf(const RowSource& hidden, const Targets& targets, bool precise, const Control& control) {
    const Centring centring(hidden, targets);
    MatrixD gram = precise ? augmentedGram<double>(hidden, targets, centring, control)
                           : augmentedGram<float>(hidden, targets, centring, control);
    const Index width = gram.rows() - 1;
    VectorD origin(width);
    VectorD unit(width);
    origin << centring.hiddenOrigin.cast<double>(), centring.targetOrigin;
    unit << VectorD::Ones(hidden.columns), centring.targetUnit;

    Moments moments{.nodes = hidden.columns, .weight = gram(width, width), .precise = precise};
    const VectorD sums = gram.row(width).head(width);
    moments.mean = origin + sums.cwiseProduct(unit) / moments.weight;
    // The scatter takes the Gram matrix's own memory, since a wide one is most of what a fit needs.
    for (Index row = 0; row < width; ++row)
        VectorD::Map(gram.data() + row * width, row + 1) =
            ((gram.row(row).head(row + 1) - sums.head(row + 1) * (sums[row] / moments.weight))
                 .cwiseProduct(unit.head(row + 1)) *
             unit[row])
                .eval();
    gram.resize(gram.size(), 1);
    gram.conservativeResize(width * width, 1);
    gram.resize(width, width);
    moments.scatter = std::move(gram);
    mirrorLower(moments.scatter);
    return moments;
}

// Chan, Golub and LeVeque: the scatters add, and so does that of the two means.
Moments merged(const Moments& first, Moments second) {
    const Index shared = first.mean.size();
    const double share = first.weight / (first.weight + second.weight);
    VectorD step = -second.mean;
    step.head(shared) += first.mean;
    second.scatter.topLeftCorner(shared, shared) += first.scatter;
    subtractTransposedTimes(second.scatter, MatrixD(-share * second.weight * step), step);
    mirrorLower(second.scatter);
    second.mean += share * step;
    second.weight += first.weight;
    second.precise = second.precise && first.precise;
    return second;
}

NormalEquations rightSides(const Moments& moments, const std::vector<int>& nodes) {
    const auto outputs = Eigen::seqN(moments.nodes, moments.outputs());
    return {.hy = moments.scatter(nodes, outputs),
            .yy = moments.scatter.diagonal().tail(moments.outputs()).transpose(),
            .hMean = moments.mean(nodes),
            .yMean = moments.mean.tail(moments.outputs()),
            .weight = moments.weight};
}

NormalEquations normalEquations(const Moments& moments, const std::vector<int>& nodes, bool intercept) {
    NormalEquations equations = rightSides(moments, nodes);
    equations.hh = moments.scatter(nodes, nodes);
    if (!intercept) {
        const MatrixD pull = -moments.weight * equations.hMean;
        subtractTransposedTimes(equations.hh, pull, equations.hMean);
        subtractTransposedTimes(equations.hy, pull, equations.yMean);
        equations.yy += moments.weight * equations.yMean.cwiseAbs2();
        equations.hMean.setZero();
        equations.yMean.setZero();
    }
    return equations;
}

} // namespace hebb
