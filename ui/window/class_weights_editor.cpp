#include "ui/window/class_weights_editor.h"

#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"

#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QLabel>
#include <QStyledItemDelegate>
#include <QTableWidget>
#include <QVBoxLayout>

namespace hebb {
namespace {

constexpr auto custom = "custom";

class WeightDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& /*index*/) const override {
        auto* box = new QDoubleSpinBox(parent);
        box->setDecimals(3);
        box->setRange(0.001, 1e6);
        return box;
    }
};

/// `weights` is the option's text: CLASS=WEIGHT with commas between them.
QTableWidget* makeWeightTable(const std::vector<std::string>& classes, const std::string& weights) {
    std::map<std::string, double> given;
    for (const std::string& entry : splitList(weights))
        if (const size_t equals = entry.rfind('='); equals != std::string::npos)
            given[entry.substr(0, equals)] = parseNumber(entry.substr(equals + 1)).value_or(1);
    auto* table = new QTableWidget(int(classes.size()), 2);
    table->setObjectName("classWeights");
    table->setAccessibleName(QObject::tr("The weight of each class"));
    table->setHorizontalHeaderLabels({QObject::tr("Class"), QObject::tr("Weight")});
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table->verticalHeader()->hide();
    table->setTabKeyNavigation(false);
    table->setEditTriggers(QAbstractItemView::AnyKeyPressed | QAbstractItemView::EditKeyPressed |
                           QAbstractItemView::SelectedClicked | QAbstractItemView::DoubleClicked);
    table->setItemDelegate(new WeightDelegate(table));
    for (int row = 0; const std::string& name : classes) {
        auto* label = new QTableWidgetItem(QString::fromStdString(name));
        label->setFlags(Qt::ItemIsEnabled);
        auto* weight = new QTableWidgetItem;
        weight->setData(Qt::EditRole, given.contains(name) ? given[name] : 1.0);
        if (name.find(',') != std::string::npos) {
            weight->setFlags(Qt::NoItemFlags);
            weight->setToolTip(QObject::tr("A class with a comma in its name keeps the weight 1. Change the others."));
        }
        table->setItem(row, 0, label);
        table->setItem(row++, 1, weight);
    }
    table->setCurrentCell(0, 1);
    return table;
}

std::string weightsIn(const QTableWidget& table) {
    std::vector<std::string> entries;
    for (int row = 0; row < table.rowCount(); ++row)
        if (const double weight = table.item(row, 1)->data(Qt::EditRole).toDouble(); weight != 1)
            entries.push_back(concat(table.item(row, 0)->text().toStdString(), "=", weight));
    return entries.empty() ? "equal" : joinList(entries, ",");
}

void askForWeights(QWidget* parent, QTableWidget* table, const std::function<void(const std::string&)>& edited) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Class weights"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, dialog);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(makeParagraph(
        TextRole::Muted, "",
        QObject::tr("A row of weight 3 counts as three rows when the readout is fitted. Choose a weight and type.")));
    column->addWidget(table);
    column->addWidget(withEveryTabStop(buttons));
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, [table, edited] { edited(weightsIn(*table)); });
    dialog->resize(380, 420);
    table->setFocus();
    dialog->open();
}

} // namespace

OptionEditor makeClassWeightsEditor(OptionInfo info, const std::function<std::vector<std::string>()>& classes,
                                    const std::function<void(const std::string&)>& edited) {
    info.kind = OptionKind::Choice;
    info.choices = {"equal", "balanced", custom};
    info.choiceLabels = {"Every row counts the same", "Every class counts the same", "A weight for each class…"};
    info.help = "How much each class counts when the readout is fitted.";
    const auto weights = std::make_shared<std::string>();
    OptionEditor editor = makeOptionEditor(info, [edited](const std::string& value) {
        if (value != custom)
            edited(value);
    });
    editor.show = [weights, show = editor.show](const std::string& value) {
        *weights = value;
        show(value == "equal" || value == "balanced" ? value : custom);
    };
    auto* box = qobject_cast<QComboBox*>(editor.widget);
    QObject::connect(box, &QComboBox::activated, box, [box, classes, edited, weights, show = editor.show] {
        if (box->currentData() != custom)
            return;
        show(std::string(*weights)); // As it was, in case the dialog is cancelled.
        askForWeights(box->window(), makeWeightTable(classes(), *weights), edited);
    });
    return editor;
}

} // namespace hebb
