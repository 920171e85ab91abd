#pragma once

#include "core/study/settings.h"
#include "core/study/sweep.h"

// From a user's settings to the variants and sizes of a sweep, and back to the options that it varies.
namespace hebb {

/// An option of the model, and the values that it takes in turn.
struct SweepAxis {
    std::string option;
    std::vector<std::string> values;
};

struct SweepPlan {
    std::vector<Variant> variants;
    std::vector<int> sizes;
};

/// The names of the options that can be varied.
[[nodiscard]] std::vector<std::string> variableOptions();

/// In {"C=1", "10", "rank=4", "8"} each piece with an equals sign begins an axis. Throws UsageError.
[[nodiscard]] std::vector<SweepAxis> parseAxes(const std::vector<std::string>& pieces);

/// The methods that were named. If none was, the chosen one and the plain ELM, and `withBaselines` those too; but the
/// chosen one alone where options or criteria are what is compared.
[[nodiscard]] std::vector<Method> sweptMethods(const Settings& settings, bool withBaselines);

/// Every method with every combination of the varied values, unpruned and pruned by each criterion. Throws UsageError.
[[nodiscard]] SweepPlan planSweep(const Settings& settings, bool withBaselines);

/// Whether the varied options apply to this variant. Beside methods with hidden nodes, baselines are left as they are.
[[nodiscard]] bool isVaried(const Variant& variant, const std::vector<Variant>& all);

/// The options in which the variants differ, other than the method.
[[nodiscard]] std::vector<SweepAxis> axesOf(const std::vector<Variant>& variants);

/// The variant of this name, or else the plain ELM, or else the first.
[[nodiscard]] size_t referenceOf(const std::vector<Variant>& variants, const std::string& name);

/// "ELM", "ELM + ips": the title without the varied values.
[[nodiscard]] std::string familyTitle(const Variant& variant);

} // namespace hebb
