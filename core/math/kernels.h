#pragma once

#include "core/math/activation.h"

#include <cstddef>
#include <cstdint>
#include <functional>

// Vector loops, compiled for several instruction sets and chosen at run time.
namespace hebb {

/// values = f(slope * values + bias).
void activateRow(float* values, const float* slope, const float* bias, std::ptrdiff_t count, Activation activation);

/// out = (pixels - mean) * scale.
void standardisePixels(const std::uint8_t* pixels, const float* mean, const float* scale, std::ptrdiff_t count,
                       float* out);

/// Per pixel, over up to 33000 rows.
struct PixelSums {
    std::int32_t* sums = nullptr;
    std::int32_t* squares = nullptr;
    std::int32_t* least = nullptr;
    std::int32_t* most = nullptr;
};

/// Takes in one row.
void sumPixels(const std::uint8_t* pixels, std::ptrdiff_t count, PixelSums to);

/// sums += values.
void addWidened(const float* values, std::ptrdiff_t count, double* sums);

/// Starts to fetch the first kilobyte or so into the cache.
void prefetch(const void* bytes, std::size_t count);

template <class Scalar>
struct RowsOf {
    const Scalar* values = nullptr;
    std::ptrdiff_t count = 0;
    std::ptrdiff_t stride = 0;
};
using FloatRows = RowsOf<float>;

/// Sanger's rule on `nodes` rows of weights, for each of a few hundred samples at most, whose stride is their width:
/// y = W x; r = x; for each j: r -= y_j w_j; w_j += rate y_j r. It calls reach(j) when it is done with the nodes before
/// j, and then touches at most four more.
void sangerSteps(float* weights, std::ptrdiff_t nodes, FloatRows samples, float rate,
                 const std::function<void(std::ptrdiff_t)>& reach);

/// out = A B', for rows of `width` values. Every entry is summed from the first term to the last.
void dotsInOrder(FloatRows a, FloatRows b, std::ptrdiff_t width, float* out, std::ptrdiff_t outStride);

// Products with a thin factor, for which BLAS would spend most of its time copying the other.
/// out = A B', where B has few rows, and all rows have `width` values.
void thinDots(FloatRows a, FloatRows b, std::ptrdiff_t width, float* out);
/// The same in double. An entry's bits depend on its own two rows alone.
void thinDots(FloatRows a, RowsOf<double> b, std::ptrdiff_t width, double* out, std::ptrdiff_t outStride);
/// out += R' A, for rows of A of `width` values, and rows of R of `outputs`, which are few.
void addThinCross(FloatRows a, std::ptrdiff_t width, const float* r, std::ptrdiff_t outputs, float* out);

/// Sigmoids of single inputs, each multiplied by the value of an earlier one, its parent, unless that is -1.
struct RampArrays {
    std::ptrdiff_t count = 0;
    const int* parents = nullptr;
    const int* inputs = nullptr;
    const float* slopes = nullptr;
    const float* biases = nullptr;
};

/// For each row of inputs, a row of `out` with the values of the last so many ramps.
void cascadeRows(FloatRows rows, RampArrays ramps, std::ptrdiff_t wanted, float* out);

/// values = exp(values), within exp(-30) and exp(30).
void exponentiate(float* values, std::ptrdiff_t count);

/// Floats or doubles, none of which is NaN.
template <class Scalar>
void sortAscending(Scalar* values, std::ptrdiff_t count);

} // namespace hebb
