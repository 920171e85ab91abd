#include "core/io/prediction_table.h"

#include "core/base/error.h"
#include "core/io/csv_writer.h"

namespace hebb {

PredictionTable::PredictionTable(const Model& model, const Dataset& data, const Control& control)
    : m_classes(model.schema.classes), m_targets(model.schema.targets), m_rowNames(data.rowNames),
      m_scoredRows(rowRange(0, data.rows())) {
    if (model.schema.task == Task::None)
        throw InputError("The model was learned without a target, so it has nothing to predict.");
    m_outputs = predict(model, data, m_scoredRows, control);
    std::erase_if(m_scoredRows, [&data](int row) { return !data.hasTarget(row); });
    if (!m_scoredRows.empty())
        m_score = Targets::of(data, m_scoredRows).score(MatrixD(m_outputs(m_scoredRows, Eigen::indexing::all)));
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

std::string PredictionTable::csv(bool scores) const {
    const std::vector<std::string> names = header(scores);
    CsvWriter out;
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
