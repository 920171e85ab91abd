#pragma once

#include "core/data/dataset.h"
#include "ui/document/job_runner.h"
#include "ui/pages/data/step_forms.h"

#include <QDialog>
#include <QTimer>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace hebb {

class Document;

/// Whether a form can be used on a column.
[[nodiscard]] bool suits(const StepForm& form, const SourceColumn& column);

/// Asks for a step, and tries it in the background as it is typed. Accepting it gives the document the result.
class StepDialog : public QDialog {
    Q_OBJECT
public:
    StepDialog(Document& document, StepForm form, const std::string& column, QWidget* parent);

    void accept() override;

private:
    void addColumns(QFormLayout& layout, const std::string& column);
    QLineEdit* addField(QFormLayout& layout, const StepForm::Field& field, const char* name);
    void showCategories();
    [[nodiscard]] StepEntry entry() const;
    void edited();
    void tryStep();
    void showOutcome(const QString& message);

    Document& m_document;
    StepForm m_form;
    std::shared_ptr<const Dataset> m_before;
    ReadOptions m_options;                  ///< With the step.
    std::shared_ptr<const Dataset> m_after; ///< Null until it has been tried.
    bool m_accepting = false;               ///< OK was pressed before then.
    QTimer m_pause;
    JobRunner m_jobs;

    QComboBox* m_column = nullptr;
    QListWidget* m_values = nullptr;
    QLineEdit* m_first = nullptr;
    QLineEdit* m_second = nullptr;
    QLabel* m_outcome;
    QLabel* m_place;
    QPushButton* m_ok = nullptr;
};

} // namespace hebb
