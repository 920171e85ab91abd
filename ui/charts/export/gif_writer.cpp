#include "ui/charts/export/gif_writer.h"

#include "core/base/error.h"

#include <gif_lib.h>
#include <libimagequant.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace hebb {
namespace {

constexpr int transparent = 0;

void check(bool succeeded) {
    if (!succeeded)
        throw InputError("The animation could not be encoded.");
}

std::span<const QRgb> pixelsOf(const QImage& image) {
    return {reinterpret_cast<const QRgb*>(image.constBits()), size_t(image.width()) * image.height()};
}

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

liq_color opaque(QRgb colour) {
    return {uchar(qRed(colour)), uchar(qGreen(colour)), uchar(qBlue(colour)), 255};
}

int appendBytes(GifFileType* file, const GifByteType* bytes, int count) {
    static_cast<QByteArray*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

} // namespace

QImage changedPixels(const QImage& now, const QImage& before, int mostColours) {
    const std::span<const QRgb> pixels = pixelsOf(now);
    const std::span<const QRgb> earlier = pixelsOf(before);
    const auto changed = [&](size_t i) { return earlier.empty() || pixels[i] != earlier[i]; };
    std::vector<liq_color> colours;
    for (size_t i = 0; i < pixels.size(); ++i)
        if (changed(i))
            colours.push_back(opaque(pixels[i]));
    const liq_color background = opaque(pixels.front());    // It keeps its exact colour.
    const int rows = int(colours.size()) / now.width() + 1; // libimagequant takes a rectangle.
    colours.resize(size_t(rows) * now.width(), background);

    const Owned<liq_attr> settings(liq_attr_create(), liq_attr_destroy);
    liq_set_max_colors(settings.get(), mostColours);
    liq_set_speed(settings.get(), 8); // Slower settings look for edges, which a list of colours does not have.
    const Owned<liq_image> list(liq_image_create_rgba(settings.get(), colours.data(), now.width(), rows, 0),
                                liq_image_destroy);
    liq_result* found = nullptr;
    check(list && liq_image_add_fixed_color(list.get(), background) == LIQ_OK &&
          liq_image_quantize(list.get(), settings.get(), &found) == LIQ_OK);
    const Owned<liq_result> result(found, liq_result_destroy);
    std::vector<uchar> indices(colours.size());
    liq_set_dithering_level(found, 0);
    check(liq_write_remapped_image(found, list.get(), indices.data(), indices.size()) == LIQ_OK);

    const liq_palette* palette = liq_get_palette(found);
    QList<QRgb> table{qRgba(0, 0, 0, 0)};
    for (const liq_color colour : std::span(palette->entries, palette->count))
        table.append(qRgb(colour.r, colour.g, colour.b));
    QImage changes(now.size(), QImage::Format_Indexed8);
    changes.setColorTable(table);
    size_t pixel = 0;
    auto index = indices.begin();
    for (int y = 0; y < now.height(); ++y)
        for (uchar& cell : std::span(changes.scanLine(y), now.width()))
            cell = changed(pixel++) ? *index++ + 1 : transparent;
    return changes;
}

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
    QImage changes = changedPixels(image, m_previous);
    std::array<GifColorType, 256> palette{};
    std::ranges::transform(changes.colorTable(), palette.begin(), [](QRgb colour) {
        return GifColorType{uchar(qRed(colour)), uchar(qGreen(colour)), uchar(qBlue(colour))};
    });
    const GraphicsControlBlock timing{DISPOSE_DO_NOT, false, int(std::clamp(std::round(100 * seconds), 2.0, 6000.0)),
                                      transparent};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&timing, extension.data());
    const ColorMapObject map{int(palette.size()), 8, false, palette.data()};
    GifFileType* file = m_file.get();
    check(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()) &&
          EGifPutImageDesc(file, 0, 0, image.width(), image.height(), false, &map));
    for (int y = 0; y < changes.height(); ++y)
        check(EGifPutLine(file, changes.scanLine(y), changes.width()));
    m_previous = image;
}

QByteArray GifWriter::finish() {
    m_file.reset();
    return *m_bytes;
}

} // namespace hebb
