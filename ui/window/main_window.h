#pragma once

#include <QMainWindow>

class QTabWidget;

namespace hebb {

class DataOpener;
class Document;

/// Assembles the panels, pages and menus around one document.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(Document& document, QWidget* parent = nullptr);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPages();
    void addFileMenu();
    void addEditMenu();
    void exportFigures();
    void showAbout();

    Document& m_document;
    DataOpener* m_opener;
    QTabWidget* m_pages;
};

} // namespace hebb
