#pragma once

#include "core/model/model.h"
#include "core/model/trace.h"
#include "core/readout/prune_options.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// One layer of a model whose fit was traced, and rows to try its nodes on.
struct NodeSubject {
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Dataset> data;
    Rows rows; ///< Of many, a fair sample is used.
    size_t layer = 0;
    std::shared_ptr<const ResponseTrace> responses; ///< Of that layer.
    PruneOptions pruning;                           ///< They define sensitivity.
};

/// What all of a layer's nodes do on the rows: the slow part, done once.
struct NodeSurvey {
    NodeSubject subject;
    MatrixF outputs;       ///< rows x nodes
    VectorD sensitivities; ///< Empty unless the layer feeds a readout.
};

[[nodiscard]] NodeSurvey surveyNodes(NodeSubject subject, const Control& control = {});

/// A node's filter, activation curve, histograms, sensitivity, and the samples that excite it most, in that order.
[[nodiscard]] ChartSpec nodeChart(const NodeSurvey& survey, int node);

} // namespace hebb
