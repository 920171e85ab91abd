#pragma once

#include "core/model/folds.h"
#include "core/model/model.h"

// Nodes that were shaped by the targets fit their own training rows too well, and one ridge readout over them all would
// trust them too far. So each group gets a readout of its own, and those are blended as held-out rows say.
namespace hebb {

/// Some of a layer's outputs, learned without the fold of the member's number.
struct Member {
    std::vector<int> outputs;
    std::optional<ReweightedRidge> ridge; ///< If learning them left one.
};

/// The members of one layer. Their readouts are averaged.
struct Committee {
    std::string name; ///< "grown nodes".
    std::vector<Member> members;
    std::string remark; ///< A sentence on what came of learning them.
};

/// Outputs for some training rows, from fits that did not see them.
struct HeldOut {
    Rows rows;
    MatrixD outputs;
};

/// Gives the model its readout, and its reasons. There is a committee for each layer. If the last layer's recipe is
/// `direct`, a linear readout on the inputs is one more, which stays only if it earns a share.
HeldOut blendCommittees(Model& model, std::vector<Committee> committees, const Training& training, const Folds& folds,
                        const Control& control);

} // namespace hebb
