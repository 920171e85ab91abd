#pragma once

#include "core/data/dataset.h"
#include "ui/pages/data/column_choices.h"

#include <QWidget>

class QListWidget;
class QTableWidget;

namespace hebb {

/// The first rows of a file under a menu for the use of each column, and its first images.
class ImportPreview : public QWidget {
    Q_OBJECT
public:
    explicit ImportPreview(bool usesCanChange, QWidget* parent = nullptr);

    void setDataset(const Dataset& dataset);

signals:
    void useChosen(int column, hebb::ColumnUse use);

private:
    void showTable(const Reading& reading);
    void showImages(const Dataset& dataset);

    bool m_usesCanChange;
    QTableWidget* m_table;
    QListWidget* m_images;
};

} // namespace hebb
