#pragma once

#include <QWidget>

class QLabel;
class QListWidget;

namespace hebb {

class Document;

/// Every run with its score. Selecting one brings its plots back; selecting two overlays them and names what differs.
class HistoryPanel : public QWidget {
    Q_OBJECT
public:
    explicit HistoryPanel(Document& document, QWidget* parent = nullptr);

private:
    void showRuns();
    void showSelection();
    void takeSelection();

    Document& m_document;
    QListWidget* m_list;
    QLabel* m_details;
};

} // namespace hebb
