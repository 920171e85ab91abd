#pragma once

#include "core/data/row_source.h"
#include "core/data/targets.h"

namespace hebb {

/// All that a ridge readout needs to know of its rows: the weighted mean and scatter of Z = [H Y].
struct Moments {
    Index nodes = 0;
    double weight = 0; ///< Of all the rows.
    VectorD mean;
    MatrixD scatter;      ///< sum w (z - mean)' (z - mean)
    bool precise = false; ///< Products were in double. In float, eigenvalues under 1e-5 of the mean one are noise.

    [[nodiscard]] Index outputs() const { return mean.size() - nodes; }
};

/// Up to this width each thread forms the Gram matrix of its own rows; beyond it, its own tiles of one matrix.
inline constexpr Index widestBlockGram = 3000;

/// One pass over the rows, a block at a time. Blocks are summed in double and in order.
[[nodiscard]] Moments momentsOf(const RowSource& hidden, const Targets& targets, bool precise,
                                const Control& control = {});

/// The moments of both sets of rows. The second may have more outputs, which are zero in the first's rows.
[[nodiscard]] Moments merged(const Moments& first, Moments second);

/// (H'H + I/C) beta = H'Y for some of the nodes, about the means if there is an intercept.
struct NormalEquations {
    MatrixD hh;
    MatrixD hy;
    VectorD yy;    ///< The diagonal of Y'Y.
    VectorD hMean; ///< Zero without an intercept.
    VectorD yMean;
    double weight = 0; ///< Of all the rows.
};

/// Those with an intercept, without H'H.
[[nodiscard]] NormalEquations rightSides(const Moments& moments, const std::vector<int>& nodes);
[[nodiscard]] NormalEquations normalEquations(const Moments& moments, const std::vector<int>& nodes, bool intercept);

} // namespace hebb
