#include "core/io/atomic_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QSaveFile>

namespace hebb {

void writeFileAtomically(const QString& path, QByteArrayView bytes) {
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) != bytes.size() || !file.flush() ||
        !file.commit())
        throw InputError(concat("Cannot write ", path.toStdString(), ": ", file.errorString().toStdString(), "."));
}

} // namespace hebb
