#include "ui/lessons/answers/answer_dialogs.h"

#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "ui/charts/export/chart_export.h"
#include "ui/document/job_runner.h"
#include "ui/lessons/answers/answers.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/save_dialogs.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace hebb {
namespace {

/// A dialog whose main button asks for a file, and which closes once that is written.
class SavingDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(SavingDialog)
public:
    SavingDialog(QWidget* parent, const char* name, const QString& title, const QString& sentence)
        : QDialog(parent), m_form(new QFormLayout) {
        setObjectName(name);
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(480);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        m_save = buttons->addButton(tr("&Save…"), QDialogButtonBox::AcceptRole);
        m_save->setObjectName("save");
        m_save->setToolTip(tr("Choose a file, and write it"));
        m_save->setEnabled(false);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* column = new QVBoxLayout(this);
        column->addWidget(makeParagraph(TextRole::Body, "sentence", sentence));
        column->addLayout(m_form);
        column->addWidget(withEveryTabStop(buttons));
        m_save->setDefault(true);
    }

    [[nodiscard]] QFormLayout& form() { return *m_form; }
    [[nodiscard]] QPushButton* saveButton() { return m_save; }

    void saveAs(const QString& stem, const QString& filter, const std::function<void(const QString&)>& write) {
        askForSavePath(this, windowTitle(), fileStem(stem), {filter}, [this, write](const QString& path) {
            try {
                write(path);
                QMetaObject::invokeMethod(this, &QDialog::accept, Qt::QueuedConnection);
            } catch (const InputError& error) {
                showExportError(this, error.what());
            }
        });
    }

private:
    QFormLayout* m_form;
    QPushButton* m_save;
};

} // namespace

void openHandIn(QWidget* parent, const LessonFile& lesson, const std::vector<std::string>& answers) {
    std::vector<std::string> open;
    for (size_t index = 0; const NumberedQuestion& each : questionsOf(lesson))
        if (trimmed(answers.at(index++)).empty())
            open.push_back(each.number);
    auto* dialog = new SavingDialog(
        parent, "handInDialog", QObject::tr("Save my answers"),
        QObject::tr("This writes one file to hand in. ") +
            (open.empty() ? QObject::tr("Every question has an answer.")
                          : QObject::tr("Not yet answered: %1.").arg(QString::fromStdString(shortList(open)))));
    auto* name = new QLineEdit;
    name->setObjectName("studentName");
    name->setToolTip(QObject::tr("As your lecturer knows it, or your student number"));
    name->setMaxLength(longestLessonTitle);
    dialog->form().addRow(QObject::tr("Your &name"), name);
    QObject::connect(name, &QLineEdit::textChanged, dialog,
                     [dialog](const QString& text) { dialog->saveButton()->setEnabled(!text.trimmed().isEmpty()); });
    QObject::connect(dialog->saveButton(), &QPushButton::clicked, dialog, [=] {
        dialog->saveAs(name->text() + '-' + QString::fromStdString(lesson.title),
                       QObject::tr("Hebbench answers (*.%1)").arg(QString::fromUtf8(answersSuffix)),
                       [=](const QString& path) { writeAnswers(path, lesson, name->text().toStdString(), answers); });
    });
    dialog->open();
    name->setFocus();
}

void openMarking(QWidget* parent, const LessonFile& lesson) {
    const QString title = QString::fromStdString(lesson.title);
    auto* dialog = new SavingDialog(
        parent, "markingDialog", QObject::tr("Mark a folder of answers"),
        QObject::tr("Each student's file is marked against “%1”, and becomes a row of one CSV. The right answers in a "
                    "lesson file are not secret, so this suits practice and not examinations.")
            .arg(title));
    auto* choose = new QPushButton(QObject::tr("Choose the &folder…"));
    choose->setObjectName("chooseFolder");
    choose->setToolTip(QObject::tr("Files in its subfolders are marked too"));
    choose->setAutoDefault(false);
    auto* report = new QPlainTextEdit;
    report->setObjectName("markingReport");
    report->setAccessibleName(QObject::tr("What the folder holds"));
    report->setPlaceholderText(QObject::tr("What the folder holds will be listed here."));
    report->setReadOnly(true);
    dialog->form().addRow(choose);
    dialog->form().addRow(report);

    const auto csv = std::make_shared<std::string>();
    auto* runner = new JobRunner(dialog);
    QObject::connect(runner, &JobRunner::failed, report, &QPlainTextEdit::setPlainText);
    const auto mark = [=](const QString& folder) {
        dialog->saveButton()->setEnabled(false);
        report->setPlainText(QObject::tr("Reading…"));
        runner->start([=](const Job& job) -> Delivery {
            return [=, table = markClass(lesson, folder, job.control)] {
                *csv = table.csv;
                report->setPlainText(QString::fromStdString(
                    concat("Marked ", counted(table.students, "file"), " of answers.\n", joinList(table.notes, "\n"))));
                dialog->saveButton()->setEnabled(true);
            };
        });
    };
    QObject::connect(choose, &QPushButton::clicked, dialog, [dialog, mark] {
        auto* folders = new QFileDialog(dialog, QObject::tr("The folder of answers"));
        folders->setAttribute(Qt::WA_DeleteOnClose);
        folders->setFileMode(QFileDialog::Directory);
        QObject::connect(folders, &QFileDialog::fileSelected, dialog, mark);
        folders->open();
    });
    QObject::connect(dialog->saveButton(), &QPushButton::clicked, dialog, [dialog, csv, title] {
        dialog->saveAs(title + "-class", QObject::tr("CSV table (*.csv)"),
                       [csv](const QString& path) { writeFileAtomically(path, *csv); });
    });
    dialog->open();
}

} // namespace hebb
