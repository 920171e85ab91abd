#include "core/math/kernels.h"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <new>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/math/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hebb::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Index = std::ptrdiff_t;

/// Calls body(tag, index) on whole vectors, then on single lanes.
template <class Body>
HWY_INLINE void forLanes(Index count, Body body) {
    const hn::ScalableTag<float> whole;
    const auto lanes = Index(hn::Lanes(whole));
    Index index = 0;
    for (; index + lanes <= count; index += lanes)
        body(whole, index);
    for (; index < count; ++index)
        body(hn::CappedTag<float, 1>(), index);
}

/// Beyond 30 the exponential would only breed slow denormals in the products that follow.
template <class D, class V>
HWY_INLINE V boundedExp(D d, V x) {
    return hn::Exp(d, hn::Clamp(x, hn::Set(d, -30), hn::Set(d, 30)));
}

template <class D, class V>
HWY_INLINE V sigmoid(D d, V x) {
    return hn::Div(hn::Set(d, 1), hn::Add(hn::Set(d, 1), boundedExp(d, hn::Neg(x))));
}

void exponentials(float* values, Index count) {
    forLanes(count,
             [=](auto d, Index i) HWY_ATTR { hn::StoreU(boundedExp(d, hn::LoadU(d, values + i)), d, values + i); });
}

/// A row is a lane.
void cascade(FloatRows rows, RampArrays ramps, Index wanted, float* out) {
    const hn::ScalableTag<float> d;
    const hn::RebindToSigned<decltype(d)> whole;
    const auto lanes = Index(hn::Lanes(d));
    const auto values = hwy::AllocateAligned<float>((ramps.count + 1) * lanes);
    if (!values)
        throw std::bad_alloc();
    hn::Store(hn::Set(d, 1), d, values.get());
    const auto slot = [&](Index ramp) { return values.get() + (ramp + 1) * lanes; };
    for (Index first = 0; first < rows.count; first += lanes) {
        const Index count = std::min(lanes, rows.count - first);
        const auto offsets =
            hn::Mul(hn::Min(hn::Iota(whole, 0), hn::Set(whole, int(count - 1))), hn::Set(whole, int(rows.stride)));
        for (Index ramp = 0; ramp < ramps.count; ++ramp) {
            const auto x = hn::GatherIndex(d, rows.values + first * rows.stride + ramps.inputs[ramp], offsets);
            const auto own = sigmoid(d, hn::MulAdd(x, hn::Set(d, ramps.slopes[ramp]), hn::Set(d, ramps.biases[ramp])));
            const auto value = hn::Mul(own, hn::Load(d, slot(ramps.parents[ramp])));
            hn::Store(hn::IfThenZeroElse(hn::Lt(value, hn::Set(d, 1e-12F)), value), d, slot(ramp));
        }
        for (Index lane = 0; lane < count; ++lane)
            for (Index ramp = ramps.count - wanted; ramp < ramps.count; ++ramp)
                *out++ = slot(ramp)[lane];
    }
}

void activate(float* values, const float* slope, const float* bias, Index count, Activation activation) {
    const auto apply = [=](auto function) HWY_ATTR {
        forLanes(count, [=](auto d, Index i) HWY_ATTR {
            const auto input = hn::MulAdd(hn::LoadU(d, values + i), hn::LoadU(d, slope + i), hn::LoadU(d, bias + i));
            hn::StoreU(function(d, input), d, values + i);
        });
    };
    switch (activation) {
    case Activation::Relu:
        return apply([](auto d, auto x) HWY_ATTR { return hn::Max(x, hn::Zero(d)); });
    case Activation::Sigmoid:
        return apply([](auto d, auto x) HWY_ATTR { return sigmoid(d, x); });
    case Activation::Tanh:
        return apply([](auto d, auto x) HWY_ATTR { return hn::Tanh(d, x); });
    case Activation::Sine:
        return apply([](auto d, auto x) HWY_ATTR {
            return hn::Sin(d, hn::Clamp(x, hn::Set(d, -farthestSine), hn::Set(d, farthestSine)));
        });
    case Activation::Rbf:
        return apply([](auto d, auto x) HWY_ATTR { return boundedExp(d, x); });
    }
}

template <class Tag>
HWY_INLINE auto loadPixels(Tag /*floats*/, const std::uint8_t* pixels) {
    return hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), pixels));
}

void standardise(const std::uint8_t* pixels, const float* mean, const float* scale, Index count, float* out) {
    forLanes(count, [=](auto d, Index i) HWY_ATTR {
        const auto centred = hn::Sub(hn::ConvertTo(d, loadPixels(d, pixels + i)), hn::LoadU(d, mean + i));
        hn::StoreU(hn::Mul(centred, hn::LoadU(d, scale + i)), d, out + i);
    });
}

void sum(const std::uint8_t* pixels, Index count, PixelSums to) {
    forLanes(count, [=](auto d, Index i) HWY_ATTR {
        const hn::Rebind<std::int32_t, decltype(d)> whole;
        const auto values = loadPixels(d, pixels + i);
        hn::StoreU(hn::Add(hn::LoadU(whole, to.sums + i), values), whole, to.sums + i);
        hn::StoreU(hn::Add(hn::LoadU(whole, to.squares + i), hn::Mul(values, values)), whole, to.squares + i);
        hn::StoreU(hn::Min(hn::LoadU(whole, to.least + i), values), whole, to.least + i);
        hn::StoreU(hn::Max(hn::LoadU(whole, to.most + i), values), whole, to.most + i);
    });
}

template <class D>
HWY_INLINE hn::Vec<D> loadFloats(D d, const float* values) {
    if constexpr (std::is_same_v<hn::TFromD<D>, float>)
        return hn::LoadU(d, values);
    else
        return hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), values));
}

void accumulate(const float* values, Index count, double* sums) {
    const hn::ScalableTag<double> d;
    const auto lanes = Index(hn::Lanes(d));
    Index i = 0;
    for (; i + lanes <= count; i += lanes)
        hn::StoreU(hn::Add(hn::LoadU(d, sums + i), loadFloats(d, values + i)), d, sums + i);
    for (; i < count; ++i)
        sums[i] += values[i];
}

/// Rows that are aligned, and padded with zeros to whole vectors.
struct PaddedRows {
    PaddedRows(Index rows, Index rowWidth)
        : width(rowWidth), stride(Index(hwy::RoundUpTo(size_t(width), hn::Lanes(hn::ScalableTag<float>())))),
          values(hwy::AllocateAligned<float>(size_t(rows * stride))) {
        if (!values)
            throw std::bad_alloc();
    }

    [[nodiscard]] float* row(Index index) const { return values.get() + index * stride; }
    void load(const float* from, Index rows) const {
        for (Index index = 0; index < rows; ++index)
            std::fill(std::copy_n(from + index * width, width, row(index)), row(index + 1), 0.0F);
    }

    Index width;
    Index stride;
    hwy::AlignedFreeUniquePtr<float[]> values;
};

/// Takes `Rows` nodes through some samples, whose residuals the earlier nodes have left and the later ones will need.
template <int Rows>
void sangerRows(float* weights, const PaddedRows& held, const PaddedRows& samples, const PaddedRows& residuals,
                Index count, float rate) {
    const hn::ScalableTag<float> d;
    const Index stride = held.stride;
    float* const own = held.row(0);
    held.load(weights, Rows);
    // While a weight is in its register it also meets the next sample. Responses start at zero, so the first pass
    // changes nothing and only finds those to the first.
    float y[Rows] = {};
    for (Index sample = -1; sample < count; ++sample) {
        float* const residual = residuals.row(std::max<Index>(sample, 0));
        const float* const next = samples.row(std::min(sample + 1, count - 1));
        hn::Vec<decltype(d)> dots[Rows];
        HWY_UNROLL(4)
        for (auto& dot : dots)
            dot = hn::Zero(d);
        for (Index i = 0; i < stride; i += Index(hn::Lanes(d))) {
            auto r = hn::Load(d, residual + i);
            const auto x = hn::Load(d, next + i);
            HWY_UNROLL(4)
            for (int row = 0; row < Rows; ++row) {
                auto w = hn::Load(d, own + row * stride + i);
                r = hn::NegMulAdd(hn::Set(d, y[row]), w, r);
                w = hn::MulAdd(hn::Set(d, rate * y[row]), r, w);
                hn::Store(w, d, own + row * stride + i);
                dots[row] = hn::MulAdd(w, x, dots[row]);
            }
            hn::Store(r, d, residual + i);
        }
        HWY_UNROLL(4)
        for (int row = 0; row < Rows; ++row)
            y[row] = hn::GetLane(hn::SumOfLanes(d, dots[row]));
    }
    for (int row = 0; row < Rows; ++row)
        std::copy_n(held.row(row), held.width, weights + row * held.width);
}

/// A node never hears of later ones, so a few at a time can see the samples while they stay in the first cache.
void sanger(float* weights, Index nodes, FloatRows samples, float rate, const std::function<void(Index)>& reach) {
    const Index width = samples.stride;
    const PaddedRows held(4, width);
    const PaddedRows inputs(samples.count, width);
    const PaddedRows residuals(samples.count, width);
    inputs.load(samples.values, samples.count);
    residuals.load(samples.values, samples.count);
    for (Index node = 0; node < nodes; node += node + 4 <= nodes ? 4 : 1) {
        reach(node);
        (node + 4 <= nodes ? sangerRows<4> : sangerRows<1>)(weights + node * width, held, inputs, residuals,
                                                            samples.count, rate);
    }
}

/// Two vectors of rows of A, transposed in `panel`, against so many rows of B. Only `rows` of them are written.
template <int Count>
HWY_INLINE void dotTile(const float* panel, Index rows, const float* b, Index stride, Index width, float* out,
                        Index outStride) {
    const hn::ScalableTag<float> d;
    const auto lanes = Index(hn::Lanes(d));
    hn::Vec<decltype(d)> sums[Count][2];
    HWY_UNROLL(6)
    for (int node = 0; node < Count; ++node)
        sums[node][0] = sums[node][1] = hn::Zero(d);
    for (Index term = 0; term < width; ++term) {
        const auto low = hn::Load(d, panel + 2 * lanes * term);
        const auto high = hn::Load(d, panel + 2 * lanes * term + lanes);
        HWY_UNROLL(6)
        for (int node = 0; node < Count; ++node) {
            const auto weight = hn::Set(d, b[node * stride + term]);
            sums[node][0] = hn::MulAdd(weight, low, sums[node][0]);
            sums[node][1] = hn::MulAdd(weight, high, sums[node][1]);
        }
    }
    HWY_ALIGN float tile[Count][2 * hn::MaxLanes(d)];
    HWY_UNROLL(6)
    for (int node = 0; node < Count; ++node) {
        hn::Store(sums[node][0], d, tile[node]);
        hn::Store(sums[node][1], d, tile[node] + lanes);
    }
    for (Index row = 0; row < rows; ++row) {
        HWY_UNROLL(6)
        for (int node = 0; node < Count; ++node)
            out[row * outStride + node] = tile[node][row];
    }
}

void dots(FloatRows a, FloatRows b, Index width, float* out, Index outStride) {
    const auto height = 2 * Index(hn::Lanes(hn::ScalableTag<float>()));
    const auto panel = hwy::AllocateAligned<float>(size_t(height * (width + 1)));
    for (Index first = 0; first < a.count; first += height) {
        const Index rows = std::min(height, a.count - first);
        for (Index term = 0; term < width; ++term)
            for (Index row = 0; row < height; ++row)
                panel[term * height + row] = row < rows ? a.values[(first + row) * a.stride + term] : 0;
        Index node = 0;
        for (; node + 6 <= b.count; node += 6)
            dotTile<6>(panel.get(), rows, b.values + node * b.stride, b.stride, width, out + first * outStride + node,
                       outStride);
        for (; node < b.count; ++node)
            dotTile<1>(panel.get(), rows, b.values + node * b.stride, b.stride, width, out + first * outStride + node,
                       outStride);
    }
}

/// Calls body(size, first) on runs of four, then of two and one. The size is a constant.
template <class Body>
HWY_INLINE void forRuns(Index count, Body body) {
    Index first = 0;
    for (; first + 4 <= count; first += 4)
        body(std::integral_constant<int, 4>(), first);
    for (; first + 2 <= count; first += 2)
        body(std::integral_constant<int, 2>(), first);
    if (first < count)
        body(std::integral_constant<int, 1>(), first);
}

/// Calls body(index, fresh) on whole vectors, of which there is at least one. The last overlaps the one before, and
/// fresh(v) zeroes the lanes that were seen.
template <class D, class Body>
HWY_INLINE void forOverlapping(D d, Index count, Body body) {
    const auto lanes = Index(hn::Lanes(d));
    Index index = 0;
    for (; index + lanes <= count; index += lanes)
        body(index, [](auto v) HWY_ATTR { return v; });
    if (index < count)
        body(count - lanes,
             [=](auto v) HWY_ATTR { return hn::IfThenZeroElse(hn::FirstN(d, size_t(index + lanes - count)), v); });
}

/// Calls body(tag) with whole vectors, or with single lanes if the width holds none.
template <class Scalar, class Body>
HWY_INLINE void withLanesFor(Index width, Body body) {
    if (const hn::ScalableTag<Scalar> whole; width >= Index(hn::Lanes(whole)))
        body(whole);
    else
        body(hn::CappedTag<Scalar, 1>());
}

template <int Rows, int Outputs, class D, class Scalar>
HWY_INLINE void thinTile(D d, FloatRows a, RowsOf<Scalar> b, Index width, Scalar* out, Index outStride) {
    hn::Vec<D> sums[Rows * Outputs];
    HWY_UNROLL(16)
    for (auto& sum : sums)
        sum = hn::Zero(d);
    forOverlapping(d, width, [&](Index term, auto fresh) HWY_ATTR {
        HWY_UNROLL(16)
        for (int k = 0; k < Rows * Outputs; ++k)
            sums[k] = hn::MulAdd(fresh(loadFloats(d, a.values + k / Outputs * a.stride + term)),
                                 hn::LoadU(d, b.values + k % Outputs * b.stride + term), sums[k]);
    });
    HWY_UNROLL(16)
    for (int k = 0; k < Rows * Outputs; ++k)
        out[k / Outputs * outStride + k % Outputs] = hn::GetLane(hn::SumOfLanes(d, sums[k]));
}

template <class Scalar>
HWY_INLINE void thinTiles(FloatRows a, RowsOf<Scalar> b, Index width, Scalar* out, Index outStride) {
    withLanesFor<Scalar>(width, [&](auto d) HWY_ATTR {
        forRuns(a.count, [&](auto rows, Index row) HWY_ATTR {
            forRuns(b.count, [&](auto outputs, Index output) HWY_ATTR {
                thinTile<decltype(rows)::value, decltype(outputs)::value>(
                    d, {a.values + row * a.stride, a.count, a.stride},
                    RowsOf<Scalar>{b.values + output * b.stride, b.count, b.stride}, width,
                    out + row * outStride + output, outStride);
            });
        });
    });
}

void thin(FloatRows a, FloatRows b, Index width, float* out) {
    thinTiles(a, b, width, out, b.count);
}

void thinInDouble(FloatRows a, RowsOf<double> b, Index width, double* out, Index outStride) {
    thinTiles(a, b, width, out, outStride);
}

void thinCross(FloatRows a, Index width, const float* r, Index outputs, float* out) {
    constexpr Index depth = 8; // Rows that are held in registers while the outputs pass.
    std::vector<float> factors(outputs * depth);
    for (Index row = 0; row < a.count; row += depth) {
        const float* rows[depth];
        for (Index k = 0; k < depth; ++k) {
            rows[k] = a.values + std::min(row + k, a.count - 1) * a.stride;
            for (Index output = 0; output < outputs; ++output)
                factors[output * depth + k] = row + k < a.count ? r[(row + k) * outputs + output] : 0;
        }
        withLanesFor<float>(width, [&](auto d) HWY_ATTR {
            forOverlapping(d, width, [&](Index i, auto fresh) HWY_ATTR {
                hn::Vec<decltype(d)> values[depth];
                HWY_UNROLL(8)
                for (Index k = 0; k < depth; ++k)
                    values[k] = fresh(hn::LoadU(d, rows[k] + i));
                for (Index output = 0; output < outputs; ++output) {
                    auto sum = hn::LoadU(d, out + output * width + i);
                    HWY_UNROLL(8)
                    for (Index k = 0; k < depth; ++k)
                        sum = hn::MulAdd(values[k], hn::Set(d, factors[output * depth + k]), sum);
                    hn::StoreU(sum, d, out + output * width + i);
                }
            });
        });
    }
}

} // namespace hebb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hebb {

HWY_EXPORT(activate);
HWY_EXPORT(standardise);
HWY_EXPORT(sum);
HWY_EXPORT(accumulate);
HWY_EXPORT(sanger);
HWY_EXPORT(dots);
HWY_EXPORT(cascade);
HWY_EXPORT(thin);
HWY_EXPORT(thinInDouble);
HWY_EXPORT(thinCross);
HWY_EXPORT(exponentials);

void activateRow(float* values, const float* slope, const float* bias, std::ptrdiff_t count, Activation activation) {
    HWY_DYNAMIC_DISPATCH(activate)(values, slope, bias, count, activation);
}

void standardisePixels(const std::uint8_t* pixels, const float* mean, const float* scale, std::ptrdiff_t count,
                       float* out) {
    HWY_DYNAMIC_DISPATCH(standardise)(pixels, mean, scale, count, out);
}

void sumPixels(const std::uint8_t* pixels, std::ptrdiff_t count, PixelSums to) {
    HWY_DYNAMIC_DISPATCH(sum)(pixels, count, to);
}

void addWidened(const float* values, std::ptrdiff_t count, double* sums) {
    HWY_DYNAMIC_DISPATCH(accumulate)(values, count, sums);
}

void prefetch(const void* bytes, std::size_t count) {
    for (std::size_t offset = 0; offset < std::min<std::size_t>(count, 1024); offset += 64)
        hwy::Prefetch(static_cast<const char*>(bytes) + offset);
}

void sangerSteps(float* weights, std::ptrdiff_t nodes, FloatRows samples, float rate,
                 const std::function<void(std::ptrdiff_t)>& reach) {
    HWY_DYNAMIC_DISPATCH(sanger)(weights, nodes, samples, rate, reach);
}

void dotsInOrder(FloatRows a, FloatRows b, std::ptrdiff_t width, float* out, std::ptrdiff_t outStride) {
    HWY_DYNAMIC_DISPATCH(dots)(a, b, width, out, outStride);
}

void thinDots(FloatRows a, FloatRows b, std::ptrdiff_t width, float* out) {
    HWY_DYNAMIC_DISPATCH(thin)(a, b, width, out);
}

void thinDots(FloatRows a, RowsOf<double> b, std::ptrdiff_t width, double* out, std::ptrdiff_t outStride) {
    HWY_DYNAMIC_DISPATCH(thinInDouble)(a, b, width, out, outStride);
}

void addThinCross(FloatRows a, std::ptrdiff_t width, const float* r, std::ptrdiff_t outputs, float* out) {
    HWY_DYNAMIC_DISPATCH(thinCross)(a, width, r, outputs, out);
}

void cascadeRows(FloatRows rows, RampArrays ramps, std::ptrdiff_t wanted, float* out) {
    HWY_DYNAMIC_DISPATCH(cascade)(rows, ramps, wanted, out);
}

void exponentiate(float* values, std::ptrdiff_t count) {
    HWY_DYNAMIC_DISPATCH(exponentials)(values, count);
}

template <class Scalar>
void sortAscending(Scalar* values, std::ptrdiff_t count) {
    thread_local const hwy::Sorter sorter;
    sorter(values, size_t(count), hwy::SortAscending());
}

template void sortAscending(float*, std::ptrdiff_t);
template void sortAscending(double*, std::ptrdiff_t);

} // namespace hebb
#endif
