#include "ui/pages/data/import_preview.h"

#include "core/data/summary.h"
#include "ui/pages/data/data_models.h"
#include "ui/results/option_words.h"
#include "ui/theme/parts.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QListWidget>
#include <QTableWidget>

#include <numeric>

namespace hebb {
namespace {

ColumnUse useOf(const SourceColumn& column) {
    switch (column.role) {
    case ColumnRole::Input:
        return column.type == ColumnType::Category ? ColumnUse::Categories : ColumnUse::Numbers;
    case ColumnRole::Target:
        return ColumnUse::Target;
    case ColumnRole::Group:
        return ColumnUse::Group;
    default:
        return ColumnUse::LeftOut;
    }
}

/// Of a wide table, those at both ends, where targets and ids are.
std::vector<int> shownColumns(int count) {
    constexpr int most = 60;
    std::vector<int> columns(std::min(count, most));
    std::iota(columns.begin(), columns.end(), 0);
    if (count > most)
        std::iota(columns.end() - 10, columns.end(), count - 10);
    return columns;
}

} // namespace

ImportPreview::ImportPreview(bool usesCanChange, QWidget* parent)
    : QWidget(parent), m_usesCanChange(usesCanChange), m_table(new QTableWidget), m_images(new QListWidget) {
    m_table->setObjectName("previewTable");
    m_table->setAccessibleName(tr("The first rows of the file"));
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_images->setObjectName("previewImages");
    m_images->setAccessibleName(tr("Some of the images"));
    m_images->setViewMode(QListView::IconMode);
    m_images->setMovement(QListView::Static);
    m_images->setResizeMode(QListView::Adjust);
    m_images->setIconSize({SampleModel::thumbnailSide, SampleModel::thumbnailSide});
    m_images->setGridSize(m_images->iconSize() + QSize(12, 8 + fontMetrics().height()));
    m_images->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_images, 1);
    layout->addWidget(m_table, 1);
}

void ImportPreview::setDataset(const Dataset& dataset) {
    m_table->setVisible(!dataset.schema.image || !dataset.schema.fileColumns.empty());
    m_images->setVisible(dataset.schema.image.has_value());
    showTable(dataset.reading);
    showImages(dataset);
}

void ImportPreview::showTable(const Reading& reading) {
    const std::vector<int> columns = shownColumns(int(reading.columns.size()));
    m_table->setRowCount(int(reading.firstRows.size()) + 1);
    m_table->setColumnCount(int(columns.size()));
    for (int place = 0; place < std::ssize(columns); ++place) {
        const int c = columns[place];
        const SourceColumn& column = reading.columns[c];
        const QString name = QString::fromStdString(column.name);
        m_table->setHorizontalHeaderItem(place, new QTableWidgetItem(name));

        // Menus are kept from one reading to the next, and with them the keyboard's focus.
        auto* use = static_cast<QComboBox*>(m_table->cellWidget(0, place));
        if (!use) {
            use = new QComboBox;
            use->setEnabled(m_usesCanChange);
            use->addItems({tr("Numbers"), tr("Categories"), tr("Target"), tr("Group"), tr("Left out")});
            connect(use, &QComboBox::activated, this,
                    [this, use](int choice) { emit useChosen(use->property("column").toInt(), ColumnUse(choice)); });
            m_table->setCellWidget(0, place, use);
            setTabOrder(place == 0 ? m_table : m_table->cellWidget(0, place - 1), use);
        }
        use->setObjectName(QStringLiteral("use%1").arg(c + 1));
        use->setProperty("column", c);
        use->setAccessibleName(tr("Use of %1").arg(name));
        use->setItemText(0, column.type == ColumnType::Date ? tr("Dates") : tr("Numbers"));
        use->setCurrentIndex(int(useOf(column)));
        use->setToolTip(plainToolTip(column.reason.empty()
                                         ? tr("How column %1 is used").arg(c + 1)
                                         : tr("Left out: %1").arg(withLabels(QString::fromStdString(column.reason)))));
        for (int row = 0; row < std::ssize(reading.firstRows); ++row) {
            auto* item = new QTableWidgetItem(QString::fromStdString(reading.firstRows[row][c]).left(200));
            if (column.role == ColumnRole::LeftOut)
                item->setFlags(Qt::NoItemFlags);
            m_table->setItem(row + 1, place, item);
        }
        m_table->setRowHeight(0, use->sizeHint().height());
        m_table->setColumnWidth(place, std::clamp(fontMetrics().horizontalAdvance(name) + 16, use->sizeHint().width(),
                                                  2 * use->sizeHint().width()));
    }
}

void ImportPreview::showImages(const Dataset& dataset) {
    m_images->clear();
    if (!dataset.schema.image)
        return;
    const SampleImages images(dataset);
    const int count = std::min(dataset.rows(), 48);
    for (int k = 0; k < count; ++k) {
        const int row = int(qint64(k) * dataset.rows() / count);
        const bool labelled = dataset.schema.task == Task::Classification && dataset.hasTarget(row);
        new QListWidgetItem(QPixmap::fromImage(images.draw(row, SampleModel::thumbnailSide)),
                            labelled ? QString::fromStdString(dataset.schema.classes[dataset.labels[row]]) : QString(),
                            m_images);
    }
}

} // namespace hebb
