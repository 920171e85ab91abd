#pragma once

#include "core/layers/principal_axes.h"
#include "core/layers/subspace.h"
#include "core/model/trace.h"

namespace hebb {

/// How many of the leading filters captured variance is measured for. As many as there are inputs would hold it all.
[[nodiscard]] Index filtersMeasured(Index filters, Index inputs);

/// Builds a fit's trace, within a fixed number of bytes per layer, and shows it to a sink.
class Recorder {
public:
    Recorder(TraceSink sink, std::optional<ImageShape> image, std::vector<std::string> inputNames, Control control);

    /// Starts the next layer, finding the true components of its centred inputs.
    void beginLayer(const LayerRecipe& recipe, const RowSource& centredInputs);
    /// Records the frames of Hebbian learning.
    [[nodiscard]] SubspaceWatcher watcher();
    /// Starts a layer whose filters compete for these whitened patches, and records a frame of all its filters.
    void beginCompetition(const LayerRecipe& recipe, const ImageShape& patch, const RowSource& patches);
    void addCompetitiveFrame(const MatrixF& filters, Index samplesSeen);
    /// Starts a layer whose weights follow relevance, and records a round: its leading directions, and the share of the
    /// targets' variance that they explain. keepRounds forgets those after the one that was taken.
    void beginRelevance(const LayerRecipe& recipe, Index rows);
    void addRelevance(const MatrixF& directions, double explained);
    void keepRounds(size_t count);
    /// Records a round of growth with the latest layer.
    void addGrowth(const GrowthPoint& point);
    /// Records a finished layer, with what all its nodes responded with.
    void endLayer(const Layer& layer, const ResponseTrace& responses);

private:
    void addFrame(const MatrixF& filters, Index samplesSeen);
    [[nodiscard]] double capturedBy(const ViewF& orthonormal) const;
    void show() const;

    TraceSink m_sink;
    std::optional<ImageShape> m_image;
    std::vector<std::string> m_inputNames;
    Control m_control;
    FitTrace m_trace;
    Index m_filters = 0;
    PrincipalAxes m_reference;
    MatrixF m_probe; ///< The rows that captured variance is measured on.
};

} // namespace hebb
