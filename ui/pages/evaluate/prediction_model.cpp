#include "ui/pages/evaluate/prediction_model.h"

#include "ui/pages/evaluate/model_session.h"

namespace hebb {

void PredictionModel::setRows(std::shared_ptr<const NewRows> rows) {
    beginResetModel();
    m_rows = std::move(rows);
    m_header = m_rows ? m_rows->table.header(true, true) : std::vector<std::string>();
    endResetModel();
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
    const PredictionTable::Cell cell = m_rows->table.cell(index.row(), index.column(), true);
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
    return QAbstractTableModel::headerData(section, orientation, role);
}

} // namespace hebb
