#pragma once

#include "core/io/files/file.h"
#include "core/math/matrix.h"

namespace hebb {

enum class ElementKind { Signed, Unsigned, Float, Text };

/// An element of a sparse matrix.
struct ArrayEntry {
    int row = 0;
    int column = 0;
    double value = 0;
};

/// An array of any number of dimensions, as a .npy, IDX or .mat file holds it.
struct Array {
    std::string name;
    std::vector<Index> shape;
    ElementKind kind = ElementKind::Float;
    int elementSize = 8;
    bool bigEndian = false;
    bool columnMajor = false;
    File storage; ///< In memory, unless it is large: see slice.
    std::size_t offset = 0;
    std::vector<std::string> texts; ///< The elements, if they are text.
    /// Of a sparse matrix of doubles, by rows. It has no storage, but its slices have.
    std::shared_ptr<const std::vector<ArrayEntry>> entries;

    /// The number of elements. A double, since a header may claim any.
    [[nodiscard]] double count() const;
    /// How many elements apart the neighbours along each axis are stored.
    [[nodiscard]] std::vector<Index> strides() const;
    /// A number, by its place in the storage.
    [[nodiscard]] double at(Index place) const;
    [[nodiscard]] const char* data() const { return storage.bytes().data() + offset; }
    /// A run along the first or the last axis, in memory. Of an array of numbers.
    [[nodiscard]] Array slice(std::size_t axis, Index first, Index length) const;
    /// "400x4096".
    [[nodiscard]] std::string shapeText() const;
    /// Throws InputError unless the storage holds as many elements as the shape says.
    void requireComplete() const;
};

/// A matrix that is zero but for the entries, which lie within it. Those at one place add up.
[[nodiscard]] Array arrayOfEntries(std::string name, Index rows, Index columns, std::vector<ArrayEntry> entries,
                                   bool keepSparse);

/// An array of numbers with at most two dimensions; one of a single dimension becomes one row. Scalar is float or
/// double.
template <class Scalar>
[[nodiscard]] Matrix<Scalar> toMatrix(const Array& array);

} // namespace hebb
