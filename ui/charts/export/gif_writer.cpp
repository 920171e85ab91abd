#include "ui/charts/export/gif_writer.h"

#include "core/base/error.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace hebb {
namespace {

constexpr int transparent = 255;

void check(bool succeeded) {
    if (!succeeded)
        throw InputError("The animation could not be encoded as GIF.");
}

std::span<const QRgb> pixelsOf(const QImage& image) {
    return {reinterpret_cast<const QRgb*>(image.constBits()), size_t(image.width()) * image.height()};
}

/// Gathers colours into cells of six bits a channel, and then picks up to 255 of them.
class Quantiser {
public:
    void count(QRgb colour) {
        int& slot = m_slots[cellOf(colour)];
        if (slot < 0) {
            slot = int(m_cells.size());
            m_cells.emplace_back();
        }
        Cell& cell = m_cells[slot];
        ++cell.count;
        // Boyer and Moore's majority vote: a flat background keeps its exact colour.
        cell.colour = cell.votes == 0 ? colour : cell.colour;
        cell.votes += cell.colour == colour ? 1 : -1;
    }

    /// Each next colour is that of the cell which those before serve worst, weighted by how common it is.
    std::array<GifColorType, 256> choosePalette() {
        std::array<GifColorType, 256> palette{};
        const auto need = [](const Cell& cell) { return std::sqrt(double(cell.count)) * cell.error; };
        for (int index = 0; index < transparent && !m_cells.empty(); ++index) {
            const QRgb chosen = std::ranges::max_element(m_cells, {}, need)->colour;
            palette[index] = {GifByteType(qRed(chosen)), GifByteType(qGreen(chosen)), GifByteType(qBlue(chosen))};
            for (Cell& cell : m_cells) {
                const int red = qRed(cell.colour) - qRed(chosen);
                const int green = qGreen(cell.colour) - qGreen(chosen);
                const int blue = qBlue(cell.colour) - qBlue(chosen);
                if (const int error = 3 * red * red + 4 * green * green + 2 * blue * blue; error < cell.error) {
                    cell.error = error;
                    cell.index = GifPixelType(index);
                }
            }
        }
        return palette;
    }

    [[nodiscard]] GifPixelType indexOf(QRgb colour) const { return m_cells[m_slots[cellOf(colour)]].index; }

private:
    struct Cell {
        QRgb colour = 0;
        int count = 0;
        int votes = 0;
        int error = 1 << 24;
        GifPixelType index = 0;
    };

    static int cellOf(QRgb colour) {
        return (qRed(colour) >> 2 << 12) | (qGreen(colour) >> 2 << 6) | (qBlue(colour) >> 2);
    }

    std::vector<int> m_slots = std::vector<int>(1 << 18, -1);
    std::vector<Cell> m_cells;
};

int appendBytes(GifFileType* file, const GifByteType* bytes, int count) {
    static_cast<QByteArray*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

} // namespace

GifWriter::GifWriter(QSize size)
    : m_bytes(std::make_unique<QByteArray>()),
      m_file(EGifOpen(m_bytes.get(), appendBytes, nullptr), [](GifFileType* file) { EGifCloseFile(file, nullptr); }) {
    check(m_file != nullptr);
    GifFileType* file = m_file.get();
    EGifSetGifVersion(file, true);
    constexpr std::array<GifByteType, 3> loopForever{1, 0, 0};
    check(EGifPutScreenDesc(file, size.width(), size.height(), 8, 0, nullptr) &&
          EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) && EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
          EGifPutExtensionBlock(file, loopForever.size(), loopForever.data()) && EGifPutExtensionTrailer(file));
}

void GifWriter::add(const QImage& image, double seconds) {
    const std::span<const QRgb> now = pixelsOf(image);
    const std::span<const QRgb> before = pixelsOf(m_previous);
    const auto changed = [&](size_t i) { return before.empty() || now[i] != before[i]; };
    Quantiser quantiser;
    for (size_t i = 0; i < now.size(); ++i)
        if (changed(i))
            quantiser.count(now[i]);
    std::array<GifColorType, 256> palette = quantiser.choosePalette();
    std::vector<GifPixelType> indices(now.size());
    for (size_t i = 0; i < now.size(); ++i)
        indices[i] = changed(i) ? quantiser.indexOf(now[i]) : transparent;

    const GraphicsControlBlock timing{DISPOSE_DO_NOT, false, int(std::clamp(std::round(100 * seconds), 2.0, 6000.0)),
                                      transparent};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&timing, extension.data());
    const ColorMapObject map{int(palette.size()), 8, false, palette.data()};
    GifFileType* file = m_file.get();
    check(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()) &&
          EGifPutImageDesc(file, 0, 0, image.width(), image.height(), false, &map) &&
          EGifPutLine(file, indices.data(), int(indices.size())));
    m_previous = image;
}

QByteArray GifWriter::finish() {
    m_file.reset();
    return *m_bytes;
}

} // namespace hebb
