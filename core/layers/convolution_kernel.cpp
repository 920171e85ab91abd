#include "core/layers/convolution_kernel.h"

#include "core/math/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/layers/convolution_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hebb::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Plan = ConvolutionPlan;
using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;

constexpr Tag d;
constexpr int lanes = int(hn::MaxLanes(d));
constexpr int tilePatches = lanes == 16 ? 8 : 6; // With two vectors of filters, as many sums as the registers hold.

/// 1 / sqrt(variance + floor) of each patch in the row that starts at `top`: sums down the columns, then along them.
void contrastGains(const Plan& plan, const float* top, float* scratch, float* gains) {
    const int padded = plan.lineValues + 2 * Plan::slack;
    float* const sums = scratch;
    float* const squares = sums + padded;
    float* const everywhere = squares + padded;
    for (int x = 0; x < plan.lineValues; x += lanes) {
        Floats sum = hn::Zero(d);
        Floats square = hn::Zero(d);
        for (int y = 0; y < plan.patch; ++y) {
            const Floats value = hn::LoadU(d, top + y * plan.lineValues + x);
            sum = hn::Add(sum, value);
            square = hn::MulAdd(value, value, square);
        }
        hn::StoreU(sum, d, sums + x);
        hn::StoreU(square, d, squares + x);
    }
    const Floats share = hn::Set(d, 1 / float(plan.patch * plan.runValues));
    for (int x = 0; x <= plan.lineValues - plan.runValues; x += lanes) {
        Floats sum = hn::Zero(d);
        Floats square = hn::Zero(d);
        for (int along = x; along < x + plan.runValues; ++along) {
            sum = hn::Add(sum, hn::LoadU(d, sums + along));
            square = hn::Add(square, hn::LoadU(d, squares + along));
        }
        const Floats mean = hn::Mul(sum, share);
        const Floats variance = hn::Max(hn::NegMulAdd(mean, mean, hn::Mul(square, share)), hn::Zero(d));
        const Floats spread = hn::Sqrt(hn::Add(variance, hn::Set(d, plan.contrastFloor)));
        hn::StoreU(hn::Div(hn::Set(d, 1), spread), d, everywhere + x);
    }
    for (int x = 0; x < plan.across; ++x)
        gains[x] = everywhere[x * plan.stepValues];
}

/// One row of patches under some filters of a panel.
struct Strip {
    const Plan& plan;
    const float* top;
    const float* gains;
    int filter;
    float* activations; ///< Patches x panel.
};

/// The activations of `Patches` patches from `first` on. Those past the end of the row repeat its last.
template <int Vectors, int Patches>
HWY_INLINE void activateTile(const Strip& strip, int first) {
    const Plan& plan = strip.plan;
    const int inPanel = strip.filter % Plan::panel;
    const float* weights =
        plan.weights + std::ptrdiff_t(strip.filter - inPanel) * plan.patch * plan.runValues + inPanel;
    const float* corners[Patches];
    Floats sums[Patches][Vectors];
    HWY_UNROLL(8)
    for (int p = 0; p < Patches; ++p) {
        corners[p] = strip.top + std::min(first + p, plan.across - 1) * plan.stepValues;
        sums[p][0] = hn::Zero(d);
        sums[p][Vectors - 1] = hn::Zero(d);
    }
    for (std::ptrdiff_t line = 0; line < plan.patch * plan.lineValues; line += plan.lineValues)
        for (std::ptrdiff_t tap = line; tap < line + plan.runValues; ++tap, weights += Plan::panel) {
            const Floats low = hn::LoadU(d, weights);
            const Floats high = hn::LoadU(d, weights + (Vectors - 1) * lanes);
            HWY_UNROLL(8)
            for (int p = 0; p < Patches; ++p) {
                const Floats pixel = hn::Set(d, corners[p][tap]);
                sums[p][0] = hn::MulAdd(pixel, low, sums[p][0]);
                if constexpr (Vectors == 2)
                    sums[p][1] = hn::MulAdd(pixel, high, sums[p][1]);
            }
        }
    const bool relu = plan.activation == Activation::Relu;
    HWY_UNROLL(2)
    for (int v = 0; v < Vectors; ++v) {
        const Floats slope = hn::LoadU(d, plan.slope + strip.filter + v * lanes);
        const Floats bias = hn::LoadU(d, plan.bias + strip.filter + v * lanes);
        HWY_UNROLL(8)
        for (int p = 0; p < Patches; ++p) {
            const Floats response = hn::Mul(sums[p][v], hn::Set(d, strip.gains[first + p]));
            hn::StoreU(relu ? hn::Max(hn::MulAdd(response, slope, bias), hn::Zero(d)) : response, d,
                       strip.activations + (first + p) * Plan::panel + v * lanes);
        }
    }
}

/// Adds row y of the patches to the cells whose windows cover it.
template <int Vectors>
void poolStrip(const Strip& strip, int y, float* cells) {
    const Plan& plan = strip.plan;
    int x = 0;
    for (; x + 4 < plan.across; x += tilePatches)
        activateTile<Vectors, tilePatches>(strip, x);
    if (x < plan.across)
        activateTile<Vectors, 4>(strip, x);
    if (plan.activation != Activation::Relu)
        for (x = 0; x < plan.across; ++x)
            activateRow(strip.activations + x * Plan::panel, plan.slope + strip.filter, plan.bias + strip.filter,
                        Vectors * lanes, plan.activation);

    for (int column = 0; column < plan.grid; ++column) {
        const float* activation = strip.activations + plan.windowsAcross[column].first * Plan::panel;
        Floats low = hn::Zero(d);
        Floats high = hn::Zero(d);
        for (const float weight : plan.windowsAcross[column].weights) {
            low = hn::MulAdd(hn::Set(d, weight), hn::LoadU(d, activation), low);
            high = hn::MulAdd(hn::Set(d, weight), hn::LoadU(d, activation + (Vectors - 1) * lanes), high);
            activation += Plan::panel;
        }
        for (int row = 0; row < plan.grid; ++row) {
            const Plan::Window& window = plan.windowsDown[row];
            if (size_t(y - window.first) >= window.weights.size())
                continue;
            const Floats weight = hn::Set(d, window.weights[y - window.first]);
            float* const cell = cells + std::ptrdiff_t(row * plan.grid + column) * plan.paddedFilters + strip.filter;
            hn::StoreU(hn::MulAdd(weight, low, hn::LoadU(d, cell)), d, cell);
            if constexpr (Vectors == 2)
                hn::StoreU(hn::MulAdd(weight, high, hn::LoadU(d, cell + lanes)), d, cell + lanes);
        }
    }
}

void convolveOne(const Plan& plan, const float* image, float* scratch, float* outputs) {
    float* const end = outputs + std::ptrdiff_t(plan.grid) * plan.grid * plan.paddedFilters;
    std::fill(outputs, end, 0.0F);
    float* const gains = scratch + (plan.across + Plan::slack) * Plan::panel;
    for (int y = 0; y < plan.down; ++y) {
        Strip strip{plan, image + std::ptrdiff_t(y) * plan.stride * plan.lineValues, gains, 0, scratch};
        contrastGains(plan, strip.top, gains + plan.across + Plan::slack, gains);
        for (; strip.filter + lanes < plan.filters; strip.filter += 2 * lanes)
            poolStrip<2>(strip, y, outputs);
        if (strip.filter < plan.filters)
            poolStrip<1>(strip, y, outputs);
    }
    for (float* output = outputs; output < end; output += lanes) {
        const Floats pooled = hn::LoadU(d, output);
        hn::StoreU(hn::CopySign(hn::Sqrt(hn::Abs(pooled)), pooled), d, output);
    }
}

} // namespace hebb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hebb {

HWY_EXPORT(convolveOne);

void convolveImage(const ConvolutionPlan& plan, const float* image, float* scratch, float* outputs) {
    HWY_DYNAMIC_DISPATCH(convolveOne)(plan, image, scratch, outputs);
}

} // namespace hebb
#endif
