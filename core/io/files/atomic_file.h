#pragma once

#include <QByteArrayView>
#include <QString>

#include <functional>

namespace hebb {

/// Replaces the file with these bytes, or throws InputError and leaves the old one whole.
void writeFileAtomically(const QString& path, QByteArrayView bytes);

/// The same, with the bytes that `produce` hands over in parts.
using ByteSink = std::function<void(QByteArrayView)>;
void writeFileInParts(const QString& path, const std::function<void(const ByteSink&)>& produce);

} // namespace hebb
