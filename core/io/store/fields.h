#pragma once

#include "core/data/date_order_names.h"
#include "core/model/choice_names.h"
#include "core/study/dependence.h"
#include "core/study/project.h"

// What model and project files hold of each type, by key. One list serves both writing and reading, where `io` fills
// the field in. A key that a file lacks leaves its field at the default, so a new field takes one line here, and a
// check in soundness.cpp if anything is indexed by it. A field may be a number, bool, string, matrix, enum with a
// namesOf, type with a list, or an optional, shared pointer, vector or map of those.
namespace hebb {

template <class Value, class Type>
concept Is = std::same_as<std::remove_const_t<Value>, Type>;

/// A third argument: the key is not written while the field is null or an empty list.
inline constexpr bool omitIfEmpty = true;

void fields(auto& io, Is<ImageShape> auto& image) {
    io("width", image.width);
    io("height", image.height);
    io("channels", image.channels);
}

void fields(auto& io, Is<Column> auto& column) {
    io("name", column.name);
    io("categories", column.categories, omitIfEmpty);
    io("clipped_share", column.clippedShare);
    io("bins", column.bins);
}

void fields(auto& io, Is<ColumnReading> auto& column) {
    io("name", column.name);
    io("date", column.date);
    io("date_order", column.dateOrder, omitIfEmpty);
    io("unit", column.unit);
    io("missing_codes", column.missingCodes, omitIfEmpty);
    io("verbatim", column.verbatim);
    io("cycles", column.cycles, omitIfEmpty);
}

void fields(auto& io, Is<Forecasting> auto& design) {
    io("horizon", design.horizon);
    io("time", design.time);
    io("dates", design.dates);
    io("unit", design.unit);
    io("step", design.step);
    io("series", design.series);
    io("lags", design.lags);
    io("window", design.window);
    io("season", design.season);
    io("anchor", design.anchor);
    io("cycles", design.cycles);
    io("columns", design.columns);
    io("known_ahead", design.knownAhead);
    io("trending", design.trending);
}

void fields(auto& io, Is<StoredReading> auto& reading) {
    io("options", reading.options);
    io("columns", reading.columns);
    io("unit_rows", reading.unitRows);
    io("steps", reading.steps, omitIfEmpty);
    io("step_columns", reading.stepColumns, omitIfEmpty);
}

void fields(auto& io, Is<Schema> auto& schema) {
    io("task", schema.task);
    io("inputs", schema.inputs);
    io("image", schema.image, omitIfEmpty);
    io("targets", schema.targets);
    io("classes", schema.classes);
    io("file_columns", schema.fileColumns);
    io("reading", schema.reading, omitIfEmpty);
    io("forecast", schema.forecast, omitIfEmpty);
}

/// model.json. The learned numbers are in model_arrays.cpp.
void fields(auto& io, Is<PlasticityFit> auto& fit) {
    io("before", fit.before);
    io("after", fit.after);
}

void fields(auto& io, Is<Model> auto& model) {
    io("schema", model.schema);
    io("options", model.options);
    io("layers", model.recipe);
    io("plasticity", model.plasticity, omitIfEmpty);
    io("reasons", model.reasons, omitIfEmpty);
}

void fields(auto& io, Is<FilterFrame> auto& frame) {
    io("samples_seen", frame.samplesSeen);
    io("filters", frame.filters);
    io("angles", frame.angles);
    io("captured", frame.captured);
}

void fields(auto& io, Is<ResponseTrace> auto& responses) {
    io("activation", responses.activation);
    io("quantiles", responses.quantiles);
    io("slope_before", responses.slopeBefore);
    io("bias_before", responses.biasBefore);
    io("slope_after", responses.slopeAfter);
    io("bias_after", responses.biasAfter);
    io("shape", responses.shape);
    io("fitted_rows", responses.fittedRows);
    io("shifts", responses.shifts);
}

void fields(auto& io, Is<GrowthPoint> auto& point) {
    io("nodes", point.nodes);
    io("training_error", point.trainingError);
    io("held_out_error", point.heldOutError);
}

void fields(auto& io, Is<LayerTrace> auto& layer) {
    io("recipe", layer.recipe);
    io("image", layer.image);
    io("input_names", layer.inputNames);
    io("training_rows", layer.trainingRows);
    io("reference_rows", layer.referenceRows);
    io("best_captured", layer.bestCaptured);
    io("frames", layer.frames);
    io("frames_of", layer.framesOf);
    io("growth", layer.growth, omitIfEmpty);
    io("responses", layer.responses);
}

void fields(auto& io, Is<Seconds> auto& seconds) {
    io("fit", seconds.fit);
    io("predict", seconds.predict);
}

void fields(auto& io, Is<Predictions> auto& predictions) {
    io("rows", predictions.rows);
    io("outputs", predictions.outputs);
    io("labels", predictions.truth.labels);
    io("class_weights", predictions.truth.classWeights);
    io("values", predictions.truth.values);
    io("period_starts", predictions.periodStarts, omitIfEmpty);
    io("times", predictions.times, omitIfEmpty);
    io("series", predictions.series, omitIfEmpty);
    io("series_names", predictions.seriesNames, omitIfEmpty);
    io("probabilities", predictions.probabilities);
    io("decided", predictions.decided, omitIfEmpty);
    io("half_widths", predictions.halfWidths);
    io("covering_levels", predictions.coveringLevels);
    io("level", predictions.level);
}

void fields(auto& io, Is<Dependence> auto& dependence) {
    io("inputs", dependence.inputs);
    io("grids", dependence.grids);
    io("means", dependence.means);
    io("rows", dependence.rows);
}

void fields(auto& io, Is<Dependences> auto& dependences) {
    io("each", dependences.each);
}

void fields(auto& io, Is<Overlap> auto& overlap) {
    io("rows", overlap.rows);
    io("scores_without", overlap.scoresWithout);
}

void fields(auto& io, Is<Importance> auto& importance) {
    io("rise", importance.rise);
    io("deviation", importance.deviation);
    io("square_side", importance.squareSide);
    io("rows", importance.rows);
    io("shuffles", importance.shuffles);
}

void fields(auto& io, Is<Assessment> auto& assessment) {
    io("scores", assessment.scores);
    io("baselines", assessment.baselines);
    io("seasonal_baselines", assessment.seasonalBaselines, omitIfEmpty);
    io("nodes", assessment.nodes);
    io("overlap", assessment.overlap);
    io("predictions", assessment.predictions);
    io("seconds", assessment.seconds);
    io("first_model", assessment.firstModel);
    io("kept_model", assessment.keptModel);
    io("importance", assessment.importance);
    io("dependences", assessment.dependences, omitIfEmpty);
}

void fields(auto& io, Is<Variant> auto& variant) {
    io("name", variant.name);
    io("title", variant.title);
    io("model", variant.model);
    io("pruning", variant.pruning);
    io("calibrated", variant.calibrated);
}

void fields(auto& io, Is<Cell> auto& cell) {
    io("scores", cell.scores);
    io("seconds", cell.seconds);
    io("balanced_terms", cell.balancedTerms, omitIfEmpty);
    io("metrics", cell.metrics);
}

void fields(auto& io, Is<Sweep> auto& sweep) {
    io("task", sweep.task);
    io("variants", sweep.variants);
    io("sizes", sweep.sizes);
    io("cells", sweep.cells);
    io("seconds", sweep.seconds);
    io("test_to_train", sweep.testToTrain);
    io("restored", sweep.restored);
    io("baselines", sweep.baselines);
}

void fields(auto& io, Is<PrunePoint> auto& point) {
    io("step", point.step);
    io("nodes", point.nodes);
    io("removed", point.removed);
    io("sensitivity", point.sensitivity);
    io("training_error", point.trainingError);
    io("validation_error", point.validationError);
    io("validation_loss", point.validationLoss);
    io("loss_error", point.lossError);
    io("squared_error", point.squaredError);
}

void fields(auto& io, Is<Trajectory> auto& trajectory) {
    io("points", trajectory.points);
    io("initial_sensitivities", trajectory.initialSensitivities);
    io("sensitivities", trajectory.sensitivities);
    io("alpha", trajectory.alpha);
    io("epsilon_se", trajectory.epsilonSe);
    io("epsilon", trajectory.epsilon);
    io("steps", trajectory.steps);
    io("chosen", trajectory.chosen);
}

void fields(auto& io, Is<Stages> auto& stages) {
    io("fit", stages.fit);
    io("sweep", stages.sweep);
    io("prune", stages.prune);
}

void fields(auto& io, Is<RunResult> auto& result) {
    io("settings", result.settings);
    io("stages", result.stages);
    io("data_name", result.dataName);
    io("schema", result.schema);
    io("protocol", result.protocol);
    io("trace", result.trace);
    io("fitted", result.fitted);
    io("sweep", result.sweep);
    io("trajectory", result.trajectory);
    io("pruned", result.pruned);
}

void fields(auto& io, Is<Finding> auto& finding) {
    io("kind", finding.kind);
    io("message", finding.message);
    io("columns", finding.columns);
    io("rows", finding.rows);
    io("undo", finding.undo);
}

void fields(auto& io, Is<Dataset> auto& data) {
    io("name", data.name);
    io("schema", data.schema);
    io("values", data.values);
    io("labels", data.labels);
    io("targets", data.targets);
    io("groups", data.groups);
    io("times", data.times, omitIfEmpty);
    io("row_names", data.rowNames);
    io("test_rows", data.testRows);
    io("notes", data.notes);
    io("findings", data.findings);
}

void fields(auto& io, Is<Checksum> auto& checksum) {
    io("rows", checksum.rows);
    io("test_rows", checksum.testRows);
}

void fields(auto& io, Is<Run> auto& run) {
    io("number", run.number);
    io("result", run.result);
    io("data", run.data);
    io("finished", run.finished);
    io("checksum", run.checksum);
    io("made_with", run.version);
    io("name", run.name);
    io("starred", run.starred);
    io("chart_edits", run.chartEdits);
}

void fields(auto& io, Is<Figure::Part> auto& part) {
    io("run", part.run);
    io("chart", part.chart);
}

void fields(auto& io, Is<Figure> auto& figure) {
    io("name", figure.name);
    io("parts", figure.parts);
    io("edits", figure.edits);
}

void fields(auto& io, Is<ReportText> auto& report) {
    io("title", report.title);
    io("notes", report.notes);
    io("figures_left_out", report.figuresLeftOut);
    io("figures", report.figures, omitIfEmpty);
}

void fields(auto& io, Is<Project> auto& project) {
    io("settings", project.settings);
    io("data", project.data);
    io("checksum", project.checksum);
    io("runs", project.runs);
    io("selected", project.selected);
    io("run_order", project.runOrder);
    io("report", project.report);
    io("autosave_of", project.autosaveOf);
    io("program", project.program);
}

/// The names of an enum's values, in order.
inline const std::vector<std::string>& namesOf(Activation) {
    return activationNames();
}

inline const std::vector<std::string>& namesOf(DateOrder) {
    return dateOrderNames();
}

inline const std::vector<std::string>& namesOf(RunOrder) {
    static const std::vector<std::string> names{"oldest", "newest", "best", "name", "starred"};
    return names;
}

inline const std::vector<std::string>& namesOf(TimeUnit) {
    static const std::vector<std::string> names{"row", "fixed", "business_day", "month"};
    return names;
}

inline const std::vector<std::string>& namesOf(Anchor) {
    static const std::vector<std::string> names{"last", "mean", "drift", "season", "season_and_change"};
    return names;
}

inline const std::vector<std::string>& namesOf(Task) {
    return taskNames();
}

inline const std::vector<std::string>& namesOf(Finding::Kind) {
    return findingKindNames();
}

} // namespace hebb
