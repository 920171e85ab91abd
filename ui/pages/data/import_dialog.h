#pragma once

#include "core/data/dataset.h"
#include "ui/document/job_runner.h"
#include "ui/pages/data/column_choices.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace hebb {

class ImportForm;
class ImportPreview;

/// Shows how a source is read, and reads it again in the background after each correction.
class ImportDialog : public QDialog {
    Q_OBJECT
public:
    /// With a model's schema the rows are read for that model, which settles what each column is.
    ImportDialog(std::string source, ReadOptions options, QWidget* parent = nullptr, std::optional<Schema> schema = {});

    [[nodiscard]] const std::string& source() const { return m_source; }
    [[nodiscard]] const ReadOptions& options() const { return m_options; }
    /// The source read with those options. It is never null once the dialog is accepted.
    [[nodiscard]] std::shared_ptr<const Dataset> dataset() const { return m_current ? m_data : nullptr; }

    void done(int result) override;

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void edit(const QString& name, const QString& value);
    /// `chosen` is true after the user has chosen columns. After any other change, earlier choices are carried over.
    void read(bool chosen);
    void showDataset(std::shared_ptr<const Dataset> dataset);
    void showFailure(const QString& message);

    std::string m_source;
    ReadOptions m_options;
    ColumnChoices m_choices; ///< The last that the user made. They outlast a reading that lacks their columns.
    std::optional<Schema> m_schema;
    std::shared_ptr<const Dataset> m_data; ///< The last that could be read.
    bool m_current = false;
    JobRunner m_jobs;

    ImportForm* m_form;
    ImportPreview* m_preview;
    QLabel* m_shape;
    QPlainTextEdit* m_notes;
    QProgressBar* m_progress;
    QPushButton* m_open = nullptr;
};

} // namespace hebb
