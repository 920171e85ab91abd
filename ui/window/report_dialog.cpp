#include "ui/window/report_dialog.h"

#include "ui/document/document.h"
#include "ui/results/report/report.h"
#include "ui/results/run_charts.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/save_dialogs.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

#include <algorithm>

namespace hebb {

ReportDialog::ReportDialog(Document& document, QWidget* parent)
    : QDialog(parent), m_document(document),
      m_title(new QLineEdit(QString::fromStdString(document.reportText().title))),
      m_notes(new QPlainTextEdit(QString::fromStdString(document.reportText().notes))), m_scope(new QComboBox),
      m_figures(new QListWidget), m_status(new QLabel) {
    setWindowTitle(tr("Notes and report"));
    auto* form = new QFormLayout(this);
    const auto addRow = [form](const QString& label, QWidget* field, const char* name, const QString& tip) {
        field->setObjectName(name);
        field->setToolTip(tip);
        form->addRow(label, field);
    };
    addRow(tr("&Title"), m_title, "reportTitle", tr("The report's heading"));
    addRow(tr("&Notes"), m_notes, "notes", tr("Saved with the project, and printed at the start of its report"));
    addRow(tr("&Runs"), m_scope, "reportRuns", tr("The runs to report on"));
    addRow(tr("&Figures"), m_figures, "reportFigures", tr("The figures to show of each run"));
    m_title->setPlaceholderText(tr("From the name of the data"));
    m_notes->setTabChangesFocus(true);
    m_scope->addItems({tr("All in the history"), tr("Those selected")});
    m_status->setObjectName("reportStatus");
    m_status->setTextFormat(Qt::PlainText);
    m_status->setWordWrap(true);
    form->addRow(m_status);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    const auto addButton = [&](const char* name, const QString& text, const QString& filter) {
        QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
        button->setObjectName(name);
        button->setToolTip(filter);
        button->setEnabled(!document.runs().empty());
        connect(button, &QPushButton::clicked, this, [this, filter] {
            askForSavePath(this, tr("Save report"), "report", {filter}, [this](const QString& path) { write(path); });
        });
    };
    addButton("savePdf", tr("Save &PDF…"), tr("Pages with vector figures (*.pdf)"));
    addButton("saveHtml", tr("Save &HTML…"), tr("A web page in one file (*.html)"));
    addButton("saveBibtex", tr("Save &BibTeX…"), tr("The report's references (*.bib)"));
    form->addRow(withEveryTabStop(buttons));
    if (document.runs().empty())
        m_status->setText(tr("There is nothing to report on yet: press Run."));

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_title, &QLineEdit::textEdited, this, &ReportDialog::takeText);
    connect(m_notes, &QPlainTextEdit::textChanged, this, &ReportDialog::takeText);
    connect(m_figures, &QListWidget::itemChanged, this, &ReportDialog::takeText);
    connect(&m_writer, &JobRunner::failed, m_status, &QLabel::setText);
    connect(&m_writer, &JobRunner::progressed, this, [this](const QString&, double fraction) {
        m_status->setText(tr("Writing the report: %1%").arg(int(100 * fraction)));
    });
    listFigures();
    resizeWithinScreen(*this, {600, 520});
}

void ReportDialog::listFigures() {
    m_lister.start([this, runs = m_document.runs()](const Job& job) -> Delivery {
        QStringList ids;
        QStringList titles;
        for (const RunPointer& run : runs)
            for (const ChartSpec& chart : runCharts(run->result)) {
                job.control.poll();
                if (!ids.contains(chart.id)) {
                    ids.append(chart.id);
                    titles.append(chart.title);
                }
            }
        return [this, ids, titles] {
            const QSignalBlocker blocker(m_figures);
            for (qsizetype index = 0; index < ids.size(); ++index) {
                auto* item = new QListWidgetItem(titles[index], m_figures);
                item->setData(Qt::UserRole, ids[index]);
                const bool leftOut =
                    std::ranges::count(m_document.reportText().figuresLeftOut, ids[index].toStdString()) > 0;
                item->setCheckState(leftOut ? Qt::Unchecked : Qt::Checked);
            }
        };
    });
}

void ReportDialog::takeText() {
    ReportText text{m_title->text().toStdString(), m_notes->toPlainText().toStdString(),
                    m_document.reportText().figuresLeftOut, m_document.reportText().figures};
    for (int row = 0; row < m_figures->count(); ++row) {
        const std::string id = m_figures->item(row)->data(Qt::UserRole).toString().toStdString();
        std::erase(text.figuresLeftOut, id);
        if (m_figures->item(row)->checkState() == Qt::Unchecked)
            text.figuresLeftOut.push_back(id);
    }
    m_document.setReportText(text);
}

void ReportDialog::write(const QString& path) {
    Project project = m_document.project();
    if (m_scope->currentIndex() == 1)
        std::erase_if(project.runs, [&](const RunPointer& run) {
            return run->number != project.selected && run != m_document.compared();
        });
    m_writer.start([this, project, path](const Job& job) -> Delivery {
        writeReport(project, path, {}, job.control);
        return [this, path] { m_status->setText(tr("Saved as %1").arg(path)); };
    });
}

} // namespace hebb
