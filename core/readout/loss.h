#pragma once

#include "core/data/targets.h"

namespace hebb {

/// The loss of outputs for some rows, with its derivatives: half the squared error of standardised numbers, or for
/// classes the log loss of the outputs' softmax.
class Loss {
public:
    /// Of these rows of the targets, in this order. Numbers are standardised over all the targets.
    Loss(const Targets& targets, RowSpan rows);

    [[nodiscard]] bool classes() const { return !m_labels.empty(); }
    [[nodiscard]] Index rows() const { return m_wanted.rows(); }
    [[nodiscard]] Index outputs() const { return m_wanted.cols(); }
    /// The best outputs that are the same for each of the first rows.
    [[nodiscard]] VectorD constant(Index count) const;
    /// A target is origin + unit * output.
    [[nodiscard]] const VectorD& origin() const { return m_origin; }
    [[nodiscard]] const VectorD& unit() const { return m_unit; }

    /// Moves to these outputs, one row for each of its own.
    void moveTo(const MatrixF& outputs);
    /// Per row, with its weight: the loss, and minus its gradient.
    [[nodiscard]] const VectorF& values() const { return m_values; }
    [[nodiscard]] const MatrixF& residuals() const { return m_residuals; }
    /// Per row, the mean second derivative over the directions that matter.
    [[nodiscard]] VectorF curvatures() const;
    /// The second derivative of the sum over the first rows, when their outputs move in these directions.
    [[nodiscard]] double curvatureAlong(const ViewF& directions) const;
    /// The error rate, or the RMSE, of some rows.
    [[nodiscard]] double error(Index first, Index count) const;

private:
    std::vector<int> m_labels;
    MatrixF m_wanted;
    VectorF m_weights;
    VectorD m_origin;
    VectorD m_unit;
    MatrixF m_given; ///< The outputs, or for classes their softmax.
    MatrixF m_residuals;
    VectorF m_values;
};

} // namespace hebb
