#pragma once

#include "core/io/files/array.h"

namespace hebb {

/// A sound .npy file whose elements are of a type that cannot be read.
struct UnreadableType : InputError {
    UnreadableType(const File& file, const std::string& why)
        : InputError(concat(file.name(), ": ", why, ".")), reason(why) {}
    std::string reason;
};

/// Reads NumPy's format, versions 1 to 3: numbers, booleans and strings. Pickled objects are refused, never run.
[[nodiscard]] Array decodeNpy(const File& file);

/// The bytes of a .npy file of values that lie row by row.
[[nodiscard]] std::string encodeNpy(const void* values, ElementKind kind, int elementSize,
                                    const std::vector<Index>& shape);

template <class Scalar>
    requires std::is_arithmetic_v<Scalar>
[[nodiscard]] std::string encodeNpy(const Scalar* values, const std::vector<Index>& shape) {
    constexpr ElementKind kind = std::is_floating_point_v<Scalar> ? ElementKind::Float
                                 : std::is_signed_v<Scalar>       ? ElementKind::Signed
                                                                  : ElementKind::Unsigned;
    return encodeNpy(values, kind, sizeof(Scalar), shape);
}

template <class Scalar>
[[nodiscard]] std::string encodeNpy(const Matrix<Scalar>& matrix) {
    return encodeNpy(matrix.data(), {matrix.rows(), matrix.cols()});
}

template <class Scalar>
[[nodiscard]] std::string encodeNpy(const Vector<Scalar>& vector) {
    return encodeNpy(vector.data(), {vector.size()});
}

/// An array of Unicode strings.
[[nodiscard]] std::string encodeNpy(const std::vector<std::string>& texts);

} // namespace hebb
