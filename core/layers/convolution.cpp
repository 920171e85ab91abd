#include "core/layers/convolution.h"

#include "core/base/memory.h"
#include "core/layers/convolution_kernel.h"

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

/// grid x positions: the windows along one side. Each sums to 1.
MatrixF poolingWindows(int grid, int positions) {
    const double spacing = double(positions) / grid;
    MatrixD windows(grid, positions);
    for (int cell = 0; cell < grid; ++cell) {
        for (int position = 0; position < positions; ++position)
            windows(cell, position) =
                std::max(0.0, Convolution::windowReach * spacing - std::abs(position + 0.5 - (cell + 0.5) * spacing));
        windows.row(cell) /= windows.row(cell).sum();
    }
    return windows.cast<float>();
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
    Convolver(const Layer& layer, const Convolution& convolution) {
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
        for (const int output : convolution.kept)
            m_places.push_back(Index(output / filters) * padded + output % filters);
    }

    MatrixF run(const ViewF& images) {
        MatrixF outputs(images.rows(), m_places.size());
        for (Index row = 0; row < images.rows(); ++row) {
            std::copy_n(images.row(row).data(), images.cols(), m_image.get());
            convolveImage(m_plan, m_image.get(), m_scratch.get(), m_cells.get());
            std::ranges::transform(m_places, outputs.row(row).data(), [this](Index place) { return m_cells[place]; });
        }
        return outputs;
    }

private:
    ConvolutionPlan m_plan;
    hwy::AlignedFreeUniquePtr<float[]> m_parameters;
    hwy::AlignedFreeUniquePtr<float[]> m_image;
    hwy::AlignedFreeUniquePtr<float[]> m_scratch;
    hwy::AlignedFreeUniquePtr<float[]> m_cells;
    std::vector<Index> m_places; ///< Of the outputs among the cells.
};

/// The outputs of a convolution for rows of pixels. ONNX wants the channels first.
Graph::Value writePooled(Graph& graph, const Layer& layer, const Convolution& convolution, const Graph::Value& pixels) {
    const ImageShape& image = convolution.layout.image;
    const Graph::Value rows =
        graph.apply("Reshape", {pixels, graph.integers({-1, image.height, image.width, image.channels})});
    const Graph::Value planes = graph.apply("Transpose", {rows}, {{"perm", {0, 3, 1, 2}}});
    const auto slide = [&graph, &layout = convolution.layout](const Graph::Value& over, const MatrixF& filters) {
        const Graph::Value stored =
            graph.constant(filters, {filters.rows(), layout.patch, layout.patch, layout.image.channels});
        return graph.apply("Conv", {over, graph.apply("Transpose", {stored}, {{"perm", {0, 3, 1, 2}}})},
                           {{"strides", {layout.stride, layout.stride}}});
    };
    const MatrixF box = MatrixF::Constant(1, layer.weights.cols(), 1 / float(layer.weights.cols()));
    const Graph::Value mean = slide(planes, box);
    const Graph::Value variance =
        graph.apply("Sub", {slide(graph.apply("Mul", {planes, planes}), box), graph.apply("Mul", {mean, mean})});
    const Graph::Value spread = graph.apply(
        "Sqrt", {graph.apply("Add", {graph.apply("Relu", {variance}), graph.scalar(contrastFloor, Graph::Float)})});
    Graph::Value maps = writeActivation(graph, layer, graph.apply("Div", {slide(planes, layer.weights), spread}),
                                        {layer.nodes(), 1, 1});

    maps = graph.apply(
        "MatMul",
        {maps, graph.constant(MatrixF(poolingWindows(convolution.grid, convolution.layout.across()).transpose()))});
    maps = graph.apply("MatMul", {graph.constant(poolingWindows(convolution.grid, convolution.layout.down())), maps});
    const Graph::Value cells = graph.apply("Flatten", {graph.apply("Transpose", {maps}, {{"perm", {0, 2, 3, 1}}})});
    const Graph::Value pooled = graph.columns(cells, {convolution.kept.begin(), convolution.kept.end()});
    return graph.apply("Mul", {graph.apply("Sign", {pooled}), graph.apply("Sqrt", {graph.apply("Abs", {pooled})})});
}

/// Where each of the network's inputs comes from in its mirror image.
std::vector<int> mirroredInputs(const Layer& layer, std::span<const Layer> earlier) {
    return mirroredPlaces(layoutOf(earlier.empty() ? layer : earlier.front()).image);
}

} // namespace

MatrixF Convolution::apply(const Layer& layer, Signals<MatrixF> before, Arithmetic /*arithmetic*/) const {
    Convolver convolver(layer, *this);
    MatrixF result = convolver.run(before.values.back());
    if (!mirror)
        return result;
    const MatrixF mirrored = before.values.front()(Eigen::indexing::all, mirroredInputs(layer, before.layers));
    return (result + convolver.run(forward(before.layers, mirrored))) * 0.5F;
}

Graph::Value Convolution::write(const Layer& layer, Signals<Graph::Value> before, Graph& graph) const {
    Graph::Value result = writePooled(graph, layer, *this, before.values.back());
    if (!mirror)
        return result;
    const std::vector<int> places = mirroredInputs(layer, before.layers);
    const Graph::Value mirrored = graph.columns(before.values.front(), {places.begin(), places.end()});
    const Graph::Value others = writePooled(graph, layer, *this, writeLayers(graph, before.layers, mirrored));
    return graph.apply("Mul", {graph.apply("Add", {result, others}), graph.scalar(0.5, Graph::Float)});
}

Layer Convolution::keepOutputs(const Layer& layer, std::span<const int> outputs) const {
    std::vector<int> filters;
    for (const int output : outputs)
        filters.push_back(int(nodeOf(layer, output)));
    std::ranges::sort(filters);
    filters.erase(std::unique(filters.begin(), filters.end()), filters.end());

    const auto wiring = std::make_shared<Convolution>(*this);
    wiring->kept.clear();
    for (const int output : outputs) {
        const auto [cell, filter] = std::div(kept[output], int(layer.nodes()));
        wiring->kept.push_back(cell * int(filters.size()) +
                               int(std::ranges::lower_bound(filters, filter) - filters.begin()));
    }
    return keepNodes(layer, filters, wiring);
}

NamedArrays Convolution::arrays(bool derived) const {
    const ImageShape& image = layout.image;
    NamedArrays all{{"geometry", VectorI{{image.height, image.width, image.channels, layout.patch, layout.stride, grid,
                                          int(mirror)}}},
                    {"outputs", VectorI(VectorI::Map(kept.data(), std::ssize(kept)))}};
    if (derived)
        all.insert(all.end(), {{"windows_down", poolingWindows(grid, layout.down())},
                               {"windows_across", poolingWindows(grid, layout.across())},
                               {"contrast_floor", MatrixF(MatrixF::Constant(1, 1, contrastFloor))}});
    return all;
}

void Convolution::read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier) {
    const VectorI sizes = in.indices("geometry", 1, 7, 0, 1 << 20);
    const auto wiring = std::make_shared<Convolution>();
    const PatchLayout& patches = wiring->layout = {{sizes[1], sizes[0], sizes[2]}, sizes[3], sizes[4]};
    const int side = wiring->grid = sizes[5];
    wiring->mirror = sizes[6] == 1;
    in.require(sizes.head(6).minCoeff() > 0 && sizes.head(3).cast<double>().prod() == double(inputs) &&
                   patches.patch <= sizes.head(2).minCoeff() && patches.stride <= widestStride &&
                   side <= std::min({patches.across(), patches.down(), finestGrid}) && sizes[6] <= 1 &&
                   invertible(layer.activation) && (earlier.empty() || earlier.back().wiring->patch()),
               "geometry", "does not fit the layer's inputs");
    layer.weights = in.floats("weights", ArrayReader::anySize, patches.patchShape().values());
    const VectorI places =
        in.indices("outputs", 1, ArrayReader::anySize, 0, std::min<Index>(1 << 30, layer.nodes() * side * side));
    in.require(std::ranges::is_sorted(places), "outputs", "is out of order");
    requireMemory(8.0 * double(layer.nodes()) * side * side, "The convolution");
    wiring->kept.assign(places.begin(), places.end());
    layer.wiring = wiring;
}

const PatchLayout& layoutOf(const Layer& layer) {
    return dynamic_cast<const Convolution&>(*layer.wiring).layout;
}

MatrixF featureMaps(const Layer& layer, const VectorF& image) {
    MatrixF maps = responses(layer, patchesOf(layoutOf(layer), image.data()));
    activate(layer, maps);
    return maps.transpose();
}

} // namespace hebb
