#include "core/model/committee.h"

#include "core/layers/principal_axes.h"
#include "core/layers/skips.h"
#include "core/math/parallel.h"
#include "core/math/products.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr Index widestLinear = 600; // More inputs are first reduced to so many principal components.
constexpr double penaltyStep = 3;
constexpr double leastLinearShare = 0.05; // Less is not worth a link from every input.

/// A committee's mean readout on its layer's own nodes, and what its members gave for the rows that they held out.
struct Verdict {
    std::string name;
    Readout readout;
    std::vector<MatrixF> heldOut; ///< Per fold, in the units of Loss.
};

void forMembers(std::vector<Member>& members, const std::function<void(ReweightedRidge&)>& use) {
    parallelFor(std::ssize(members), [&](Index index) { use(*members[index].ridge); });
}

/// Lowers the penalty step by step, each fit starting from the last, until the held-out loss stops falling.
double choosePenalty(std::vector<Member>& members, double penalty, const Control& control) {
    double least = INFINITY;
    double chosen = penalty;
    std::vector<MatrixD> states(members.size());
    for (int step = 0, flat = 0; step < 30 && flat < 2; ++step, penalty /= penaltyStep) {
        control.poll();
        forMembers(members, [penalty](ReweightedRidge& ridge) { ridge.fit(penalty); });
        double loss = 0;
        for (const Member& member : members)
            loss += member.ridge->heldOutLoss();
        flat = loss < 0.999 * least ? 0 : loss < 1.001 * least ? flat + 1 : 2;
        if (flat > 0)
            continue;
        least = loss;
        chosen = penalty;
        for (size_t index = 0; index < members.size(); ++index)
            states[index] = members[index].ridge->state();
    }
    for (size_t index = 0; index < members.size() && std::isfinite(least); ++index)
        members[index].ridge->restore(states[index]);
    return chosen;
}

/// `outputsOf` gives a member's nodes on the rows in its order.
Verdict judge(Committee committee, Index width, const Training& training, const Folds& folds,
              const std::function<MatrixF(int member)>& outputsOf, const Control& control) {
    std::vector<Member>& members = committee.members;
    const bool started = members.front().ridge.has_value();
    VectorD scales(members.size());
    parallelFor(started ? 0 : scales.size(), [&](Index index) {
        control.poll();
        ReweightedRidge& ridge = members[index].ridge.emplace(folds.ridge(int(index)));
        ridge.add(outputsOf(int(index)));
        scales[index] = ridge.scale();
    });
    double penalty = std::max(1e-12, 1 / training.options.C.value_or(1));
    for (int round = 0; round < 6 && training.options.C; ++round)
        forMembers(members, [penalty](ReweightedRidge& ridge) { ridge.fit(penalty); });
    if (!training.options.C) // The mean of several fits varies less than one, and so needs less of a penalty.
        penalty = 0.35 * choosePenalty(members, started ? 1 / members.front().ridge->readout().C : 3.0 * scales.mean(),
                                       control);

    const auto count = double(members.size());
    const Index outputs = training.targets.outputs();
    Verdict verdict{committee.name, {MatrixD::Zero(width, outputs), VectorD::Zero(outputs), 1 / (count * penalty)}};
    for (const Member& member : members)
        if (const MatrixF& all = member.ridge->outputs(); std::ssize(verdict.heldOut) < folds.count())
            verdict.heldOut.emplace_back(all.bottomRows(all.rows() - member.ridge->fittedRows()));
    forMembers(members, [&](ReweightedRidge& ridge) {
        control.poll();
        ridge.fitAllRows();
        ridge.fit(penalty);
    });
    for (const Member& member : members) {
        const Readout own = member.ridge->readout();
        verdict.readout.weights(member.outputs, Eigen::indexing::all) += own.weights / count;
        verdict.readout.intercept += own.intercept / count;
    }
    return verdict;
}

Verdict judgeLayer(const Layer& layer, Committee committee, const Training& training, const Folds& folds,
                   const Control& control) {
    std::vector<Layer> own;
    own.reserve(committee.members.size());
    for (const Member& member : committee.members)
        own.push_back(keepOutputs(layer, member.outputs));
    return judge(
        std::move(committee), layer.nodes(), training, folds,
        [&](int member) { return forward(std::span(own).subspan(member, 1), folds.inputs(member)); }, control);
}

Verdict judgeLinear(const Training& training, const Folds& folds, size_t members, const Control& control) {
    const MatrixF& inputs = folds.inputs();
    const bool wide = inputs.cols() > std::min(widestLinear, inputs.rows());
    const MatrixF axes = wide ? principalAxes(sourceOf(inputs), widestLinear, control).axes : MatrixF();
    const MatrixF seen = wide ? timesTransposed(inputs, axes) : inputs;
    Verdict verdict = judge(
        {"a linear readout", std::vector(members, Member{rowRange(0, int(seen.cols()))})}, seen.cols(), training, folds,
        [&](int member) -> MatrixF { return seen(folds.order(member), Eigen::indexing::all); }, control);
    if (wide)
        verdict.readout.weights = transposedTimes(MatrixD(axes.cast<double>()), verdict.readout.weights);
    return verdict;
}

/// The weights, none negative, at which the parts add up to the least loss, where it leaves `loss` and `outputs`. A
/// pull towards `usual`, worth some twenty rows, steadies them.
VectorD blendWeights(Loss& loss, MatrixF& outputs, const std::vector<MatrixF>& parts, const VectorD& usual) {
    constexpr double longestStep = 0.3;
    VectorD weights = usual;
    for (Index part = 0; part < weights.size(); ++part)
        outputs += float(weights[part]) * parts[part];
    loss.moveTo(outputs);
    // Newton's method along each weight, and along each exchange between two, since the parts are much alike.
    for (int sweep = 0; sweep < 10; ++sweep)
        for (Index up = 0; up < weights.size(); ++up)
            for (Index down = 0; down <= up; ++down) {
                VectorD direction = VectorD::Zero(weights.size());
                direction[down] = -1;
                direction[up] = 1;
                const MatrixF move = down == up ? parts[up] : parts[up] - parts[down];
                const double pull = loss.classes() ? 20 : 40 * loss.values().mean();
                const double slope = loss.residuals().cwiseProduct(move).sum() - pull * direction.dot(weights - usual);
                const double step =
                    std::clamp(slope / (loss.curvatureAlong(move) + pull * direction.squaredNorm() + 1e-30),
                               -std::min(longestStep, weights[up]),
                               down == up ? longestStep : std::min(longestStep, weights[down]));
                weights += step * direction;
                loss.moveTo(outputs += float(step) * move);
            }
    return weights;
}

/// The verdicts side by side on the rows that all of them held out.
class Blend {
public:
    Blend(const std::vector<Verdict>& verdicts, size_t judgedFolds, const Training& training, const Folds& folds)
        : m_verdicts(verdicts), m_training(training), m_places(folds.heldOut(int(judgedFolds))),
          m_loss(training.targets, m_places),
          m_constant(Loss(training.targets, folds.order(0)).constant(folds.inputs().rows())) {
        for (const Verdict& verdict : verdicts) {
            MatrixF& part = m_parts.emplace_back(m_loss.rows(), m_loss.outputs());
            for (Index first = 0, fold = 0; fold < Index(judgedFolds); first += verdict.heldOut[fold++].rows())
                part.middleRows(first, verdict.heldOut[fold].rows()) = verdict.heldOut[fold];
            m_loss.moveTo(part);
            m_errors.push_back(m_loss.error(0, m_loss.rows()));
            part.rowwise() -= m_constant.cast<float>();
        }
    }

    /// Blends the first so many verdicts, of which the first `layers` start with equal shares.
    const VectorD& weigh(Index count, Index layers) {
        VectorD usual = VectorD::Zero(count);
        usual.head(layers).setConstant(1 / double(layers));
        m_outputs = m_constant.cast<float>().replicate(m_loss.rows(), 1);
        return m_weights = blendWeights(m_loss, m_outputs, m_parts, usual);
    }

    /// Its C is that which the part with the largest share comes to, as the prior for rows that are added later.
    [[nodiscard]] Readout readout() const {
        const VectorD start = m_loss.origin() + m_constant.cwiseProduct(m_loss.unit());
        Index largest = 0;
        const double share = std::max(0.1, m_weights.maxCoeff(&largest));
        Readout joint{MatrixD(0, start.size()), start,
                      m_training.options.C.value_or(share * m_verdicts[largest].readout.C), PenaltyChoice::Blend};
        for (Index part = 0; part < m_weights.size(); ++part) {
            const Readout& own = m_verdicts[part].readout;
            joint.weights.conservativeResize(joint.weights.rows() + own.weights.rows(), Eigen::NoChange);
            joint.weights.bottomRows(own.weights.rows()) = m_weights[part] * own.weights;
            joint.intercept += m_weights[part] * (own.intercept - start);
        }
        return joint;
    }

    [[nodiscard]] HeldOut heldOut() const {
        HeldOut all{m_places, (m_outputs.cast<double>() * m_loss.unit().asDiagonal()).rowwise() + m_loss.origin()};
        if (!m_loss.classes()) { // These same rows chose about four numbers, which flatters a few of them.
            const MatrixD truth = m_training.targets.values(m_places, Eigen::indexing::all);
            all.outputs =
                truth + (all.outputs - truth) * double(truth.rows()) / double(std::max<Index>(1, truth.rows() - 4));
        }
        for (int& row : all.rows)
            row = m_training.rows[row];
        return all;
    }

    [[nodiscard]] std::string reason() const {
        const Targets& targets = m_training.targets;
        std::vector<std::string> errors;
        std::vector<std::string> shares;
        for (Index part = 0; part < std::ssize(m_verdicts); ++part) {
            const double weight = part < m_weights.size() ? m_weights[part] : 0;
            errors.push_back(concat(targets.errorText(m_errors[part]), " for ", m_verdicts[part].name));
            shares.push_back(concat(std::lround(100 * weight / std::max(1e-9, m_weights.sum())), "%"));
        }
        return concat("On ", counted(m_loss.rows(), "held-out training row"), " the error was ", joinList(errors),
                      m_verdicts.size() == 1 ? ""
                                             : concat(". Blended in shares of ", joinList(shares), ", it was ",
                                                      targets.errorText(m_loss.error(0, m_loss.rows()))),
                      ".");
    }

private:
    const std::vector<Verdict>& m_verdicts;
    const Training& m_training;
    Rows m_places;
    Loss m_loss;
    VectorD m_constant;
    std::vector<MatrixF> m_parts; ///< Less the constant.
    std::vector<double> m_errors;
    VectorD m_weights;
    MatrixF m_outputs;
};

} // namespace

HeldOut blendCommittees(Model& model, std::vector<Committee> committees, const Training& training, const Folds& folds,
                        const Control& control) {
    if (folds.inputs().rows() < training.inputs.rows)
        model.reasons.push_back(concat("It learned from a random ", folds.inputs().rows(), " of the ",
                                       training.inputs.rows, " training rows."));
    std::ranges::transform(committees, std::back_inserter(model.reasons), &Committee::remark);
    // The last layer's own nodes are its first outputs, then come those of the layer before, and then the inputs.
    const auto layers = std::ssize(committees);
    std::vector<Verdict> verdicts;
    auto judged = size_t(folds.count());
    for (Index index = layers; index-- > 0;) {
        control.report("Fitting the readout", 1 - double(index + 1) / double(layers));
        verdicts.push_back(judgeLayer(model.layers[index], std::move(committees[index]), training, folds, control));
        judged = std::min(judged, verdicts.back().heldOut.size());
    }
    LayerRecipe& last = model.recipe.back();
    if (last.direct)
        verdicts.push_back(judgeLinear(training, folds, judged, control));

    Blend blend(verdicts, judged, training, folds);
    if (const VectorD weights = blend.weigh(std::ssize(verdicts), layers);
        last.direct && last.early && weights[layers] < leastLinearShare * weights.sum()) {
        last.direct = false;
        blend.weigh(layers, layers);
    }
    last.early = false;
    if (last.direct)
        model.layers.back() = withOutputsBeside(model.layers.back(), -1, int(training.inputs.columns));
    model.readout = blend.readout();
    model.reasons.push_back(blend.reason());
    return blend.heldOut();
}

} // namespace hebb
