#include "core/io/import/arrays/array_samples.h"

#include "core/io/files/names.h"
#include "core/io/import/tables/table.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace hebb {

ArraySamples::ArraySamples(const std::string& source, Array array, bool samplesFirst)
    : m_array(std::make_shared<const Array>(std::move(array))), m_samplesFirst(samplesFirst) {
    const std::vector<Index>& shape = m_array->shape;
    const std::vector<Index> strides = m_array->strides();
    const std::size_t along = samplesFirst ? 0 : shape.size() - 1;
    m_count = shape[along];
    m_stride = strides[along];
    if (m_array->count() == 0)
        throw InputError(concat(source, ": ", inQuotes(m_array->name), " is empty."));
    requireSize(source, double(m_count), m_array->count() / double(m_count), 0);
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (axis != along && shape[axis] > 1)
            axes.push_back(axis);
    if (axes.size() == 3 && shape[axes[2]] != 3 && shape[axes[0]] == 3) // Channels first.
        std::rotate(axes.begin(), axes.begin() + 1, axes.end());
    if (axes.size() == 2 || (axes.size() == 3 && shape[axes[2]] == 3))
        m_image = ImageShape{int(shape[axes[1]]), int(shape[axes[0]]), axes.size() == 3 ? 3 : 1};
    for (const std::size_t axis : axes) {
        std::vector<Index> finer;
        for (const Index start : m_places)
            for (Index k = 0; k < shape[axis]; ++k)
                finer.push_back(start + k * strides[axis]);
        m_places = std::move(finer);
    }
    m_contiguous = std::ranges::is_sorted(m_places) && m_places.back() + 1 == width();
}

ArraySamples ArraySamples::run(Index first, Index length) const {
    if (m_array->kind != ElementKind::Text && !m_array->storage.inMemory())
        return {m_array->storage.name(), m_array->slice(m_samplesFirst ? 0 : m_array->shape.size() - 1, first, length),
                m_samplesFirst};
    ArraySamples part = *this;
    part.m_first += first;
    part.m_count = length;
    return part;
}

void ArraySamples::copyNumbers(Index sample, double* out) const {
    const auto copyAs = [&](auto value) {
        const char* const bytes = m_array->data() + place(sample, 0) * sizeof value;
        // Where samples lie side by side, each value is on a cache line of its own, and the next lines are due soon.
        const bool ahead = m_stride == 1 && sample % 8 == 0 && sample + 32 < m_count;
        for (double* next = out; const Index place : m_places) {
            if (ahead)
                hwy::Prefetch(bytes + (place + 32) * sizeof value);
            std::memcpy(&value, bytes + place * sizeof value, sizeof value);
            *next++ = finiteOrMissing(value);
        }
    };
    const bool native =
        m_array->kind == ElementKind::Float && m_array->bigEndian == (std::endian::native == std::endian::big);
    if (native && m_array->elementSize == sizeof(double))
        copyAs(0.0);
    else if (native && m_array->elementSize == sizeof(float))
        copyAs(0.0F);
    else
        for (Index k = 0; k < width(); ++k)
            out[k] = finiteOrMissing(at(sample, k));
}

void ArraySamples::copyBytes(Index sample, std::uint8_t* out) const {
    const char* const bytes = m_array->data();
    if (m_contiguous)
        std::memcpy(out, bytes + place(sample, 0), width());
    else
        for (Index k = 0; k < width(); ++k)
            out[k] = bytes[place(sample, k)];
}

} // namespace hebb
