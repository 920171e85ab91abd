#include "ui/window/data_opener.h"

#include "core/io/formats.h"
#include "core/io/samples.h"
#include "ui/document/document.h"
#include "ui/pages/data/import_dialog.h"

#include <QFileDialog>
#include <QMenu>
#include <QSettings>

namespace hebb {
namespace {

constexpr int mostRecent = 10;
const char* const recentKey = "recentData";

} // namespace

DataOpener::DataOpener(Document& document, QWidget* window) : QObject(window), m_document(document), m_window(window) {
    auto* actions = new QMenu(window);
    actions->addAction(tr("&Open Data…"), QKeySequence::Open, this, [this] { browse(false); });
    actions->addAction(tr("Open Data &Folder…"), this, [this] { browse(true); });
    QMenu* sampleMenu = actions->addMenu(tr("Sa&mples"));
    sampleMenu->setToolTipsVisible(true);
    for (const Sample& sample : samples())
        sampleMenu
            ->addAction(QString::fromStdString(sample.title), this,
                        [this, &sample] { m_document.openData("sample:" + sample.name); })
            ->setToolTip(QString::fromStdString(sample.credit));
    QMenu* recent = actions->addMenu(tr("&Recent Data"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(*recent); });
    connect(&document, &Document::dataChanged, this, &DataOpener::remember);
    m_actions = actions->actions();
}

void DataOpener::addActionsTo(QMenu& menu) {
    menu.addActions(m_actions);
}

void DataOpener::import(const std::string& source, const ReadOptions& options) {
    auto* dialog = new ImportDialog(source, options, m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { m_document.setData(dialog->dataset(), dialog->source(), dialog->options()); });
    dialog->open();
}

void DataOpener::browse(bool folder) {
    const QString last = QSettings().value(recentKey).toStringList().value(0);
    auto* dialog =
        new QFileDialog(m_window, folder ? tr("Open a folder of data") : tr("Open data"), QFileInfo(last).path(),
                        folder ? QString() : QString::fromStdString(dataFileFilter()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
    connect(
        dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { import(path.toStdString()); },
        Qt::QueuedConnection);
    dialog->open();
}

void DataOpener::remember() {
    const QFileInfo file(QString::fromStdString(m_document.settings().source));
    if (!file.exists())
        return;
    QSettings stored;
    QStringList recent = stored.value(recentKey).toStringList();
    recent.removeAll(file.absoluteFilePath());
    recent.prepend(file.absoluteFilePath());
    stored.setValue(recentKey, recent.mid(0, mostRecent));
}

void DataOpener::fillRecent(QMenu& menu) {
    menu.clear();
    for (const QString& path : QSettings().value(recentKey).toStringList())
        menu.addAction(QString(path).replace('&', "&&"), this, [this, path] { import(path.toStdString()); });
    if (menu.isEmpty())
        menu.addAction(tr("None yet"))->setEnabled(false);
}

} // namespace hebb
