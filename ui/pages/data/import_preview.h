#pragma once

#include "core/data/dataset.h"
#include "core/data/read_options.h"

#include <QWidget>

class QListWidget;
class QTableWidget;

namespace hebb {

/// What a column can be used as, in the order of the preview's menus.
enum class ColumnUse { Numbers, Categories, Target, Group, LeftOut };

/// The options that give a column of a data set, as it was read, another use.
[[nodiscard]] ReadOptions withColumnUse(ReadOptions options, const Reading& reading, int column, ColumnUse use);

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
