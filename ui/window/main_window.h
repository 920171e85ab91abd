#pragma once

#include <QMainWindow>

#include <memory>

class QTabWidget;

namespace hebb {

class DataOpener;
class Document;
class EvaluatePage;
class HelpWindow;
class LessonsPage;
class ProjectActions;
class SetupPanel;
class WindowLayout;

/// Assembles the panels, pages and menus around one document.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(Document& document, QWidget* parent = nullptr);
    ~MainWindow() override;

    /// Turns to the Lessons page, with a bundled lesson or a lesson file open.
    void showLesson(const QString& nameOrPath);
    /// Reads a saved model in the background, and turns to the Evaluate page.
    void openModel(const std::string& path);
    /// Opens a project, a model or a lesson file. False if it is none of these.
    bool openOwnFile(const std::string& path);
    /// Takes up the layout that the user left, and keeps it for the next start.
    void rememberLayout(bool withPage);
    [[nodiscard]] ProjectActions& projects() { return *m_projects; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    [[nodiscard]] QWidget* makeSidebar();
    void addPages();
    int addPage(QWidget* page, const QString& title, const char* manualPage);
    /// A lesson takes the whole window, so these are hidden while one is shown.
    void addLessons(const QList<QWidget*>& workbench);
    void addFileMenu();
    void addEditMenu();
    void addAppearanceMenu(QMenu& parent);
    void addHelpMenu();
    void exportFigures();
    void showHelp(const QString& manualPage);

    Document& m_document;
    DataOpener* m_opener;
    ProjectActions* m_projects;
    QTabWidget* m_pages;
    SetupPanel* m_setup = nullptr;
    EvaluatePage* m_evaluate = nullptr;
    QWidget* m_learn = nullptr;
    LessonsPage* m_lessons = nullptr;
    std::unique_ptr<HelpWindow> m_help; ///< Not a child, which would always lie on top of this window.
    WindowLayout* m_layout = nullptr;
};

} // namespace hebb
