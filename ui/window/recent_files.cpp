#include "ui/window/recent_files.h"

#include <QFileInfo>
#include <QMenu>
#include <QSettings>

namespace hebb {

void rememberRecent(const char* key, const QString& path) {
    constexpr int mostRecent = 10;
    const QFileInfo file(path);
    if (!file.exists())
        return;
    QSettings stored;
    QStringList recent = stored.value(key).toStringList();
    recent.removeAll(file.absoluteFilePath());
    recent.prepend(file.absoluteFilePath());
    stored.setValue(key, recent.mid(0, mostRecent));
}

QString recentFolder(const char* key) {
    return QFileInfo(QSettings().value(key).toStringList().value(0)).path();
}

void addRecentMenu(QMenu& parent, const QString& title, const char* key,
                   const std::function<void(const QString&)>& chosen) {
    QMenu* menu = parent.addMenu(title);
    menu->setObjectName(key);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, key, chosen] {
        menu->clear();
        for (const QString& path : QSettings().value(key).toStringList())
            menu->addAction(QString(path).replace('&', "&&"), menu, [chosen, path] { chosen(path); });
        if (menu->isEmpty())
            menu->addAction(QObject::tr("None yet"))->setEnabled(false);
    });
}

} // namespace hebb
