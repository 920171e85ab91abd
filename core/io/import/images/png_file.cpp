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

    [[nodiscard]] QImage read() {
        const ImageInfo info = readHeader();
        const bool words = info.type == PixelType::Word;
        const bool alpha = !info.size.isEmpty() && hasAlpha(); // Decoding forgets a transparent colour.
        const bool grey = info.surelyGrey && !words;
        if (!isDecodable({info.size.width(), info.size.height(), words ? 2 : 1}))
            return {};
        QImage image(info.size, grey    ? QImage::Format_Grayscale8
                                : words ? QImage::Format_RGBA64
                                        : QImage::Format_RGBA8888);
        const auto fill = [&] {
            png_set_expand(m_png);
            if (!grey) {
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
        if (!grey && !words) // Qt's usual formats. It rounds differently when it resizes others.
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
