#include "ui/widgets/animation_dialog.h"

#include "ui/charts/export/chart_export.h"
#include "ui/theme/parts.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/save_dialogs.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

#include <algorithm>

namespace hebb {

void openAnimationExport(QWidget* parent, const Animation& animation, const ChartSpec& sample) {
    const QString title = QObject::tr("Export animation");
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("animationDialog");
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    const auto add = [form]<class Field>(const char* name, const QString& label, Field* field) {
        field->setObjectName(name);
        form->addRow(label, field);
        return field;
    };
    QComboBox* size = add("size", QObject::tr("&Size"), new QComboBox);
    for (const int width : {640, 960, 1280, 1920}) // A slide is ten inches wide.
        size->addItem(QObject::tr("%1 × %2 pixels").arg(width).arg(width * 9 / 16), width / 10);
    size->setCurrentIndex(2);
    QSpinBox* length = add("length", QObject::tr("&Length"), new QSpinBox);
    length->setRange(1, 120);
    length->setSuffix(QObject::tr(" seconds"));
    length->setValue(std::clamp(animation.moments / 2, 2, 8));
    QCheckBox* slow = add("slowAtFirst", {}, new QCheckBox(QObject::tr("Slow at &first, where most changes")));
    slow->setChecked(animation.slowAtFirst);
    QListWidget* panels = add("panels", QObject::tr("&Panels"), new QListWidget);
    for (const QString& name : panelNames(sample))
        (new QListWidgetItem(name, panels))->setCheckState(Qt::Checked);
    panels->setFixedHeight(std::min(panels->count(), 6) * panels->sizeHintForRow(0) + 12);
    form->setRowVisible(panels, panels->count() > 1);
    QStringList filters{QObject::tr("Animated GIF (*.gif)"), QObject::tr("Numbered frames (*.png)")};
    if (canWriteVideo())
        filters.insert(1, QObject::tr("MP4 video (*.mp4)"));
    form->addRow(makeLabel(TextRole::Note, canWriteVideo()
                                               ? QObject::tr("The file can be a GIF, an MP4 video or numbered frames.")
                                               : QObject::tr("Install ffmpeg for MP4 video, beside GIF and frames.")));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* write = buttons->addButton(QObject::tr("&Export…"), QDialogButtonBox::AcceptRole);
    write->setObjectName("exportAnimation");
    form->addRow(withEveryTabStop(buttons));
    write->setDefault(true);

    size->setToolTip(QObject::tr("Text and lines grow with the frame"));
    length->setToolTip(QObject::tr("The last frame then stays for two seconds"));
    slow->setToolTip(QObject::tr("Spend more of the frames on the start of learning"));
    write->setToolTip(QObject::tr("Choose a file and its format"));

    const auto ticked = [panels] {
        std::vector<int> kept;
        for (int row = 0; row < panels->count(); ++row)
            if (panels->item(row)->checkState() == Qt::Checked)
                kept.push_back(row);
        return kept;
    };
    QObject::connect(panels, &QListWidget::itemChanged, write, [=] { write->setEnabled(!ticked().empty()); });
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, [=, id = sample.id] {
        Animation chosen = animation;
        chosen.slowAtFirst = slow->isChecked();
        chosen.seconds = length->value();
        if (std::ssize(ticked()) < panels->count())
            chosen.panels = ticked();
        const ExportOptions options{.dpi = size->currentData().toInt()};
        askForSavePath(parent, title, fileStem(id), filters, [=](const QString& path) {
            exportInBackground(parent, title, QObject::tr("Drawing frames…"),
                               [=](const Control& control) { exportAnimation(chosen, path, options, control); });
        });
    });
    dialog->open();
}

} // namespace hebb
