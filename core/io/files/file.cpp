#include "core/io/files/file.h"

#include "core/base/control.h"
#include "core/base/memory.h"
#include "core/io/files/names.h"
#include "core/io/files/scratch_file.h"

#include <QDirIterator>
#include <QFile>

#include <algorithm>

namespace hebb {

File::File(std::string name, std::string bytes)
    : m_name(std::move(name)), m_size(bytes.size()), m_bytes(std::make_shared<const std::string>(std::move(bytes))) {}

File File::open(const std::string& path, const std::string& name) {
    const QFileInfo info(QString::fromStdString(path));
    if (!info.isFile())
        throw InputError(path + (info.exists() ? " is not a regular file." : ": there is no such file or folder."));
    File file;
    file.m_name = name.empty() ? info.fileName().toStdString() : name;
    file.m_path = path;
    file.m_size = info.size();
    return file;
}

std::string File::suffix() const {
    const std::string base = baseName();
    const auto dot = base.rfind('.');
    return dot == std::string::npos ? std::string() : folded(base.substr(dot + 1));
}

std::string_view File::read(std::size_t offset, std::size_t count, std::string& buffer) const {
    offset = std::min(offset, m_size);
    count = std::min(count, m_size - offset);
    if (m_bytes)
        return bytes().substr(offset, count);
    if (count > (1U << 24))
        requireMemory(double(count), "Reading " + m_name);
    buffer.resize(count);
    if (m_scratch) {
        m_scratch->read(offset, count, buffer.data());
        return buffer;
    }
    QFile file(QString::fromStdString(m_path));
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        fail("cannot be opened (", file.errorString().toStdString(), ").");
    if (!file.seek(qint64(offset)) || file.read(buffer.data(), qint64(count)) != qint64(count))
        fail("could not be read to its end.");
    return buffer;
}

std::string File::head(std::size_t count) const {
    std::string buffer;
    return std::string(read(0, count, buffer));
}

File File::loaded() const {
    File file = *this;
    if (!m_bytes) {
        std::string buffer;
        (void)read(0, m_size, buffer);
        file.m_bytes = std::make_shared<const std::string>(std::move(buffer));
    }
    return file;
}

File File::replaced(std::string name, std::string bytes) const {
    File file(std::move(name), std::move(bytes));
    file.m_path = m_path;
    return file;
}

File File::replaced(std::string name, std::shared_ptr<const ScratchFile> bytes) const {
    File file;
    file.m_name = std::move(name);
    file.m_path = m_path;
    file.m_size = bytes->size();
    file.m_scratch = std::move(bytes);
    return file;
}

std::vector<File> listFolder(const std::string& path, const Control& control) {
    const QDir top(QString::fromStdString(path));
    if (!top.isReadable())
        throw InputError(path + ": the folder cannot be opened.");
    std::vector<File> files;
    QDirIterator entries(top.absolutePath(), QDir::Files, QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
    while (entries.hasNext()) {
        control.poll();
        const QString entry = entries.next();
        files.push_back(File::open(entry.toStdString(), top.relativeFilePath(entry).toStdString()));
    }
    tidyListing(files);
    return files;
}

void tidyListing(std::vector<File>& files) {
    std::erase_if(files, [](const File& file) {
        return std::ranges::any_of(splitList(file.name(), '/'), [](const std::string& part) {
            return (part.starts_with('.') && part != "." && part != "..") || part == "__MACOSX";
        });
    });
    std::ranges::sort(files, naturalLess, &File::name);
}

} // namespace hebb
