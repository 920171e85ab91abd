#include "core/io/files/array.h"

#include "core/base/memory.h"

#include <QFloat16>
#include <QtEndian>

#include <algorithm>
#include <bit>
#include <span>

namespace hebb {
namespace {

template <class Bits>
Bits load(const char* bytes, bool bigEndian) {
    return bigEndian ? qFromBigEndian<Bits>(bytes) : qFromLittleEndian<Bits>(bytes);
}

template <class Bits>
double integer(Bits bits, ElementKind kind) {
    return kind == ElementKind::Signed ? double(std::make_signed_t<Bits>(bits)) : double(bits);
}

Array denseSlice(const Array& sparse, std::size_t axis, Index first, Index length) {
    Array part{.name = sparse.name, .shape = sparse.shape, .bigEndian = sparse.bigEndian};
    part.shape[axis] = length;
    requireMemory(2 * part.count() * sizeof(double),
                  concat("The matrix ", inQuotes(part.name), " of ", part.shapeText(), " values"));
    std::span entries(*sparse.entries);
    const auto startOf = [&entries](Index row) { return std::ranges::lower_bound(entries, row, {}, &ArrayEntry::row); };
    if (axis == 0)
        entries = {startOf(first), startOf(first + length)};
    std::string bytes(std::size_t(part.count()) * sizeof(double), '\0');
    for (const ArrayEntry& entry : entries)
        if (const Index column = entry.column - (axis == 0 ? 0 : first); column >= 0 && column < part.shape[1]) {
            char* const place =
                &bytes[((entry.row - (axis == 0 ? first : 0)) * part.shape[1] + column) * sizeof(double)];
            qToUnaligned(qFromUnaligned<double>(place) + entry.value, place);
        }
    part.storage = File(part.name, std::move(bytes));
    return part;
}

} // namespace

Array arrayOfEntries(std::string name, Index rows, Index columns, std::vector<ArrayEntry> entries, bool keepSparse) {
    std::ranges::stable_sort(entries, {}, &ArrayEntry::row);
    Array array{.name = std::move(name),
                .shape = {rows, columns},
                .bigEndian = std::endian::native == std::endian::big,
                .entries = std::make_shared<const std::vector<ArrayEntry>>(std::move(entries))};
    array.storage = File().renamed(array.name);
    return keepSparse ? array : array.slice(0, 0, rows);
}

double Array::count() const {
    double product = 1;
    for (const Index size : shape)
        product *= double(size);
    return product;
}

std::vector<Index> Array::strides() const {
    std::vector<Index> result(shape.size());
    Index stride = count() > 0 ? 1 : 0;
    for (std::size_t k = 0; k < shape.size(); ++k) {
        const std::size_t axis = columnMajor ? k : shape.size() - 1 - k;
        result[axis] = stride;
        stride *= shape[axis];
    }
    return result;
}

double Array::at(Index place) const {
    const char* const bytes = data() + place * elementSize;
    const bool real = kind == ElementKind::Float;
    if (elementSize == 1)
        return integer(quint8(*bytes), kind);
    if (elementSize == 2) {
        const auto bits = load<quint16>(bytes, bigEndian);
        return real ? double(float(std::bit_cast<qfloat16>(bits))) : integer(bits, kind);
    }
    if (elementSize == 4) {
        const auto bits = load<quint32>(bytes, bigEndian);
        return real ? std::bit_cast<float>(bits) : integer(bits, kind);
    }
    const auto bits = load<quint64>(bytes, bigEndian);
    return real ? std::bit_cast<double>(bits) : integer(bits, kind);
}

Array Array::slice(std::size_t axis, Index first, Index length) const {
    if (entries)
        return denseSlice(*this, axis, first, length);
    // Along the axis that is stored outermost the run is one stretch of bytes; along the innermost, many.
    const auto step = std::size_t(strides()[axis] * elementSize);
    const auto stretches = std::size_t(count()) * elementSize / step / shape[axis];
    std::string bytes;
    std::string buffer;
    bytes.reserve(stretches * length * step);
    for (std::size_t k = 0; k < stretches; ++k)
        bytes += storage.read(offset + (k * shape[axis] + first) * step, length * step, buffer);
    Array part = *this;
    part.shape[axis] = length;
    part.storage = File(storage.name(), std::move(bytes));
    part.offset = 0;
    return part;
}

std::string Array::shapeText() const {
    std::vector<std::string> sizes;
    sizes.reserve(shape.size());
    for (const Index size : shape)
        sizes.push_back(std::to_string(size));
    return joinList(sizes, "x");
}

void Array::requireComplete() const {
    const double present = double(storage.size()) - double(offset);
    if (const double needed = count() * elementSize; !(needed <= present))
        storage.fail("is cut short: its header claims ", shapeText(), " values (", byteCount(needed), "), but ",
                     byteCount(std::max(0.0, present)), " follow.");
}

template <class Scalar>
Matrix<Scalar> toMatrix(const Array& array) {
    if (array.shape.size() > 2 || array.kind == ElementKind::Text)
        array.storage.fail("is not a matrix of numbers.");
    requireMemory(array.count() * sizeof(Scalar), array.storage.name());
    Array held = array;
    held.storage = array.storage.loaded();
    const Index rows = array.shape.size() == 2 ? array.shape[0] : 1;
    Matrix<Scalar> matrix(rows, array.shape.empty() ? 1 : array.shape.back());
    for (Index k = 0; k < matrix.size(); ++k)
        (array.columnMajor ? matrix(k % rows, k / rows) : matrix.data()[k]) = Scalar(held.at(k));
    return matrix;
}

template MatrixF toMatrix(const Array&);
template MatrixD toMatrix(const Array&);

} // namespace hebb
