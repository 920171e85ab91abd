#pragma once

#include "core/layers/cascade.h"
#include "core/math/random.h"
#include "core/readout/reweighted.h"

namespace hebb {

/// Each input cut into bins of about equal numbers of rows, so that one pass finds its best threshold.
struct Bins {
    static constexpr int most = 128;

    explicit Bins(const MatrixF& inputs);

    /// A ramp that rises between this bin and the next, over about so many 128ths of the rows on either side.
    [[nodiscard]] Ramp rampAt(int input, int bin, int reach) const;

    MatrixU8 ofRow;                       ///< Rows x inputs.
    std::vector<std::vector<float>> cuts; ///< Per input: the thresholds between its bins.
    std::vector<std::vector<float>> gaps; ///< The distance between the values on either side of each.
};

/// The incremental ELM. Each round proposes products of ramps where the residual is, and keeps those that remove most
/// of it when the whole readout is fitted again.
class Grower {
public:
    /// `order` gives the row of the bins for each row of the inputs and the ridge.
    Grower(const Bins& bins, Rows order, MatrixF inputs, ReweightedRidge ridge, Random random);

    /// Adds so many nodes. `effort` scales the search for them.
    void grow(Index count, double effort);

    [[nodiscard]] const std::vector<Ramp>& ramps() const { return m_ramps; }
    /// The ramps that are the readout's nodes.
    [[nodiscard]] const std::vector<int>& nodes() const { return m_nodes; }
    [[nodiscard]] ReweightedRidge& ridge() { return m_ridge; }

private:
    struct Split {
        float gain = 0;
        int parent = -1;
        int input = 0;
        int bin = 0;
        bool above = true;
    };

    [[nodiscard]] int add(Ramp ramp);
    [[nodiscard]] int depth(int ramp) const;
    [[nodiscard]] int drawParent();
    [[nodiscard]] std::vector<int> drawInputs(bool all);
    [[nodiscard]] Index drawOutput(RowSpan rows);
    void addSplits(int parent, const float* values, const VectorF& curvatures, size_t most, std::vector<Split>& splits);
    [[nodiscard]] std::vector<Split> findSplits(double effort);
    [[nodiscard]] double penalty() const;

    const Bins& m_bins;
    Rows m_order;
    MatrixF m_inputs;
    ReweightedRidge m_ridge;
    Random m_random;
    double m_penalty = 1;
    std::vector<Ramp> m_ramps; ///< All that were ever proposed.
    std::vector<int> m_nodes;
    size_t m_latest = 0; ///< Where the last round's nodes begin.
};

} // namespace hebb
