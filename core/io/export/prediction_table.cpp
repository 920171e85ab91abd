#include "core/io/export/prediction_table.h"

#include "core/base/error.h"
#include "core/data/steps.h"
#include "core/data/timeline.h"
#include "core/io/export/csv_writer.h"
#include "core/io/files/names.h"
#include "core/model/confidence.h"

#include <cmath>
#include <ranges>

namespace hebb {

OwnUnits::OwnUnits(const Schema& schema, Index target) : m_name(schema.targets[target]) {
    if (!schema.reading || schema.task != Task::Regression)
        return;
    std::string column = m_name;
    for (const std::string& text : std::views::reverse(schema.reading->steps)) {
        const DataStep step(text);
        if (folded(step.result()) != folded(column))
            continue;
        if (step.kind == DataStep::Derive)
            break;
        column = step.column;
        if (step.kind == DataStep::Log) {
            m_name = column;
            m_offsets.push_back(step.numbers.empty() ? 0 : step.numbers[0]);
        }
    }
}

double OwnUnits::operator()(double value) const {
    for (const double offset : m_offsets)
        value = std::exp(value) - offset;
    return value;
}

MatrixD inOwnUnits(const Schema& schema, MatrixD values) {
    for (Index target = 0; schema.task == Task::Regression && target < values.cols(); ++target) {
        const OwnUnits own(schema, target);
        for (double& value : values.col(target))
            value = own(value);
    }
    return values;
}

PredictionTable::PredictionTable(const Model& model, double level)
    : m_classes(model.schema.classes), m_level(level), m_forecasts(model.schema.forecast.has_value()) {
    if (model.schema.task == Task::None)
        throw InputError("The model was learned without a target, so it has nothing to predict.");
    m_targets.reserve(model.schema.targets.size());
    for (Index target = 0; target < std::ssize(model.schema.targets); ++target)
        m_targets.emplace_back(model.schema, target);
}

PredictionTable::PredictionTable(const Model& model, const Dataset& data, const Control& control, double level)
    : PredictionTable(model, level) {
    const Rows rows = rowRange(0, data.rows());
    setRows(model, data, rows, predict(model, data, rows, control), model.calibration != nullptr);
}

Score PredictionTable::write(const Model& model, const Dataset& data, bool scores, const Control& control,
                             const std::function<void(std::string_view)>& out, bool confidence, double level,
                             int first) {
    PredictionTable part(model, level);
    predictInParts(model, model.readout, data, rowRange(first, data.rows()), control,
                   [&](RowSpan rows, const MatrixD& outputs) {
                       part.setRows(model, data, rows, outputs, confidence);
                       out(part.csv(scores, confidence, rows.front() == first));
                   });
    return part.m_score;
}

void PredictionTable::setRows(const Model& model, const Dataset& data, RowSpan rows, MatrixD outputs, bool confidence) {
    m_outputs = std::move(outputs);
    if (m_classes.empty())
        m_values = withAnchors(data, rows, m_outputs);
    if (m_forecasts) // Rounded, to undo the error of taking off the anchor and the logarithm.
        m_actual = inOwnUnits(model.schema, withAnchors(data, rows, data.targets(rows, Eigen::indexing::all)))
                       .unaryExpr([](double value) { return parseNumber(roundedNumber(value, 12)).value_or(NAN); });
    if (!m_classes.empty())
        m_decided = decidedClasses(model, m_outputs);
    if (confidence && !m_classes.empty()) {
        m_confidence = probabilities(model, m_outputs);
    } else if (confidence) {
        Intervals ends = intervals(model, data, rows, m_outputs, m_level);
        for (MatrixD* end : {&ends.lower, &ends.upper})
            *end = inOwnUnits(model.schema, withAnchors(data, rows, std::move(*end)));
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
    const auto ofTarget = [this](const char* kind, Index target) {
        return m_targets.size() == 1 ? kind : concat(kind, "_", m_targets[target].name());
    };
    for (Index target = 0; target < std::ssize(m_targets); ++target)
        names.push_back(ofTarget("prediction", target));
    if (!m_rowNames.empty())
        names.emplace_back(m_forecasts ? "time" : "file");
    if (!m_seriesNames.empty())
        names.emplace_back("series");
    for (Index column = 0; confidence && column < m_confidence.cols(); ++column)
        names.push_back(m_classes.empty() ? ofTarget(column % 2 == 0 ? "lower" : "upper", column / 2)
                                          : "probability_" + m_classes[column]);
    if (scores)
        for (const std::string& name : m_classes)
            names.push_back("score_" + name);
    for (Index target = 0; target < m_actual.cols(); ++target)
        names.push_back(ofTarget("actual", target));
    return names;
}

PredictionTable::Cell PredictionTable::cell(Index row, Index column, bool confidence) const {
    if (column < std::ssize(m_targets))
        return m_classes.empty() ? Cell(m_targets[column](m_values(row, column))) : Cell(m_classes[m_decided[row]]);
    column -= std::ssize(m_targets) + Index(!m_rowNames.empty());
    if (column < 0)
        return m_rowNames[row];
    if (!m_seriesNames.empty() && column-- == 0)
        return m_seriesNames[row];
    const Index before = confidence ? m_confidence.cols() : 0;
    if (column < before)
        return m_confidence(row, column);
    const double value = (m_forecasts ? m_actual : m_outputs)(row, column - before);
    return std::isnan(value) ? Cell("") : Cell(value);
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
