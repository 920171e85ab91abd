#pragma once

#include "core/math/matrix.h"

#include <string>
#include <variant>
#include <vector>

// The numbers of a model under their names, as files keep them.
namespace hebb {

using MatrixI = Matrix<int>;
using VectorI = Vector<int>;

struct NamedArray {
    std::string name;
    std::variant<MatrixF, VectorF, MatrixD, VectorD, MatrixI, VectorI> values;
};
using NamedArrays = std::vector<NamedArray>;

/// Reads such arrays from a file that may be damaged. Every fault throws InputError, naming the array.
class ArrayReader {
public:
    static constexpr Index anySize = -1;

    virtual ~ArrayReader() = default;

    [[nodiscard]] virtual bool has(std::string_view name) const = 0;
    virtual void require(bool sound, std::string_view name, std::string_view fault) const = 0;

    /// Finite numbers of this shape. A vector is one row.
    [[nodiscard]] virtual MatrixF floats(std::string_view name, Index rows, Index columns) const = 0;
    /// Whole numbers from `least` up to, but not including, `end`.
    [[nodiscard]] virtual MatrixI indices(std::string_view name, Index rows, Index columns, Index least,
                                          Index end) const = 0;
};

} // namespace hebb
