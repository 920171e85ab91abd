#include "core/io/files/file.h"

#include "core/base/control.h"
#include "core/base/memory.h"
#include "core/io/files/atomic_file.h"
#include "core/io/files/names.h"
#include "core/io/files/scratch_file.h"

#include <QFile>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

// Paths go through the standard library, since a QString cannot hold a name that is not UTF-8.
namespace hebb {
namespace {

namespace fs = std::filesystem;

fs::path nativePath(const std::string& path) {
    return std::u8string(path.begin(), path.end());
}

std::string textOf(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::ifstream openStream(const std::string& path, const File& file) {
    std::ifstream stream(nativePath(path), std::ios::binary);
    if (!stream)
        file.fail("cannot be opened (", std::strerror(errno), ").");
    return stream;
}

File readPipe(const std::string& path, const File& empty) {
    std::ifstream stream = openStream(path, empty);
    Spool spool(empty.name());
    for (std::string block(1 << 16, '\0'); stream;) {
        stream.read(block.data(), std::ssize(block));
        spool.append({block.data(), std::size_t(stream.gcount())});
    }
    if (stream.bad())
        empty.fail("could not be read to its end.");
    return spool.finish(empty);
}

void addEntries(const fs::path& folder, const std::string& prefix, std::set<fs::path>& visited,
                std::vector<File>& files, const Control& control) {
    std::error_code error;
    if (!visited.insert(fs::canonical(folder, error)).second) {
        files.push_back(File::unreadable(prefix, "a link to a folder that is already read"));
        return;
    }
    std::vector<std::pair<bool, fs::path>> entries; // Links come last, so that a folder goes by its own name.
    for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error))
        entries.emplace_back(entry->is_symlink(error), entry->path());
    if (error && prefix.empty())
        throw InputError(textOf(folder) + ": the folder cannot be opened.");
    if (error)
        files.push_back(File::unreadable(prefix, "the folder cannot be opened"));
    std::ranges::sort(entries);
    for (const auto& [link, path] : entries) {
        control.poll();
        const std::string name = textOf(path.filename());
        if (name.starts_with('.'))
            continue;
        if (const fs::file_status status = fs::status(path, error); is_directory(status))
            addEntries(path, concat(prefix, name, '/'), visited, files, control);
        else if (is_regular_file(status))
            files.push_back(File::open(textOf(path), prefix + name));
        else
            files.push_back(File::unreadable(prefix + name, link ? "a link to no file" : "not a regular file"));
    }
}

} // namespace

File::File(std::string name, std::string bytes) : m_name(std::move(name)), m_size(bytes.size()) {
    const auto owner = std::make_shared<const std::string>(std::move(bytes));
    m_bytes = {owner, owner->data()};
}

File::File(std::string name, std::string_view bytes, const std::shared_ptr<const void>& owner)
    : m_name(std::move(name)), m_size(bytes.size()), m_bytes(owner, std::data(bytes)) {}

File File::open(const std::string& path, const std::string& name) {
    File file;
    file.m_name = name.empty() ? textOf(nativePath(path).filename()) : name;
    std::error_code error;
    const fs::file_status status = fs::status(nativePath(path), error);
    if (is_fifo(status))
        return readPipe(path, file);
    file.m_path = path;
    if (path.starts_with(":/"))
        if (QFile resource(QString::fromStdString(path)); resource.open(QIODevice::ReadOnly))
            return file.replaced(file.m_name, resource.readAll().toStdString());
    file.m_size = fs::file_size(nativePath(path), error);
    if (error)
        throw InputError(
            path + (exists(status) ? " is neither a regular file nor a pipe." : ": there is no such file or folder."));
    noteInput(path, file.m_size);
    return file;
}

File File::unreadable(std::string name, std::string fault) {
    File file(std::move(name), {});
    file.m_fault = std::move(fault);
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
    if (!openStream(m_path, *this).seekg(std::streamoff(offset)).read(buffer.data(), std::streamsize(count)))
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
        file.m_bytes = File({}, std::move(buffer)).m_bytes;
    }
    return file;
}

File File::renamed(std::string name) const {
    File file = *this;
    file.m_name = std::move(name);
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
    std::vector<File> files;
    std::set<fs::path> visited;
    addEntries(fs::absolute(nativePath(path)), {}, visited, files, control);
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
