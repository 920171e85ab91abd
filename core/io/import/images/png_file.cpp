#include "core/io/import/images/png_file.h"

#include <png.h>

#include <bit>

namespace hebb {
namespace {

class Png {
public:
    explicit Png(std::string_view bytes)
        : m_rest(bytes), m_png(png_create_read_struct(
                             PNG_LIBPNG_VER_STRING, nullptr, [](png_structp png, const char*) { png_longjmp(png, 1); },
                             [](png_structp, const char*) {})),
          m_info(png_create_info_struct(m_png)) {
        png_set_read_fn(m_png, &m_rest, [](png_structp png, png_bytep target, std::size_t size) {
            std::string_view& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
            if (rest.copy(reinterpret_cast<char*>(target), size) < size)
                png_error(png, "cut short");
            rest.remove_prefix(size);
        });
    }
    ~Png() { png_destroy_read_struct(&m_png, &m_info, nullptr); }
    Q_DISABLE_COPY_MOVE(Png)

    [[nodiscard]] ImageInfo readHeader() {
        if (!m_info || !succeeds([this] { png_read_info(m_png, m_info); }))
            return {};
        return {QSize(int(png_get_image_width(m_png, m_info)), int(png_get_image_height(m_png, m_info))),
                png_get_color_type(m_png, m_info) == PNG_COLOR_TYPE_GRAY && !hasAlpha(),
                png_get_bit_depth(m_png, m_info) == 16 ? PixelType::Word : PixelType::Byte};
    }

    /// In the formats that Qt would give, since how it resizes an image depends on the format.
    [[nodiscard]] QImage read() {
        const ImageInfo info = readHeader();
        const bool words = info.type == PixelType::Word;
        if (!isDecodable({info.size.width(), info.size.height(), words ? 2 : 1}))
            return {};
        const bool alpha = hasAlpha();
        const bool indexed = png_get_color_type(m_png, m_info) == PNG_COLOR_TYPE_PALETTE;
        QImage image(info.size, indexed           ? QImage::Format_Indexed8
                                : words           ? QImage::Format_RGBA64
                                : info.surelyGrey ? QImage::Format_Grayscale8
                                                  : QImage::Format_RGBA8888);
        if (indexed)
            image.setColorTable(palette());
        const auto fill = [&] {
            (indexed ? png_set_packing : png_set_expand)(m_png);
            if (image.depth() > 8) {
                png_set_gray_to_rgb(m_png);
                png_set_filler(m_png, 0xffff, PNG_FILLER_AFTER);
            }
            if constexpr (std::endian::native == std::endian::little)
                png_set_swap(m_png);
            for (int passes = png_set_interlace_handling(m_png); passes > 0; --passes)
                for (int y = 0; y < image.height(); ++y)
                    png_read_row(m_png, image.scanLine(y), nullptr);
        };
        if (image.isNull() || !succeeds(fill))
            return {};
        if (image.format() == QImage::Format_RGBA8888)
            image.convertTo(alpha ? QImage::Format_ARGB32 : QImage::Format_RGB32);
        return image;
    }

private:
    /// libpng leaves by longjmp on an error, so `calls` must own nothing that has a destructor.
    template <class Calls>
    [[nodiscard]] bool succeeds(const Calls& calls) {
        if (setjmp(png_jmpbuf(m_png)))
            return false;
        calls();
        return true;
    }

    [[nodiscard]] bool hasAlpha() const {
        return (png_get_color_type(m_png, m_info) & PNG_COLOR_MASK_ALPHA) != 0 ||
               png_get_valid(m_png, m_info, PNG_INFO_tRNS) != 0;
    }

    /// Black for the indices that the file gives no colour.
    [[nodiscard]] QList<QRgb> palette() const {
        png_colorp colours = nullptr;
        png_bytep alphas = nullptr;
        int colourCount = 0;
        int alphaCount = 0;
        png_get_PLTE(m_png, m_info, &colours, &colourCount);
        png_get_tRNS(m_png, m_info, &alphas, &alphaCount, nullptr);
        QList<QRgb> table(PNG_MAX_PALETTE_LENGTH, qRgb(0, 0, 0));
        for (int k = 0; k < colourCount; ++k)
            table[k] = qRgba(colours[k].red, colours[k].green, colours[k].blue, k < alphaCount ? alphas[k] : 255);
        return table;
    }

    std::string_view m_rest;
    png_structp m_png;
    png_infop m_info;
};

} // namespace

ImageInfo inspectPng(std::string_view bytes) {
    return Png(bytes).readHeader();
}

QImage decodePng(std::string_view bytes) {
    return Png(bytes).read();
}

} // namespace hebb
