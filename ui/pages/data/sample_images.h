#pragma once

#include "core/data/dataset.h"

#include <QImage>

namespace hebb {

/// Draws the rows of a data set of images, all on one scale from black to white.
class SampleImages {
public:
    SampleImages() = default;
    /// The data must outlive this.
    explicit SampleImages(const Dataset& data);

    /// Fits a square of this side. Small images keep their hard pixel edges.
    [[nodiscard]] QImage draw(int row, int side) const;

private:
    const Dataset* m_data = nullptr;
    double m_black = 0;
    double m_white = 255;
};

} // namespace hebb
