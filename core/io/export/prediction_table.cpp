#include "core/io/export/prediction_table.h"

#include "core/base/error.h"
#include "core/data/timeline.h"
#include "core/io/export/csv_writer.h"
#include "core/model/confidence.h"

namespace hebb {

PredictionTable::PredictionTable(const Model& model, double level)
    : m_classes(model.schema.classes), m_targets(model.schema.targets), m_level(level),
      m_forecasts(model.schema.forecast.has_value()) {
    if (model.schema.task == Task::None)
        throw InputError("The model was learned without a target, so it has nothing to predict.");
}

PredictionTable::PredictionTable(const Model& model, const Dataset& data, const Control& control, double level)
    : PredictionTable(model, level) {
    const Rows rows = rowRange(0, data.rows());
    setRows(model, data, rows, predict(model, data, rows, control), model.calibration != nullptr);
}

Score PredictionTable::write(const Model& model, const Dataset& data, bool scores, const Control& control,
                             const std::function<void(std::string_view)>& out, bool confidence, double level) {
    PredictionTable part(model, level);
    predictInParts(model, model.readout, data, rowRange(0, data.rows()), control,
                   [&](RowSpan rows, const MatrixD& outputs) {
                       part.setRows(model, data, rows, outputs, confidence);
                       out(part.csv(scores, confidence, rows.front() == 0));
                   });
    return part.m_score;
}

void PredictionTable::setRows(const Model& model, const Dataset& data, RowSpan rows, MatrixD outputs, bool confidence) {
    m_outputs = std::move(outputs);
    if (m_classes.empty())
        m_values = withAnchors(data, rows, m_outputs);
    if (!m_classes.empty())
        m_decided = decidedClasses(model, m_outputs);
    if (confidence && !m_classes.empty()) {
        m_confidence = probabilities(model, m_outputs);
    } else if (confidence) {
        Intervals ends = intervals(model, data, rows, m_outputs, m_level);
        ends = {withAnchors(data, rows, std::move(ends.lower)), withAnchors(data, rows, std::move(ends.upper))};
        m_confidence.resize(m_outputs.rows(), 2 * m_outputs.cols());
        for (Index column = 0; column < m_confidence.cols(); ++column)
            m_confidence.col(column) = (column % 2 == 0 ? ends.lower : ends.upper).col(column / 2);
    }
    m_rowNames.clear();
    m_seriesNames.clear();
    m_scoredRows.clear();
    std::vector<Index> places;
    for (Index place = 0; place < std::ssize(rows); ++place) {
        if (!data.rowNames.empty())
            m_rowNames.push_back(data.rowNames[rows[place]]);
        if (data.timeline && !data.timeline->series.empty())
            m_seriesNames.push_back(data.timeline->seriesNames[data.timeline->series[rows[place]]]);
        if (data.hasTarget(rows[place])) {
            m_scoredRows.push_back(rows[place]);
            places.push_back(place);
        }
    }
    if (!places.empty())
        m_score.add(Targets::of(data, m_scoredRows), answers(model, m_outputs(places, Eigen::indexing::all)));
}

std::optional<double> PredictionTable::score() const {
    return m_score.rows() > 0 ? std::optional(m_score.value()) : std::nullopt;
}

std::vector<std::string> PredictionTable::header(bool scores, bool confidence) const {
    std::vector<std::string> names;
    names.reserve(m_targets.size() + 1 + m_classes.size());
    for (const std::string& target : m_targets)
        names.push_back(m_targets.size() == 1 ? "prediction" : "prediction_" + target);
    if (!m_rowNames.empty())
        names.emplace_back(m_forecasts ? "time" : "file");
    if (!m_seriesNames.empty())
        names.emplace_back("series");
    for (Index column = 0; confidence && column < m_confidence.cols(); ++column)
        names.push_back(m_classes.empty() ? concat(column % 2 == 0 ? "lower" : "upper",
                                                   m_targets.size() == 1 ? "" : "_" + m_targets[column / 2])
                                          : "probability_" + m_classes[column]);
    if (scores)
        for (const std::string& name : m_classes)
            names.push_back("score_" + name);
    return names;
}

PredictionTable::Cell PredictionTable::cell(Index row, Index column, bool confidence) const {
    if (column < std::ssize(m_targets))
        return m_classes.empty() ? Cell(m_values(row, column)) : Cell(m_classes[m_decided[row]]);
    column -= std::ssize(m_targets) + Index(!m_rowNames.empty());
    if (column < 0)
        return m_rowNames[row];
    if (!m_seriesNames.empty() && column-- == 0)
        return m_seriesNames[row];
    const Index before = confidence ? m_confidence.cols() : 0;
    return column < before ? m_confidence(row, column) : m_outputs(row, column - before);
}

std::string PredictionTable::csv(bool scores, bool confidence, bool withHeader) const {
    const std::vector<std::string> names = header(scores, confidence);
    CsvWriter out;
    if (withHeader)
        out.row(names);
    for (Index row = 0; row < rows(); ++row) {
        for (Index column = 0; column < std::ssize(names); ++column) {
            const Cell value = cell(row, column, confidence);
            if (const double* number = std::get_if<double>(&value))
                out.number(*number);
            else
                out.text(std::get<std::string>(value));
        }
        out.endRow();
    }
    return out.bytes();
}

} // namespace hebb
