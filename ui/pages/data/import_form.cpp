#include "ui/pages/data/import_form.h"

#include "core/io/files/names.h"
#include "ui/results/option_words.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace hebb {
namespace {

void fillMenu(QComboBox& menu, const OptionInfo& option, const std::vector<std::string>& choices,
              const std::string& value, const QString& automatic) {
    menu.clear();
    menu.addItem(automatic, QString());
    for (const std::string& choice : choices)
        menu.addItem(valueLabel(option, choice), QString::fromStdString(choice));
    if (menu.findData(QString::fromStdString(value)) < 0)
        menu.addItem(valueLabel(option, value), QString::fromStdString(value));
    menu.setCurrentIndex(menu.findData(QString::fromStdString(value)));
}

} // namespace

ImportForm::ImportForm(bool forModel, QWidget* parent) : QWidget(parent), m_layout(new QFormLayout(this)) {
    m_layout->setContentsMargins(0, 0, 6, 0);
    m_layout->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const Option<ReadOptions>& option : readOptionTable())
        if (option.name != "step" && (!forModel || !(isOneOf(option.group, {"data", "forecast"}) ||
                                                     isOneOf(option.name, {"numeric", "categorical", "date-parts"}))))
            addRow(option);
}

void ImportForm::addRow(const Option<ReadOptions>& option) {
    const Row row{&option, new QComboBox, new QLineEdit, new QWidget};
    const QString name = QString::fromStdString(option.name);
    row.menu->setObjectName(name + "Menu");
    row.menu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    row.text->setObjectName(name + "Text");
    row.holder->setToolTip(plainToolTip(withLabels(QString::fromStdString(option.help))));
    auto* both = new QHBoxLayout(row.holder);
    both->setContentsMargins({});
    for (QWidget* editor : std::initializer_list<QWidget*>{row.menu, row.text}) {
        editor->setAccessibleName(QString::fromStdString(option.label));
        both->addWidget(editor);
    }
    m_layout->addRow(QString::fromStdString(option.label), row.holder);
    m_rows.push_back(row);

    connect(row.menu, &QComboBox::activated, this,
            [this, row, name] { emit edited(name, row.menu->currentData().toString()); });
    connect(row.text, &QLineEdit::editingFinished, this, [this, row, name] {
        if (row.text->isModified()) {
            row.text->setModified(false);
            emit edited(name, row.text->text().trimmed());
        }
    });
    if (option.name == "test") {
        QAction* browse = row.text->addAction(iconOf(Icon::Folder), QLineEdit::TrailingPosition);
        browse->setText(tr("Choose a file"));
        connect(browse, &QAction::triggered, this, [this, name] {
            auto* dialog = new QFileDialog(this, tr("Test data"));
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            dialog->setFileMode(QFileDialog::ExistingFile);
            connect(dialog, &QFileDialog::fileSelected, this,
                    [this, name](const QString& path) { emit edited(name, path); });
            dialog->open();
        });
    }
}

void ImportForm::display(const ReadOptions& options, const Reading* reading) {
    if (reading)
        m_choices = reading->choices;
    const OptionValues given = changedOptions(readOptionTable(), options);
    for (const Row& row : m_rows) {
        const Option<ReadOptions>& option = *row.option;
        const std::string value = given.contains(option.name) ? given.at(option.name) : std::string();
        const bool guessed = reading && reading->settings.contains(option.name);
        const bool always = option.group == "Data" || isOneOf(option.name, {"image-size", "horizon"});
        m_layout->setRowVisible(row.holder, !reading || guessed || always || !value.empty());

        const QString automatic = guessed && value.empty()
                                      ? tr("%1 (guessed)").arg(valueLabel(option, reading->settings.at(option.name)))
                                  : option.name == "horizon"                    ? tr("No forecast")
                                  : guessed || option.automatic || option.basic ? tr("Automatic")
                                                                                : QString();
        const std::vector<std::string> choices = option.kind == OptionKind::Flag
                                                     ? std::vector<std::string>{"true", "false"}
                                                 : option.kind == OptionKind::Choice ? option.choices
                                                                                     : m_choices[option.name];
        row.menu->setVisible(!choices.empty());
        row.text->setVisible(choices.empty());
        fillMenu(*row.menu, option, choices, value, automatic.isEmpty() ? tr("Automatic") : automatic);
        row.text->setPlaceholderText(automatic);
        if (!row.text->isModified())
            row.text->setText(QString::fromStdString(value));
    }
}

} // namespace hebb
