#pragma once

#include <QByteArrayView>
#include <QString>

namespace hebb {

/// Replaces the file with these bytes, or throws InputError and leaves the old one whole.
void writeFileAtomically(const QString& path, QByteArrayView bytes);

} // namespace hebb
