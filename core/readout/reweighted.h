#pragma once

#include "core/math/decompositions.h"
#include "core/readout/loss.h"
#include "core/readout/readout.h"

namespace hebb {

/// A readout that minimises a Loss plus penalty |beta|^2 / 2, with all of H in memory. For numbers that is ridge
/// regression. For classes it is logistic regression, by rounds of ridge regression with reweighted rows. The classes
/// share one weight a row, and so one Gram matrix, and a few conjugate steps make up for that.
class ReweightedRidge {
public:
    /// Only the first `fitted` rows are fitted; the others are held out. It starts with no nodes.
    ReweightedRidge(Loss loss, Index fitted, bool precise);

    [[nodiscard]] Index nodes() const { return m_beta.rows() - 1; }
    [[nodiscard]] Index fittedRows() const { return m_fitted; }
    [[nodiscard]] const Loss& loss() const { return m_loss; }
    [[nodiscard]] const MatrixF& outputs() const { return m_outputs; }
    [[nodiscard]] double heldOutLoss() const;
    /// The mean eigenvalue of the weighted H'H.
    [[nodiscard]] double scale();
    /// In the targets' own units.
    [[nodiscard]] Readout readout() const;

    /// Adds nodes, given their outputs for all rows.
    void add(MatrixF outputs);
    /// Adds so many of these, one by one the one that lowers the loss most when all weights are fitted again. Returns
    /// which it took.
    std::vector<int> addBest(MatrixF candidates, Index count, double penalty);
    /// One round of reweighting. For numbers, one is enough.
    void fit(double penalty);
    void fitAllRows();
    /// The weights, to come back to.
    [[nodiscard]] const MatrixD& state() const { return m_beta; }
    void restore(const MatrixD& state);

private:
    [[nodiscard]] ViewF hidden(Index rows) const { return m_hidden.topLeftCorner(rows, m_beta.rows()); }
    void append(const MatrixF& centred, const VectorF& means);
    void reweight();
    [[nodiscard]] MatrixF weighted(const ViewF& columns) const;
    [[nodiscard]] Cholesky factor(double penalty) const;
    [[nodiscard]] MatrixD descent(double penalty) const;
    void solve(double penalty);

    Loss m_loss;
    Index m_fitted;
    bool m_precise;
    MatrixF m_hidden; ///< A column of ones for the intercept, the centred nodes, then room for more.
    VectorF m_means;
    MatrixD m_beta;
    MatrixF m_outputs;
    double m_penalty = 1;

    std::vector<int> m_active; ///< The rows that the Gram matrix is of, and the roots of their weights.
    std::vector<float> m_roots;
    MatrixD m_gram; ///< Empty when it is out of date.
};

} // namespace hebb
