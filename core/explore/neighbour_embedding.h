#pragma once

#include "core/base/control.h"
#include "core/math/matrix.h"

#include <vector>

namespace hebb {

/// t-SNE (van der Maaten and Hinton, 2008): places in a plane at which points keep their nearest neighbours.
/// A step takes time in the square of the number of points, so this suits a few thousand.
class NeighbourEmbedding {
public:
    /// It starts from the first two columns, which should be the leading principal components.
    explicit NeighbourEmbedding(const MatrixF& points, const Control& control = {});

    void step();
    [[nodiscard]] bool settled() const;
    /// A row for each point.
    [[nodiscard]] MatrixF places() const { return m_places.matrix(); }

private:
    struct Link {
        int from = 0;
        int to = 0;
        float strength = 0;
    };

    std::vector<Link> m_links;
    Eigen::ArrayX2f m_places;
    Eigen::ArrayX2f m_velocity;
    Eigen::ArrayX2f m_gains;
    int m_steps = 0;
};

} // namespace hebb
