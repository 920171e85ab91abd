#pragma once

#include "ui/lessons/material/own_data.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>

#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"

#include <QLabel>

namespace hebb {

/// Asks which columns of a table are to be a lesson's points, unless there is no choice.
inline void askForPoints(QWidget* parent, const OwnTable& table, const std::function<void(const PointList&)>& chosen) {
    if (table.numbers.size() == 2 && table.classes.size() < 2)
        return chosen(scaledPoints(table, 0, 1, int(table.classes.size()) - 1));
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("columnsDialog");
    dialog->setWindowTitle(QObject::tr("Choose the columns"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    const auto add = [form](const char* name, const QString& label, const std::vector<OwnTable::Column>& columns) {
        auto* list = new QComboBox;
        list->setObjectName(name);
        for (const OwnTable::Column& column : columns)
            list->addItem(QString::fromStdString(column.name).left(60));
        form->addRow(label, list);
        return list;
    };
    const QComboBox* across = add("across", QObject::tr("&Across"), table.numbers);
    QComboBox* up = add("up", QObject::tr("&Up"), table.numbers);
    QComboBox* classes = add("classes", QObject::tr("&Second class"), table.classes);
    up->setCurrentIndex(1);
    classes->insertItem(0, QObject::tr("None"));
    classes->setCurrentIndex(classes->count() - 1);
    form->addRow(makeLabel(TextRole::Note, QObject::tr("The numbers are centred, and scaled to fit the plot.")));
    auto* buttons = withEveryTabStop(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel));
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        chosen(scaledPoints(table, across->currentIndex(), up->currentIndex(), classes->currentIndex() - 1));
    });
    dialog->open();
}

} // namespace hebb
