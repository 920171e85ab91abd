#include "core/io/store/soundness.h"

#include "core/base/error.h"
#include "core/io/store/json.h"
#include "core/study/dependence.h"

#include <algorithm>
#include <set>

namespace hebb {
namespace {

bool within(const std::vector<int>& indices, Index least, Index end) {
    return std::ranges::all_of(indices, [=](int index) { return index >= least && index < end; });
}

bool areDistinct(const std::vector<std::string>& texts) {
    return std::set(texts.begin(), texts.end()).size() == texts.size();
}

bool holds(const ImageShape& image, Index values) {
    return image.width > 0 && image.height > 0 && (image.channels == 1 || image.channels == 3) &&
           double(image.width) * image.height * image.channels == double(values);
}

bool isSound(const Forecasting& design) {
    constexpr int most = 10'000'000;
    return within({design.horizon}, 1, most) && within({design.window, design.season}, 0, most) &&
           !design.lags.empty() && within(design.lags, 1, most) && std::ranges::is_sorted(design.lags) &&
           design.step > 0 && std::isfinite(design.step) && design.time.size() <= design.columns.size() &&
           (design.dates ? !design.time.empty() : design.unit <= TimeUnit::Fixed && design.cycles.empty()) &&
           std::ranges::all_of(design.columns, areDistinct, &Column::categories);
}

bool isSound(const ResponseTrace& responses) {
    const auto perNode = [&responses](const VectorF& values) {
        return values.size() == responses.quantiles.rows() && values.allFinite();
    };
    const double shape = responses.shape.value_or(1);
    const OptionInfo& shapes = findOption(modelOptionTable(), "shape");
    return responses.quantiles.size() > 0 && responses.quantiles.allFinite() && perNode(responses.slopeBefore) &&
           perNode(responses.biasBefore) && perNode(responses.slopeAfter) && perNode(responses.biasAfter) &&
           (responses.shifts.size() == 0 || perNode(responses.shifts)) && shape >= shapes.least &&
           shape <= shapes.most && responses.fittedRows > 0;
}

bool isSound(const LayerTrace& layer) {
    if (std::ranges::count(layer.frames, nullptr) > 0 || (layer.responses && !isSound(*layer.responses)))
        return false;
    if (layer.frames.empty())
        return true;
    const FilterFrame& last = *layer.frames.back();
    const Index inputs = last.filters.cols();
    const bool history = layer.frames.front()->filters.size() > 0;
    const auto isLikeLast = [&](const std::shared_ptr<const FilterFrame>& frame) {
        return frame->angles.size() == last.angles.size() &&
               (!history ||
                (frame->filters.rows() == last.filters.rows() && frame->filters.cols() == last.filters.cols()));
    };
    return last.filters.size() > 0 && std::ranges::all_of(layer.frames, isLikeLast) &&
           (layer.inputNames.empty() || std::ssize(layer.inputNames) == inputs) &&
           (!layer.image || holds(*layer.image, inputs));
}

bool isSound(const Predictions& predictions, const Schema& schema) {
    const Targets& truth = predictions.truth;
    const Index rows = std::ssize(predictions.rows);
    const auto perOutputIfAny = [&](const MatrixD& values, bool ofClasses) {
        return values.rows() + values.cols() == 0 ||
               (values.rows() == rows && values.cols() == schema.outputs() && ofClasses == truth.classes());
    };
    const auto chances = predictions.probabilities.array();
    return perOutputIfAny(predictions.probabilities, true) && (chances >= 0 && chances <= 1).all() &&
           std::ssize(predictions.decided) == chances.rows() && within(predictions.decided, 0, schema.outputs()) &&
           perOutputIfAny(predictions.halfWidths, false) && perOutputIfAny(predictions.coveringLevels, false) &&
           predictions.halfWidths.size() == predictions.coveringLevels.size() && within(predictions.rows, 0, 1 << 30) &&
           predictions.outputs.rows() == rows && predictions.outputs.cols() == schema.outputs() &&
           truth.rows() == rows && truth.outputs() == schema.outputs() &&
           truth.classes() == (schema.task == Task::Classification) &&
           (truth.classes() ? truth.values.cols() == 0 : truth.labels.empty()) &&
           within(truth.labels, 0, schema.outputs()) && std::ssize(predictions.times) == (schema.forecast ? rows : 0) &&
           (predictions.series.empty() || predictions.series.size() == predictions.times.size()) &&
           within(predictions.series, 0, std::ssize(predictions.seriesNames));
}

bool isSound(const Importance& importance, const Schema& schema) {
    const int side = importance.squareSide;
    if (schema.image ? side < 1 : side != 0)
        return false;
    const size_t count = schema.image
                             ? squaresAlong(schema.image->width, side) * squaresAlong(schema.image->height, side)
                             : schema.inputs.size();
    return importance.rise.size() == count && importance.deviation.size() == count;
}

bool isSound(const Dependence& dependence, const Schema& schema) {
    const size_t axes = dependence.inputs.size();
    if (axes < 1 || axes > 2 || dependence.grids.size() != axes ||
        !within(dependence.inputs, 0, std::ssize(schema.inputs)))
        return false;
    double points = 1;
    for (size_t axis = 0; axis < axes; ++axis) {
        const auto categories = double(schema.inputs[dependence.inputs[axis]].categories.size());
        const auto isCode = [categories](double value) { return value >= 0 && value < categories; };
        if (categories > 0 && !std::ranges::all_of(dependence.grids[axis], isCode))
            return false;
        points *= double(dependence.grids[axis].size());
    }
    return points > 0 && double(dependence.means.rows()) == points && dependence.means.cols() == schema.outputs();
}

bool isSound(const Assessment& assessment, const Schema& schema) {
    const auto isSoundHere = [&schema](const Dependence& each) { return isSound(each, schema); };
    if (assessment.dependences && !std::ranges::all_of(assessment.dependences->each, isSoundHere))
        return false;
    return assessment.firstModel && assessment.firstModel->schema == schema && assessment.model()->schema == schema &&
           assessment.scores.empty() == (schema.task == Task::None) && isSound(assessment.predictions, schema) &&
           (!assessment.importance || isSound(*assessment.importance, schema));
}

bool isSound(const Sweep& sweep, const Schema& schema) {
    return sweep.task == schema.task && !sweep.variants.empty() && !sweep.sizes.empty() && !sweep.cells.empty() &&
           sweep.sizes.front() > 0 && std::ranges::is_sorted(sweep.sizes) &&
           sweep.cells.size() % sweep.variants.size() == 0 && sweep.testToTrain >= 0 &&
           std::isfinite(sweep.testToTrain) && std::ranges::all_of(sweep.cells, [&sweep](const Cell& cell) {
               return cell.scores.size() == sweep.sizes.size();
           });
}

bool isSound(const Trajectory& trajectory) {
    const Index nodes = trajectory.initialSensitivities.size();
    const auto isInRange = [nodes](const PrunePoint& point) {
        return point.step >= 0 && point.nodes > 0 && point.nodes <= nodes && point.removed >= -1 &&
               point.removed < nodes;
    };
    return !trajectory.points.empty() && trajectory.points.front().nodes == nodes &&
           trajectory.sensitivities.size() == nodes && std::ranges::all_of(trajectory.points, isInRange) &&
           trajectory.chosen.value_or(1) > 0 && trajectory.chosen.value_or(1) <= nodes;
}

bool isSound(const Dataset& data) {
    const Schema& schema = data.schema;
    requireSound(schema);
    const Index rows = data.rows();
    const auto perRowIfAny = [rows](const auto& list) { return list.empty() || std::ssize(list) == rows; };
    const bool regression = schema.task == Task::Regression;
    if (rows == 0 || std::visit([](const auto& values) { return values.cols(); }, data.values) != data.columns() ||
        data.testRows < 0 || data.testRows >= rows || !perRowIfAny(data.groups) || !perRowIfAny(data.times) ||
        std::ranges::any_of(
            data.times, [](double time) { return std::isnan(time); }) ||
        !perRowIfAny(data.rowNames) || !within(data.groups, 0, rows) ||
        std::ssize(data.labels) != (schema.task == Task::Classification ? rows : 0) ||
        !within(data.labels, -1, schema.outputs()) || data.targets.array().isInf().any() ||
        (regression ? data.targets.rows() != rows || data.targets.cols() != schema.outputs() : data.targets.size() > 0))
        return false;
    if (!std::ranges::all_of(data.findings, [rows](const Finding& finding) { return within(finding.rows, 0, rows); }))
        return false;
    for (Index row = 0; row < rows; ++row)
        for (int column = 0; column < data.columns(); ++column) {
            const double value = data.value(row, column);
            const auto categories = double(schema.inputs[column].categories.size());
            if (std::isinf(value) || (categories > 0 && (value < 0 || value >= categories)))
                return false;
        }
    return true;
}

/// What the values mean, without how they were read, which earlier releases did not store. As JSON, since a name that
/// is not UTF-8 has been through that in one of the two.
QJsonObject columnsOf(const Schema& schema) {
    Schema columns{.image = schema.image, .task = schema.task, .targets = schema.targets, .classes = schema.classes};
    for (const Column& input : schema.inputs)
        columns.inputs.push_back({.name = input.name, .categories = input.categories});
    return schemaToJson(columns);
}

void requireSound(const Run& run) {
    const auto require = [&run](bool sound, std::string_view part) {
        if (!sound)
            throw InputError(concat("in run ", run.number, ", ", part, " does not agree with the rest."));
    };
    const RunResult& result = run.result;
    require(result.schema != nullptr, "the schema");
    const Schema& schema = *result.schema;
    hebb::requireSound(schema);
    const Stages& stages = result.stages;
    require(stages.fit || stages.sweep || stages.prune, "the list of stages");
    for (const LayerTrace& layer : result.trace)
        require(isSound(layer), "the trace of a layer");
    require(!result.fitted || isSound(*result.fitted, schema), "the fitted model or its predictions");
    require(!result.sweep || isSound(*result.sweep, schema), "the sweep");
    require(!result.trajectory || isSound(*result.trajectory), "the pruning trajectory");
    require(!result.pruned || (result.trajectory && result.trajectory->chosen && isSound(*result.pruned, schema)),
            "the pruned model or its predictions");
    require(run.data ? isSound(*run.data) && suits(result, *run.data) : !result.settings.source.empty(), "the data");
}

} // namespace

void requireSound(const Schema& schema) {
    const auto require = [](bool sound, const char* field) {
        if (!sound)
            throw InputError(concat("the schema's \"", field, "\" is missing or wrong."));
    };
    const std::vector<Column>& inputs = schema.inputs;
    const bool classification = schema.task == Task::Classification;
    require(!inputs.empty(), "inputs");
    require(!schema.forecast || (isSound(*schema.forecast) && schema.task == Task::Regression), "forecast");
    require(std::ranges::all_of(inputs, areDistinct, &Column::categories), "categories");
    require(!schema.image ||
                (holds(*schema.image, std::ssize(inputs)) && std::ranges::none_of(inputs, &Column::categorical)),
            "image");
    require(schema.classes.empty() != classification && areDistinct(schema.classes), "classes");
    require(classification ? schema.targets.size() == 1 : schema.targets.empty() == (schema.task == Task::None),
            "targets");
}

void requireSound(const Project& project) {
    if (project.data && !isSound(*project.data))
        throw InputError("the data stored in it does not agree with its schema.");
    int number = 0;
    for (const RunPointer& run : project.runs) {
        if (!run || run->number <= number)
            throw InputError("its runs are out of order.");
        number = run->number;
        requireSound(*run);
    }
}

bool suits(const RunResult& run, const Dataset& data) {
    return columnsOf(*run.schema) == columnsOf(data.schema) &&
           std::ranges::all_of(std::array{run.fitted, run.pruned}, [&data](const auto& assessment) {
               return !assessment || within(assessment->predictions.rows, 0, data.rows());
           });
}

} // namespace hebb
