#pragma once

#include <QObject>

#include <functional>
#include <vector>

class QAction;
class QMenu;

namespace hebb {

class Document;
class ProjectSession;

/// What the window does with projects: its menu entries, its title, and the questions before work would be lost.
class ProjectActions : public QObject {
    Q_OBJECT
public:
    /// Work that is no part of a project, but that closing the window would lose as well.
    struct OtherWork {
        std::function<bool()> unsaved;
        std::function<void(const std::function<void()>& then)> whenSafe;
    };

    ProjectActions(Document& document, QWidget* window);

    void addActionsTo(QMenu& menu);
    /// Asks about unsaved work first.
    void open(const QString& path);
    /// Keeps unsaved work in this folder from now on.
    void startAutosave(const QString& folder, bool offerRecovery);
    void protectOnClosing(OtherWork work) { m_others.push_back(std::move(work)); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void whenWorkIsSafe(const std::function<void()>& then);
    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    void browse();
    void remember();
    void showState();
    void showDataProblems();
    void locate(const std::string& path, bool folder);
    void offerToRecover(const QString& path);

    Document& m_document;
    QWidget* m_window;
    ProjectSession* m_session;
    QAction* m_locate = nullptr;
    std::vector<OtherWork> m_others;
    bool m_mayClose = false;
};

} // namespace hebb
