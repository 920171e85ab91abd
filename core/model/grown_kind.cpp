#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/model/committee.h"
#include "core/model/growth.h"
#include "core/model/layer_kind.h"
#include "core/model/recorder.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace hebb {
namespace {

constexpr int fewestGrownEach = 40; // Fewer are better spent on one member.
constexpr int idleRounds = 4; // Rounds. The mean of the members goes on gaining after each alone has begun to lose.

/// Grows all members in step, so that their held-out rows together say when to stop.
void growTogether(std::vector<Grower>& growers, const LayerTask& task) {
    const auto members = std::ssize(growers);
    const Index width = *task.layer().nodes;
    double least = INFINITY;
    for (Index total = 0, idle = 0; total < width && (idle < idleRounds || !task.layer().early);) {
        task.control.report("Growing nodes", double(total) / double(width));
        // Each grows by three tenths a round.
        const Index each = std::clamp<Index>(3 * total / members / 10, 4, 40);
        const Index added = std::min(width - total, each * members);
        parallelFor(members, [&](Index member) {
            if (const Index count = (added + members - 1 - member) / members; count > 0)
                growers[member].grow(count, std::pow(task.training.options.effort, 0.25));
        });
        total += added;
        GrowthPoint point{int(total)};
        double loss = 0;
        for (Grower& grower : growers) {
            const ReweightedRidge& ridge = grower.ridge();
            const Index fitted = ridge.fittedRows();
            loss += ridge.heldOutLoss();
            point.trainingError += ridge.loss().error(0, fitted) / double(members);
            point.heldOutError += ridge.loss().error(fitted, ridge.loss().rows() - fitted) / double(members);
        }
        idle = loss < least * 0.997 ? 0 : idle + 1;
        least = std::min(least, loss);
        if (task.recorder != nullptr)
            task.recorder->addGrowth(point);
    }
}

class GrownKind final : public LayerKind {
public:
    GrownKind()
        : LayerKind("grown", "products of ramps on single inputs, added where the error is", {"early", "direct"}) {}

    [[nodiscard]] bool learnsWeights() const override { return true; }
    [[nodiscard]] bool followsTargets() const override { return true; }
    [[nodiscard]] std::string title() const override { return "Grown nodes"; }
    [[nodiscard]] bool suits(Activation) const override { return true; }
    [[nodiscard]] Activation usualActivation() const override { return Activation::Sigmoid; }
    [[nodiscard]] int fittedDirections(const LayerRecipe&) const override { return INT_MAX; }
    [[nodiscard]] bool nests(const LayerRecipe&, const LayerRecipe&, const ModelOptions&) const override {
        return false;
    }

    void takeOptions(Recipe& recipe, size_t index, const ModelOptions&) const override {
        if (index + 1 < recipe.size() || index > 1 || !recipe.front().kind->followsTargets())
            throw UsageError(concat(mention("layers"), ": a grown layer stands alone, or last after a relevant one."));
    }

    [[nodiscard]] double memory(const Recipe& recipe, size_t index, const Training& training, double) const override {
        return double(Folds::rowsOf(training)) * (10.0 * *recipe[index].nodes + 30.0 * double(training.inputs.columns) +
                                                  150.0 * double(training.targets.outputs()));
    }

    [[nodiscard]] double outputs(const Recipe& recipe, size_t index, const ModelOptions&) const override {
        return *recipe[index].nodes + (index > 0 ? *recipe.front().nodes : 0);
    }

    Layer learn(LayerTask& task) const override {
        const Folds& folds = *task.folds;
        if (task.recorder != nullptr && task.index == 0)
            task.recorder->beginLayer(task.layer(), task.seen);
        const Bins bins(folds.inputs());
        std::vector<Grower> growers;
        const int members = std::clamp(*task.layer().nodes / fewestGrownEach, 1, Folds::growersFor(task.training));
        growers.reserve(members);
        for (int member = 0; member < members; ++member)
            growers.emplace_back(bins, folds.order(member), folds.inputs(member), folds.ridge(member),
                                 task.training.layerStream(task.index).stream("member", member));
        growTogether(growers, task);

        std::vector<Ramp> ramps;
        std::vector<int> nodes;
        Committee& committee = task.committees.emplace_back(Committee{"grown nodes"});
        for (Grower& grower : growers) {
            const int offset = int(ramps.size());
            const int first = int(nodes.size());
            for (Ramp ramp : grower.ramps()) {
                ramp.parent += ramp.parent < 0 ? 0 : offset;
                ramps.push_back(ramp);
            }
            for (const int node : grower.nodes())
                nodes.push_back(node + offset);
            committee.members.push_back({rowRange(first, int(nodes.size())), std::move(grower.ridge())});
        }
        committee.remark =
            concat("It grew ", counted(std::ssize(nodes), "node"), " on the residual",
                   !task.layer().early                       ? ""
                   : std::ssize(nodes) < *task.layer().nodes ? ", until the held-out error stopped falling"
                                                             : ", the most that this effort allows",
                   ".");
        task.layer().nodes = int(nodes.size());
        Layer layer = cascadeLayer(ramps, nodes, folds.inputs().cols());
        if (task.index == 0)
            return layer;
        task.recorder = nullptr;
        return withOutputsBeside(std::move(layer), 0, int(task.seen.columns));
    }

    void read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier) const override {
        Cascade::read(layer, in, inputs, earlier);
    }

    [[nodiscard]] std::string describe(const Recipe&, size_t index, const ModelOptions&) const override {
        return concat("that are products of ramps on single inputs, added round by round where they lowered the error "
                      "most",
                      index > 0 ? ", and set beside the layer before" : "");
    }
};

} // namespace

const LayerKind& grownKind() {
    static const GrownKind kind;
    return kind;
}

} // namespace hebb
