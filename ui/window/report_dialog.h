#pragma once

#include "ui/document/job_runner.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace hebb {

class Document;

/// The title, notes and figures of the project's report, and a button for each kind of file.
class ReportDialog : public QDialog {
    Q_OBJECT
public:
    explicit ReportDialog(Document& document, QWidget* parent = nullptr);

private:
    void listFigures();
    void takeText();
    void write(const QString& path);

    Document& m_document;
    QLineEdit* m_title;
    QPlainTextEdit* m_notes;
    QComboBox* m_scope;
    QListWidget* m_figures;
    QLabel* m_status;
    JobRunner m_lister;
    JobRunner m_writer;
};

} // namespace hebb
