#pragma once

#include "ui/document/job_runner.h"
#include "ui/pages/compare/study_runner.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;

namespace hebb {

/// Chooses a ready study, its data and how much of it to run.
class StudyDialog : public QDialog {
    Q_OBJECT
public:
    explicit StudyDialog(QWidget* parent = nullptr);

    /// Without the data sets that were found and then unticked.
    [[nodiscard]] StudyRequest request() const;
    void accept() override;

private:
    QLineEdit* addFolder(QFormLayout& form, const QString& name, const QString& label, const QString& tip);
    void chooseStudy();
    void search();
    void showParts(Study study);
    void showReadiness();

    Study m_study;
    QComboBox* m_choice;
    QLineEdit* m_dataFolder = nullptr;
    QLineEdit* m_outputFolder = nullptr;
    QListWidget* m_parts;
    QComboBox* m_preset;
    std::map<std::string, QLineEdit*> m_changes;
    QLabel* m_problem;
    QPushButton* m_start = nullptr;
    JobRunner m_search;
};

} // namespace hebb
