#pragma once

#include "core/model/training.h"
#include "core/readout/reweighted.h"

namespace hebb {

/// A sample of the training rows, cut into folds. Each member of a committee learns without one fold, and is judged
/// on it. Related rows stay together, and every fold gets its share of each class.
class Folds {
public:
    /// So many held-out rows are enough to choose a penalty or a blend by.
    static constexpr Index judgingRows = 800;

    Folds(const Training& training, const Control& control);

    /// The size of the sample, which a small memory lowers.
    [[nodiscard]] static Index rowsOf(const Training& training);
    /// How many members it takes to hold out so many rows in all, if the folds allow.
    [[nodiscard]] static int membersFor(const Training& training, Index heldOutRows);
    /// How many members grow side by side. Averaging steadies them, which many rows do as well, and for less.
    [[nodiscard]] static int growersFor(const Training& training);
    [[nodiscard]] int count() const { return m_count; }

    /// The rows that the member fits, then those that it holds out.
    [[nodiscard]] Rows order(int member) const;
    [[nodiscard]] Index fitted(int member) const;
    /// The rows that the first so many members hold out, one after another.
    [[nodiscard]] Rows heldOut(int members) const;
    [[nodiscard]] const MatrixF& inputs() const { return m_inputs; }
    /// In the member's order.
    [[nodiscard]] MatrixF inputs(int member) const;
    [[nodiscard]] ReweightedRidge ridge(int member) const;

private:
    const Training& m_training;
    MatrixF m_inputs;
    std::vector<int> m_foldOf;
    int m_count = 0;
};

} // namespace hebb
