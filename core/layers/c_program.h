#pragma once

#include "core/math/matrix.h"

#include <map>
#include <string>
#include <vector>

namespace hebb {

/// The bytes that a C function takes on a microcontroller, in single precision.
struct Footprint {
    double constants = 0;
    double code = 0; ///< An estimate from above for a Cortex-M4F at -Os, with what it links of libm.
    double ram = 0;

    [[nodiscard]] double flash() const { return constants + code; }
};

/// The body of a C99 function, as steps that each compute an array of the type `real`. Consecutive steps of one size
/// share a loop. An array is kept only if a later loop reads it, and its memory is used again after that.
class CProgram {
public:
    /// An array: a constant, an argument, or the result of a step.
    using Id = int;

    struct Read {
        Id source = 0;
        std::string place = "i"; ///< C code, in which i is the element being computed.
        bool asPlace = false;    ///< The number that is read is itself an index.
    };

    Id constant(std::vector<double> values);
    Id argument(std::string name, Index size);
    /// `code` computes element i, in which {0} is the first read and so on. It is an expression, or an expression and
    /// then nested loops that change the result, @. A read of next() is one of the step's own earlier elements.
    Id step(Index size, std::string code, std::vector<Read> reads);
    /// Copies the array to the pointer of this name, unless that is null.
    void output(const std::string& name, Id source);

    [[nodiscard]] Id next() const { return Id(m_arrays.size()); }
    /// Null unless the array is a constant.
    [[nodiscard]] const std::vector<double>* valuesOf(Id id) const { return m_arrays[id].values; }

    [[nodiscard]] Footprint footprint() const;
    /// It needs `real`, the macro HEBBENCH_MATH(NAME) for libm's function of that type, and footprint().ram at `work`.
    [[nodiscard]] std::string body() const;

private:
    struct Array {
        Index size = 0;
        const std::vector<double>* values = nullptr;
        std::string name; ///< Of an argument, or of the pointer that an output is copied to.
        std::string code;
        std::vector<Read> reads;
    };
    struct Layout;

    [[nodiscard]] std::string expanded(Id reader, const std::string& code, const Layout& layout) const;

    std::vector<Array> m_arrays;
    std::map<std::vector<double>, Id> m_constants; ///< Equal ones are stored once.
};

} // namespace hebb
