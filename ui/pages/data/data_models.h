#pragma once

#include "core/data/summary.h"
#include "ui/pages/data/sample_images.h"

#include <QAbstractTableModel>
#include <QCache>

#include <memory>

// Item models that make each cell when it is asked for, so that their size costs nothing.
namespace hebb {

/// A row per sample: either its targets and then its inputs, or its image. A model's prediction may go with it.
class SampleModel : public QAbstractTableModel {
    Q_OBJECT
public:
    static constexpr int thumbnailSide = 64;
    enum class Form { Table, Thumbnails };

    SampleModel(Form form, QObject* parent) : QAbstractTableModel(parent), m_form(form) {}

    void setDataset(std::shared_ptr<const Dataset> data, std::function<QString(int row)> prediction = {});
    /// Shows only these rows, or all.
    void setRows(std::optional<Rows> rows);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] int sampleAt(int row) const { return m_rows ? (*m_rows)[row] : row; }
    /// -1 for the prediction's column.
    [[nodiscard]] int variableAt(int column) const;
    [[nodiscard]] QString caption(int sample) const;
    [[nodiscard]] QString text(int sample, int variable) const;
    [[nodiscard]] QString description(int sample) const;

    Form m_form;
    std::shared_ptr<const Dataset> m_data;
    std::optional<Rows> m_rows;
    std::function<QString(int)> m_prediction;
    SampleImages m_images;
    mutable QCache<int, QImage> m_thumbnails{1000};
    std::vector<bool> m_dates;
};

/// A row per variable, the targets first, with its statistics.
class ColumnModel : public QAbstractTableModel {
    Q_OBJECT
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Both or neither may be null.
    void setSummary(std::shared_ptr<const Dataset> data, std::shared_ptr<const Summary> summary);
    [[nodiscard]] int variableAt(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const Dataset> m_data;
    std::shared_ptr<const Summary> m_summary;
    std::vector<bool> m_dates;
};

} // namespace hebb
