#include "core/io/files/atomic_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QFileInfo>
#include <QLockFile>
#include <QSaveFile>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

namespace hebb {
namespace {

namespace fs = std::filesystem;

/// What this process has read.
struct ReadFiles {
    std::mutex mutex;
    std::map<std::string, std::size_t> inputs; ///< Sizes by absolute path.
    std::map<QString, QByteArray> documents;   ///< Stamps by the path of the file itself.
};

ReadFiles& readFiles() {
    static auto* const files = new ReadFiles; // Never destroyed: a stopped job may outlive main.
    return *files;
}

fs::path absolutePath(const std::string& path) {
    std::error_code error;
    return fs::absolute(std::u8string(path.begin(), path.end()), error);
}

[[noreturn]] void refuse(const std::string& path, std::string_view cause) {
    throw InputError(concat("Cannot write ", path, ": ", cause, "."));
}

/// Where the bytes for a path go.
struct Target {
    QString path;        ///< With every link followed, even to a file that does not exist yet.
    bool stream = false; ///< A pipe, a device or a descriptor.
    int descriptor = -1; ///< For /dev/stdout and /dev/fd/N, whose file is the shell's and may be open for appending.
};

Target targetOf(const std::string& path) {
    constexpr int mostLinks = 40; // As in Linux.
    std::error_code error;
    fs::path place = absolutePath(path);
    for (int links = 0; links < mostLinks; ++links) {
        const fs::path folder = fs::weakly_canonical(place.parent_path(), error);
        place = error ? place : folder / place.filename();
        const QString name = QString::fromStdU16String(place.generic_u16string());
        bool number = false;
        if (const int descriptor = name.section('/', -1).toInt(&number);
            number && fs::equivalent(folder, "/dev/fd", error))
            return {name, true, descriptor};
        if (!fs::is_symlink(place, error))
            return {name, fs::is_other(place, error)};
        place = folder / fs::read_symlink(place, error);
    }
    refuse(path, "its links form a loop");
}

void write(const std::string& path, const Target& target, const std::function<void(const ByteSink&)>& produce) {
    QFile stream(target.path);
    QSaveFile replacement(target.path);
    QFileDevice& file = target.stream ? static_cast<QFileDevice&>(stream) : replacement;
    const auto require = [&](bool done) {
        if (!done)
            refuse(path, file.errorString().toStdString());
    };
    require(target.descriptor >= 0 ? stream.open(target.descriptor, QIODevice::WriteOnly)
                                   : file.open(QIODevice::WriteOnly));
    produce([&](QByteArrayView bytes) { require(file.write(bytes.data(), bytes.size()) == bytes.size()); });
    require(file.flush() && (target.stream || replacement.commit()));
}

void requireNoInput(const std::string& path) {
    if (isInput(path))
        refuse(path, "it was read as an input, and would be lost. Choose another name");
}

/// The end of the file, or nothing if there is none. A zip ends with the sizes and checksums of its members.
QByteArray stampOf(const QString& path) {
    constexpr qint64 length = 1 << 14;
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.seek(std::max<qint64>(0, file.size() - length)) ? file.readAll()
                                                                                                  : QByteArray();
}

} // namespace

void writeFileAtomically(const QString& path, QByteArrayView bytes) {
    writeFileInParts(path, [bytes](const ByteSink& sink) { sink(bytes); });
}

void writeFileInParts(const QString& path, const std::function<void(const ByteSink&)>& produce) {
    const std::string name = path.toStdString();
    requireNoInput(name);
    write(name, targetOf(name), produce);
}

void saveDocument(const std::string& path, QByteArrayView bytes, bool isSameKind) {
    if (!isSameKind)
        requireNoInput(path);
    const Target target = targetOf(path);
    const auto produce = [bytes](const ByteSink& sink) { sink(bytes); };
    const auto noted = [&target] {
        const std::scoped_lock lock(readFiles().mutex);
        const auto found = readFiles().documents.find(target.path);
        return found == readFiles().documents.end() ? QByteArray() : found->second;
    };
    if (target.stream || noted().isEmpty())
        return write(path, target, produce);
    QLockFile lock(target.path + ".lock");
    if (!lock.lock())
        refuse(path, "its folder cannot be written to");
    if (const QByteArray stamp = stampOf(target.path); !stamp.isEmpty() && stamp != noted())
        refuse(path, "another program has changed it since it was read. Read it again, or choose another name");
    write(path, target, produce);
    noteDocument(path);
}

void noteDocument(const std::string& path) {
    const QString file = targetOf(path).path;
    if (!QFileInfo(file).isFile())
        return;
    QByteArray stamp = stampOf(file);
    const std::scoped_lock lock(readFiles().mutex);
    readFiles().documents[file] = std::move(stamp);
}

void noteInput(const std::string& path, std::size_t size) {
    const std::u8string full = absolutePath(path).u8string();
    const std::scoped_lock lock(readFiles().mutex);
    readFiles().inputs[{full.begin(), full.end()}] = size;
}

bool isInput(const std::string& path) {
    const fs::path file = absolutePath(path);
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error)
        return false;
    const std::string name = QFileInfo(targetOf(path).path).fileName().toStdString();
    const std::scoped_lock lock(readFiles().mutex);
    // A folder may bring a million inputs, so the system is asked only about those of the same size or name.
    return std::ranges::any_of(readFiles().inputs, [&](const auto& input) {
        return (input.second == size || input.first.ends_with(name)) &&
               fs::equivalent(absolutePath(input.first), file, error);
    });
}

bool areSameOutput(const std::string& first, const std::string& second) {
    const Target target = targetOf(first);
    return !target.stream && target.path == targetOf(second).path;
}

void requireWritable(const std::string& path) {
    const Target target = targetOf(path);
    const QFileInfo file(target.path);
    const QFileInfo folder(file.absolutePath());
    if (target.stream)
        return;
    if (file.isDir())
        refuse(path, "it is a folder");
    if (!folder.isDir())
        refuse(path, "its folder does not exist");
    if (!folder.isWritable())
        refuse(path, "its folder is read-only");
}

} // namespace hebb
