#include "ui/pages/data/import_dialog.h"

#include "core/base/error.h"
#include "core/io/files/names.h"
#include "core/io/read_dataset.h"
#include "ui/pages/data/import_form.h"
#include "ui/pages/data/import_preview.h"
#include "ui/results/data_text.h"
#include "ui/results/option_words.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"

#include <QFileInfo>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

namespace hebb {

ImportDialog::ImportDialog(std::string source, ReadOptions options, QWidget* parent, std::optional<Schema> schema)
    : QDialog(parent), m_source(std::move(source)), m_options(std::move(options)), m_schema(std::move(schema)),
      m_form(new ImportForm(m_schema.has_value())), m_preview(new ImportPreview(!m_schema)), m_shape(new QLabel),
      m_notes(new QPlainTextEdit), m_progress(new QProgressBar) {
    setObjectName("importDialog");
    setWindowTitle(tr("Import %1").arg(QFileInfo(QString::fromStdString(m_source)).fileName()));
    resizeWithinScreen(*this, {1040, 620});
    auto* scroll = new QScrollArea;
    scroll->setWidget(m_form);
    scroll->setFocusPolicy(Qt::NoFocus); // It follows the focus among its fields.
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFixedWidth(52 * fontMetrics().averageCharWidth());
    m_shape->setObjectName("importShape");
    setTextRole(*m_shape, TextRole::Label);
    m_shape->setWordWrap(true);
    m_notes->setObjectName("importNotes");
    m_notes->setAccessibleName(tr("Notes on the reading"));
    m_notes->setToolTip(tr("What was guessed or left out"));
    m_notes->setReadOnly(true);
    m_notes->setTabChangesFocus(true);
    m_notes->setFixedHeight(6 * fontMetrics().lineSpacing());
    m_progress->setTextVisible(false);

    auto* layout = new QGridLayout(this);
    layout->addWidget(scroll, 0, 0, 3, 1);
    layout->addWidget(m_shape, 0, 1);
    layout->addWidget(m_preview, 1, 1);
    layout->addWidget(m_notes, 2, 1);
    layout->addWidget(m_progress, 3, 0);

    auto* buttons =
        new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel | QDialogButtonBox::Reset, this);
    m_open = buttons->button(QDialogButtonBox::Open);
    m_open->setObjectName("importOpen");
    m_open->setToolTip(tr("Use the data as it is shown"));
    m_open->setDefault(true);
    QPushButton* reset = buttons->button(QDialogButtonBox::Reset);
    reset->setObjectName("importReset");
    reset->setToolTip(tr("Go back to the guesses"));
    layout->addWidget(withEveryTabStop(buttons), 3, 1);
    layout->setRowStretch(1, 1);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(reset, &QPushButton::clicked, this, [this] {
        m_options = {};
        read(true);
    });
    connect(m_form, &ImportForm::edited, this, &ImportDialog::edit);
    connect(m_preview, &ImportPreview::useChosen, this, [this](int column, ColumnUse use) {
        m_options = withColumnUse(m_options, m_data->reading, column, use);
        read(true);
    });
    connect(&m_jobs, &JobRunner::progressed, this,
            [this](const QString&, double fraction) { m_progress->setValue(qRound(100 * fraction)); });
    connect(&m_jobs, &JobRunner::failed, this, &ImportDialog::showFailure);
    const Reading unread;
    m_form->display(m_options, &unread);
    read(true);
}

void ImportDialog::done(int result) {
    if (result == Accepted && !m_current)
        return;
    m_jobs.stop();
    QDialog::done(result);
}

void ImportDialog::keyPressEvent(QKeyEvent* event) {
    // Return in a field applies the field, and does not also close the dialog.
    if ((event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) || !qobject_cast<QLineEdit*>(focusWidget()))
        QDialog::keyPressEvent(event);
}

void ImportDialog::edit(const QString& name, const QString& value) {
    try {
        findOption(readOptionTable(), name.toStdString()).set(m_options, value.toStdString());
    } catch (const UsageError& error) {
        m_jobs.stop();
        showFailure(QString::fromUtf8(error.what()));
        return;
    }
    read(namesColumns(name.toStdString()));
}

void ImportDialog::read(bool chosen) {
    if (chosen)
        m_choices = {m_options, m_data ? m_data->reading.columns : std::vector<SourceColumn>()};
    m_current = false;
    m_open->setEnabled(false);
    m_progress->setValue(0);
    m_progress->show();
    m_shape->setText(tr("Reading..."));
    m_jobs.start([this, chosen, source = m_source, asked = m_choices.appliedTo(m_options), choices = m_choices,
                  schema = m_schema](const Job& job) -> Delivery {
        const auto readWith = [&](const ReadOptions& options) {
            return std::make_shared<const Dataset>(schema ? readDatasetFor(*schema, source, options, job.control)
                                                          : readDataset(source, options, job.control));
        };
        ReadOptions options = asked;
        std::shared_ptr<const Dataset> dataset;
        try {
            dataset = readWith(options);
        } catch (const InputError&) {
            // The table may have other columns now. A reading without the choices tells which.
            const ReadOptions unchosen = ColumnChoices().appliedTo(asked);
            if (chosen || unchosen == asked)
                throw;
            dataset = readWith(unchosen);
            options = choices.appliedTo(asked, dataset->reading.columns);
            if (options != unchosen)
                dataset = readWith(options);
        }
        return [this, chosen, options, dataset] {
            m_options = options;
            if (chosen)
                m_choices.columns = dataset->reading.columns;
            showDataset(dataset);
        };
    });
}

void ImportDialog::showDataset(std::shared_ptr<const Dataset> dataset) {
    m_data = std::move(dataset);
    m_current = true;
    m_open->setEnabled(true);
    m_progress->hide();
    m_shape->setText(QString::fromStdString(m_data->reading.format) + ": " + describeShape(*m_data));
    const QString notes = describeNotes(*m_data);
    m_notes->setPlainText(notes.isEmpty() ? tr("Nothing was left out.") : notes);
    m_form->display(m_options, &m_data->reading);
    m_preview->setDataset(*m_data);
}

void ImportDialog::showFailure(const QString& message) {
    m_current = false;
    m_open->setEnabled(false);
    m_progress->hide();
    m_shape->setText(withLabels(message));
    m_notes->setPlainText(
        m_data ? tr("The preview shows the last reading that worked. Correct the option, or press Reset.")
               : tr("If an option on the left settles it, the file is read again."));
    m_form->display(m_options, nullptr);
}

} // namespace hebb
