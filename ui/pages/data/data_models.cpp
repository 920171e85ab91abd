#include "ui/pages/data/data_models.h"

#include "core/base/text.h"
#include "core/data/steps.h"
#include "core/data/timeline.h"
#include "core/io/import/tables/cell_text.h"
#include "ui/theme/parts.h"

#include <QFont>
#include <QFontMetrics>
#include <QGuiApplication>
#include <QPalette>
#include <QRegularExpression>

#include <algorithm>
#include <map>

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

void SampleModel::setRows(std::shared_ptr<const Rows> rows) {
    if (rows == m_rows || !m_data)
        return;
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

std::function<std::vector<double>()> SampleModel::sortKeys(int column) const {
    return [source = m_data, variable = variableAt(column), prediction = m_prediction] {
        const std::vector<std::string>& categories =
            variable < 0 ? source->schema.classes : variableCategories(*source, variable);
        std::vector<std::string> sorted = categories;
        std::ranges::sort(
            sorted, {}, [](const std::string& name) { return std::pair(parseNumber(name).value_or(INFINITY), name); });
        std::map<std::string, double> ranks;
        for (const std::string& name : sorted)
            ranks.emplace(name, ranks.size());
        std::vector<double> keys =
            variable < 0 ? std::vector<double>(source->rows()) : variableValues(*source, variable);
        for (int row = 0; row < source->rows(); ++row) {
            if (variable < 0) {
                const std::string text = prediction(row).toStdString();
                keys[row] = ranks.contains(text) ? ranks[text] : parseNumber(text).value_or(NAN);
            } else if (!categories.empty() && !std::isnan(keys[row])) {
                keys[row] = ranks[categories[size_t(keys[row])]];
            }
        }
        return keys;
    };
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
    const int place = sourceRow(*m_data, sample);
    QStringList lines{(sample < m_data->rows() - m_data->testRows ? tr("Row %1") : tr("Row %1, of the test split"))
                          .arg(place < 0 ? -place : place + 1)};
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
        if (const auto& timeline = m_data->timeline; timeline && role == Qt::DisplayRole) {
            const int sample = sampleAt(section);
            return QString::fromStdString(
                concat(m_data->rowNames[sample],
                       timeline->series.empty() ? "" : " " + timeline->seriesNames[timeline->series[sample]]));
        }
        if (const int place = sourceRow(*m_data, sampleAt(section)); role == Qt::DisplayRole)
            return place < 0 ? QVariant(QStringLiteral("t%1").arg(-place)) : place + 1;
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

void ColumnModel::setSurvey(std::shared_ptr<const Survey> survey) {
    beginResetModel();
    m_survey = std::move(survey);
    endResetModel();
}

int ColumnModel::variableAt(int row) const {
    return targetsFirst(*m_survey->data, row);
}

int ColumnModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_survey ? 0 : variableCount(*m_survey->data);
}

int ColumnModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : Sections;
}

double ColumnModel::number(int variable, int section) const {
    const ColumnSummary& column = m_survey->summary.of(variable);
    if (section == Explains)
        return variable < std::ssize(m_survey->explained) ? 100 * m_survey->explained[variable] : NAN;
    if (section > Missing && !variableCategories(*m_survey->data, variable).empty())
        return NAN;
    return std::array{double(column.missing), column.mean, column.deviation, column.least,
                      column.most}[section - Missing];
}

QVariant ColumnModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Dataset& shown = *m_survey->data;
    const int variable = variableAt(index.row());
    const int section = index.column();
    if (role == Qt::TextAlignmentRole && section > Type)
        return rightAligned;
    if (role == Qt::FontRole && section == Name && variable >= shown.columns())
        return boldFont();
    if (role == Qt::ToolTipRole)
        return plainToolTip(data(index, Qt::DisplayRole).toString());
    if (role != Qt::DisplayRole && role != sortRole)
        return {};
    const bool date = m_survey->dates[variable];
    if (section == Name)
        return QString::fromStdString(variableName(shown, variable));
    if (const std::size_t categories = variableCategories(shown, variable).size(); section == Type)
        return m_survey->summary.of(variable).missing == shown.rows() ? tr("empty")
               : m_survey->summary.of(variable).constant()            ? tr("constant")
               : categories > 0                                       ? tr("%1 values").arg(categories)
               : date                                                 ? tr("date")
                                                                      : tr("number");
    const double value = number(variable, section);
    if (role == sortRole)
        return std::isnan(value) ? -HUGE_VAL : value;
    if (section == Explains)
        return std::isnan(value) ? QString() : QString::number(value, 'f', 1) + u'%';
    return numberText(date ? std::floor(value) : value, date && section != Missing && section != Deviation, 4);
}

QVariant ColumnModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return section > Type ? rightAligned : int(Qt::AlignLeft | Qt::AlignVCenter);
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole && section == Explains)
        return tr("The share of the target's variance that this input explains alone");
    if (orientation == Qt::Vertical || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Column"), tr("Type"), tr("Explains"), tr("Missing"),
                       tr("Mean"),   tr("SD"),   tr("Min"),      tr("Max")}
        .value(section);
}

} // namespace hebb
