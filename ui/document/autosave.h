#pragma once

#include "ui/document/job_runner.h"

#include <QLockFile>

namespace hebb {

class Document;
class ProjectSession;

/// Keeps a copy of unsaved work in a folder, and removes it when the work is saved or given up. A copy whose lock no
/// living process holds was left by a crash.
class Autosave : public QObject {
    Q_OBJECT
public:
    Autosave(Document& document, ProjectSession& session, const QString& folder, QObject* parent = nullptr);
    ~Autosave() override;

    /// The newest copy that a crash has left, or nothing.
    [[nodiscard]] QString leftBehind() const;

private:
    void follow();
    void write();
    void discard();

    Document& m_document;
    ProjectSession& m_session;
    QString m_folder;
    QString m_path;
    std::unique_ptr<QLockFile> m_lock;
    QTimer m_delay;
    JobRunner m_writer;
};

} // namespace hebb
