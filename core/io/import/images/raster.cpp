#include "core/io/import/images/raster.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// Resamples the middle axis of values that lie as [any][from][inner]. Each new value is the mean over a box.
std::vector<float> resampledAxis(std::vector<float> values, int from, int to, std::size_t inner) {
    if (from == to)
        return values;
    const std::size_t outer = values.size() / from / inner;
    std::vector<float> result(outer * to * inner);
    const double step = double(from) / to;
    const double reach = std::max(1.0, step) / 2;
    for (int place = 0; place < to; ++place) {
        const double low = std::max(0.0, (place + 0.5) * step - reach);
        const double high = std::min<double>(from, (place + 0.5) * step + reach);
        for (int old = int(low); old < high; ++old) {
            const auto weight = float((std::min<double>(old + 1, high) - std::max<double>(old, low)) / (high - low));
            for (std::size_t line = 0; line < outer; ++line)
                for (std::size_t k = 0; k < inner; ++k)
                    result[(line * to + place) * inner + k] += weight * values[(line * from + old) * inner + k];
        }
    }
    return result;
}

} // namespace

bool isDecodable(const ImageShape& shape) {
    constexpr double mostBytes = 128 << 20; // Qt's own limit.
    return shape.width > 0 && shape.height > 0 &&
           double(shape.width) * shape.height * shape.channels * sizeof(float) <= mostBytes;
}

Raster resampled(Raster raster, const ImageShape& shape) {
    const ImageShape old = raster.shape;
    std::vector<float> values =
        resampledAxis(std::move(raster.values), old.height, shape.height, std::size_t(old.width) * old.channels);
    values = resampledAxis(std::move(values), old.width, shape.width, old.channels);
    if (old.channels == shape.channels)
        return {shape, std::move(values)};
    Raster result{shape, std::vector<float>(shape.values())};
    for (std::size_t k = 0; k < result.values.size(); ++k) // Grey has the weights of qGray.
        result.values[k] =
            shape.channels == 3
                ? values[k / 3]
                : float((11.0 * values[3 * k] + 16.0 * values[3 * k + 1] + 5.0 * values[3 * k + 2]) / 32);
    return result;
}

} // namespace hebb
