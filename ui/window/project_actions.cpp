#include "ui/window/project_actions.h"

#include "core/io/store/project_file.h"
#include "ui/document/autosave.h"
#include "ui/document/document.h"
#include "ui/document/project_session.h"
#include "ui/results/option_words.h"
#include "ui/widgets/question.h"
#include "ui/widgets/save_dialogs.h"
#include "ui/window/recent_files.h"

#include <QCloseEvent>
#include <QDateTime>
#include <QFileDialog>
#include <QMenu>

namespace hebb {
namespace {

const char* const recentProjectsKey = "recentProjects";

QString projectFilter() {
    return QObject::tr("Hebbench project (*.%1)").arg(QString::fromUtf8(projectSuffix));
}

void askForExisting(QWidget* window, const QString& title, const QString& folder, const QString& filter,
                    QFileDialog::FileMode mode, const std::function<void(const QString&)>& chosen) {
    auto* dialog = new QFileDialog(window, title, folder, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QFileDialog::fileSelected, window, chosen, Qt::QueuedConnection);
    dialog->open();
}

} // namespace

ProjectActions::ProjectActions(Document& document, QWidget* window)
    : QObject(window), m_document(document), m_window(window), m_session(new ProjectSession(document, this)) {
    connect(m_session, &ProjectSession::changed, this, &ProjectActions::showState);
    connect(m_session, &ProjectSession::opened, this, &ProjectActions::remember);
    connect(m_session, &ProjectSession::dataSearched, this, &ProjectActions::showDataProblems);
    window->installEventFilter(this);
    showState();
}

void ProjectActions::addActionsTo(QMenu& menu) {
    const auto add = [&](const char* name, const QString& text, const QKeySequence& key,
                         const std::function<void()>& act) {
        QAction* action = menu.addAction(text, key, this, act);
        action->setObjectName(name);
        return action;
    };
    add("newProject", tr("&New Project"), QKeySequence::New,
        [this] { whenWorkIsSafe([this] { m_session->startAfresh(); }); });
    add("openProject", tr("Open &Project…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, [this] { browse(); });
    addRecentMenu(menu, tr("Recen&t Projects"), recentProjectsKey, [this](const QString& path) { open(path); });
    add("saveProject", tr("&Save Project"), QKeySequence::Save, [this] { save(); });
    add("saveProjectAs", tr("Save Project &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { saveAs(); });
    m_locate = add("locateData", tr("Locate M&issing Data…"), {}, [this] { showDataProblems(); });
    m_locate->setEnabled(false);
}

void ProjectActions::open(const QString& path) {
    whenWorkIsSafe([this, path] { m_session->open(path); });
}

void ProjectActions::startAutosave(const QString& folder, bool offerRecovery) {
    const auto* autosave = new Autosave(m_document, *m_session, folder, this);
    if (const QString left = autosave->leftBehind(); offerRecovery && !left.isEmpty())
        offerToRecover(left);
}

void ProjectActions::offerToRecover(const QString& path) {
    ask(m_window, "recovery", tr("Recover work"),
        tr("Hebbench ended with unsaved work, of which it kept a copy on %1.")
            .arg(QLocale().toString(QFileInfo(path).lastModified(), "d MMMM yyyy, HH:mm")),
        {{"recover", tr("&Recover"), [this, path] { m_session->open(path, true); }},
         {"discard", tr("&Delete the Copy"), [path] { QFile::remove(path); }},
         {"cancel", tr("Not Now")}});
}

bool ProjectActions::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::Close || std::exchange(m_mayClose, false) ||
        !(m_session->modified() || m_session->saving() ||
          std::ranges::any_of(m_others, [](const OtherWork& work) { return work.unsaved(); })))
        return false;
    event->ignore();
    std::function<void()> close = [this] {
        m_mayClose = true;
        m_window->close();
    };
    for (const OtherWork& work : m_others)
        close = [whenSafe = work.whenSafe, close] { whenSafe(close); };
    whenWorkIsSafe(close);
    return true;
}

void ProjectActions::whenWorkIsSafe(const std::function<void()>& then) {
    m_session->afterSaving([this, then] {
        if (!m_session->modified())
            return then();
        ask(m_window, "unsavedWork", tr("Unsaved work"), tr("This project has changes that are not saved."),
            {{"save", tr("&Save"), [this, then] { save(then); }},
             {"discard", tr("&Discard"), then},
             {"cancel", tr("Cancel")}});
    });
}

void ProjectActions::save(const std::function<void()>& then) {
    if (m_session->path().isEmpty())
        saveAs(then);
    else
        m_session->save(m_session->path(), then);
}

void ProjectActions::saveAs(const std::function<void()>& then) {
    const QFileInfo file(m_session->path());
    const QString stem = m_session->path().isEmpty() ? "project" : file.dir().filePath(file.completeBaseName());
    askForSavePath(m_window, tr("Save project"), stem, {projectFilter()}, [this, then](const QString& path) {
        m_session->save(path, [this, then] {
            remember();
            if (then)
                then();
        });
    });
}

void ProjectActions::browse() {
    askForExisting(m_window, tr("Open project"), recentFolder(recentProjectsKey),
                   projectFilter() + ";;" + tr("All files (*)"), QFileDialog::ExistingFile,
                   [this](const QString& path) { open(path); });
}

void ProjectActions::remember() {
    rememberRecent(recentProjectsKey, m_session->path());
}

void ProjectActions::showState() {
    QString name = m_session->path().isEmpty() ? tr("Untitled") : QFileInfo(m_session->path()).completeBaseName();
    m_window->setWindowTitle(name.replace("[*]", "[*][*]") + "[*]" + (m_session->saving() ? tr(" (saving)") : "") +
                             " – Hebbench");
    m_window->setWindowModified(m_session->modified());
}

void ProjectActions::showDataProblems() {
    const std::vector<DataProblem>& problems = m_session->dataProblems();
    m_locate->setEnabled(!problems.empty());
    if (problems.empty())
        return;
    QStringList messages;
    for (const DataProblem& problem : problems)
        messages.append(withLabels(QString::fromStdString(problem.message)));
    emit m_document.problem(messages.join(' ') + ' ' + tr("File > Locate Missing Data finds it again."));
    const std::string path = problems.front().path;
    ask(m_window, "missingData", tr("Missing or changed data"),
        messages.front() + "\n\n" +
            tr("The runs and their figures are here all the same. To repeat or continue them, show where the data is."),
        {{"locateFile", tr("Locate &File…"), [this, path] { locate(path, false); }},
         {"locateFolder", tr("Locate F&older…"), [this, path] { locate(path, true); }},
         {"cancel", tr("Not Now")}});
}

void ProjectActions::locate(const std::string& path, bool folder) {
    askForExisting(m_window, tr("Locate %1").arg(QFileInfo(QString::fromStdString(path)).fileName()),
                   QFileInfo(m_session->path()).path(), {}, folder ? QFileDialog::Directory : QFileDialog::ExistingFile,
                   [this, path](const QString& found) { m_session->relocate(path, found.toStdString()); });
}

} // namespace hebb
