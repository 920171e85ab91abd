#pragma once

#include <QMainWindow>

class QTabWidget;

namespace hebb {

class DataOpener;
class Document;
class EvaluatePage;
class ProjectActions;
class LessonsPage;

/// Assembles the panels, pages and menus around one document.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(Document& document, QWidget* parent = nullptr);

    /// Turns to the Lessons page, with a bundled lesson or a lesson file open.
    void showLesson(const QString& nameOrPath);
    /// Reads a saved model in the background, and turns to the Evaluate page.
    void openModel(const std::string& path);
    [[nodiscard]] ProjectActions& projects() { return *m_projects; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPages();
    /// A lesson takes the whole window, so these are hidden while one is shown.
    void addLessons(const QList<QWidget*>& workbench);
    void addFileMenu();
    void addEditMenu();
    void exportFigures();
    void showAbout();

    Document& m_document;
    DataOpener* m_opener;
    ProjectActions* m_projects;
    QTabWidget* m_pages;
    EvaluatePage* m_evaluate = nullptr;
    LessonsPage* m_lessons = nullptr;
};

} // namespace hebb
