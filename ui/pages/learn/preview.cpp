#include "ui/pages/learn/preview.h"

#include "core/model/fit.h"
#include "core/model/layer_kind.h"
#include "core/model/training.h"
#include "ui/results/data_text.h"
#include "ui/results/explore/sample_map.h"
#include "ui/results/filter_chart.h"

#include <QObject>

#include <algorithm>

namespace hebb {
namespace {

constexpr int previewRows = 300;
constexpr int previewFilters = 18;
constexpr int previewImages = 24;

/// So many training rows at most, drawn at random, in ascending order.
Rows someRows(const Dataset& data, int count) {
    const int training = data.rows() - data.testRows;
    Rows rows = rowRange(0, std::min(training, count));
    Random random(1);
    for (int& row : rows) { // One from each of equally long stretches.
        const auto start = [&](int stretch) { return int(Index(stretch) * training / std::ssize(rows)); };
        row = start(row) + int(random.below(start(row + 1) - start(row)));
    }
    return rows;
}

} // namespace

UntrainedNetwork untrainedNetwork(const Dataset& data, ModelOptions options, const Control& control) {
    Split split{.train = someRows(data, previewRows)};
    if (data.schema.task != Task::None)
        std::erase_if(split.train, [&data](int row) { return !data.hasTarget(row); });
    // A narrow layer of fixed rank needs no search, and an online rule starts from noise on any data.
    options.nodes = std::min(options.width(), ModelOptions().width());
    options.rank = previewFilters;
    options.solver = Solver::Sanger;
    UntrainedNetwork network{Training(data, split, options, control).preprocessor};
    if (!hasHiddenLayer(options.method))
        return network;
    struct FirstFrame {
        LayerTrace layer;
    };
    try {
        (void)fit(data, split, options, control, [](const FitTrace& trace) {
            if (!trace.front().frames.empty()) // A layer that grows is shown before it has any weights.
                throw FirstFrame{trace.front()};
        });
    } catch (FirstFrame& first) {
        network.layer = std::move(first.layer);
    }
    return network;
}

ChartSpec untrainedChart(const LayerTrace& layer) {
    ChartSpec chart = filterChart(layer, {.compact = !layer.inputNames.empty()});
    chart.id = "untrained";
    chart.caption.clear();
    chart.panels = {{chart.panels.front().content}};
    if (auto* tiles = std::get_if<Tiles>(&chart.panels.front().content)) {
        tiles->selected.reset();
        tiles->captions.clear();
    }
    chart.summary = layer.recipe.kind->learnsWeights()
                        ? QObject::tr("Untrained, they are noise. A run turns them into patterns.")
                        : QObject::tr("This method draws its weights, and never changes them.");
    return chart;
}

ChartSpec dataPreviewChart(const Dataset& data, const Control& control) {
    ChartSpec chart;
    if (data.schema.image) {
        Rows rows = someRows(data, previewImages);
        Random(1).shuffle(rows);
        Tiles tiles{.shape = *data.schema.image, .scale = ColourScale::Grey};
        for (const int row : rows) {
            const VectorD values = rowValues(data, row);
            tiles.pixels.insert(tiles.pixels.end(), values.begin(), values.end());
            tiles.captions.append(targetText(data, row));
        }
        chart.panels = {{std::move(tiles)}};
    } else {
        chart = componentsChart(data, previewRows, control);
    }
    chart.id = "data";
    chart.title = QObject::tr("The data");
    chart.summary = describeShape(data);
    return chart;
}

VectorD rowValues(const Dataset& data, int row) {
    return data.withRows(std::array{row}, [](const auto& matrix, RowSpan places) {
        return VectorD(matrix.row(places.front()).template cast<double>());
    });
}

} // namespace hebb
