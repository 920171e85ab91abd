#include "core/io/files/compound_file.h"

#include "core/io/files/names.h"

#include <QtEndian>

// [MS-CFB]: a small FAT file system. A table gives each sector's successor, and short streams lie in sectors of 64
// bytes within one stream of the root, with a table of their own.
namespace hebb {
namespace {

constexpr std::size_t lastSector = 0xfffffffa; // Greater numbers end a chain.

/// Sectors, and the table that chains them.
struct Sectors {
    const File& file;
    std::string_view bytes;
    std::size_t size = 0;
    std::string table;

    [[noreturn]] void fail() const { file.fail("is damaged or cut short."); }

    [[nodiscard]] std::size_t word(std::string_view from, std::size_t offset) const {
        if (offset + 4 > from.size())
            fail();
        return qFromLittleEndian<quint32>(&from[offset]);
    }
    [[nodiscard]] std::string_view at(std::size_t sector) const {
        if (sector * size >= bytes.size())
            fail();
        return bytes.substr(sector * size, size);
    }
    [[nodiscard]] std::string chain(std::size_t sector) const {
        std::string stream;
        for (; sector <= lastSector; sector = word(table, 4 * sector))
            if (stream.append(at(sector)).size() > bytes.size()) // It runs in a circle.
                fail();
        return stream;
    }
};

} // namespace

bool isCompoundFile(const File& file) {
    return file.head(4) == "\xd0\xcf\x11\xe0";
}

std::optional<std::string> compoundStream(const File& file, std::string_view name) {
    const File loaded = file.loaded();
    const std::string_view header = loaded.bytes().substr(0, 512);
    const std::size_t size = header.size() == 512 && header[30] == 12 ? 4096 : 512;
    Sectors large{file, loaded.bytes().substr(std::min(size, loaded.size())), size};

    // The header lists the first 109 sectors of the table. Each further list ends with the sector of the next.
    const std::size_t tableSectors = large.word(header, 44);
    std::size_t next = large.word(header, 68);
    if (tableSectors * size > loaded.size() || header.size() < 512)
        large.fail();
    std::string_view list = header.substr(76);
    for (std::size_t count = 0; count < tableSectors; ++count, list.remove_prefix(4)) {
        if (list.empty()) {
            list = large.at(next).substr(0, size - 4);
            next = large.word(large.at(next), size - 4);
        }
        large.table += large.at(large.word(list, 0));
    }

    constexpr std::size_t entrySize = 128;
    const std::string directory = large.chain(large.word(header, 48));
    for (std::size_t entry = 0; entry + entrySize <= directory.size(); entry += entrySize) {
        std::string letters;
        for (std::size_t at = entry; at < entry + 64 && directory[at] != 0; at += 2)
            letters += directory[at];
        constexpr char streamType = 2;
        if (directory[entry + 66] != streamType || !isOneOf(letters, {name}))
            continue;
        const std::size_t first = large.word(directory, entry + 116);
        const std::size_t length = large.word(directory, entry + 120);
        std::string stream;
        if (length < large.word(header, 56)) {
            const std::string root = large.chain(large.word(directory, 116));
            stream = Sectors{file, root, 64, large.chain(large.word(header, 60))}.chain(first);
        } else {
            stream = large.chain(first);
        }
        if (stream.size() < length)
            large.fail();
        stream.resize(length);
        return stream;
    }
    return std::nullopt;
}

} // namespace hebb
