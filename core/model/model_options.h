#pragma once

#include "core/base/option.h"
#include "core/layers/solver.h"
#include "core/math/activation.h"

namespace hebb {

/// In the order of the table of methods.
enum class Method {
    Auto,
    Elm,
    Iplelm,
    Celm,
    Pslelm,
    Hfmelm,
    Conv,
    Stack,
    Linear,
    Majority,
    Knn,
    Svm,
    Forest,
    Boosting
};
enum class Preset { Tuned, Paper };
/// How a principal-subspace layer receives the earlier ones.
enum class Merge { Add, Join };

/// What the user asks for. Whatever is not given is chosen by the preset, or from the training rows.
struct ModelOptions {
    Method method = Method::Pslelm;
    std::optional<int> nodes;
    double effort = 1;
    Preset preset = Preset::Tuned;
    std::optional<Activation> activation;
    std::optional<double> C;
    std::optional<int> rank;
    std::optional<double> shape;
    std::optional<Solver> solver;
    std::optional<int> epochs;
    std::optional<double> rate;
    std::string rule; ///< A typed learning rule, or the name of a preset one, in place of the solver.
    std::optional<int> filters;
    std::optional<int> patch;
    std::optional<int> stride;
    std::optional<int> grid;
    bool mirror = false;
    std::string layers;
    int middleNodes = 10000;
    double lambda = 0.5;
    Merge merge = Merge::Add;
    std::string classWeights = "equal";
    std::string threshold; ///< "P" or "CLASS=P". Empty: none.
    std::string costs;     ///< "CLASS=COST,...". Empty: all alike.
    int seed = 1;

    /// The width of a method that does not choose its own.
    [[nodiscard]] int width() const { return nodes.value_or(300); }
};

[[nodiscard]] const Options<ModelOptions>& modelOptionTable();

/// A method is a row here, not a class.
struct MethodInfo {
    Method method;
    std::string name;   ///< On the command line.
    std::string title;  ///< In charts.
    std::string layers; ///< As --layers takes them.
    std::string summary;
    std::string label;       ///< In forms.
    std::string description; ///< A sentence under it there.
};

[[nodiscard]] const std::vector<MethodInfo>& methods();
[[nodiscard]] const MethodInfo& infoOf(Method method);
[[nodiscard]] std::vector<std::string> methodNames();
[[nodiscard]] std::vector<std::string> methodLabels();
/// False for the baselines, whose score does not depend on --nodes.
[[nodiscard]] bool hasHiddenLayer(Method method);
/// True for the baselines that are no ELM at all. They are scored in sweeps, and never become a Model.
[[nodiscard]] bool isRival(Method method);

} // namespace hebb
