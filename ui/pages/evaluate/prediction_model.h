#pragma once

#include <QAbstractTableModel>

#include <memory>

namespace hebb {

struct NewRows;

/// The table that Save Predictions writes, with all its columns, with each cell made when it is asked for.
class PredictionModel : public QAbstractTableModel {
    Q_OBJECT
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Null empties it.
    void setRows(std::shared_ptr<const NewRows> rows);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const NewRows> m_rows;
    std::vector<std::string> m_header;
};

} // namespace hebb
