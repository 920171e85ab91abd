#include "core/io/files/archive.h"

#include "core/base/memory.h"
#include "core/io/files/names.h"
#include "core/io/files/scratch_file.h"

#include <QDir>
#include <QtEndian>

#include <archive.h>
#include <archive_entry.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <clocale>
#include <unordered_map>

namespace hebb {
namespace {

using namespace std::string_view_literals;

constexpr double harmlessBytes = 64e6;
constexpr double greatestRatio = 500; // Deflate packs a run of zeros 1030 to 1, and real data under 100 to 1.

/// libarchive gives names in the thread's locale, and no name at all where that cannot spell it.
class Utf8Names {
#ifndef _WIN32
public:
    Utf8Names() {
        static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        m_before = uselocale(utf8);
    }
    ~Utf8Names() { uselocale(m_before); }

private:
    locale_t m_before;
#endif
};

bool withinRatio(double unpacked, double packed) {
    return unpacked <= harmlessBytes || unpacked <= greatestRatio * packed;
}

void requireRatio(const File& file, double unpacked, double packed) {
    if (!withinRatio(unpacked, packed))
        file.fail("unpacks to ", byteCount(unpacked), " or more, over ", greatestRatio,
                  " times its size. If it really is data, unpack it first.");
}

void requireRoom(const File& file, double unpacked) {
    requireMemory(2 * unpacked, "Unpacking and reading " + file.name());
}

/// One pass of libarchive over a file.
class Unpacker {
public:
    enum class Kind { Archive, Stream };

    Unpacker(const File& file, Kind kind) : m_file(file) {
        archive* const handle = m_handle.get();
        if (kind == Kind::Archive) {
            archive_read_support_format_zip_seekable(handle);
            archive_read_support_format_tar(handle);
        } else {
            for (const auto support :
                 {archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd,
                  archive_read_support_format_raw, archive_read_support_format_empty})
                support(handle);
        }
        archive_read_set_callback_data(handle, this);
        archive_read_set_read_callback(handle, readBlock);
        archive_read_set_seek_callback(handle, seek);
        archive_read_set_skip_callback(handle, skip);
        check(archive_read_open1(handle));
    }

    /// The next entry that is not a folder, or null.
    archive_entry* next() {
        archive_entry* entry = nullptr;
        while (check(archive_read_next_header(m_handle.get(), &entry)) != ARCHIVE_EOF) {
            if (archive_entry_is_encrypted(entry))
                m_file.fail("is protected by a password.");
            if (archive_entry_filetype(entry) != AE_IFDIR)
                return entry;
        }
        return nullptr;
    }

    /// A member of an archive, in memory.
    std::string member(std::size_t expected, const Control& control) {
        std::string bytes = reservedBytes(expected);
        for (std::string_view block; !(block = nextBlock(m_file.size(), control)).empty();) {
            requireRoom(m_file, m_unpacked);
            bytes.append(block);
        }
        return bytes;
    }

    /// The whole of a stream.
    File stream(const std::string& name, const Control& control) {
        Spool spool(name);
        for (std::string_view block; !(block = nextBlock(0, control)).empty();)
            spool.append(block);
        return spool.finish(m_file);
    }

private:
    /// Empty at the end. The limits are checked as it goes, since headers may lie and streams have none.
    std::string_view nextBlock(std::size_t leastPacked, const Control& control) {
        const la_ssize_t count = archive_read_data(m_handle.get(), m_block.data(), m_block.size());
        if (count < 0)
            fail();
        m_unpacked += double(count);
        requireRatio(m_file, m_unpacked, double(std::max(leastPacked, m_position)));
        control.report("Unpacking", double(m_position) / double(m_file.size()));
        return {m_block.data(), std::size_t(count)};
    }
    [[noreturn]] void fail() const {
        const char* cause = archive_error_string(m_handle.get());
        m_file.fail("is damaged or cut short (", trimmed(cause ? cause : "unreadable"), ").");
    }
    int check(int status) const {
        if (status != ARCHIVE_OK && status != ARCHIVE_EOF && status != ARCHIVE_WARN)
            fail();
        return status;
    }
    static la_ssize_t readBlock(archive* handle, void* data, const void** block) {
        auto& self = *static_cast<Unpacker*>(data);
        try {
            const std::string_view bytes = self.m_file.read(self.m_position, 1 << 18, self.m_buffer);
            self.m_position += bytes.size();
            *block = bytes.data();
            return la_ssize_t(bytes.size());
        } catch (const std::exception& error) {
            archive_set_error(handle, EIO, "%s", error.what());
            return ARCHIVE_FATAL;
        }
    }
    static la_int64_t seek(archive*, void* data, la_int64_t offset, int whence) {
        auto& self = *static_cast<Unpacker*>(data);
        const auto size = la_int64_t(self.m_file.size());
        const la_int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_END ? size : la_int64_t(self.m_position);
        self.m_position = from + std::clamp(offset, -from, size - from);
        return la_int64_t(self.m_position);
    }
    static la_int64_t skip(archive* handle, void* data, la_int64_t count) {
        const auto before = la_int64_t(static_cast<Unpacker*>(data)->m_position);
        return seek(handle, data, count, SEEK_CUR) - before;
    }

    const File& m_file;
    [[maybe_unused]] Utf8Names m_names;
    std::size_t m_position = 0;
    double m_unpacked = 0;
    std::string m_buffer;
    std::string m_block = std::string(1 << 18, '\0');
    std::unique_ptr<archive, int (*)(archive*)> m_handle{archive_read_new(), archive_read_free};
};

/// The quick way, for a gzip file of one member and moderate size: its trailer tells how much it holds.
std::optional<std::string> inflateAtOnce(const File& file) {
    constexpr std::size_t most = 1 << 27;
    if (file.size() < 18 || file.size() > most)
        return std::nullopt;
    const File packed = file.loaded();
    const std::size_t size = qFromLittleEndian<quint32>(packed.bytes().data() + packed.size() - 4);
    if (size > most || !withinRatio(double(size), double(file.size())) || double(size) > memoryLimit() / 4)
        return std::nullopt;
    std::string bytes(size, '\0');
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::size_t used = 0;
    if (!inflater ||
        libdeflate_gzip_decompress_ex(inflater.get(), packed.bytes().data(), packed.size(), bytes.data(), size, &used,
                                      nullptr) != LIBDEFLATE_SUCCESS ||
        used != packed.size())
        return std::nullopt;
    return bytes;
}

std::string memberName(const char* stored) {
    const std::string_view name = stored;
    return std::string(name.substr(name.starts_with("./") ? 2 : 0));
}

/// The member that an entry links to, if it is a link.
std::optional<std::string> linkTarget(archive_entry* entry, const std::string& name) {
    if (const char* target = archive_entry_hardlink(entry))
        return memberName(target);
    if (const char* target = archive_entry_symlink(entry)) // Latin-1 carries any bytes through.
        return QDir::cleanPath(QString::fromLatin1((name.substr(0, name.rfind('/') + 1) + target).c_str()))
            .toLatin1()
            .toStdString();
    return std::nullopt;
}

} // namespace

void inflateRange(const File& file, std::size_t first, std::size_t end,
                  const std::function<void(std::string_view)>& take, const Control& control) {
    z_stream stream{};
    constexpr int gzipOrZlib = 32;
    if (inflateInit2(&stream, MAX_WBITS + gzipOrZlib) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanUp(&stream, inflateEnd);
    std::string buffer;
    std::string block(1 << 18, '\0');
    double unpacked = 0;
    for (std::size_t position = first;;) {
        if (stream.avail_in == 0) {
            const std::string_view packed = file.read(position, std::min(end - position, block.size()), buffer);
            stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
            stream.avail_in = uInt(packed.size());
            position += packed.size();
        }
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = uInt(block.size());
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            file.fail("is damaged or cut short (", stream.msg ? stream.msg : "it ends too soon", ").");
        const std::size_t count = block.size() - stream.avail_out;
        requireRatio(file, unpacked += double(count), double(position));
        control.report("Unpacking", double(position) / double(file.size()));
        take({block.data(), count});
        if (status != Z_STREAM_END)
            continue;
        // Gzip members may follow each other. Anything else after one is padding.
        std::string next;
        if (const std::size_t used = position - stream.avail_in; used >= end || file.read(used, 2, next) != "\x1f\x8b")
            return;
        inflateReset(&stream);
    }
}

bool isArchive(const File& file) {
    const std::string head = file.head(263);
    return head.starts_with("PK\3\4") || head.starts_with("PK\5\6") || head.ends_with("ustar\0"sv) ||
           (head.ends_with("ustar ") && head.find('\0') != std::string::npos);
}

std::vector<File> readArchive(const File& archive, const Control& control) {
    constexpr double bytesPerMember = 256;
    double claimed = 0;
    for (Unpacker listing(archive, Unpacker::Kind::Archive); archive_entry* entry = listing.next();) {
        control.poll();
        claimed += double(std::uint64_t(archive_entry_size(entry))) + bytesPerMember;
        requireRatio(archive, claimed, double(archive.size()));
        requireRoom(archive, claimed);
    }
    std::vector<File> members;
    std::unordered_map<std::string, std::size_t> places;
    std::vector<std::pair<std::size_t, std::string>> links;
    for (Unpacker unpacker(archive, Unpacker::Kind::Archive); archive_entry* entry = unpacker.next();) {
        const char* stored = archive_entry_pathname(entry);
        const std::string name = stored ? memberName(stored) : concat("unnamed ", members.size() + 1);
        places[name] = members.size();
        if (std::optional<std::string> target = linkTarget(entry, name)) {
            links.emplace_back(members.size(), std::move(*target));
            members.push_back(File::unreadable(name, "a link to no file in the archive"));
        } else if (archive_entry_filetype(entry) != AE_IFREG) {
            members.push_back(File::unreadable(name, "not a regular file"));
        } else {
            members.emplace_back(name, unpacker.member(archive_entry_size(entry), control));
        }
    }
    for (const auto& [place, target] : links)
        if (const auto found = places.find(target); found != places.end())
            members[place] = members[found->second].renamed(members[place].name());
    return members;
}

const File* findMember(const std::vector<File>& members, std::string_view name) {
    const auto found = std::ranges::find(members, name, &File::name);
    return found == members.end() ? nullptr : &*found;
}

std::string writeZip(const std::vector<File>& members, bool compress) {
    [[maybe_unused]] const Utf8Names names;
    std::string zip;
    const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
    const auto check = [&writer](la_ssize_t status) {
        if (status < 0)
            throw InputError(concat("A zip could not be written (error ", archive_errno(writer.get()), ")."));
    };
    const auto append = [](archive*, void* data, const void* bytes, std::size_t count) -> la_ssize_t {
        try {
            static_cast<std::string*>(data)->append(static_cast<const char*>(bytes), count);
            return la_ssize_t(count);
        } catch (const std::bad_alloc&) {
            return ARCHIVE_FATAL;
        }
    };
    check(archive_write_set_format_zip(writer.get()));
    check(archive_write_set_format_option(writer.get(), "zip", "compression", compress ? "deflate" : "store"));
    check(archive_write_set_bytes_in_last_block(writer.get(), 1));
    check(archive_write_open(writer.get(), &zip, nullptr, append, nullptr));
    for (const File& member : members) {
        const File file = member.loaded();
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), file.name().c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), la_int64_t(file.size()));
        check(archive_write_header(writer.get(), entry.get()));
        for (std::size_t done = 0; done < file.size(); done += 1 << 30) {
            const std::string_view piece = file.bytes().substr(done, 1 << 30);
            check(archive_write_data(writer.get(), piece.data(), piece.size()));
        }
    }
    check(archive_write_close(writer.get()));
    return zip;
}

File decompressed(const File& file, const Control& control) {
    const std::string head = file.head(10);
    const bool gzip = head.starts_with("\x1f\x8b");
    const bool bzip2 = head.starts_with("BZh") && head.ends_with("1AY&SY");
    if (!gzip && !bzip2 &&
        !head.starts_with("\xfd"
                          "7zXZ") &&
        !head.starts_with("\x28\xb5\x2f\xfd"))
        return file;
    std::string name = file.name();
    if (isOneOf(file.suffix(), {"gz", "bz2", "xz", "zst"}))
        name.erase(name.rfind('.'));
    if (auto bytes = gzip ? inflateAtOnce(file) : std::nullopt)
        return file.replaced(name, std::move(*bytes));
    if (gzip) { // libarchive does not verify gzip's checksum.
        Spool spool(name);
        inflateRange(file, 0, file.size(), [&spool](std::string_view block) { spool.append(block); }, control);
        return spool.finish(file);
    }
    Unpacker unpacker(file, Unpacker::Kind::Stream);
    return unpacker.next() ? unpacker.stream(name, control) : file.replaced(name, std::string());
}

} // namespace hebb
