#define HWY_WANT_AVX3_DL // Processors that multiply and add pairs in one instruction.

#include "core/math/rounded_products.h"

#include "core/base/memory.h"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

// A dot product a . b is formed as u v (round(a / u) . round(b / v)), with units u and v that bring each run of terms
// to a length of at most `longest`. Rounding n terms lengthens a vector by at most sqrt(n) / 2, which is 16 for
// `mostTerms`. So both rounded vectors are shorter than 2^15: each term fits 16 bits, and by Cauchy-Schwarz every
// partial sum is under 2^30. The integer product is then exact. Rounding adds an error of variance 1/12 to each term,
// so the noise has n / (12 longest^2) = 8e-8 of a vector's energy, or up to four times that where the unit is a power
// of two.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/math/rounded_products.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hebb::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Words = hn::ScalableTag<std::int32_t>;
using Product = Eigen::Ref<MatrixF>;

constexpr Index mostTerms = 1024;
constexpr Index band = 128; // So many vectors of one factor stay in the second cache while the other's pass by.
constexpr float longest = 32700;
constexpr float leastEnergy = 1e-24F;                    // Keeps the unit of a vector of zeros finite.
constexpr int tileRows = HWY_TARGET <= HWY_AVX3 ? 8 : 4; // With two vectors a row, half of the registers.

HWY_INLINE Index panelWidth() {
    return std::max<Index>(tileRows, 2 * Index(hn::Lanes(Words())));
}

HWY_INLINE Index roundedUp(Index count, Index step) {
    return (count + step - 1) / step * step;
}

/// Rounded vectors, two terms to a word, in panels: [panel][pair][vector]. The last panel is filled with zeros.
struct Panels {
    Panels(Index vectorCount, Index terms)
        : vectors(vectorCount), pairs((terms + 1) / 2), units(roundedUp(vectors, panelWidth()), 0),
          words(hwy::AllocateAligned<std::int32_t>(units.size() * pairs)) {
        if (!words)
            throw std::bad_alloc();
    }

    [[nodiscard]] std::int32_t* at(Index vector, Index pair) const {
        const Index width = panelWidth();
        return words.get() + (vector / width * pairs + pair) * width + vector % width;
    }

    Index vectors;
    Index pairs;
    std::vector<float> units; ///< What 1 stands for, in each vector.
    hwy::AlignedFreeUniquePtr<std::int32_t[]> words;
};

HWY_INLINE auto wordsOf(hn::Vec<Floats> low, hn::Vec<Floats> high) {
    return hn::Or(hn::And(hn::NearestInt(low), hn::Set(Words(), 0xffff)), hn::ShiftLeft<16>(hn::NearestInt(high)));
}

/// A vector of a row of `count` values, which goes on in zeros.
HWY_INLINE hn::Vec<Floats> loadOrZero(const float* row, Index first, Index count) {
    const auto lanes = Index(hn::Lanes(Floats()));
    if (HWY_LIKELY(first + lanes <= count))
        return hn::LoadU(Floats(), row + first);
#if HWY_MEM_OPS_MIGHT_FAULT
    HWY_ALIGN float padded[hn::MaxLanes(Floats())] = {};
    for (Index index = first; index < count; ++index)
        padded[index - first] = row[index];
    return hn::Load(Floats(), padded);
#else
    return hn::MaskedLoad(hn::FirstN(Floats(), size_t(std::max<Index>(count - first, 0))), Floats(), row + first);
#endif
}

/// Scales are powers of two, so that the ones of one-hot targets and of the intercept stay exact.
Panels roundedColumns(const ViewF& a) {
    const Floats d;
    const auto lanes = Index(hn::Lanes(d));
    const Index columns = a.cols();
    Panels panels(columns, a.rows());
    const Index padded = std::ssize(panels.units);
    std::vector<float> scales(padded, 0);
    for (Index row = 0; row < a.rows(); ++row) {
        const float* values = a.row(row).data();
        for (Index column = 0; column < columns; column += lanes) {
            const auto value = loadOrZero(values, column, columns);
            hn::StoreU(hn::MulAdd(value, value, hn::LoadU(d, &scales[column])), d, &scales[column]);
        }
    }
    for (Index column = 0; column < padded; ++column) {
        scales[column] = std::ldexp(1.0F, std::ilogb(longest / std::sqrt(std::max(scales[column], leastEnergy))));
        panels.units[column] = 1 / scales[column];
    }
    for (Index pair = 0; pair < panels.pairs; ++pair) {
        const bool whole = 2 * pair + 1 < a.rows();
        const float* low = a.row(2 * pair).data();
        const float* high = whole ? low + a.outerStride() : low;
        for (Index column = 0; column < padded; column += lanes) {
            const auto scale = hn::LoadU(d, &scales[column]);
            hn::Store(wordsOf(hn::Mul(loadOrZero(low, column, columns), scale),
                              hn::Mul(loadOrZero(high, column, whole ? columns : 0), scale)),
                      Words(), panels.at(column, pair));
        }
    }
    return panels;
}

/// Rounds a row of `count` terms into words, and returns its unit. A term is paired with the one half a row on, which
/// takes no shuffling. Meanwhile the row that lies so far ahead is fetched.
HWY_INLINE float roundRow(const float* values, Index count, Index pairs, Index ahead, std::int32_t* words) {
    const Floats d;
    const auto lanes = Index(hn::Lanes(d));
    auto low = hn::Zero(d);
    auto high = hn::Zero(d);
    for (Index term = 0; term < count; term += 2 * lanes) {
        const auto first = loadOrZero(values, term, count);
        const auto second = loadOrZero(values, term + lanes, count);
        hwy::Prefetch(values + term + ahead);
        hwy::Prefetch(values + term + ahead + lanes);
        low = hn::MulAdd(first, first, low);
        high = hn::MulAdd(second, second, high);
    }
    const float unit = std::sqrt(std::max(hn::GetLane(hn::SumOfLanes(d, hn::Add(low, high))), leastEnergy)) / longest;
    const auto scale = hn::Set(d, 1 / unit);
    for (Index pair = 0; pair < pairs; pair += lanes)
        hn::StoreU(wordsOf(hn::Mul(loadOrZero(values, pair, count), scale),
                           hn::Mul(loadOrZero(values, pairs + pair, count), scale)),
                   Words(), words + pair);
    return unit;
}

/// Four rows are interleaved at a time, so that a panel is filled in runs of four words.
Panels roundedRows(const ViewF& a) {
    const Words d;
    const auto lanes = Index(hn::Lanes(d));
    const Index width = panelWidth();
    Panels panels(a.rows(), a.cols());
    const Index pairs = panels.pairs;
    const Index stride = roundedUp(pairs, lanes);
    std::vector<std::int32_t> words(8 * stride);
    std::int32_t* const woven = &words[4 * stride];
    for (Index top = 0; top < std::ssize(panels.units); top += 4) {
        for (Index row = top; row < top + 4; ++row)
            panels.units[row] =
                roundRow(a.row(std::min(row, a.rows() - 1)).data(), row < a.rows() ? a.cols() : 0, pairs,
                         row + 2 < a.rows() ? 2 * a.outerStride() : 0, &words[(row - top) * stride]);
        for (Index pair = 0; pair < pairs; pair += lanes) {
            const std::int32_t* const from = &words[pair];
            hn::StoreInterleaved4(hn::LoadU(d, from), hn::LoadU(d, from + stride), hn::LoadU(d, from + 2 * stride),
                                  hn::LoadU(d, from + 3 * stride), d, woven + 4 * pair);
        }
        std::int32_t* const out = panels.at(top, 0);
        for (Index pair = 0; pair < pairs; ++pair)
            std::memcpy(out + pair * width, woven + 4 * pair, 4 * sizeof *woven);
    }
    return panels;
}

/// A sum of a.low b.low + a.high b.high, in each word.
struct PairSum {
    hn::Vec<Words> first;
    hn::Vec<Words> second; ///< Unused on x86.

    // On arm64, a constructor that GCC declares itself is not compiled for the target.
    HWY_INLINE PairSum() {}
    HWY_INLINE explicit PairSum(hn::Vec<Words> zero) : first(zero), second(zero) {}

    HWY_INLINE void add(hn::Vec<Words> a, hn::Vec<Words> b) {
#if HWY_TARGET == HWY_SCALAR // Its vectors cannot hold two halves.
        const auto low = [](auto word) { return hn::ShiftRight<16>(hn::ShiftLeft<16>(word)); };
        first += low(a) * low(b) + hn::ShiftRight<16>(a) * hn::ShiftRight<16>(b);
#elif HWY_ARCH_X86 && HWY_COMPILER_GCC && HWY_TARGET <= HWY_AVX3_DL
        // Highway 1.0 looks for this instruction in the processor, but neither uses it nor allows its intrinsic.
        asm("vpdpwssd %2, %1, %0" : "+v"(first.raw) : "v"(a.raw), "v"(b.raw));
#else
        const hn::Repartition<std::int16_t, Words> halves;
        first = hn::ReorderWidenMulAccumulate(Words(), hn::BitCast(halves, a), hn::BitCast(halves, b), first, second);
#endif
    }
    [[nodiscard]] HWY_INLINE hn::Vec<Floats> total() const {
        return hn::ConvertTo(Floats(), hn::RearrangeToOddPlusEven(first, second));
    }
};

/// The dot products of tileRows vectors of A with two registers' worth of B's, written to `out` or added to it.
HWY_INLINE void multiplyTile(const Panels& a, Index row, const Panels& b, Index column, Product& out, bool add) {
    const Floats d;
    const auto lanes = Index(hn::Lanes(d));
    const Index width = panelWidth();
    PairSum sums[tileRows][2];
    HWY_UNROLL(8)
    for (auto& sum : sums)
        sum[0] = sum[1] = PairSum(hn::Zero(Words()));
    const std::int32_t* left = a.at(row, 0);
    const std::int32_t* right = b.at(column, 0);
    for (const std::int32_t* const end = left + a.pairs * width; left != end; left += width, right += width) {
        const auto first = hn::Load(Words(), right);
        const auto second = hn::Load(Words(), right + lanes);
        HWY_UNROLL(8)
        for (int r = 0; r < tileRows; ++r) {
            const auto word = hn::Set(Words(), left[r]);
            sums[r][0].add(word, first);
            sums[r][1].add(word, second);
        }
    }
    HWY_ALIGN float tile[tileRows][2 * hn::MaxLanes(d)];
    HWY_UNROLL(8)
    for (int r = 0; r < tileRows; ++r) {
        const auto unit = hn::Set(d, a.units[row + r]);
        hn::Store(hn::Mul(sums[r][0].total(), unit), d, tile[r]);
        hn::Store(hn::Mul(sums[r][1].total(), unit), d, tile[r] + lanes);
    }
    const Index count = std::min(2 * lanes, b.vectors - column);
    const float* units = &b.units[column];
    for (Index r = 0; r < std::min<Index>(tileRows, a.vectors - row); ++r) {
        float* const cells = &out(row + r, column);
        Index c = 0;
        for (; c + lanes <= count; c += lanes)
            hn::StoreU(hn::MulAdd(hn::Load(d, tile[r] + c), hn::LoadU(d, units + c),
                                  add ? hn::LoadU(d, cells + c) : hn::Zero(d)),
                       d, cells + c);
        for (; c < count; ++c)
            cells[c] = tile[r][c] * units[c] + (add ? cells[c] : 0);
    }
}

void multiply(const Panels& a, const Panels& b, Product out, bool add) {
    const bool lower = &a == &b;
    const Index step = 2 * Index(hn::Lanes(Words()));
    for (Index top = 0; top < a.vectors; top += band) {
        const Index end = std::min(top + band, a.vectors);
        for (Index column = 0; column < (lower ? end : b.vectors); column += step)
            for (Index row = top; row < end; row += tileRows)
                if (!lower || row + tileRows > column)
                    multiplyTile(a, row, b, column, out, add);
    }
}

/// Sums over equal runs of the terms.
template <class Run>
HWY_INLINE void forRuns(Index terms, Run run) {
    const Index runs = (terms + mostTerms - 1) / mostTerms;
    for (Index index = 0; index < runs; ++index)
        run(index * terms / runs, (index + 1) * terms / runs - index * terms / runs);
}

void multiplyRows(const ViewF& a, const ViewF& b, MatrixF& out) {
    forRuns(a.cols(), [&](Index first, Index count) HWY_ATTR {
        const Panels left = roundedRows(a.middleCols(first, count));
        for (Index top = 0; top < b.rows(); top += band) {
            const Index rows = std::min(band, b.rows() - top);
            multiply(left, roundedRows(b.block(top, first, rows, count)), out.middleCols(top, rows), first > 0);
        }
    });
}

void multiplyColumns(const ViewF& a, const ViewF& b, MatrixF& out) {
    forRuns(a.rows(), [&](Index first, Index count) HWY_ATTR {
        const Panels left = roundedColumns(a.middleRows(first, count));
        if (&a == &b)
            multiply(left, left, out, first > 0);
        else
            multiply(left, roundedColumns(b.middleRows(first, count)), out, first > 0);
    });
}

bool pays() {
    return HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2;
}

} // namespace hebb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hebb {

HWY_EXPORT(multiplyRows);
HWY_EXPORT(multiplyColumns);
HWY_EXPORT(pays);

bool roundedProductsPay() {
    return HWY_DYNAMIC_DISPATCH(pays)();
}

MatrixF roundedTimesTransposed(const ViewF& a, const ViewF& b) {
    MatrixF out(a.rows(), b.rows());
    preferLargePages(out.data(), out.size() * sizeof(float));
    HWY_DYNAMIC_DISPATCH(multiplyRows)(a, b, out);
    return out;
}

MatrixF roundedLowerGram(const ViewF& a) {
    MatrixF out(a.cols(), a.cols());
    HWY_DYNAMIC_DISPATCH(multiplyColumns)(a, a, out);
    return out;
}

MatrixF roundedTransposedTimes(const ViewF& a, const ViewF& b) {
    MatrixF out(a.cols(), b.cols());
    HWY_DYNAMIC_DISPATCH(multiplyColumns)(a, ViewF(b), out);
    return out;
}

} // namespace hebb
#endif
