#include "core/io/files/atomic_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QSaveFile>

namespace hebb {

void writeFileAtomically(const QString& path, QByteArrayView bytes) {
    writeFileInParts(path, [bytes](const ByteSink& write) { write(bytes); });
}

void writeFileInParts(const QString& path, const std::function<void(const ByteSink&)>& produce) {
    QSaveFile file(path);
    const auto require = [&](bool done) {
        if (!done)
            throw InputError(concat("Cannot write ", path.toStdString(), ": ", file.errorString().toStdString(), "."));
    };
    require(file.open(QIODevice::WriteOnly));
    produce([&](QByteArrayView bytes) { require(file.write(bytes.data(), bytes.size()) == bytes.size()); });
    require(file.flush() && file.commit());
}

} // namespace hebb
