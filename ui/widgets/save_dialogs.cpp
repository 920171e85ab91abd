#include "ui/widgets/save_dialogs.h"

#include "ui/document/job_runner.h"
#include "ui/results/option_words.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QProgressDialog>

namespace hebb {

void askForSavePath(QWidget* parent, const QString& title, const QString& stem, const QStringList& filters,
                    const std::function<void(const QString&)>& chosen) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const auto useSuffixOf = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    useSuffixOf(filters.first());
    dialog->selectFile(stem + '.' + dialog->defaultSuffix());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

void showExportError(QWidget* parent, const QString& message) {
    auto* box = new QMessageBox(QMessageBox::Warning, QObject::tr("Export failed"), withLabels(message),
                                QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

void exportInBackground(QWidget* parent, const QString& title, const QString& activity,
                        const std::function<void(const Control&)>& write) {
    auto* progress = new QProgressDialog(activity, QObject::tr("Stop"), 0, 101, parent);
    progress->setWindowTitle(title);
    auto* runner = new JobRunner(progress);
    QObject::connect(runner, &JobRunner::progressed, progress,
                     [progress](const QString&, double fraction) { progress->setValue(int(100 * fraction)); });
    QObject::connect(runner, &JobRunner::failed, parent,
                     [parent](const QString& message) { showExportError(parent, message); });
    QObject::connect(runner, &JobRunner::stateChanged, progress, [progress](JobRunner::State state) {
        if (state == JobRunner::State::Idle)
            progress->deleteLater();
    });
    QObject::connect(progress, &QProgressDialog::canceled, runner, &JobRunner::stop);
    runner->start([write](const Job& job) -> Delivery {
        write(job.control);
        return [] {};
    });
    progress->show();
}

} // namespace hebb
