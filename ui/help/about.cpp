#include "ui/help/about.h"

#include "core/base/version.h"
#include "core/io/import/samples.h"

#include <QMessageBox>

namespace hebb {

void showAbout(QWidget* parent) {
    QString credits;
    for (const std::vector<Sample>* list : {&samples(), &photographs()})
        for (const Sample& sample : *list)
            credits += QString::fromStdString(sample.title + ": " + sample.credit).toHtmlEscaped() + "<br>";
    auto* box = new QMessageBox(
        QMessageBox::NoIcon, QObject::tr("About Hebbench"),
        QObject::tr("<h3>Hebbench %1</h3><p>A workbench for extreme learning machines with Hebbian learning, intrinsic "
                    "plasticity and pruning by sensitivity. Free software under the GNU GPL, version 3, without any "
                    "warranty. Running on Qt %2.</p><p><b>Samples</b><br><small>%3</small></p>")
            .arg(QString::fromStdString(programVersion()), qVersion(), credits),
        QMessageBox::Close, parent);
    box->setIconPixmap(parent->windowIcon().pixmap(64));
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace hebb
