#include "ui/pages/data/step_dialog.h"

#include "core/data/steps.h"
#include "core/data/summary.h"
#include "core/io/read_dataset.h"
#include "ui/document/document.h"
#include "ui/results/data_text.h"
#include "ui/results/option_words.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>
#include <limits>

namespace hebb {

using Columns = StepForm::Columns;

bool suits(const StepForm& form, const SourceColumn& column) {
    const bool number = column.type == ColumnType::Number;
    switch (form.columns) {
    case Columns::Numbers:
    case Columns::NumbersOrAll:
        return number;
    case Columns::InputNumbers:
        return number && column.role == ColumnRole::Input;
    case Columns::Categories:
        return column.type == ColumnType::Category &&
               (column.role == ColumnRole::Input || column.role == ColumnRole::Target);
    default:
        return form.columns != Columns::None;
    }
}

StepDialog::StepDialog(Document& document, StepForm form, const std::string& column, QWidget* parent)
    : QDialog(parent), m_document(document), m_form(std::move(form)), m_before(document.data()),
      m_outcome(makeParagraph(TextRole::Body, "stepOutcome")), m_place(makeLabel(TextRole::Body)) {
    setObjectName("stepDialog");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(QString(m_form.title).remove(u'&'));
    auto* fields = new QFormLayout;
    fields->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    if (m_form.columns != Columns::None && m_form.columns != Columns::ToInsert)
        addColumns(*fields, column);
    m_first = addField(*fields, m_form.first, "stepFirst");
    m_second = addField(*fields, m_form.second, "stepSecond");
    if (m_form.columns == Columns::ToInsert)
        addColumns(*fields, column);

    // Both have their room from the start, so that the dialog keeps still while the user types.
    m_outcome->setAlignment(Qt::AlignTop);
    m_outcome->setMinimumHeight(4 * fontMetrics().lineSpacing());
    m_place->setObjectName("stepPlace");
    m_place->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_place->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_place->setMinimumHeight(2 * m_place->fontMetrics().lineSpacing());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, this);
    m_ok = buttons->button(QDialogButtonBox::Ok);
    m_ok->setObjectName("stepOk");
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(fields);
    layout->addWidget(makeParagraph(TextRole::Note, "stepHelp", m_form.help));
    layout->addWidget(m_place);
    layout->addWidget(m_outcome, 1);
    layout->addWidget(withEveryTabStop(buttons));
    const int width = 66 * m_place->fontMetrics().horizontalAdvance(u'0');
    resizeWithinScreen(*this, {width, layout->totalHeightForWidth(width)});

    m_pause.setSingleShot(true);
    m_pause.setInterval(350);
    connect(&m_pause, &QTimer::timeout, this, &StepDialog::tryStep);
    connect(&m_jobs, &JobRunner::failed, this, &StepDialog::showOutcome);
    connect(buttons, &QDialogButtonBox::accepted, this, &StepDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&document, &Document::dataChanged, this, &QWidget::close);
    connect(this, &QDialog::rejected, &m_jobs, &JobRunner::stop);
    (m_values ? static_cast<QWidget*>(m_values) : m_first)->setFocus();
    edited();
}

void StepDialog::addColumns(QFormLayout& layout, const std::string& column) {
    constexpr int mostListed = 2000; // The column that was clicked is listed even in a wider table.
    const bool inserts = m_form.columns == Columns::ToInsert;
    m_column = new QComboBox;
    m_column->setObjectName("stepColumn");
    m_column->setToolTip(inserts ? tr("Puts a column's name into the formula")
                                 : tr("The column that the step changes"));
    m_column->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_column->setStyleSheet(QStringLiteral("QComboBox { combobox-popup: 0; }"));
    if (inserts || m_form.columns == Columns::NumbersOrAll)
        m_column->addItem(inserts ? tr("Choose a column") : tr("All columns"), QString());
    for (const SourceColumn& each : m_before->reading.columns)
        if (suits(m_form, each) && (m_column->count() < mostListed || each.name == column))
            m_column->addItem(QString::fromStdString(each.name), QString::fromStdString(each.name));
    layout.addRow(inserts ? tr("&Insert") : tr("&Column"), m_column);
    if (inserts) {
        QLineEdit* formula = m_second ? m_second : m_first;
        formula->setText(column.empty() ? QString() : QString::fromStdString(spelledName(column) + " "));
        connect(m_column, &QComboBox::activated, this, [this, formula](int index) {
            if (index > 0)
                formula->insert(QString::fromStdString(spelledName(m_column->currentText().toStdString())));
            m_column->setCurrentIndex(0);
            formula->setFocus();
        });
        return;
    }
    m_column->setCurrentIndex(std::max(0, m_column->findData(QString::fromStdString(column))));
    if (m_form.columns == Columns::Categories) {
        m_values = new QListWidget;
        m_values->setObjectName("stepValues");
        m_values->setToolTip(tr("Tick those to merge"));
        m_values->setUniformItemSizes(true);
        layout.addRow(tr("&Merge"), m_values);
        showCategories();
        connect(m_column, &QComboBox::currentIndexChanged, this, &StepDialog::showCategories);
        connect(m_values, &QListWidget::itemChanged, this, &StepDialog::edited);
    }
    connect(m_column, &QComboBox::currentIndexChanged, this, &StepDialog::edited);
}

QLineEdit* StepDialog::addField(QFormLayout& layout, const StepForm::Field& field, const char* name) {
    if (field.label.isEmpty())
        return nullptr;
    auto* edit = new QLineEdit;
    edit->setObjectName(name);
    edit->setMaxLength(std::numeric_limits<int>::max()); // A list of rows may be long.
    edit->setText(field.initial);
    edit->setPlaceholderText(field.example);
    layout.addRow(field.label, edit);
    connect(edit, &QLineEdit::textEdited, this, &StepDialog::edited);
    return edit;
}

void StepDialog::showCategories() {
    const QSignalBlocker quiet(m_values);
    m_values->clear();
    for (int variable = 0; variable < variableCount(*m_before); ++variable)
        if (variableName(*m_before, variable) == m_column->currentText().toStdString())
            for (const std::string& category : variableCategories(*m_before, variable))
                (new QListWidgetItem(QString::fromStdString(category), m_values))->setCheckState(Qt::Unchecked);
}

StepEntry StepDialog::entry() const {
    const auto textOf = [](const QLineEdit* edit) {
        return edit ? edit->text().simplified().toStdString() : std::string();
    };
    StepEntry result{m_column ? m_column->currentData().toString().toStdString() : std::string(), textOf(m_first),
                     textOf(m_second)};
    for (int row = 0; m_values && row < m_values->count(); ++row)
        if (m_values->item(row)->checkState() == Qt::Checked)
            result.values.push_back(m_values->item(row)->text().toStdString());
    return result;
}

void StepDialog::edited() {
    m_jobs.stop();
    m_pause.stop();
    m_after.reset();
    showOutcome({});
    const StepEntry now = entry();
    m_ok->setEnabled(
        (m_form.first.optional || !now.first.empty()) &&
        (!m_second || (m_form.second.optional ? !(now.first + now.second).empty() : !now.second.empty())) &&
        (!m_values || !now.values.empty()));
    if (m_ok->isEnabled())
        m_pause.start();
}

void StepDialog::tryStep() {
    m_pause.stop();
    m_options = m_document.settings().read;
    const std::vector<std::string> before = m_options.steps;
    try {
        m_form.apply(m_options, entry());
    } catch (const UsageError& error) {
        return showOutcome(QString::fromUtf8(error.what()));
    }
    const size_t step = std::ranges::mismatch(m_options.steps, before).in1 - m_options.steps.begin();
    m_outcome->setText(tr("Trying it..."));
    m_jobs.start([this, step, source = m_document.settings().source, options = m_options](const Job& job) -> Delivery {
        const auto after = std::make_shared<const Dataset>(readDataset(source, options, job.control));
        return [this, step, after] {
            m_after = after;
            if (m_accepting)
                return accept();
            const std::vector<std::string> effects = describeSteps(m_options, *after);
            showOutcome((step < effects.size() ? QString::fromStdString(effects[step]) + u' ' : QString()) +
                        describeShape(*after));
        };
    });
}

/// The lines below the first are the step and the place in it.
void StepDialog::showOutcome(const QString& message) {
    m_accepting = false;
    m_outcome->setText(withLabels(message.section(u'\n', 0, 0)));
    m_place->setText(message.section(u'\n', 1));
    m_place->setVisible(!m_place->text().isEmpty());
}

void StepDialog::accept() {
    if (m_after) {
        QDialog::accept();
        if (m_options != m_document.settings().read)
            m_document.editReading(m_options, windowTitle(), m_after);
        return;
    }
    m_accepting = true;
    if (m_jobs.state() == JobRunner::State::Idle)
        tryStep();
}

} // namespace hebb
