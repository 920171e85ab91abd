#include "core/layers/convolution.h"

#include "core/layers/convolution_kernel.h"
#include "core/layers/layer.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>

namespace hebb {
namespace {

/// Zeros that start on a cache line.
hwy::AlignedFreeUniquePtr<float[]> zeros(size_t count) {
    auto values = hwy::AllocateAligned<float>(count);
    if (!values)
        throw std::bad_alloc();
    std::fill_n(values.get(), count, 0.0F);
    return values;
}

std::vector<ConvolutionPlan::Window> windowsOf(int grid, int positions) {
    const MatrixF dense = poolingWindows(grid, positions);
    std::vector<ConvolutionPlan::Window> windows(grid);
    for (int cell = 0; cell < grid; ++cell)
        for (int position = 0; position < positions; ++position)
            if (dense(cell, position) > 0)
                windows[cell].weights.push_back(dense(cell, position));
            else if (windows[cell].weights.empty())
                ++windows[cell].first;
    return windows;
}

/// A layer's plan, with the memory that the kernel reads and writes.
class Convolver {
public:
    explicit Convolver(const Layer& layer) {
        const Convolution& convolution = *layer.convolution;
        const PatchLayout& layout = convolution.layout;
        constexpr int panel = ConvolutionPlan::panel;
        const int filters = int(layer.nodes());
        const int padded = (filters + panel - 1) / panel * panel;
        const Index taps = layer.weights.cols();
        m_parameters = zeros((taps + 2) * padded);
        float* const slope = &m_parameters[taps * padded];
        for (int filter = 0; filter < filters; ++filter)
            for (Index tap = 0; tap < taps; ++tap)
                m_parameters[(filter / panel * taps + tap) * panel + filter % panel] = layer.weights(filter, tap);
        std::ranges::copy(layer.slope, slope);
        std::ranges::copy(layer.bias, slope + padded);
        m_plan = {.lineValues = layout.image.width * layout.image.channels,
                  .runValues = layout.patch * layout.image.channels,
                  .stepValues = layout.stride * layout.image.channels,
                  .patch = layout.patch,
                  .stride = layout.stride,
                  .across = layout.across(),
                  .down = layout.down(),
                  .grid = convolution.grid,
                  .filters = filters,
                  .paddedFilters = padded,
                  .contrastFloor = contrastFloor,
                  .activation = layer.activation,
                  .weights = m_parameters.get(),
                  .slope = slope,
                  .bias = slope + padded,
                  .windowsAcross = windowsOf(convolution.grid, layout.across()),
                  .windowsDown = windowsOf(convolution.grid, layout.down())};
        m_image = zeros(layer.inputs() + ConvolutionPlan::slack);
        m_scratch = zeros(m_plan.scratchSize());
        m_cells = zeros(size_t(convolution.grid) * convolution.grid * padded);
        for (const int output : convolution.outputs)
            m_places.push_back(Index(output / filters) * padded + output % filters);
    }

    /// Where run() takes its input from.
    [[nodiscard]] float* image() { return m_image.get(); }

    void run(float* outputs) {
        convolveImage(m_plan, m_image.get(), m_scratch.get(), m_cells.get());
        std::ranges::transform(m_places, outputs, [this](Index place) { return m_cells[place]; });
    }

private:
    ConvolutionPlan m_plan;
    hwy::AlignedFreeUniquePtr<float[]> m_parameters;
    hwy::AlignedFreeUniquePtr<float[]> m_image;
    hwy::AlignedFreeUniquePtr<float[]> m_scratch;
    hwy::AlignedFreeUniquePtr<float[]> m_cells;
    std::vector<Index> m_places; ///< Of the outputs among the cells.
};

} // namespace

MatrixF poolingWindows(int grid, int positions) {
    const double spacing = double(positions) / grid;
    MatrixD windows(grid, positions);
    for (int cell = 0; cell < grid; ++cell) {
        for (int position = 0; position < positions; ++position)
            windows(cell, position) =
                std::max(0.0, windowReach * spacing - std::abs(position + 0.5 - (cell + 0.5) * spacing));
        windows.row(cell) /= windows.row(cell).sum();
    }
    return windows.cast<float>();
}

std::span<const Layer> convolutionsOf(std::span<const Layer> layers) {
    return {layers.begin(), std::ranges::find_if(layers, [](const Layer& layer) { return !layer.convolution; })};
}

MatrixF convolve(std::span<const Layer> convolutions, const ViewF& images) {
    std::vector<Convolver> chain(convolutions.begin(), convolutions.end());
    const auto run = [&chain](float* outputs) {
        for (size_t index = 0; index < chain.size(); ++index)
            chain[index].run(index + 1 < chain.size() ? chain[index + 1].image() : outputs);
    };
    const bool mirror = convolutions.back().convolution->mirror;
    const std::vector<int> places = mirroredPlaces(convolutions.front().convolution->layout.image);
    Eigen::Map<VectorF> image(chain.front().image(), images.cols());
    MatrixF outputs(images.rows(), convolutions.back().outputs());
    VectorF others(outputs.cols());
    for (Index row = 0; row < images.rows(); ++row) {
        image = images.row(row);
        run(outputs.row(row).data());
        if (!mirror)
            continue;
        image = images(row, places);
        run(others.data());
        outputs.row(row) = (outputs.row(row) + others) * 0.5F;
    }
    return outputs;
}

MatrixF featureMaps(const Layer& layer, const VectorF& image) {
    MatrixF maps = responses(layer, patchesOf(layer.convolution->layout, image.data()));
    activate(layer, maps);
    return maps.transpose();
}

Layer keepPooledOutputs(const Layer& layer, std::span<const int> outputs) {
    const int before = int(layer.nodes());
    std::vector<int> filters;
    for (const int output : outputs)
        filters.push_back(layer.convolution->outputs[output] % before);
    std::ranges::sort(filters);
    filters.erase(std::unique(filters.begin(), filters.end()), filters.end());

    Layer kept{.weights = layer.weights(filters, Eigen::indexing::all),
               .slope = layer.slope(filters),
               .bias = layer.bias(filters),
               .activation = layer.activation,
               .convolution = layer.convolution};
    kept.convolution->outputs.clear();
    for (const int output : outputs) {
        const auto [cell, filter] = std::div(layer.convolution->outputs[output], before);
        kept.convolution->outputs.push_back(cell * int(filters.size()) +
                                            int(std::ranges::lower_bound(filters, filter) - filters.begin()));
    }
    return kept;
}

} // namespace hebb
