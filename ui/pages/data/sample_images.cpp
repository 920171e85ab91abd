#include "ui/pages/data/sample_images.h"

namespace hebb {

SampleImages::SampleImages(const Dataset& data) : m_data(&data), m_white(0) {
    // Pixels may run to 1, 16 or 255, or be centred. Some rows, evenly spaced, show which.
    const int step = 1 + int(double(data.rows()) * data.columns() / 200'000);
    for (int row = 0; row < data.rows(); row += step)
        for (int c = 0; c < data.columns(); ++c) {
            m_black = std::fmin(m_black, data.value(row, c));
            m_white = std::fmax(m_white, data.value(row, c));
        }
    if (m_white == m_black || (m_black == 0 && m_white > 127 && m_white < 255))
        m_white = 255;
}

QImage SampleImages::draw(int row, int side) const {
    const ImageShape& shape = *m_data->schema.image;
    QImage image(shape.width, shape.height, shape.channels == 3 ? QImage::Format_RGB888 : QImage::Format_Grayscale8);
    const int line = shape.width * shape.channels;
    for (int y = 0; y < shape.height; ++y) {
        uchar* const pixels = image.scanLine(y);
        for (int k = 0; k < line; ++k)
            pixels[k] = uchar(std::fmin(
                255, std::fmax(0, 255 * (m_data->value(row, y * line + k) - m_black) / (m_white - m_black) + 0.5)));
    }
    const bool small = 2 * std::max(shape.width, shape.height) <= side;
    return image.scaled(side, side, Qt::KeepAspectRatio, small ? Qt::FastTransformation : Qt::SmoothTransformation);
}

} // namespace hebb
