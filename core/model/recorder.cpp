#include "core/model/recorder.h"

#include "core/layers/competitive.h"
#include "core/math/decompositions.h"
#include "core/math/products.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr Index mostFilters = 48;
constexpr Index mostFrames = 120;
constexpr Index frameBytes = Index(64) << 20;
constexpr Index measuredRows = 1024;
constexpr Index mostNodes = 2000;
constexpr Index mostQuantiles = 1024;
constexpr Index shownDirections = 12;
constexpr int beatsPerRound = 4; // Rounds are few, so each is shown several times, and a watcher can follow them.

} // namespace

Index filtersMeasured(Index filters, Index inputs) {
    return std::min(filters, std::max<Index>(1, inputs / 2));
}

Recorder::Recorder(TraceSink sink, std::optional<ImageShape> image, std::vector<std::string> inputNames,
                   Control control)
    : m_sink(std::move(sink)), m_image(image), m_inputNames(std::move(inputNames)), m_control(std::move(control)) {}

void Recorder::beginLayer(const LayerRecipe& recipe, const RowSource& centredInputs) {
    const Index affordable = std::max<Index>(1, frameBytes / (16 * centredInputs.columns)); // Eight frames at least.
    const Index legible = centredInputs.columns > 2000 ? mostFilters / 2 : mostFilters;     // Large tiles need room.
    m_filters = std::min({legible, affordable, Index(recipe.rank.value_or(*recipe.nodes))});
    m_reference = principalAxes(centredInputs, m_filters, m_control);
    m_probe = gather(centredInputs.head(measuredRows), m_control);
    const bool first = m_trace.empty();
    m_trace.push_back({.recipe = recipe,
                       .image = first ? m_image : std::nullopt,
                       .inputNames = first && !m_image ? m_inputNames : std::vector<std::string>(),
                       .trainingRows = centredInputs.rows,
                       .referenceRows = m_reference.rows,
                       .bestCaptured = capturedBy(m_reference.axes)});
}

void Recorder::beginCompetition(const LayerRecipe& recipe, const ImageShape& patch, const RowSource& patches) {
    m_probe = gather(patches.head(measuredRows), m_control);
    m_trace.push_back({.recipe = recipe,
                       .image = m_trace.empty() ? std::optional(patch) : std::nullopt,
                       .trainingRows = patches.rows});
}

void Recorder::addCompetitiveFrame(const MatrixF& filters, Index samplesSeen) {
    m_trace.back().frames.push_back(std::make_shared<FilterFrame>(
        FilterFrame{.samplesSeen = samplesSeen,
                    .filters = filters.topRows(std::min(mostFilters, filters.rows())).cast<Eigen::half>(),
                    .captured = winnersShare(filters, m_probe)}));
    show();
}

void Recorder::beginRelevance(const LayerRecipe& recipe, Index rows) {
    m_trace.push_back({.recipe = recipe,
                       .image = m_image,
                       .inputNames = m_image ? std::vector<std::string>() : m_inputNames,
                       .trainingRows = rows,
                       .framesOf = "relevance"});
}

void Recorder::addRelevance(const MatrixF& directions, double explained) {
    auto& frames = m_trace.back().frames;
    MatrixF shown = MatrixF::Zero(std::min(shownDirections, directions.cols()), directions.cols());
    const float largest = directions.cwiseAbs().maxCoeff();
    for (Index row = 0; row < std::min(shown.rows(), directions.rows()); ++row) {
        // A direction has no sign of its own, so it keeps that of the round before.
        const bool turned =
            !frames.empty() && directions.row(row).dot(frames.back()->filters.row(row).cast<float>()) < 0;
        shown.row(row) = directions.row(row) / (turned ? -largest : largest);
    }
    frames.push_back(std::make_shared<FilterFrame>(
        FilterFrame{.samplesSeen = std::ssize(frames), .filters = shown.cast<Eigen::half>(), .captured = explained}));
    for (int beat = 0; beat < 3 * beatsPerRound; ++beat)
        show();
}

void Recorder::keepRounds(size_t count) {
    m_trace.back().frames.resize(count);
}

void Recorder::addGrowth(const GrowthPoint& point) {
    m_trace.back().growth.push_back(point);
    for (int beat = 0; beat < beatsPerRound; ++beat)
        show();
}

SubspaceWatcher Recorder::watcher() {
    const Index frames = frameBytes / (m_filters * m_probe.cols() * Index(sizeof(Eigen::half)));
    return {m_filters, int(std::clamp<Index>(frames, 2, mostFrames)),
            [this](const MatrixF& filters, Index samplesSeen) { addFrame(filters, samplesSeen); }};
}

double Recorder::capturedBy(const ViewF& orthonormal) const {
    const ViewF leading = orthonormal.topRows(filtersMeasured(orthonormal.rows(), orthonormal.cols()));
    return std::min(1.0, timesTransposed(m_probe, leading).cast<double>().squaredNorm() /
                             std::max(1e-300, m_probe.cast<double>().squaredNorm()));
}

void Recorder::addFrame(const MatrixF& filters, Index samplesSeen) {
    auto frame = std::make_shared<FilterFrame>();
    frame->samplesSeen = samplesSeen;
    frame->filters = filters.cast<Eigen::half>();
    frame->angles = anglesToAxes(filters, m_reference.axes);
    frame->captured = capturedBy(orthonormalRows(filters.topRows(std::min(filters.rows(), filters.cols()))));
    m_trace.back().frames.push_back(std::move(frame));
    show();
}

void Recorder::endLayer(const Layer& layer, const ResponseTrace& responses) {
    LayerTrace& trace = m_trace.back();
    if (trace.frames.empty())
        addFrame(nodeWeights(layer, 0, std::min(m_filters, layer.nodes())), 0);

    trace.responses = std::make_shared<ResponseTrace>(responses.thinned(mostNodes, 1, mostQuantiles));
    if (trace.recipe.plastic())
        for (trace.plasticityStep = 0; trace.plasticityStep < plasticitySteps; ++trace.plasticityStep)
            show();
    show();
}

void Recorder::show() const {
    m_sink(m_trace);
    m_control.poll();
}

} // namespace hebb
