#include "core/io/import/images/tiff.h"

#include "core/io/files/array.h"

#include <tiffio.h>

#include <algorithm>
#include <bit>

namespace hebb {

Tiff::Tiff(const File& file) : m_bytes(file.bytes()) {
    // The handlers are the process's, so this also silences Qt's plugin.
    [[maybe_unused]] static const bool silenced = (TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr), true);
    const auto readBytes = [](thandle_t handle, void* out, tmsize_t count) {
        Tiff& self = *static_cast<Tiff*>(handle);
        const std::size_t copied = self.m_bytes.copy(static_cast<char*>(out), count,
                                                     std::min<std::uint64_t>(self.m_position, self.m_bytes.size()));
        self.m_position += copied;
        return tmsize_t(copied);
    };
    const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
        Tiff& self = *static_cast<Tiff*>(handle);
        return self.m_position = offset + (whence == SEEK_SET   ? 0
                                           : whence == SEEK_CUR ? self.m_position
                                                                : self.m_bytes.size());
    };
    const auto size = [](thandle_t handle) -> toff_t { return static_cast<Tiff*>(handle)->m_bytes.size(); };
    m_handle =
        TIFFClientOpen("", "r", this, readBytes, readBytes, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr);
}

Tiff::~Tiff() {
    if (m_handle)
        TIFFClose(m_handle);
}

template <class Value>
Value Tiff::field(unsigned tag) const {
    Value value = 0;
    TIFFGetFieldDefaulted(m_handle, tag, &value);
    return value;
}

bool Tiff::holdsReals() const {
    if (!m_handle)
        return false;
    const auto bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    return std::has_single_bit(bits) && bits >= 8 && bits <= 64 &&
           (format == SAMPLEFORMAT_INT || (format == SAMPLEFORMAT_IEEEFP && bits > 8) ||
            (format == SAMPLEFORMAT_UINT && bits > 16));
}

ImageShape Tiff::shape() const {
    return {int(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)), int(field<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
            field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) < 3 ? 1 : 3};
}

int Tiff::pages() const {
    return int(TIFFNumberOfDirectories(m_handle));
}

Raster Tiff::read() const {
    // A strip is a tile as wide as the image. Each holds all the channels of its pixels, or in planar files one.
    const ImageShape whole = shape();
    const bool tiled = TIFFIsTiled(m_handle);
    const bool planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const ImageShape tile{tiled ? int(field<std::uint32_t>(TIFFTAG_TILEWIDTH)) : whole.width,
                          int(tiled
                                  ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                  : std::min<std::uint32_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), whole.height)),
                          planar ? 1 : field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)};
    if (!isDecodable(whole) || !isDecodable(tile) || tile.channels == 0)
        return {};
    const auto format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    Array stored{.kind = format == SAMPLEFORMAT_IEEEFP ? ElementKind::Float
                         : format == SAMPLEFORMAT_INT  ? ElementKind::Signed
                                                       : ElementKind::Unsigned,
                 .elementSize = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) / 8,
                 .bigEndian = std::endian::native == std::endian::big};
    Raster raster{whole, std::vector<float>(whole.values())};
    const auto readTile = [&](int left, int top, int plane) {
        std::string bytes(std::size_t(tile.values()) * stored.elementSize, '\0');
        if ((tiled ? TIFFReadEncodedTile(m_handle, TIFFComputeTile(m_handle, left, top, 0, plane), bytes.data(),
                                         std::ssize(bytes))
                   : TIFFReadEncodedStrip(m_handle, TIFFComputeStrip(m_handle, top, plane), bytes.data(),
                                          std::ssize(bytes))) < 0)
            return false;
        stored.storage = File({}, std::move(bytes));
        for (int y = 0; y < std::min(tile.height, whole.height - top); ++y)
            for (int x = 0; x < std::min(tile.width, whole.width - left); ++x)
                for (int c = 0; c < std::min(tile.channels, whole.channels); ++c)
                    raster.values[((top + y) * whole.width + left + x) * whole.channels + plane + c] =
                        float(stored.at((y * tile.width + x) * tile.channels + c));
        return true;
    };
    for (int plane = 0; plane < (planar ? whole.channels : 1); ++plane)
        for (int top = 0; top < whole.height; top += tile.height)
            for (int left = 0; left < whole.width; left += tile.width)
                if (!readTile(left, top, plane))
                    return {};
    return raster;
}

} // namespace hebb
