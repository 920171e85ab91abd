#include "ui/pages/compare/study_dialog.h"

#include "core/base/error.h"
#include "core/io/store/study_file.h"
#include "ui/results/option_words.h"
#include "ui/widgets/dialog_buttons.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace hebb {

StudyDialog::StudyDialog(QWidget* parent)
    : QDialog(parent), m_choice(new QComboBox), m_parts(new QListWidget), m_preset(new QComboBox),
      m_problem(new QLabel) {
    setWindowTitle(tr("The papers' experiments"));
    auto* form = new QFormLayout(this);
    const auto addRow = [form](const QString& label, QWidget* control, const QString& name, const QString& tip) {
        control->setObjectName(name);
        control->setToolTip("<p>" + tip.toHtmlEscaped() + "</p>");
        form->addRow(label, control);
    };
    for (const Study& study : readyStudies())
        m_choice->addItem(QString::fromStdString(study.title));
    addRow(tr("&Study"), m_choice, "study", tr("The figure or table to reproduce"));
    m_dataFolder =
        addFolder(*form, "dataFolder", tr("&Data folder"), tr("Where to look for the data sets, down to three levels"));
    m_parts->setMaximumHeight(7 * fontMetrics().height());
    addRow(tr("Data se&ts"), m_parts, "parts",
           tr("Those that were not found are skipped. Untick any that you do not want."));

    const OptionInfo& preset = findOption(settingsOptionTable(), "preset");
    for (const std::string& choice : preset.choices)
        m_preset->addItem(valueLabel(preset, choice), QString::fromStdString(choice));
    addRow(tr("&Preset"), m_preset, "study-preset", QString::fromStdString(preset.help));
    for (const std::string name : {"methods", "sizes", "folds", "repeats", "train-rows"})
        addRow(QString::fromStdString(findOption(settingsOptionTable(), name).label), m_changes[name] = new QLineEdit,
               QString::fromStdString("study-" + name),
               tr("Leave this empty for the study's own, or give less to save time."));
    m_outputFolder =
        addFolder(*form, "outputFolder", tr("&Results folder"),
                  tr("For the figure, the table, and the finished parts from which a stopped study resumes"));
    m_outputFolder->setText(QDir::home().filePath("hebbench-studies"));

    m_problem->setObjectName("studyProblem");
    m_problem->setTextFormat(Qt::PlainText);
    m_problem->setWordWrap(true);
    form->addRow(m_problem);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this);
    m_start = buttons->addButton(tr("Start"), QDialogButtonBox::AcceptRole);
    m_start->setObjectName("startStudy");
    m_start->setToolTip(tr("Run the study. A whole one can take hours; it can be stopped and resumed."));
    form->addRow(withEveryTabStop(buttons));

    connect(buttons, &QDialogButtonBox::accepted, this, &StudyDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_choice, &QComboBox::currentIndexChanged, this, &StudyDialog::chooseStudy);
    connect(m_dataFolder, &QLineEdit::textChanged, this, &StudyDialog::search);
    connect(m_outputFolder, &QLineEdit::textChanged, this, &StudyDialog::showReadiness);
    connect(m_parts, &QListWidget::itemChanged, this, &StudyDialog::showReadiness);
    connect(&m_search, &JobRunner::failed, m_problem, &QLabel::setText);
    chooseStudy();
    resize(680, sizeHint().height());
}

QLineEdit* StudyDialog::addFolder(QFormLayout& form, const QString& name, const QString& label, const QString& tip) {
    auto* path = new QLineEdit;
    path->setObjectName(name);
    path->setToolTip(tip);
    auto* browse = new QPushButton(tr("Browse…"));
    browse->setToolTip(tip);
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this, path, tip] {
        auto* chooser = new QFileDialog(this, tip, path->text());
        chooser->setAttribute(Qt::WA_DeleteOnClose);
        chooser->setFileMode(QFileDialog::Directory);
        connect(chooser, &QFileDialog::fileSelected, path, &QLineEdit::setText);
        chooser->open();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(path);
    row->addWidget(browse);
    auto* caption = new QLabel(label);
    caption->setBuddy(path);
    form.addRow(caption, row);
    return path;
}

void StudyDialog::chooseStudy() {
    const Study& study = readyStudies()[m_choice->currentIndex()];
    for (const auto& [name, line] : m_changes) {
        QStringList own;
        for (const StudyPart& part : study.parts)
            if (part.options.contains(name))
                own.append(QString::fromStdString(part.options.at(name)));
        own.removeDuplicates();
        line->clear();
        line->setPlaceholderText(own.join("; "));
        line->setEnabled(!own.isEmpty());
    }
    search();
}

void StudyDialog::search() {
    m_search.stop();
    m_problem->clear();
    showParts(readyStudies()[m_choice->currentIndex()]);
    if (!m_dataFolder->text().isEmpty())
        m_search.start(
            [this, study = m_study, folder = m_dataFolder->text().toStdString()](const Job& job) -> Delivery {
                return [this, located = locateData(study, folder, job.control)] { showParts(located); };
            });
}

void StudyDialog::showParts(Study study) {
    m_study = std::move(study);
    const QSignalBlocker blocker(m_parts);
    m_parts->clear();
    for (const StudyPart& part : m_study.parts) {
        const bool found = !part.source.empty();
        auto* item =
            new QListWidgetItem(QString::fromStdString(concat(
                                    part.name, ": ", found ? part.source : "needs " + joinList(part.files, " or "))),
                                m_parts);
        item->setCheckState(found ? Qt::Checked : Qt::Unchecked);
        if (!found)
            item->setFlags(Qt::NoItemFlags);
    }
    showReadiness();
}

void StudyDialog::showReadiness() {
    const StudyRequest asked = request();
    m_start->setEnabled(
        !asked.outputFolder.empty() &&
        std::ranges::any_of(asked.study.parts, [](const StudyPart& part) { return !part.source.empty(); }));
}

StudyRequest StudyDialog::request() const {
    StudyRequest asked{
        m_study, {{"preset", m_preset->currentData().toString().toStdString()}}, m_outputFolder->text().toStdString()};
    for (int row = m_parts->count() - 1; row >= 0; --row)
        if (!m_study.parts[row].source.empty() && m_parts->item(row)->checkState() == Qt::Unchecked)
            asked.study.parts.erase(asked.study.parts.begin() + row);
    for (const auto& [name, line] : m_changes)
        if (const QString text = line->text().trimmed(); !text.isEmpty())
            asked.changes[name] = text.toStdString();
    return asked;
}

void StudyDialog::accept() {
    try {
        (void)withOptions(settingsOptionTable(), request().changes);
        QDialog::accept();
    } catch (const UsageError& error) {
        m_problem->setText(withLabels(error.what()));
    }
}

} // namespace hebb
