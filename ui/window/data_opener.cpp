#include "ui/window/data_opener.h"

#include "core/io/import/formats.h"
#include "core/io/import/samples.h"
#include "core/io/model_file.h"
#include "core/io/store/project_file.h"
#include "ui/document/document.h"
#include "ui/lessons/material/lesson_file.h"
#include "ui/pages/data/import_dialog.h"
#include "ui/theme/icons.h"
#include "ui/window/recent_files.h"

#include <QFileDialog>
#include <QMenu>

namespace hebb {
namespace {

const char* const recentDataKey = "recentData";

} // namespace

DataOpener::DataOpener(Document& document, QWidget* window) : QObject(window), m_document(document), m_window(window) {
    auto* actions = new QMenu(window);
    actions->addAction(iconOf(Icon::Folder), tr("&Open Data…"), QKeySequence::Open, this, [this] { browse(false); });
    actions->addAction(tr("Open Data &Folder…"), this, [this] { browse(true); });
    QMenu* sampleMenu = actions->addMenu(tr("Sa&mples"));
    sampleMenu->setToolTipsVisible(true);
    for (const Sample& sample : samples())
        sampleMenu
            ->addAction(QString::fromStdString(sample.title), this,
                        [this, &sample] { m_document.openData("sample:" + sample.name); })
            ->setToolTip(QString::fromStdString(sample.credit));
    addRecentMenu(*actions, tr("&Recent Data"), recentDataKey,
                  [this](const QString& path) { import(path.toStdString()); });
    m_reread = actions->addAction(iconOf(Icon::Table), tr("Tar&get and Columns…"), this,
                                  [this] { import(m_document.settings().source, m_document.settings().read); });
    m_reread->setToolTip(tr("Choose the target and the inputs, and correct how the data is read"));
    connect(&document, &Document::dataChanged, this, [this] {
        rememberRecent(recentDataKey, QString::fromStdString(m_document.settings().source));
        m_reread->setEnabled(!m_document.settings().source.empty());
    });
    m_actions = actions->actions();
}

void DataOpener::addActionsTo(QMenu& menu) {
    menu.addActions(m_actions);
}

void DataOpener::import(const std::string& source, const ReadOptions& options) {
    if (isModelFile(source) || isProjectFile(source) || isLessonFile(source)) {
        emit ownFileChosen(QString::fromStdString(source));
        return;
    }
    auto* dialog = new ImportDialog(source, options, m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        if (dialog->source() == m_document.settings().source && dialog->options() != m_document.settings().read)
            m_document.editReading(dialog->options(), tr("Target and Columns"), dialog->dataset());
        else
            m_document.setData(dialog->dataset(), dialog->source(), dialog->options());
    });
    dialog->open();
}

void DataOpener::browse(bool folder) {
    auto* dialog =
        new QFileDialog(m_window, folder ? tr("Open a folder of data") : tr("Open data"), recentFolder(recentDataKey),
                        folder ? QString() : QString::fromStdString(dataFileFilter()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
    connect(
        dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { import(path.toStdString()); },
        Qt::QueuedConnection);
    dialog->open();
}

} // namespace hebb
