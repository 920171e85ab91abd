#pragma once

#include <QByteArrayView>
#include <QString>

#include <functional>

// Every file that Hebbench writes goes through here, so that no output replaces an input.
namespace hebb {

/// Replaces the file with these bytes, or throws InputError and leaves the old one whole. It refuses to replace an
/// input. A symbolic link stays, and its target is replaced. A pipe or a device is written to.
void writeFileAtomically(const QString& path, QByteArrayView bytes);

/// The same, with the bytes that `produce` hands over in parts.
using ByteSink = std::function<void(QByteArrayView)>;
void writeFileInParts(const QString& path, const std::function<void(const ByteSink&)>& produce);

/// The same for a model, a project or a lesson, which may replace an input that `isSameKind`. It refuses if another
/// program has changed the file since noteDocument, so that one of two updates at once fails and none is lost.
void saveDocument(const std::string& path, QByteArrayView bytes, bool isSameKind);
/// Call it before reading the document.
void noteDocument(const std::string& path);

/// Makes the file an input for as long as the process lives. File::open calls it.
void noteInput(const std::string& path, std::size_t size);
/// Under any name or link.
[[nodiscard]] bool isInput(const std::string& path);

/// Whether writing to both paths would leave only the later bytes.
[[nodiscard]] bool areSameOutput(const std::string& first, const std::string& second);
/// Throws InputError if the path is a folder, or its folder is missing or read-only: to ask before long work.
void requireWritable(const std::string& path);

} // namespace hebb
