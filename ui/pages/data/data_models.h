#pragma once

#include "core/explore/survey.h"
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
    /// Shows only these rows, or with null all.
    void setRows(std::shared_ptr<const Rows> rows);
    /// Those on show, in their order.
    [[nodiscard]] Rows rows() const { return m_rows ? *m_rows : rowRange(0, rowCount()); }
    [[nodiscard]] int sampleAt(int row) const { return m_rows ? (*m_rows)[row] : row; }
    /// Something to call on any thread for a number for each sample, by which a column sorts.
    [[nodiscard]] std::function<std::vector<double>()> sortKeys(int column) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// -1 for the prediction's column.
    [[nodiscard]] int variableAt(int column) const;
    [[nodiscard]] QString caption(int sample) const;
    [[nodiscard]] QString text(int sample, int variable) const;
    [[nodiscard]] QString description(int sample) const;

    Form m_form;
    std::shared_ptr<const Dataset> m_data;
    std::shared_ptr<const Rows> m_rows;
    std::function<QString(int)> m_prediction;
    SampleImages m_images;
    mutable QCache<int, QImage> m_thumbnails{1000};
    std::vector<bool> m_dates;
};

/// A row per variable, the targets first, with its statistics.
class ColumnModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Section { Name, Type, Explains, Missing, Mean, Deviation, Least, Most, Sections };
    static constexpr int sortRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    /// Null empties it.
    void setSurvey(std::shared_ptr<const Survey> survey);
    [[nodiscard]] int variableAt(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// NaN if it has none.
    [[nodiscard]] double number(int variable, int section) const;

    std::shared_ptr<const Survey> m_survey;
};

} // namespace hebb
