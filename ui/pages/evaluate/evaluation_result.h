#pragma once

#include "core/study/metrics.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/pages/evaluate/model_session.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// What the page evaluates: new rows if there are any, or else a run's assessment on its held-out rows.
struct EvaluationInput {
    std::shared_ptr<const NewRows> newRows;
    std::shared_ptr<const Assessment> assessment;
    RunPointer run;
    bool pruned = false;

    [[nodiscard]] bool empty() const { return !newRows && (!assessment || assessment->predictions.rows.empty()); }
    /// Null if the run's data is no longer at hand.
    [[nodiscard]] std::shared_ptr<const Dataset> data() const;
    [[nodiscard]] const Schema& schema() const { return newRows ? newRows->data.schema : *run->result.schema; }
    [[nodiscard]] const Model& model() const { return newRows ? *newRows->model : *assessment->model(); }
    /// The run's own if it has it, or else worked out. Throws InputError if it cannot be.
    [[nodiscard]] Importance importance(const Control& control) const;
};

/// All that the page shows of its input but the importance, made on a worker.
struct EvaluationResult {
    EvaluationResult(EvaluationInput evaluated, const Control& control);

    /// New rows may have no target, and then there are only their predictions.
    [[nodiscard]] bool scored() const { return !predictions.rows.empty(); }
    /// The model's prediction for a row of the data; empty if it gave none.
    [[nodiscard]] QString predictionFor(int row) const;
    /// The scored rows for whose index in `predictions` this holds.
    [[nodiscard]] Rows rowsWhere(const std::function<bool(Index)>& holds) const;

    EvaluationInput input;
    Predictions predictions;
    Metrics metrics;
    QString summary;
    std::array<ChartSpec, 4> charts;
    TableSpec table;
    TableSpec continuation;                      ///< Of a forecast.
    TableSpec confusionTable;                    ///< The commonest mistakes first.
    std::vector<std::pair<int, int>> confusions; ///< The actual and the predicted class of each of its rows.
    Rows worst;

private:
    void listConfusions();

    std::vector<int> m_indexOfRow; ///< In `predictions`, or -1.
};

} // namespace hebb
