#include "ui/pages/compare/study_runner.h"

#include "core/base/error.h"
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
            m_notes.append(tr("%1 failed: %2").arg(QString::fromStdString(study().parts[m_part].name), message));
            endPart();
        });
        connect(&jobs, &JobRunner::stopped, this, [this, phase] {
            if (m_phase != phase)
                return;
            m_phase = Phase::Idle;
            m_progress = tr("The study was stopped. Start it again with the same results folder, and it resumes.");
            emit statusChanged();
        });
    };
    follow(document.loader(), Phase::Reading, [this] { runPart(); });
    follow(document.runner(), Phase::Running, [this] {
        m_results.push_back({study().parts[m_part], m_document.runs().back()->result});
        endPart();
    });
}

QString StudyRunner::status() const {
    return (QStringList(m_progress) + m_notes).join(' ').trimmed();
}

void StudyRunner::start(StudyRequest request) {
    m_document.runner().stop();
    m_request = std::move(request);
    m_results.clear();
    m_notes.clear();
    std::erase_if(m_request.study.parts, [this](const StudyPart& part) {
        if (part.source.empty())
            m_notes.append(QString::fromStdString(describeMissing(part)));
        return part.source.empty();
    });
    m_part = 0;
    nextPart();
}

void StudyRunner::nextPart() {
    m_phase = Phase::Idle;
    if (m_part == study().parts.size())
        return finish();
    const StudyPart& part = study().parts[m_part];
    m_document.openData(part.source, settingsOf(part, m_request.changes).read);
    m_phase = Phase::Reading;
    m_progress = QString::fromStdString(
        concat(study().title, ": ", part.name, ", ", m_part + 1, " of ", study().parts.size(), "."));
    emit statusChanged();
}

void StudyRunner::runPart() {
    m_document.editSettings(settingsOf(study().parts[m_part], m_request.changes), tr("Settings of a study"));
    m_document.startRun(study().stages, studyCells(m_request.outputFolder));
    m_phase = Phase::Running;
}

void StudyRunner::endPart() {
    ++m_part;
    nextPart();
}

void StudyRunner::finish() {
    m_progress.clear();
    try {
        if (!m_results.empty()) {
            const QString folder = QString::fromStdString(m_request.outputFolder);
            writeStudyTable(studyTable(study(), m_results), m_request.outputFolder);
            exportCharts({studyChart(study(), m_results)}, folder);
            m_progress = tr("The study is done. Its figure and table are in %1.").arg(folder);
        }
    } catch (const InputError& error) {
        m_notes.append(error.what());
    }
    emit statusChanged();
    emit finished();
}

} // namespace hebb
