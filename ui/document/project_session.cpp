#include "ui/document/project_session.h"

#include "core/base/error.h"
#include "core/io/store/project_file.h"
#include "core/study/setting_rules.h"
#include "ui/document/document.h"
#include "ui/results/project_edits.h"

#include <QFileInfo>

namespace hebb {
namespace {

/// Texts that differ whenever two projects do. A run's number stands for its results.
std::vector<std::string> fingerprintOf(Project project, bool withSource) {
    if (!withSource) {
        project.settings.source.clear();
        project.settings.read = {};
        if (changedOptions(modelOptionTable(), project.settings.model, defaultsOf({.fit = true}).model).empty())
            project.settings.model = Document::openingSettings().model; // Opening data is no work to be saved.
    }
    std::vector<std::string> fingerprint{project.settings.source, project.report.title, project.report.notes,
                                         joinList(project.report.figuresLeftOut)};
    for (const Option<Settings>& each : settingsOptionTable())
        fingerprint.push_back(each.get(project.settings));
    fingerprint.push_back(concat(int(project.runOrder)));
    for (const RunPointer& run : project.runs) {
        fingerprint.push_back(concat(run->number, run->result.settings.source, run->result.settings.read.test,
                                     run->result.settings.sweep.against, int(run->starred), run->name));
        for (const auto& [id, values] : run->chartEdits)
            for (const auto& [name, value] : values)
                fingerprint.push_back(concat(id, " ", name, " ", value));
    }
    return fingerprint;
}

} // namespace

ProjectSession::ProjectSession(Document& document, QObject* parent)
    : QObject(parent), m_document(document), m_saved(fingerprintOf(document.project(), false)) {
    for (const auto signal : {&Document::settingsChanged, &Document::dataChanged, &Document::runsChanged,
                              &Document::reportTextChanged, &Document::chartEditsChanged})
        connect(&document, signal, this, &ProjectSession::changed);
    for (const JobRunner* runner : {&m_opener, &m_saver})
        connect(runner, &JobRunner::failed, &document, &Document::problem);
    connect(&m_saver, &JobRunner::failed, this, &ProjectSession::changed);
}

bool ProjectSession::modified() const {
    const Project now = m_document.project();
    return m_saved != fingerprintOf(now, !m_path.isEmpty()) ||
           (now.settings.source.empty() && now.data != m_savedData.lock());
}

void ProjectSession::startAfresh() {
    m_opener.stop();
    begin({.settings = Document::openingSettings()}, {});
}

void ProjectSession::open(const QString& path, bool autosave) {
    m_opener.start([this, file = QFileInfo(path).absoluteFilePath(), autosave](const Job& job) -> Delivery {
        const Project project = loadProjectWithEdits(file.toStdString(), job.control);
        return [this, project, file, autosave] {
            afterSaving([this, project, file, autosave] {
                begin(project, autosave ? QString::fromStdString(project.autosaveOf) : file);
                if (autosave)
                    m_saved.reset();
                emit changed();
                emit opened(file);
            });
        };
    });
}

void ProjectSession::begin(const Project& project, const QString& path) {
    m_path = path;
    m_saved = fingerprintOf(project, !path.isEmpty());
    m_savedData = project.data;
    m_problems.clear();
    m_document.setProject(project);
    search(project);
}

void ProjectSession::search(const Project& project) {
    m_document.loader().start([this, project](const Job& job) -> Delivery {
        Project found = project;
        const std::vector<DataProblem> problems = findData(found, job.control);
        return [this, found, problems] {
            m_problems = problems;
            m_document.takeData(found);
            emit dataSearched();
        };
    });
}

void ProjectSession::relocate(const std::string& from, const std::string& to) {
    Project project = m_document.project();
    relocateData(project, from, to);
    search(project);
}

void ProjectSession::save(const QString& path, const std::function<void()>& then) {
    afterSaving([this, file = QFileInfo(path).absoluteFilePath(), then] {
        m_saver.start([this, project = m_document.project(), file, then](const Job& job) -> Delivery {
            saveProject(project, file.toStdString(), job.control);
            return [this, project, file, then] {
                m_path = file;
                m_saved = fingerprintOf(project, true);
                m_savedData = project.data;
                emit changed();
                if (then)
                    then();
            };
        });
        emit changed();
    });
}

void ProjectSession::afterSaving(const std::function<void()>& then) {
    if (!saving())
        return then();
    // Queued, so that the outcome of that save is known by then.
    connect(
        &m_saver, &JobRunner::stateChanged, this, [this, then] { afterSaving(then); },
        Qt::ConnectionType(Qt::QueuedConnection | Qt::SingleShotConnection));
}

} // namespace hebb
