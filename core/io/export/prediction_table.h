#pragma once

#include "core/data/targets.h"
#include "core/model/model.h"

namespace hebb {

/// The way back from a target that steps took the logarithm of to the units of its file. Others stay as they are.
class OwnUnits {
public:
    OwnUnits(const Schema& schema, Index target);

    /// It keeps order, so a median stays a median and an interval covers the same rows.
    [[nodiscard]] double operator()(double value) const;
    [[nodiscard]] const std::string& name() const { return m_name; }

private:
    std::string m_name;
    std::vector<double> m_offsets; ///< What was added before each logarithm, the last one first.
};

/// The same for rows x targets.
[[nodiscard]] MatrixD inOwnUnits(const Schema& schema, MatrixD values);

/// A model's answers for every row of a data set, in order and in the user's own labels or units.
class PredictionTable {
public:
    /// The data comes from readDatasetFor. Throws InputError if the model was learned without a target.
    PredictionTable(const Model& model, const Dataset& data, const Control& control = {}, double level = 0.9);

    /// Writes the same CSV from row `first` on, holding no more than a part, and scores the rows that have a target.
    static Score write(const Model& model, const Dataset& data, bool scores, const Control& control,
                       const std::function<void(std::string_view)>& out, bool confidence = false, double level = 0.9,
                       int first = 0);

    /// "prediction", or "prediction_TARGET" for each of several; "file" if the rows have names, or "time" and "series"
    /// for forecasts; with `confidence` and a calibrated model, "probability_CLASS" for each class, or "lower" and
    /// "upper" for each target; with `scores`, "score_CLASS" for each class; and for forecasts "actual", which is empty
    /// in the future.
    [[nodiscard]] std::vector<std::string> header(bool scores, bool confidence = false) const;
    [[nodiscard]] Index rows() const { return m_outputs.rows(); }
    using Cell = std::variant<std::string, double>;
    [[nodiscard]] Cell cell(Index row, Index column, bool confidence = false) const;
    [[nodiscard]] std::string csv(bool scores, bool confidence = false) const { return csv(scores, confidence, true); }

    /// rows x targets: the predicted numbers, on the scale of the data's targets. Forecasts include their anchors.
    [[nodiscard]] const MatrixD& values() const { return m_values; }
    /// rows x outputs, as predict() gives them.
    [[nodiscard]] const MatrixD& outputs() const { return m_outputs; }
    [[nodiscard]] const std::vector<int>& decided() const { return m_decided; }
    /// Of the intervals.
    [[nodiscard]] double level() const { return m_level; }
    /// The rows whose target the data gives, and the accuracy or RMSE on them if there are any.
    [[nodiscard]] const Rows& scoredRows() const { return m_scoredRows; }
    [[nodiscard]] std::optional<double> score() const;

private:
    /// With no rows yet.
    PredictionTable(const Model& model, double level);
    /// Takes these rows in place of those before, and adds them to the score.
    void setRows(const Model& model, const Dataset& data, RowSpan rows, MatrixD outputs, bool confidence);
    [[nodiscard]] std::string csv(bool scores, bool confidence, bool withHeader) const;

    std::vector<std::string> m_classes;
    std::vector<OwnUnits> m_targets;
    std::vector<std::string> m_rowNames; ///< Of forecasts, their times.
    std::vector<std::string> m_seriesNames;
    double m_level;
    bool m_forecasts;
    MatrixD m_outputs;
    MatrixD m_values;
    MatrixD m_actual; ///< Of forecasts only.
    std::vector<int> m_decided;
    MatrixD m_confidence; ///< The probabilities, or the two ends of each target's interval.
    Rows m_scoredRows;
    Score m_score;
};

} // namespace hebb
