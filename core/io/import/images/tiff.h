#pragma once

#include "core/io/files/file.h"
#include "core/io/import/images/raster.h"

struct tiff;

namespace hebb {

/// The first page of a TIFF file that is in memory, for the values that Qt does not decode.
class Tiff {
public:
    explicit Tiff(const File& file);
    Tiff(const Tiff&) = delete;
    Tiff& operator=(const Tiff&) = delete;
    ~Tiff();

    /// Whether its values are floats, signed, or of 32 bits or more.
    [[nodiscard]] bool holdsReals() const;
    /// Grey or RGB. Further channels are left out.
    [[nodiscard]] ImageShape shape() const;
    [[nodiscard]] int pages() const;
    /// Empty if it is damaged or too large.
    [[nodiscard]] Raster read() const;

private:
    template <class Value>
    [[nodiscard]] Value field(unsigned tag) const;

    std::string_view m_bytes;
    std::uint64_t m_position = 0;
    tiff* m_handle = nullptr;
};

} // namespace hebb
