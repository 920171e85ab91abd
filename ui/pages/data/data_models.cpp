#include "ui/pages/data/data_models.h"

#include "core/io/import/tables/cell_text.h"
#include "ui/theme/parts.h"

#include <QFont>
#include <QFontMetrics>
#include <QGuiApplication>
#include <QPalette>
#include <QRegularExpression>

namespace hebb {
namespace {

int targetsFirst(const Dataset& data, int place) {
    return (place + data.columns()) % variableCount(data);
}

QString numberText(double value, bool date, int digits) {
    if (std::isnan(value))
        return {};
    const bool whole =
        value == std::floor(value) || (std::abs(value) >= std::pow(10, digits) && std::abs(value) < 1e15);
    return QString::fromStdString(date    ? dateText(value)
                                  : whole ? exactNumber(std::round(value))
                                          : roundedNumber(value, digits));
}

/// A long name takes two lines, so that its column is no wider than it must be.
QString asHeading(QString name) {
    constexpr qsizetype longestLine = 20;
    static const QRegularExpression gap("[ _]");
    const qsizetype place = name.size() > longestLine ? name.indexOf(gap, name.size() / 2 - 4) : -1;
    return place < 0 ? name : name.replace(place, int(name[place] == ' '), "\n");
}

QFont boldFont() {
    QFont font;
    font.setBold(true);
    return font;
}

constexpr int rightAligned = Qt::AlignRight | Qt::AlignVCenter;

} // namespace

void SampleModel::setDataset(std::shared_ptr<const Dataset> data, std::function<QString(int)> prediction) {
    beginResetModel();
    m_prediction = std::move(prediction);
    m_data = m_form == Form::Table || (data && data->schema.image) ? std::move(data) : nullptr;
    m_rows.reset();
    m_thumbnails.clear();
    if (m_data)
        m_dates = dateVariables(*m_data);
    m_images = m_data && m_form == Form::Thumbnails ? SampleImages(*m_data) : SampleImages();
    endResetModel();
}

void SampleModel::setRows(std::optional<Rows> rows) {
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

int SampleModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_data ? 0 : m_rows ? int(m_rows->size()) : m_data->rows();
}

int SampleModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_data ? 0
           : m_form == Form::Table     ? variableCount(*m_data) + int(bool(m_prediction))
                                       : 1;
}

int SampleModel::variableAt(int column) const {
    return m_prediction && column == 0 ? -1 : targetsFirst(*m_data, column - int(bool(m_prediction)));
}

QString SampleModel::caption(int sample) const {
    const QString label =
        m_data->schema.targets.empty() ? QString::number(sample + 1) : text(sample, m_data->columns());
    const QString prediction = m_prediction ? m_prediction(sample) : QString();
    return prediction.isEmpty() ? label : label + "\n→ " + prediction;
}

QString SampleModel::text(int sample, int variable) const {
    const double value = variableValue(*m_data, sample, variable);
    const std::vector<std::string>& categories = variableCategories(*m_data, variable);
    if (std::isnan(value))
        return QStringLiteral("?");
    return categories.empty() ? numberText(value, m_dates[variable], 7)
                              : QString::fromStdString(categories[int(value)]);
}

QString SampleModel::description(int sample) const {
    QStringList lines{
        (sample < m_data->rows() - m_data->testRows ? tr("Row %1") : tr("Row %1, of the test split")).arg(sample + 1)};
    if (!m_data->rowNames.empty())
        lines << QString::fromStdString(m_data->rowNames[sample]);
    for (int variable = m_data->columns(); variable < std::min(variableCount(*m_data), m_data->columns() + 5);
         ++variable)
        lines << QString::fromStdString(variableName(*m_data, variable)) + ": " + text(sample, variable);
    if (const QString prediction = m_prediction ? m_prediction(sample) : QString(); !prediction.isEmpty())
        lines << tr("Predicted: %1").arg(prediction);
    return plainToolTip(lines.join(u'\n'));
}

QVariant SampleModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const int sample = sampleAt(index.row());
    const int variable = variableAt(index.column());
    if (m_form == Form::Thumbnails) {
        if (role == Qt::DecorationRole) {
            if (!m_thumbnails.contains(sample))
                m_thumbnails.insert(sample, new QImage(m_images.draw(sample, thumbnailSide)));
            return *m_thumbnails[sample];
        }
        if (role == Qt::DisplayRole)
            return caption(sample);
        if (role == Qt::SizeHintRole)
            return QSize(thumbnailSide + 6,
                         thumbnailSide + 8 + (m_prediction ? 2 : 1) * QFontMetrics(QFont()).height());
        return role == Qt::ToolTipRole ? description(sample) : QVariant();
    }
    if (variable < 0 && role == Qt::TextAlignmentRole && m_data->schema.task == Task::Regression)
        return rightAligned;
    if (variable < 0)
        return role == Qt::DisplayRole ? m_prediction(sample) : QVariant();
    if (role == Qt::DisplayRole)
        return text(sample, variable);
    if (role == Qt::TextAlignmentRole && variableCategories(*m_data, variable).empty())
        return rightAligned;
    if (role == Qt::ForegroundRole && std::isnan(variableValue(*m_data, sample, variable)))
        return QGuiApplication::palette().color(QPalette::Disabled, QPalette::Text);
    return {};
}

QVariant SampleModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (section < 0 || section >= (orientation == Qt::Vertical ? rowCount() : columnCount()))
        return {};
    if (orientation == Qt::Vertical) {
        if (role == Qt::DisplayRole)
            return sampleAt(section) + 1;
        return role == Qt::ToolTipRole ? description(sampleAt(section)) : QVariant();
    }
    const int variable = variableAt(section);
    const bool target = variable >= m_data->columns();
    const auto name = [&] {
        return variable < 0 ? tr("Predicted") : QString::fromStdString(variableName(*m_data, variable));
    };
    if (role == Qt::TextAlignmentRole)
        return (variable < 0 ? m_data->schema.task == Task::Regression : variableCategories(*m_data, variable).empty())
                   ? rightAligned
                   : int(Qt::AlignLeft | Qt::AlignVCenter);
    if (role == Qt::DisplayRole)
        return asHeading(name());
    if (role == Qt::ToolTipRole)
        return plainToolTip(target ? tr("%1 (target)").arg(name()) : name());
    return role == Qt::FontRole && target ? boldFont() : QVariant();
}

void ColumnModel::setSummary(std::shared_ptr<const Dataset> data, std::shared_ptr<const Summary> summary) {
    beginResetModel();
    m_data = std::move(data);
    m_summary = std::move(summary);
    if (m_data)
        m_dates = dateVariables(*m_data);
    endResetModel();
}

int ColumnModel::variableAt(int row) const {
    return targetsFirst(*m_data, row);
}

int ColumnModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_data ? 0 : variableCount(*m_data);
}

int ColumnModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 7;
}

QVariant ColumnModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const int variable = variableAt(index.row());
    if (role == Qt::TextAlignmentRole && index.column() > 1)
        return rightAligned;
    if (role == Qt::FontRole && index.column() == 0 && variable >= m_data->columns())
        return boldFont();
    if (role == Qt::ToolTipRole)
        return plainToolTip(data(index, Qt::DisplayRole).toString());
    if (role != Qt::DisplayRole)
        return {};
    const ColumnSummary& column = m_summary->of(variable);
    const std::size_t categories = variableCategories(*m_data, variable).size();
    const bool date = m_dates[variable];
    switch (index.column()) {
    case 0:
        return QString::fromStdString(variableName(*m_data, variable));
    case 1:
        return column.constant() ? tr("constant")
               : categories > 0  ? tr("%1 values").arg(categories)
               : date            ? tr("date")
                                 : tr("number");
    case 2:
        return QString::number(column.missing);
    default:
        const double value = std::array{column.mean, column.deviation, column.least, column.most}[index.column() - 3];
        return categories > 0 ? QString()
                              : numberText(date ? std::floor(value) : value, date && index.column() != 4, 4);
    }
}

QVariant ColumnModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return section > 1 ? rightAligned : int(Qt::AlignLeft | Qt::AlignVCenter);
    if (orientation == Qt::Vertical || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Column"), tr("Type"), tr("Missing"), tr("Mean"), tr("SD"), tr("Min"), tr("Max")}.value(
        section);
}

} // namespace hebb
