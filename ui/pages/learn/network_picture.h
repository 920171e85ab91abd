#pragma once

#include "core/study/run.h"
#include "ui/pages/learn/preview.h"

namespace hebb {

/// What a picture of the network is made from. It owns all of it, so a worker can take it.
struct NetworkSubject {
    std::shared_ptr<const Dataset> sample; ///< One row, with no target.
    RunResult run;                         ///< Before there is a run, only its settings.
    bool running = false;
    std::shared_ptr<const UntrainedNetwork> untrained; ///< May be null.
    std::optional<int> kept;                           ///< A size to show in place of the one that pruning chose.
};

/// A few nodes of each part of a network, with what one sample makes of them.
struct NetworkPicture {
    struct Node {
        int index = 0;               ///< In its layer, or among the filters or the outputs.
        std::optional<double> level; ///< Of its output, from 0 to 1. None until it has one.
        bool pruned = false;
        QString name; ///< Of an output.
        bool chosen = false;
    };
    struct Column {
        enum Part { Filters, Inputs, Nodes, Outputs };
        Part part = Nodes;
        int layer = 0;
        QString title;
        QString caption;
        bool running = false;
        std::vector<Node> nodes;
        /// Its nodes x those of the column before, from -1 to 1. Empty while they are not known.
        MatrixF weights;
    };

    std::vector<Column> columns;
    MatrixF filters; ///< Those of the column of filters, one a row.
    std::optional<ImageShape> filterShape;
};

[[nodiscard]] NetworkPicture pictureOf(const NetworkSubject& subject);

/// The first split's model before pruning, as soon as there is one. May be null.
[[nodiscard]] std::shared_ptr<const Model> unprunedModel(const RunResult& run);

} // namespace hebb
