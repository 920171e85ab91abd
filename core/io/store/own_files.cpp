#include "core/io/store/own_files.h"

#include <QFileInfo>

namespace hebb {

bool isOwnFile(const std::string& path, std::string_view suffix, std::string_view firstMember) {
    constexpr int firstNameAt = 30;
    const QFileInfo info(QString::fromStdString(path));
    if (info.suffix().toLower().toStdString() == suffix)
        return true;
    QFile file(info.filePath());
    const QByteArray head = info.isFile() && file.open(QIODevice::ReadOnly) ? file.read(64) : QByteArray();
    return head.startsWith("PK\3\4") && head.mid(firstNameAt).startsWith(QByteArrayView(firstMember));
}

} // namespace hebb
