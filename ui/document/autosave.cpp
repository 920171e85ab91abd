#include "ui/document/autosave.h"

#include "core/io/store/project_file.h"
#include "ui/document/document.h"
#include "ui/document/project_session.h"

#include <QDir>
#include <QUuid>

namespace hebb {
namespace {

constexpr int delayMilliseconds = 1500;

std::unique_ptr<QLockFile> lockOf(const QString& path) {
    auto lock = std::make_unique<QLockFile>(path + ".lock");
    lock->setStaleLockTime(0); // Only the death of its owner frees it.
    return lock->tryLock() ? std::move(lock) : nullptr;
}

} // namespace

Autosave::Autosave(Document& document, ProjectSession& session, const QString& folder, QObject* parent)
    : QObject(parent), m_document(document), m_session(session), m_folder(folder) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(delayMilliseconds);
    connect(&m_delay, &QTimer::timeout, this, &Autosave::write);
    connect(&session, &ProjectSession::changed, this, &Autosave::follow);
    connect(&session, &ProjectSession::opened, this, [this](const QString& path) {
        if (QFileInfo(path).dir() != QDir(m_folder) || path == m_session.path())
            return;
        discard();
        m_path = path; // The recovered copy stays until a newer one replaces it.
        m_lock = lockOf(path);
    });
    connect(
        &m_writer, &JobRunner::failed, this,
        [this](const QString& message) {
            emit m_document.problem(tr("Unsaved work could not be copied for recovery. %1").arg(message));
        },
        Qt::SingleShotConnection);
}

Autosave::~Autosave() {
    discard();
}

QString Autosave::leftBehind() const {
    for (const QFileInfo& file :
         QDir(m_folder).entryInfoList({"*." + QString::fromUtf8(projectSuffix)}, QDir::Files, QDir::Time))
        if (lockOf(file.filePath()))
            return file.filePath();
    return {};
}

void Autosave::follow() {
    if (!m_session.modified())
        discard();
    else if (!m_delay.isActive())
        m_delay.start();
}

void Autosave::write() {
    if (m_writer.state() != JobRunner::State::Idle)
        return m_delay.start();
    if (m_path.isEmpty()) {
        QDir().mkpath(m_folder);
        m_path = QDir(m_folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + '.' +
                                         QString::fromUtf8(projectSuffix));
        m_lock = lockOf(m_path);
    }
    Project project = m_document.project();
    project.autosaveOf = m_session.path().toStdString();
    m_writer.start([project, path = m_path](const Job& job) -> Delivery {
        saveProject(project, path.toStdString(), job.control);
        if (job.control.stop.stop_requested()) // It was discarded while it was being written.
            QFile::remove(path);
        return {};
    });
}

void Autosave::discard() {
    m_delay.stop();
    m_writer.stop();
    if (!m_path.isEmpty())
        QFile::remove(std::exchange(m_path, {}));
    m_lock.reset();
}

} // namespace hebb
