#pragma once

#include "core/data/schema.h"
#include "core/io/files/array.h"

namespace hebb {

/// An array seen as a list of samples: where the values of each lie in its storage.
class ArraySamples {
public:
    /// Throws InputError if the array is empty, or past the limits.
    ArraySamples(const std::string& source, Array array, bool samplesFirst);

    [[nodiscard]] const Array& array() const { return *m_array; }
    [[nodiscard]] Index count() const { return m_count; }
    /// The values in a sample.
    [[nodiscard]] Index width() const { return std::ssize(m_places); }
    [[nodiscard]] const std::optional<ImageShape>& image() const { return m_image; }

    /// A run of the samples, in memory. Only such a run can be read.
    [[nodiscard]] ArraySamples run(Index first, Index length) const;
    [[nodiscard]] double at(Index sample, Index k) const { return m_array->at(place(sample, k)); }
    [[nodiscard]] const std::string& text(Index sample, Index k) const { return m_array->texts[place(sample, k)]; }
    void copyNumbers(Index sample, double* out) const;
    /// Of an array of bytes.
    void copyBytes(Index sample, std::uint8_t* out) const;

private:
    [[nodiscard]] Index place(Index sample, Index k) const { return (m_first + sample) * m_stride + m_places[k]; }

    std::shared_ptr<const Array> m_array;
    bool m_samplesFirst;
    Index m_first = 0;
    Index m_count = 0;
    Index m_stride = 0;
    std::vector<Index> m_places{0}; ///< Of the array's first sample, in the order of the table.
    bool m_contiguous = false;
    std::optional<ImageShape> m_image;
};

} // namespace hebb
