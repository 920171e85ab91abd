#include "core/study/sweep_plan.h"

#include "core/base/error.h"
#include "core/readout/criterion_names.h"
#include "core/study/sweep_metrics.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr size_t mostVariants = 1000;

template <class Value>
void addOnce(std::vector<Value>& values, const Value& value) {
    if (std::ranges::find(values, value) == values.end())
        values.push_back(value);
}

const Option<ModelOptions>& variableOption(std::string_view name) {
    const std::vector<std::string> names = variableOptions();
    if (std::ranges::count(names, name) == 0)
        throw UsageError(concat(mention("vary"), " takes OPTION=VALUE,VALUE for one or two of ", joinList(names),
                                "; not \"", name, "\"."));
    return findOption(modelOptionTable(), name);
}

std::string criterionName(const PruneOptions& pruning) {
    return criterionNames().at(size_t(pruning.criterion));
}

std::vector<Variant> withCriteria(const std::vector<Variant>& variants, const Settings& settings) {
    std::vector<Criterion> criteria;
    for (const Criterion criterion : settings.sweep.criteria)
        addOnce(criteria, criterion);
    std::vector<Variant> all;
    for (const Variant& unpruned : variants) {
        all.push_back(unpruned);
        if (!unpruned.sized())
            continue;
        for (const Criterion criterion : criteria) {
            Variant& pruned = all.emplace_back(unpruned);
            pruned.pruning = PruneOptions{.criterion = criterion, .q = settings.pruning.q};
            pruned.name += "+" + criterionName(*pruned.pruning);
            pruned.title = familyTitle(pruned);
        }
    }
    return all;
}

std::vector<Variant> withValues(const std::vector<Variant>& variants, const SweepAxis& axis) {
    std::vector<Variant> all;
    for (const Variant& variant : variants) {
        if (!isVaried(variant, variants)) {
            all.push_back(variant);
            continue;
        }
        for (const std::string& value : axis.values) {
            Variant& varied = all.emplace_back(variant);
            variableOption(axis.option).set(varied.model, value);
            varied.name += concat(":", axis.option, "=", value);
            varied.title += concat(", ", axis.option, " ", value);
        }
        if (all.size() > mostVariants)
            throw UsageError(concat("A sweep takes at most ", mostVariants, " combinations of methods and values."));
    }
    return all;
}

void requireCurve(const std::vector<Variant>& variants, const std::string& name) {
    std::vector<std::string> names(variants.size());
    std::ranges::transform(variants, names.begin(), &Variant::name);
    if (!name.empty() && std::ranges::count(names, name) == 0)
        throw UsageError(
            concat(mention("against"), " takes one of the sweep's curves: ", joinList(names), "; not \"", name, "\"."));
}

} // namespace

std::vector<std::string> variableOptions() {
    std::vector<std::string> names;
    for (const Option<ModelOptions>& each : modelOptionTable())
        // The seed decides the folds, which all variants share; text may hold commas of its own.
        if (each.name != "method" && each.name != "seed" && each.kind != OptionKind::Text)
            names.push_back(each.name);
    return names;
}

std::vector<SweepAxis> parseAxes(const std::vector<std::string>& pieces) {
    std::vector<SweepAxis> axes;
    for (const std::string_view piece : pieces) {
        const size_t sign = piece.find('=');
        if (sign != std::string_view::npos || axes.empty()) {
            const std::string& name = variableOption(trimmed(piece.substr(0, sign))).name;
            if (std::ranges::count(axes, name, &SweepAxis::option) > 0 || axes.size() == 2)
                throw UsageError(mention("vary") + " takes one or two options, each once.");
            axes.push_back({name});
        }
        const Option<ModelOptions>& varied = variableOption(axes.back().option);
        ModelOptions model;
        varied.set(model, trimmed(piece.substr(sign + 1)));
        addOnce(axes.back().values, varied.get(model));
    }
    return axes;
}

std::vector<Method> sweptMethods(const Settings& settings, bool withBaselines) {
    const SweepOptions& options = settings.sweep;
    std::vector<Method> asked = options.methods;
    if (asked.empty()) {
        asked = {settings.model.method};
        if (options.vary.empty() && options.criteria.empty()) {
            if (asked.front() == Method::Auto)
                asked.push_back(Method::Pslelm);
            asked.push_back(Method::Elm);
            if (withBaselines)
                asked.insert(asked.end(), {Method::Linear, Method::Majority});
        }
    }
    std::vector<Method> distinct;
    for (const Method method : asked)
        addOnce(distinct, method);
    return distinct;
}

SweepPlan planSweep(const Settings& settings, bool withBaselines) {
    std::vector<SweepAxis> axes = parseAxes(settings.sweep.vary);
    SweepPlan plan{.sizes = settings.sweep.sizes};
    if (const auto nodes = std::ranges::find(axes, "nodes", &SweepAxis::option); nodes != axes.end()) {
        plan.sizes = withOptions(sweepOptionTable(), {{"sizes", joinList(nodes->values)}}).sizes;
        axes.erase(nodes);
    }
    const std::vector<Method> swept = sweptMethods(settings, withBaselines);
    // Where no size is asked for, a comparison wants auto at its best. Beside a fit, the curve is what is wanted.
    const bool ownWidth =
        withBaselines && plan.sizes.empty() && !settings.model.nodes && settings.sweep.criteria.empty();
    const auto needsNoSize = [ownWidth](Method method) {
        return !hasHiddenLayer(method) || (ownWidth && method == Method::Auto);
    };
    if (plan.sizes.empty())
        plan.sizes = axes.size() == 2 || std::ranges::all_of(swept, needsNoSize) ? std::vector{settings.model.width()}
                                                                                 : sizesUpTo(settings.model.width());

    ModelOptions model = settings.model;
    model.nodes = std::ranges::max(plan.sizes);
    for (const Method method : swept) {
        plan.variants.push_back(variantOf(method, model));
        plan.variants.back().calibrated = needsProbabilities(settings.sweep.metric);
        if (ownWidth && (method == Method::Auto || !hasHiddenLayer(method)))
            plan.variants.back().model.nodes.reset();
    }
    plan.variants = withCriteria(plan.variants, settings);
    for (const SweepAxis& axis : axes)
        plan.variants = withValues(plan.variants, axis);
    requireCurve(plan.variants, settings.sweep.against);
    return plan;
}

bool isVaried(const Variant& variant, const std::vector<Variant>& all) {
    const auto hasNodes = [](const Variant& each) { return each.sized(); };
    return hasNodes(variant) || std::ranges::none_of(all, hasNodes);
}

std::vector<SweepAxis> axesOf(const std::vector<Variant>& variants) {
    std::vector<SweepAxis> axes;
    for (const Option<ModelOptions>& each : modelOptionTable()) {
        SweepAxis axis{each.name};
        for (const Variant& variant : variants)
            if (isVaried(variant, variants))
                addOnce(axis.values, each.get(variant.model));
        if (axis.values.size() > 1 && each.name != "method")
            axes.push_back(std::move(axis));
    }
    return axes;
}

size_t referenceOf(const std::vector<Variant>& variants, const std::string& name) {
    auto found = std::ranges::find(variants, name, &Variant::name);
    if (found == variants.end())
        found = std::ranges::find(variants, Method::Elm, [](const Variant& variant) { return variant.model.method; });
    return found == variants.end() ? 0 : found - variants.begin();
}

std::string familyTitle(const Variant& variant) {
    return infoOf(variant.model.method).title + (variant.pruning ? " + " + criterionName(*variant.pruning) : "");
}

} // namespace hebb
