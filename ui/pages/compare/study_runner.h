#pragma once

#include "core/study/study.h"

#include <QObject>

namespace hebb {

class Document;

struct StudyRequest {
    Study study; ///< With its data located.
    OptionValues changes;
    std::string outputFolder; ///< Empty: nothing is written.
};

/// Takes the document through a study. Each data set is opened and run as a user would, so each is a run of the
/// history.
class StudyRunner : public QObject {
    Q_OBJECT
public:
    explicit StudyRunner(Document& document, QObject* parent = nullptr);

    void start(StudyRequest request);
    [[nodiscard]] const Study& study() const { return m_progress.study(); }
    [[nodiscard]] const std::vector<PartResult>& results() const { return m_progress.results(); }
    [[nodiscard]] bool hasFolder() const { return !m_outputFolder.empty(); }
    /// How far it has come, and what was skipped or failed.
    [[nodiscard]] QString status() const;

signals:
    void statusChanged();
    /// Every data set has had its turn. Not sent if the user stops the study.
    void finished();

private:
    enum class Phase { Idle, Reading, Running };

    void nextPart();
    void runPart();
    void finish();

    Document& m_document;
    StudyProgress m_progress;
    std::string m_outputFolder;
    Phase m_phase = Phase::Idle;
    std::string m_status;
};

} // namespace hebb
