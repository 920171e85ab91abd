#include "core/io/import/images/image_rows.h"

#include "core/io/files/names.h"
#include "core/io/import/images/raster.h"
#include "core/io/import/tables/table.h"
#include "core/io/import/tables/value_collector.h"
#include "core/math/parallel.h"

#include <QImage>

#include <algorithm>

namespace hebb {
namespace {

QImage::Format formatOf(const ImageShape& shape) {
    return shape.channels == 3 ? QImage::Format_RGB888 : QImage::Format_Grayscale8;
}

void flattenOntoWhite(QImage& image) {
    image.convertTo(QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < image.height(); ++y)
        for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(image.scanLine(y)), image.width())) {
            const int white = 255 - qAlpha(pixel);
            pixel = qRgb(qRed(pixel) + white, qGreen(pixel) + white, qBlue(pixel) + white);
        }
}

MatrixU8 reshapedRows(const MatrixU8& pixels, RowSpan rows, const ImageShape& old, const ImageShape& shape) {
    MatrixU8 reshaped(rows.size(), shape.values());
    parallelFor(reshaped.rows(), [&](Index row) {
        const QImage view(&pixels(rows[row], 0), old.width, old.height, qsizetype(old.width) * old.channels,
                          formatOf(old));
        writePixels(view.copy(), shape, &reshaped(row, 0));
    });
    return reshaped;
}

template <class Scalar>
MatrixF reshapedRows(const Matrix<Scalar>& pixels, RowSpan rows, const ImageShape& old, const ImageShape& shape) {
    MatrixF reshaped(rows.size(), shape.values());
    parallelFor(reshaped.rows(), [&](Index row) {
        const Scalar* const first = &pixels(rows[row], 0);
        std::ranges::transform(resampled({old, std::vector<float>(first, first + old.values())}, shape).values,
                               &reshaped(row, 0), [](float value) { return std::isfinite(value) ? value : NAN; });
    });
    return reshaped;
}

} // namespace

std::vector<Column> pixelColumns(const ImageShape& shape) {
    constexpr std::array colours{" red", " green", " blue"};
    std::vector<Column> columns;
    columns.reserve(shape.values());
    for (int y = 1; y <= shape.height; ++y)
        for (int x = 1; x <= shape.width; ++x)
            for (int channel = 0; channel < shape.channels; ++channel)
                columns.push_back({concat("x", x, " y", y, shape.channels == 3 ? colours[channel] : "")});
    return columns;
}

void writePixels(QImage image, const ImageShape& shape, std::uint8_t* pixels) {
    if (image.hasAlphaChannel())
        flattenOntoWhite(image);
    if (image.width() != shape.width || image.height() != shape.height)
        image = image.scaled(shape.width, shape.height, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    // Qt's own conversion to grey goes through a colour space, which would shift the values of grey pixels.
    const bool toGrey = shape.channels == 1 && image.format() != QImage::Format_Grayscale8;
    image.convertTo(toGrey ? QImage::Format_RGB32 : formatOf(shape));
    if (image.isNull())
        throw std::bad_alloc();
    const int line = shape.width * shape.channels;
    for (int y = 0; y < shape.height; ++y, pixels += line) {
        if (toGrey)
            std::transform(reinterpret_cast<const QRgb*>(image.constScanLine(y)),
                           reinterpret_cast<const QRgb*>(image.constScanLine(y)) + line, pixels,
                           [](QRgb pixel) { return std::uint8_t(qGray(pixel)); });
        else
            std::copy_n(image.constScanLine(y), line, pixels);
    }
}

void reshapeImages(Dataset& data, const ImageShape& shape) {
    const ImageShape old = *data.schema.image;
    if (old == shape)
        return;
    ValueCollector collector(data.name, data.rows());
    const int blockRows = std::clamp((1 << 24) / std::max(old.values(), shape.values()), 2, 4096);
    for (int first = 0; first < data.rows(); first += blockRows) {
        const Rows rows = rowRange(first, std::min(data.rows(), first + blockRows));
        collector.append(data.withRows(rows, [&](const auto& pixels, RowSpan places) -> Values {
            return reshapedRows(pixels, places, old, shape);
        }));
    }
    collector.finish(data);
    data.schema.image = shape;
    data.schema.inputs = pixelColumns(shape);
    data.schema.fileColumns.clear();
    data.notes.push_back(concat("Converted the images from ", old.width, "x", old.height,
                                old.channels == 3 ? " colour" : " grey", " to ", shape.width, "x", shape.height,
                                shape.channels == 3 ? " colour." : " grey."));
}

} // namespace hebb
