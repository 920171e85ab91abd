#include "core/io/import/images/pixel_layout.h"

#include <algorithm>

// Neighbouring pixels are alike. So in images stored as lines of n pixels, values one apart and values n apart are both
// well correlated, and more so than those n - 1 or n + 1 apart. That gives n. Whether the lines are rows or columns
// shows in the mean image: most subjects mirror better from left to right than from top to bottom.
namespace hebb {
namespace {

/// How the values of one image lie in a row of the table.
struct Storage {
    int line = 0; ///< Pixels in a line.
    int lines = 0;
    int channels = 1;
    bool planar = false; ///< One channel after another.

    [[nodiscard]] int index(int lineNumber, int place, int channel) const {
        const int pixel = lineNumber * line + place;
        return planar ? channel * line * lines + pixel : pixel * channels + channel;
    }
};

/// Evenly spaced training rows, centred.
class PixelSample {
public:
    PixelSample(const Table& table, const std::vector<int>& columns) {
        const Index rows = std::max(1, table.rows() - table.testRows);
        const Index width = std::ssize(columns);
        m_values.resize(std::min(rows, std::clamp<Index>(500'000 / width, 16, 300)), width);
        for (Index r = 0; r < m_values.rows(); ++r)
            for (Index k = 0; k < width; ++k) {
                const double cell = table.cells(r * rows / m_values.rows(), columns[k]);
                m_values(r, k) = std::isnan(cell) ? 0 : cell;
            }
        m_bytes =
            (m_values.array() >= 0 && m_values.array() <= 255 && m_values.array() == m_values.array().floor()).all();
        const VectorD mean = m_values.colwise().mean();
        if (m_values.rows() > 2)
            m_values.rowwise() -= mean;
        else
            m_values.array() -= mean.mean();
        m_power = m_values.squaredNorm() / double(m_values.size());
    }

    [[nodiscard]] int size() const { return int(m_values.cols()); }
    [[nodiscard]] bool areBytes() const { return m_bytes; }
    /// The correlation of values so far apart; NaN if nothing varies.
    [[nodiscard]] double correlation(Index lag) const {
        const Index width = m_values.cols() - lag;
        return m_values.leftCols(width).cwiseProduct(m_values.rightCols(width)).mean() / m_power;
    }
    /// Pixels share one scale, while a few of a table's columns often hold nearly all of its variance.
    [[nodiscard]] bool sharesOneScale() const {
        return m_values.colwise().squaredNorm().maxCoeff() < 20 * m_power * double(m_values.rows());
    }

private:
    MatrixD m_values;
    bool m_bytes = false;
    double m_power = 0;
};

bool looksInterleaved(const PixelSample& sample) {
    return sample.correlation(3) > sample.correlation(2);
}

std::optional<Storage> inferStorage(const PixelSample& sample) {
    Storage storage;
    const int size = sample.size();
    if (size % 3 == 0) {
        const int plane = size / 3;
        // Values a plane apart are the same pixel, and more alike than those half a plane apart.
        storage.planar =
            sample.correlation(plane) > std::max({0.5, sample.correlation(plane / 2) + 0.15,
                                                  sample.correlation(plane - 1), sample.correlation(plane + 1)});
        storage.channels = storage.planar || looksInterleaved(sample) ? 3 : 1;
    }
    const int pixels = size / storage.channels;
    const int step = storage.planar ? 1 : storage.channels;
    constexpr double alike = 0.3;
    // In very coarse images a stroke is one pixel wide, so less is asked of values that look like pixels anyway.
    if (!sample.sharesOneScale() || !(sample.correlation(step) > (sample.areBytes() ? alike / 2 : alike)))
        return std::nullopt;
    double best = alike;
    for (int line = 6; line <= pixels / 6; ++line) {
        if (pixels % line != 0 || line > 5 * (pixels / line) || pixels / line > 5 * line)
            continue;
        const auto at = [&](int lag) { return sample.correlation(Index(lag) * step); };
        if (const double peak = at(line);
            peak > std::max({best, at(line - 1), at(line + 1), at(line / 2) + 0.1, at(line - 2)})) {
            best = peak;
            storage.line = line;
            storage.lines = pixels / line;
        }
    }
    return storage.line > 0 ? std::optional(storage) : std::nullopt;
}

/// Photographs are symmetric only in the mean of very many, so this takes more rows than PixelSample.
VectorD meanRow(const Table& table, const std::vector<int>& columns) {
    const Index rows = std::max(1, table.rows() - table.testRows);
    const Index count = std::min<Index>(rows, 2000);
    VectorD mean = VectorD::Zero(std::ssize(columns));
    for (Index r = 0; r < count; ++r)
        for (Index k = 0; k < mean.size(); ++k)
            if (const double cell = table.cells(r * rows / count, columns[k]); !std::isnan(cell))
                mean[k] += cell / double(count);
    return mean;
}

std::optional<Along> orderBySymmetry(const VectorD& mean, const Storage& storage) {
    double withinLines = 0;
    double acrossLines = 0;
    for (int l = 0; l < storage.lines; ++l)
        for (int p = 0; p < storage.line; ++p)
            for (int c = 0; c < storage.channels; ++c) {
                const double value = mean[storage.index(l, p, c)];
                withinLines += std::pow(value - mean[storage.index(l, storage.line - 1 - p, c)], 2);
                acrossLines += std::pow(value - mean[storage.index(storage.lines - 1 - l, p, c)], 2);
            }
    constexpr double clearly = 4;
    if (clearly * withinLines < acrossLines)
        return Along::EachRow;
    return clearly * acrossLines < withinLines ? std::optional(Along::EachColumn) : std::nullopt;
}

struct Arrangement {
    Storage storage;
    Along order = Along::EachRow;
};

std::optional<Arrangement> findArrangement(const Table& table, const std::vector<int>& columns,
                                           const ReadOptions& options) {
    const std::optional<ImageShape> size = requestedImageSize(options);
    const bool fits = size && (std::ssize(columns) == size->values() || std::ssize(columns) == 3 * size->values());
    if (options.imageSize == "none" || table.rows() == 0 || (columns.size() < fewestPixels && !fits))
        return std::nullopt;
    const PixelSample sample(table, columns);
    std::optional<Storage> storage = columns.size() < fewestPixels ? std::nullopt : inferStorage(sample);
    std::optional<Along> order = options.pixelOrder;
    if (fits) {
        const int channels = sample.size() / size->values();
        if (!order && storage && size->width != size->height &&
            (storage->line == size->width || storage->line == size->height))
            order = storage->line == size->width ? Along::EachRow : Along::EachColumn;
        if (!order && size->width != size->height)
            order = table.usualPixelOrder;
        const bool planar =
            channels == 3 && (storage ? storage->planar : sample.size() > 3 && !looksInterleaved(sample));
        storage = order == Along::EachColumn ? Storage{size->height, size->width, channels, planar}
                                             : Storage{size->width, size->height, channels, planar};
    }
    if (!storage)
        return std::nullopt;
    constexpr int enoughForAMean = 20;
    if (!order && table.rows() >= enoughForAMean)
        order = orderBySymmetry(meanRow(table, columns), *storage);
    return Arrangement{*storage, order.value_or(table.usualPixelOrder)};
}

} // namespace

bool arePixels(const Table& table, const std::vector<int>& columns, const ReadOptions& options) {
    return findArrangement(table, columns, options).has_value();
}

std::optional<ImageShape> arrangePixels(Table& table, std::vector<int>& columns, const ReadOptions& options) {
    const std::optional<Arrangement> found = findArrangement(table, columns, options);
    if (!found)
        return std::nullopt;
    const Storage& storage = found->storage;
    const bool rows = found->order == Along::EachRow;
    const ImageShape shape{rows ? storage.line : storage.lines, rows ? storage.lines : storage.line, storage.channels};
    std::vector<int> arranged;
    for (int y = 0; y < shape.height; ++y)
        for (int x = 0; x < shape.width; ++x)
            for (int channel = 0; channel < shape.channels; ++channel)
                arranged.push_back(columns[rows ? storage.index(y, x, channel) : storage.index(x, y, channel)]);
    columns = std::move(arranged);
    table.record(&ReadOptions::pixelOrder, found->order);
    table.notes.push_back(concat("Each row is a ", shape.channels == 3 ? "colour" : "grey", " image of ", shape.width,
                                 "x", shape.height, ", stored in ", rows ? "rows" : "columns", "; ",
                                 mention("image-size"), " and ", mention("pixel-order"), " correct that."));
    return shape;
}

} // namespace hebb
