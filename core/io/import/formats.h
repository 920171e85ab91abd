#pragma once

#include <string>
#include <vector>

namespace hebb {

class File;
struct ReadRequest;
struct Table;

/// A kind of file that opens as data.
struct Format {
    std::string name;
    std::vector<std::string> suffixes;
    /// Whether a file's contents show it to be of this kind. Null if only its suffix can.
    bool (*recognises)(const File&) = nullptr;
    Table (*read)(const File&, const ReadRequest&) = nullptr;
};

/// In the order in which they are tried. A file that none claims is read as the last, delimited text.
[[nodiscard]] const std::vector<Format>& formats();

/// The name filters of a file dialog, joined by ";;".
[[nodiscard]] std::string dataFileFilter();

/// The table with this as the name of its format, unless it has one.
[[nodiscard]] Table inFormat(Table table, std::string_view format);

/// Reads a file of any format, compressed or not.
[[nodiscard]] Table readFile(const File& packed, const ReadRequest& request);
/// Reads the data set that the files of a folder or an archive make up.
[[nodiscard]] Table readCollection(const std::string& source, const std::vector<File>& files,
                                   const ReadRequest& request);

} // namespace hebb
