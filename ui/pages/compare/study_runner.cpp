#include "ui/pages/compare/study_runner.h"

#include "core/base/error.h"
#include "core/io/store/cell_store.h"
#include "ui/charts/export/chart_export.h"
#include "ui/document/document.h"
#include "ui/results/study_report.h"

namespace hebb {

StudyRunner::StudyRunner(Document& document, QObject* parent) : QObject(parent), m_document(document) {
    const auto follow = [this](JobRunner& jobs, Phase phase, const std::function<void()>& done) {
        connect(&jobs, &JobRunner::finished, this, [this, phase, done] {
            if (m_phase == phase)
                done();
        });
        connect(&jobs, &JobRunner::failed, this, [this, phase](const QString& message) {
            if (m_phase != phase)
                return;
            m_progress.failPart(message.toStdString());
            nextPart();
        });
        connect(&jobs, &JobRunner::stopped, this, [this, phase] {
            if (m_phase != phase)
                return;
            m_phase = Phase::Idle;
            m_status =
                (hasFolder() ? tr("The study was stopped. Start it again with the same results folder, and it resumes.")
                             : tr("The comparison was stopped."))
                    .toStdString();
            emit statusChanged();
        });
    };
    follow(document.loader(), Phase::Reading, [this] { runPart(); });
    follow(document.runner(), Phase::Running, [this] {
        m_progress.finishPart(m_document.runs().back()->result);
        nextPart();
    });
}

QString StudyRunner::status() const {
    std::string text = m_status;
    for (const StudyProgress::Skip& skip : m_progress.skipped())
        text += concat(" ", skip.message);
    return QString::fromStdString(text).trimmed();
}

void StudyRunner::start(StudyRequest request) {
    m_document.runner().stop();
    m_outputFolder = request.outputFolder;
    try {
        m_progress = StudyProgress(std::move(request.study), std::move(request.changes));
    } catch (const UsageError& error) {
        emit m_document.problem(error.what());
        return;
    }
    nextPart();
}

void StudyRunner::nextPart() {
    m_phase = Phase::Idle;
    if (m_progress.done())
        return finish();
    m_document.openData(m_progress.part().source, m_progress.settings().read);
    m_phase = Phase::Reading;
    m_status = m_progress.position();
    emit statusChanged();
}

void StudyRunner::runPart() {
    m_document.editSettings(m_progress.settings(), tr("Settings of a study"));
    m_document.startRun(study().stages, hasFolder() ? studyCells(m_outputFolder) : temporaryCellFolder());
    m_phase = Phase::Running;
}

void StudyRunner::finish() {
    m_status.clear();
    try {
        if (!results().empty() && hasFolder()) {
            const QString folder = QString::fromStdString(m_outputFolder);
            writeStudyTables(studyTables(study(), results()), m_outputFolder);
            exportCharts(studyCharts(study(), results()), folder);
            m_status = tr("The study is done. Its figure and table are in %1.").arg(folder).toStdString();
        }
    } catch (const InputError& error) {
        m_status = error.what();
    }
    emit statusChanged();
    emit finished();
}

} // namespace hebb
