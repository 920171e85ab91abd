#pragma once

#include "ui/charts/export/export_options.h"
#include "ui/charts/spec/chart_edits.h"
#include "ui/document/job_runner.h"
#include "ui/widgets/option_editor.h"

#include <QDialog>

class QLabel;
class QListWidget;

namespace hebb {

class EditsForm;

/// Exports figures, with a preview drawn by the code that writes the file. Of several charts, those that are ticked
/// become the parts of one figure; all can also be written at once.
class ExportDialog : public QDialog {
    Q_OBJECT
public:
    /// The charts come without their edits applied.
    explicit ExportDialog(std::vector<ChartSpec> charts, const EditsById& edits = {}, QWidget* parent = nullptr);
    ~ExportDialog() override;

    [[nodiscard]] const ExportOptions& options() const { return m_options; }
    void setOptions(const ExportOptions& options);
    /// What the preview shows and Export writes.
    [[nodiscard]] ChartSpec figure() const;

public slots:
    // Both work in the background, and end in `exported` or a message.
    void exportTo(const QString& path);
    void exportAllTo(const QString& folder);
    void done(int result) override;

signals:
    /// On closing, for each chart whose edits were changed.
    void edited(const QString& id, const hebb::ChartEdits& edits);
    void exported(const QStringList& paths);
    void previewChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] QWidget* makeOptionsForm();
    void editOption(const Option<ExportOptions>& option, const std::string& text);
    [[nodiscard]] QWidget* makeChartList();
    [[nodiscard]] QWidget* makeButtons();
    [[nodiscard]] ChartSpec editedChart(size_t index) const;
    void showChart(int index);
    void drawPreview();
    void startExport(const std::function<QStringList(const Control&)>& write);

    std::vector<ChartSpec> m_charts;
    std::vector<ChartEdits> m_givenEdits;
    std::vector<ChartEdits> m_edits;
    size_t m_current = 0;
    QListWidget* m_list = nullptr;
    ExportOptions m_options;
    std::vector<OptionEditor> m_editors; ///< In the order of exportOptionTable.
    EditsForm* m_editsForm;
    QLabel* m_preview;
    QLabel* m_status;
    QTimer m_previewTimer;
    JobRunner m_previewJob;
    JobRunner m_exportJob;
};

} // namespace hebb
