#include "ui/pages/compare/data_sets_dialog.h"

#include "core/io/import/formats.h"
#include "core/io/import/samples.h"
#include "ui/document/document.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>
#include <ranges>

namespace hebb {

DataSetsDialog::DataSetsDialog(const Document& document, QWidget* parent)
    : QDialog(parent), m_settings(document.settings()), m_list(new QListWidget) {
    setWindowTitle(tr("Compare on several data sets"));
    m_list->setObjectName("dataSetList");
    m_list->setAccessibleName(tr("Data sets"));
    m_list->setToolTip(tr("Tick the data sets to compare the methods on"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this);
    QPushButton* files = buttons->addButton(tr("&Add files…"), QDialogButtonBox::ActionRole);
    files->setObjectName("addDataSets");
    files->setToolTip(tr("Add data files to the list"));
    QPushButton* start = buttons->addButton(tr("Compare"), QDialogButtonBox::AcceptRole);
    start->setObjectName("startDataSets");
    start->setToolTip(tr("Score the methods on each data set that is ticked. It takes at least two."));
    for (QPushButton* button : buttons->findChildren<QPushButton*>())
        button->setAutoDefault(button == start);
    start->setEnabled(false);
    setButtonRole(*start, ButtonRole::Primary);
    auto* column = new QVBoxLayout(this);
    column->addWidget(makeParagraph(TextRole::Body, "dataSetsHint",
                                    tr("Tick at least two. Each becomes a run of the history. A file that you have not "
                                       "opened here is read with the automatic choices, its target too.")));
    column->addWidget(m_list);
    column->addWidget(withEveryTabStop(buttons));

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(files, &QPushButton::clicked, this, &DataSetsDialog::browse);
    connect(m_list, &QListWidget::itemChanged, this, [this, start] { start->setEnabled(study().parts.size() > 1); });
    if (document.data())
        add(document.data()->name, m_settings.source, m_settings.read, true);
    for (const RunPointer& run : std::views::reverse(document.runs()))
        add(run->result.dataName, run->result.settings.source, run->result.settings.read, false);
    for (const Sample& sample : samples())
        add(sample.title, "sample:" + sample.name, {}, false);
    resizeWithinScreen(*this, {480, 440});
}

void DataSetsDialog::add(const std::string& name, const std::string& source, const ReadOptions& read, bool ticked) {
    if (source.empty())
        return;
    const auto row = int(std::ranges::find(m_parts, source, &StudyPart::source) - m_parts.begin());
    if (row == m_list->count()) {
        Settings settings = m_settings;
        settings.read = read;
        StudyPart& part = m_parts.emplace_back(
            StudyPart{.name = name, .options = changedOptions(settingsOptionTable(), settings), .source = source});
        part.options["method"] = infoOf(settings.model.method).name; // Or the layers would make it a stack.
        auto* item = new QListWidgetItem(QString::fromStdString(name), m_list);
        item->setToolTip(plainToolTip(QString::fromStdString(source)));
        item->setCheckState(Qt::Unchecked);
    }
    if (ticked) {
        m_list->item(row)->setCheckState(Qt::Checked);
        m_list->setCurrentRow(row);
    }
}

void DataSetsDialog::browse() {
    auto* chooser = new QFileDialog(this, tr("Add data sets"), {}, QString::fromStdString(dataFileFilter()));
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setFileMode(QFileDialog::ExistingFiles);
    connect(chooser, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
        for (const QString& path : paths)
            add(QFileInfo(path).fileName().toStdString(), path.toStdString(), {}, true);
    });
    chooser->open();
}

Study DataSetsDialog::study() const {
    Study made{.title = tr("Several data sets").toStdString(), .stages = {.sweep = true}};
    for (int row = 0; row < m_list->count(); ++row)
        if (m_list->item(row)->checkState() == Qt::Checked)
            made.parts.push_back(m_parts[row]);
    return made;
}

} // namespace hebb
