#pragma once

#include "core/readout/moments.h"
#include "core/readout/readout.h"

namespace hebb {

/// A ridge readout that loses nodes one at a time and stays equal to a fresh fit on the rest. With P = (H'H + I/C)^-1,
/// removing node s is beta -= P[:,s] beta[s,:] / P[s,s] and P -= P[:,s] P[s,:] / P[s,s]: O(L^2).
/// Removed nodes keep their places, with zero weights.
class Eliminator {
public:
    /// The moments must outlive this.
    Eliminator(const Moments& moments, double c, bool intercept);

    /// beta fell by direction' * amount.
    struct Change {
        VectorD direction;
        VectorD amount;
    };
    Change remove(int node);

    /// Whether so much has cancelled in this node's part of P that it should be factorised afresh before use.
    [[nodiscard]] bool drifted(int node) const;
    void refit(double c);

    [[nodiscard]] const std::vector<int>& remaining() const { return m_remaining; }
    [[nodiscard]] const MatrixD& weights() const { return m_beta; }
    [[nodiscard]] Readout readout() const;
    /// The exact rise of the penalised squared error if the node were removed.
    [[nodiscard]] double cost(int node) const { return m_beta.row(node).squaredNorm() / m_diagonal[node]; }
    /// What the readout takes off H and adds to Y.
    [[nodiscard]] VectorD hiddenMean() const;

private:
    const Moments& m_moments;
    double m_c;
    bool m_intercept;
    std::vector<int> m_remaining;
    MatrixD m_beta;
    // P = m_inverse - U'U, with U the first rows of m_pending: updates are applied in batches, as one product.
    MatrixD m_inverse;
    MatrixD m_pending;
    Index m_pendingRows = 0;
    VectorD m_diagonal;
    VectorD m_freshDiagonal;
};

} // namespace hebb
