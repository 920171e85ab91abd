#include "core/data/validation.h"

#include "core/base/error.h"

#include <algorithm>

namespace hebb {
namespace {

void requireCount(std::string_view what, Index found, Index needed) {
    if (found != needed)
        throw UsageError(concat("The data has ", found, " ", what, ", where ", needed, " are needed."));
}

} // namespace

void requireInputs(const Dataset& data, size_t columns, RowSpan rows) {
    requireCount("input columns",
                 data.stored ? data.columns()
                             : std::visit([](const auto& matrix) { return matrix.cols(); }, data.values),
                 Index(columns));
    const auto outside = std::ranges::find_if(rows, [count = data.rows()](int row) { return row < 0 || row >= count; });
    if (outside != rows.end())
        throw UsageError(
            concat("Row ", *outside, " is not among the data's ", data.rows(), " rows, which count from 0."));
}

void requireConsistent(const Dataset& data) {
    const Schema& schema = data.schema;
    requireInputs(data, schema.inputs.size());
    if (schema.image)
        requireCount("values in an image", data.columns(), schema.image->values());
    if (!data.groups.empty())
        requireCount("group codes", std::ssize(data.groups), data.rows());
    if (!data.weights.empty())
        requireCount("weights of rows", std::ssize(data.weights), data.rows());
    if (!std::ranges::all_of(data.weights, [](double weight) { return weight > 0 && std::isfinite(weight); }))
        throw UsageError("A row's weight is not a positive number.");
    if (data.testRows < 0 || data.testRows > data.rows())
        throw UsageError(
            concat("The data has ", data.rows(), " rows, so ", data.testRows, " cannot be its test split."));
    if (schema.task != Task::None && schema.outputs() == 0)
        throw UsageError("The schema has a task, but names no classes or targets for it.");
    if (schema.task == Task::Regression) {
        requireCount("rows of targets", data.targets.rows(), data.rows());
        requireCount("target columns", data.targets.cols(), schema.outputs());
        if (data.targets.array().isInf().any())
            throw UsageError("A target is infinite. A missing one is NaN.");
    } else if (schema.task == Task::Classification) {
        requireCount("labels", std::ssize(data.labels), data.rows());
        if (std::ranges::any_of(data.labels, [&schema](int label) { return label < -1 || label >= schema.outputs(); }))
            throw UsageError(
                concat("A label is neither -1 nor the index of one of the ", schema.outputs(), " classes."));
    }
}

void requireTrainable(const Dataset& data, RowSpan rows) {
    requireConsistent(data);
    requireInputs(data, data.schema.inputs.size(), rows);
    const auto lacking = std::ranges::find_if(rows, [&data](int row) { return !data.hasTarget(row); });
    if (data.schema.task != Task::None && lacking != rows.end())
        throw UsageError(concat("Row ", *lacking, " has no target, so it cannot be trained on."));
}

} // namespace hebb
