#include "ui/pages/evaluate/prediction_model.h"

#include "core/explore/row_sets.h"
#include "ui/pages/evaluate/model_session.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace hebb {
namespace {

/// Numbers stand for themselves, and texts for their rank, in which labels such as 9 and 10 go by value.
std::vector<double> sortKeysOf(const PredictionTable& table, int column) {
    std::vector<double> keys(table.rows(), NAN);
    std::map<std::pair<double, std::string>, Rows> texts;
    for (int row = 0; row < table.rows(); ++row) {
        const PredictionTable::Cell cell = table.cell(row, column, true);
        if (const double* number = std::get_if<double>(&cell))
            keys[row] = *number;
        else if (const auto& text = std::get<std::string>(cell); !text.empty())
            texts[{std::fmin(parseNumber(text).value_or(INFINITY), INFINITY), text}].push_back(row);
    }
    for (double rank = 0; const auto& [text, rows] : texts) {
        for (const int row : rows)
            keys[row] = rank;
        ++rank;
    }
    return keys;
}

} // namespace

void PredictionModel::setRows(std::shared_ptr<const NewRows> rows) {
    m_sorting.stop();
    beginResetModel();
    m_order.clear();
    m_rows = std::move(rows);
    m_header = m_rows ? m_rows->table.header(true, true) : std::vector<std::string>();
    endResetModel();
}

void PredictionModel::sort(int column, Qt::SortOrder order) {
    if (column < 0 || column >= columnCount())
        return setRows(m_rows);
    m_sorting.start([this, column, order, rows = m_rows](const Job&) -> Delivery {
        return [this, sorted = sortedBy(rowRange(0, int(rows->table.rows())), sortKeysOf(rows->table, column),
                                        order == Qt::DescendingOrder)] {
            beginResetModel();
            m_order = sorted;
            endResetModel();
        };
    });
}

TableSpec PredictionModel::spec() const {
    TableSpec table{"predictions", tr("Predictions"), {tr("row")}};
    for (const std::string& name : m_header)
        table.header << QString::fromStdString(name);
    for (int place = 0; place < rowCount(); ++place) {
        std::vector<TableCell>& row = table.rows.emplace_back(1, sampleAt(place) + 1);
        for (int column = 0; column < columnCount(); ++column) {
            const PredictionTable::Cell cell = m_rows->table.cell(sampleAt(place), column, true);
            const double* number = std::get_if<double>(&cell);
            row.push_back(number ? TableCell(*number) : QString::fromStdString(std::get<std::string>(cell)));
        }
    }
    return table;
}

int PredictionModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_rows ? 0 : int(m_rows->table.rows());
}

int PredictionModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(m_header.size());
}

QVariant PredictionModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::TextAlignmentRole))
        return {};
    const PredictionTable::Cell cell = m_rows->table.cell(sampleAt(index.row()), index.column(), true);
    const double* number = std::get_if<double>(&cell);
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (number ? Qt::AlignRight : Qt::AlignLeft));
    if (!number)
        return QString::fromStdString(std::get<std::string>(cell));
    return m_rows->model->schema.task == Task::Classification ? QString::number(*number, 'f', 3)
                                                              : QString::fromStdString(roundedNumber(*number, 6));
}

QVariant PredictionModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole && section >= 0 && section < columnCount())
        return QString::fromStdString(m_header[section]);
    if (orientation == Qt::Vertical && role == Qt::DisplayRole && section >= 0 && section < rowCount())
        return sampleAt(section) + 1;
    return QAbstractTableModel::headerData(section, orientation, role);
}

} // namespace hebb
