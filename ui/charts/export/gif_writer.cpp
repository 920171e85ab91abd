#include "ui/charts/export/gif_writer.h"

#include "core/base/error.h"

#include <gif_lib.h>
#include <libimagequant.h>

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

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

struct Quantised {
    std::array<GifColorType, 256> palette{};
    std::vector<GifPixelType> indices; ///< Of each colour's nearest in the palette. None is `transparent`.
};

/// The background keeps its exact colour.
Quantised quantise(std::vector<liq_color> colours, int width, liq_color background) {
    const int rows = int(colours.size()) / width + 1; // libimagequant takes a rectangle.
    colours.resize(size_t(rows) * width, background);
    const Owned<liq_attr> settings(liq_attr_create(), liq_attr_destroy);
    liq_set_max_colors(settings.get(), transparent);
    liq_set_speed(settings.get(), 8); // Slower settings look for edges, which a list of colours does not have.
    const Owned<liq_image> image(liq_image_create_rgba(settings.get(), colours.data(), width, rows, 0),
                                 liq_image_destroy);
    liq_result* found = nullptr;
    check(image && liq_image_add_fixed_color(image.get(), background) == LIQ_OK &&
          liq_image_quantize(image.get(), settings.get(), &found) == LIQ_OK);
    const Owned<liq_result> result(found, liq_result_destroy);

    Quantised quantised{.indices = std::vector<GifPixelType>(colours.size())};
    liq_set_dithering_level(found, 0);
    check(liq_write_remapped_image(found, image.get(), quantised.indices.data(), colours.size()) == LIQ_OK);
    const liq_palette* palette = liq_get_palette(found);
    std::ranges::transform(std::span(palette->entries, palette->count), quantised.palette.begin(),
                           [](liq_color colour) { return GifColorType{colour.r, colour.g, colour.b}; });
    return quantised;
}

liq_color opaque(QRgb colour) {
    return {uchar(qRed(colour)), uchar(qGreen(colour)), uchar(qBlue(colour)), 255};
}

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
    std::vector<liq_color> colours;
    for (size_t i = 0; i < now.size(); ++i)
        if (changed(i))
            colours.push_back(opaque(now[i]));
    Quantised quantised = quantise(std::move(colours), image.width(), opaque(now.front()));
    std::vector<GifPixelType> indices(now.size());
    for (size_t i = 0, next = 0; i < now.size(); ++i)
        indices[i] = changed(i) ? quantised.indices[next++] : transparent;

    const GraphicsControlBlock timing{DISPOSE_DO_NOT, false, int(std::clamp(std::round(100 * seconds), 2.0, 6000.0)),
                                      transparent};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&timing, extension.data());
    const ColorMapObject map{int(quantised.palette.size()), 8, false, quantised.palette.data()};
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
