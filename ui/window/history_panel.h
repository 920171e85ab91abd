#pragma once

#include "core/study/project.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QListWidgetItem;

namespace hebb {

class Document;

/// Every run as a card. Selecting one brings its plots back; selecting two overlays them and names what differs.
class HistoryPanel : public QWidget {
    Q_OBJECT
public:
    explicit HistoryPanel(Document& document, QWidget* parent = nullptr);

    /// It takes what height the options leave, however long its details are.
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] QWidget* makeSortButton();
    void addRunActions();
    /// Null for the run in progress.
    [[nodiscard]] RunPointer runOf(const QListWidgetItem* item) const;
    void showRuns();
    void showSelection();
    void takeSelection();

    Document& m_document;
    QListWidget* m_list;
    QLabel* m_details;
    QWidget* m_sort;
    int m_liveNumber = 0; ///< Of the run in progress that the list has, or 0.
    int m_shownNumber = 0;
};

} // namespace hebb
