#include "ui/widgets/table_dialog.h"

#include "core/base/error.h"
#include "ui/charts/export/chart_export.h"
#include "ui/results/table_options.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/option_editor.h"
#include "ui/widgets/save_dialogs.h"

#include <QClipboard>
#include <QDialog>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace hebb {
namespace {

class TableDialog : public QDialog {
public:
    TableDialog(TableSpec table, QWidget* parent)
        : QDialog(parent), m_table(std::move(table)), m_columns(new QListWidget),
          m_status(makeParagraph(TextRole::Note, "tableStatus")) {
        setObjectName("tableDialog");
        setWindowTitle(tr("Export table"));
        m_options = {.caption = m_table.title.toStdString(), .label = "tab:" + m_table.id.toStdString()};
        auto* form = new QFormLayout(this);
        addColumnList(*form);
        for (const Option<TableOptions>& option : tableOptionTable()) {
            if (option.list)
                continue;
            OptionInfo info = option;
            info.automatic = false;
            const OptionEditor editor =
                makeOptionEditor(info, [this, &option](const std::string& text) { option.set(m_options, text); });
            editor.show(option.get(m_options));
            form->addRow(QString::fromStdString(option.label), editor.widget);
        }
        findChild<QLineEdit*>("table-caption")->setCursorPosition(0);
        form->addRow(m_status);
        addButtons(*form);
        resizeWithinScreen(*this, {560, 460});
    }

    ~TableDialog() override {
        // A field that loses the focus while the others are destroyed must not report an edit.
        for (QWidget* child : findChildren<QWidget*>())
            child->blockSignals(true);
    }

private:
    void addColumnList(QFormLayout& form) {
        m_columns->setObjectName("table-columns");
        m_columns->setToolTip(tr("Tick the columns to keep, and drag them into order"));
        m_columns->setDragDropMode(QAbstractItemView::InternalMove);
        for (const QString& heading : m_table.header) {
            auto* item = new QListWidgetItem(heading, m_columns);
            item->setData(Qt::UserRole, m_columns->count());
            item->setCheckState(Qt::Checked);
        }
        form.addRow(tr("&Columns"), m_columns);
    }

    void addButtons(QFormLayout& form) {
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        const auto add = [&](const char* name, const QString& text, const QString& tip,
                             const std::function<void()>& act) {
            QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
            button->setObjectName(name);
            button->setToolTip(tip);
            connect(button, &QPushButton::clicked, this, act);
            connect(m_columns, &QListWidget::itemChanged, button,
                    [this, button] { button->setEnabled(!ticked().empty()); });
        };
        add("copyLatex", tr("Copy as &LaTeX"), tr("It needs the packages booktabs and graphicx"), [this] {
            QGuiApplication::clipboard()->setText(tableLatex(chosen()));
            m_status->setText(tr("Copied. It needs the packages booktabs and graphicx."));
        });
        add("exportTable", tr("&Export…"), tr("Write the table to a file"), [this] {
            askForSavePath(this, windowTitle(), fileStem(m_table.id),
                           {tr("CSV (*.csv)"), tr("Markdown (*.md)"), tr("LaTeX (*.tex)"), tr("HTML (*.html)")},
                           [this](const QString& path) { write(path); });
        });
        for (QPushButton* button : buttons->findChildren<QPushButton*>())
            button->setAutoDefault(false);
        form.addRow(withEveryTabStop(buttons));
    }

    [[nodiscard]] std::vector<std::string> ticked() const {
        std::vector<std::string> numbers;
        for (int row = 0; row < m_columns->count(); ++row)
            if (m_columns->item(row)->checkState() == Qt::Checked)
                numbers.push_back(m_columns->item(row)->data(Qt::UserRole).toString().toStdString());
        return numbers;
    }

    [[nodiscard]] TableSpec chosen() {
        m_columns->setFocus(); // A field that is being typed in hands its text over.
        m_options.columns = ticked();
        return withTableOptions(m_table, m_options);
    }

    void write(const QString& path) {
        try {
            exportTable(chosen(), path);
            accept();
        } catch (const InputError& error) {
            showExportError(this, error.what());
        }
    }

    TableSpec m_table;
    TableOptions m_options;
    QListWidget* m_columns;
    QLabel* m_status;
};

} // namespace

void openTableExport(QWidget* parent, const TableSpec& table) {
    auto* dialog = new TableDialog(table, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

} // namespace hebb
