#pragma once

#include "core/io/store/project_data.h"
#include "ui/document/job_runner.h"

namespace hebb {

class Document;

/// Ties a document to its file: opening, saving, finding its data, and knowing whether anything is unsaved. All work
/// is done in the background, and failures are the document's problems.
class ProjectSession : public QObject {
    Q_OBJECT
public:
    explicit ProjectSession(Document& document, QObject* parent = nullptr);

    /// Empty until it is first saved.
    [[nodiscard]] const QString& path() const { return m_path; }
    /// Merely opening data in a new project is no work to lose.
    [[nodiscard]] bool modified() const;
    [[nodiscard]] bool saving() const { return m_saver.state() != JobRunner::State::Idle; }

    void startAfresh();
    /// If it fails, the project before stays. An autosave opens as the unsaved state of the project that it is of.
    void open(const QString& path, bool autosave = false);
    /// `then` is called once the file is safely written.
    void save(const QString& path, const std::function<void()>& then = {});
    /// Calls it now, or when the save in progress has ended.
    void afterSaving(const std::function<void()>& then);

    [[nodiscard]] const std::vector<DataProblem>& dataProblems() const { return m_problems; }
    void relocate(const std::string& from, const std::string& to);

signals:
    /// Something that is saved has changed, or a save has ended.
    void changed();
    void opened(const QString& path);
    void dataSearched();

private:
    void begin(const Project& project, const QString& path);
    void search(const Project& project);

    Document& m_document;
    QString m_path;
    std::optional<std::vector<std::string>> m_saved; ///< The fingerprint of what is in the file.
    std::weak_ptr<const Dataset> m_savedData;
    std::vector<DataProblem> m_problems;
    JobRunner m_opener;
    JobRunner m_saver;
};

} // namespace hebb
