#pragma once

#include "core/data/dataset.h"

namespace hebb {

/// What some rows should give: one-hot classes, or numbers.
struct Targets {
    std::vector<int> labels; ///< Classification.
    VectorD classWeights;    ///< Classification: how much a row of each class counts.
    MatrixD values;          ///< Regression.
    VectorD rowWeights;      ///< Empty, or how much each row counts besides.

    /// Every class counts the same.
    [[nodiscard]] static Targets of(const Dataset& data, RowSpan rows);

    [[nodiscard]] bool classes() const { return classWeights.size() > 0; }
    [[nodiscard]] Index rows() const { return classes() ? Index(labels.size()) : values.rows(); }
    [[nodiscard]] Index outputs() const { return classes() ? classWeights.size() : values.cols(); }
    /// How much a row counts in all.
    [[nodiscard]] double weight(Index row) const {
        return (classes() ? classWeights[labels[row]] : 1) * (rowWeights.size() > 0 ? rowWeights[row] : 1);
    }
    /// Y, count x outputs.
    [[nodiscard]] MatrixD block(Index first, Index count) const;
    /// At most the first `count` rows.
    [[nodiscard]] Targets head(Index count) const;

    /// Per row of `outputs`: 1 for a wrong class and 0 for the right one, or the mean squared error.
    [[nodiscard]] VectorD losses(const ViewD& outputs) const;
    /// The error rate, or the RMSE, that a mean loss stands for.
    [[nodiscard]] double errorOf(double meanLoss) const { return classes() ? meanLoss : std::sqrt(meanLoss); }
    /// Such an error in a sentence: "4.2%" or "0.31".
    [[nodiscard]] std::string errorText(double error) const;
    /// Accuracy from 0 to 1, or RMSE.
    [[nodiscard]] double score(const ViewD& outputs) const;
};

/// Accuracy from 0 to 1, or RMSE, over rows that come in parts.
class Score {
public:
    void add(const Targets& targets, const ViewD& outputs);
    [[nodiscard]] Index rows() const { return m_rows; }
    [[nodiscard]] double value() const;
    /// Per class, how many of its rows were predicted rightly. Empty in regression.
    [[nodiscard]] const VectorD& correct() const { return m_correct; }

private:
    double m_loss = 0;
    Index m_rows = 0;
    VectorD m_correct;
};

/// The score on the test rows of always answering the training rows' commonest class, or their mean.
[[nodiscard]] double baselineScore(const Dataset& data, RowSpan train, RowSpan test);

/// Per class, how many of these rows have it. Rows without a target are not counted.
[[nodiscard]] VectorD classCounts(const Dataset& data, RowSpan rows);

/// Whether the classes that have rows differ so much in size that accuracy alone would mislead.
[[nodiscard]] bool areUnequal(const VectorD& rowsPerClass);

/// The mean recall of the classes that have rows.
[[nodiscard]] double balancedAccuracy(const VectorD& correct, const VectorD& rowsPerClass);

/// The class with the highest score; the first of them in a tie.
[[nodiscard]] int predictedClass(const ViewD& outputs, Index row);

/// Sets the weights from "equal", "balanced" or "NAME=WEIGHT,...", scaled so that the mean row counts 1.
void weighClasses(Targets& targets, const Schema& schema, const std::string& weights);

} // namespace hebb
