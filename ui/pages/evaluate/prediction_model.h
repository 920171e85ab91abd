#pragma once

#include "core/data/dataset.h"
#include "ui/document/job_runner.h"
#include "ui/results/table_spec.h"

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
    /// In the background. A column of -1 restores the order of the file.
    void sort(int column, Qt::SortOrder order) override;
    /// The row of the data that is shown at a place.
    [[nodiscard]] int sampleAt(int place) const { return m_order.empty() ? place : m_order[place]; }
    /// With the rows in the order on show.
    [[nodiscard]] TableSpec spec() const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const NewRows> m_rows;
    std::vector<std::string> m_header;
    Rows m_order; ///< Empty for that of the file.
    JobRunner m_sorting;
};

} // namespace hebb
