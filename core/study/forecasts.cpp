#include "core/study/forecasts.h"

#include "core/data/timeline.h"
#include "core/model/confidence.h"

namespace hebb {

void placeInTime(Predictions& predictions, const Dataset& data) {
    if (!data.timeline)
        return;
    const Timeline& timeline = *data.timeline;
    predictions.outputs = withAnchors(data, predictions.rows, std::move(predictions.outputs));
    predictions.truth.values = withAnchors(data, predictions.rows, std::move(predictions.truth.values));
    predictions.seriesNames = timeline.seriesNames;
    for (const int row : predictions.rows) {
        predictions.times.push_back(data.times[row]);
        if (!timeline.series.empty())
            predictions.series.push_back(timeline.series[row]);
    }
}

Predictions continuationOf(const Model& model, const Dataset& data, double level, const Control& control) {
    Predictions next{.rows = rowRange(data.rows() - data.timeline->futureRows, data.rows()), .level = level};
    next.outputs = predict(model, data, next.rows, control);
    next.truth = Targets::of(data, next.rows);
    if (model.calibration && !next.rows.empty())
        next.halfWidths = intervals(model, data, next.rows, next.outputs, level).upper - next.outputs;
    placeInTime(next, data);
    return next;
}

} // namespace hebb
