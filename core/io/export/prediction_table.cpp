#include "core/io/export/prediction_table.h"

#include "core/base/error.h"
#include "core/io/export/csv_writer.h"

namespace hebb {

PredictionTable::PredictionTable(const Model& model)
    : m_classes(model.schema.classes), m_targets(model.schema.targets) {
    if (model.schema.task == Task::None)
        throw InputError("The model was learned without a target, so it has nothing to predict.");
}

PredictionTable::PredictionTable(const Model& model, const Dataset& data, const Control& control)
    : PredictionTable(model) {
    const Rows rows = rowRange(0, data.rows());
    setRows(data, rows, predict(model, data, rows, control));
}

Score PredictionTable::write(const Model& model, const Dataset& data, bool scores, const Control& control,
                             const std::function<void(std::string_view)>& out) {
    PredictionTable part(model);
    predictInParts(model, model.readout, data, rowRange(0, data.rows()), control,
                   [&](RowSpan rows, const MatrixD& outputs) {
                       part.setRows(data, rows, outputs);
                       out(part.csv(scores, rows.front() == 0));
                   });
    return part.m_score;
}

void PredictionTable::setRows(const Dataset& data, RowSpan rows, MatrixD outputs) {
    m_outputs = std::move(outputs);
    m_rowNames.clear();
    m_scoredRows.clear();
    std::vector<Index> places;
    for (Index place = 0; place < std::ssize(rows); ++place) {
        if (!data.rowNames.empty())
            m_rowNames.push_back(data.rowNames[rows[place]]);
        if (data.hasTarget(rows[place])) {
            m_scoredRows.push_back(rows[place]);
            places.push_back(place);
        }
    }
    if (!places.empty())
        m_score.add(Targets::of(data, m_scoredRows), MatrixD(m_outputs(places, Eigen::indexing::all)));
}

std::optional<double> PredictionTable::score() const {
    return m_score.rows() > 0 ? std::optional(m_score.value()) : std::nullopt;
}

std::vector<std::string> PredictionTable::header(bool scores) const {
    std::vector<std::string> names;
    names.reserve(m_targets.size() + 1 + m_classes.size());
    for (const std::string& target : m_targets)
        names.push_back(m_targets.size() == 1 ? "prediction" : "prediction_" + target);
    if (!m_rowNames.empty())
        names.emplace_back("file");
    if (scores)
        for (const std::string& name : m_classes)
            names.push_back("score_" + name);
    return names;
}

PredictionTable::Cell PredictionTable::cell(Index row, Index column) const {
    if (column < std::ssize(m_targets))
        return m_classes.empty() ? Cell(m_outputs(row, column)) : Cell(m_classes[predictedClass(m_outputs, row)]);
    column -= std::ssize(m_targets) + Index(!m_rowNames.empty());
    return column < 0 ? Cell(m_rowNames[row]) : Cell(m_outputs(row, column));
}

std::string PredictionTable::csv(bool scores, bool withHeader) const {
    const std::vector<std::string> names = header(scores);
    CsvWriter out;
    if (withHeader)
        out.row(names);
    for (Index row = 0; row < rows(); ++row) {
        for (Index column = 0; column < std::ssize(names); ++column) {
            const Cell value = cell(row, column);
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
