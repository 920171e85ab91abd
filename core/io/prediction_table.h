#pragma once

#include "core/model/model.h"

namespace hebb {

/// A model's answers for every row of a data set, in order and in the user's own labels or units.
class PredictionTable {
public:
    /// The data comes from readDatasetFor. Throws InputError if the model was learned without a target.
    PredictionTable(const Model& model, const Dataset& data, const Control& control = {});

    /// "prediction", or "prediction_TARGET" for each of several; "file" if the rows have names; and with `scores`,
    /// "score_CLASS" for each class.
    [[nodiscard]] std::vector<std::string> header(bool scores) const;
    [[nodiscard]] Index rows() const { return m_outputs.rows(); }
    using Cell = std::variant<std::string, double>;
    [[nodiscard]] Cell cell(Index row, Index column) const;
    [[nodiscard]] std::string csv(bool scores) const;

    /// rows x outputs: a score per class, or the targets' values.
    [[nodiscard]] const MatrixD& outputs() const { return m_outputs; }
    /// The rows whose target the data gives, and the accuracy or RMSE on them if there are any.
    [[nodiscard]] const Rows& scoredRows() const { return m_scoredRows; }
    [[nodiscard]] std::optional<double> score() const { return m_score; }

private:
    std::vector<std::string> m_classes;
    std::vector<std::string> m_targets;
    std::vector<std::string> m_rowNames;
    MatrixD m_outputs;
    Rows m_scoredRows;
    std::optional<double> m_score;
};

} // namespace hebb
