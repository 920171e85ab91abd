#pragma once

#include "core/io/import/tables/cell_text.h"
#include "tests/core/io/fixtures.h"

#include <hdf5.h>

#include <bit>

// Writes .xls, .ods and HDF5 files. In their lines of comma-separated cells, @ marks a date and = a formula's result.
namespace hebb::fixtures {

inline std::string littleEndian(std::uint64_t value, int bytes) {
    std::string text;
    for (int byte = 0; byte < bytes; ++byte)
        text += char(value >> 8 * byte);
    return text;
}

/// A compound file of one stream, which is padded to the size from which sectors are large. It may hold 60 KB.
inline std::string compoundFile(const QString& name, std::string stream) {
    constexpr std::uint32_t end = 0xfffffffe;
    stream.resize(std::max<size_t>(4096, stream.size() + -stream.size() % 512));
    std::string header = std::string("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1").append(68, '\0').append(436, '\xff');
    for (const auto& [offset, value] :
         {std::pair(28, 0x9fffeU), {44, 1}, {48, 1}, {56, 4096}, {60, end}, {68, end}, {76, 0}})
        header.replace(offset, 4, littleEndian(value, 4));
    std::string table = littleEndian(0xfffffffd, 4) + littleEndian(end, 4);
    for (size_t sector = 1; sector <= stream.size() / 512; ++sector)
        table += littleEndian(sector < stream.size() / 512 ? sector + 2 : end, 4);
    table.resize(512, '\xff');
    std::string directory(512, '\0');
    for (size_t letter = 0; letter < size_t(name.size()); ++letter)
        directory[128 + 2 * letter] = name[qsizetype(letter)].toLatin1();
    directory[128 + 66] = 2;
    directory.replace(128 + 116, 8, littleEndian(2, 4) + littleEndian(stream.size(), 4));
    return concat(header, table, directory, stream);
}

/// An Excel 97 workbook of one sheet. Shared texts go on in a continuation after every so many letters.
inline std::string xlsOf(std::string_view csv, int lettersInRecord = 7) {
    const auto record = [](int type, const std::string& body) {
        return concat(littleEndian(type, 2), littleEndian(body.size(), 2), body);
    };
    const auto bits = [](double number) { return littleEndian(std::bit_cast<std::uint64_t>(number), 8); };
    std::string cells;
    std::vector<std::string> shared(1);
    std::uint64_t texts = 0;
    int letters = 0;
    for (int row = 0; const std::string& line : splitList(csv, '\n')) {
        for (int column = 0; const std::string& cell : splitList(line)) {
            const std::string place =
                concat(littleEndian(row, 2), littleEndian(column++, 2), littleEndian(cell.starts_with('@'), 2));
            const std::string rest = cell.substr(!cell.empty());
            if (cell.starts_with('@')) {
                cells +=
                    record(0x203, place + bits(parseNumber(rest).value_or(readSpelling(rest).values[0].value_or(0))));
            } else if (cell.starts_with('=') && parseNumber(rest)) {
                cells += record(0x06, place + bits(*parseNumber(rest)));
            } else if (cell.starts_with('=')) {
                cells += record(0x06, place + littleEndian(0xffffULL << 48, 8));
                cells += record(0x207, concat(littleEndian(rest.size(), 3), rest));
            } else if (cell == "TRUE" || cell == "FALSE") {
                cells += record(0x205, place + littleEndian(cell == "TRUE", 2));
            } else if (const auto number = parseNumber(cell)) { // In hundredths.
                cells += record(0x27e, place + littleEndian(std::uint64_t(std::llround(*number * 100)) << 2 | 3, 4));
            } else if (!cell.empty()) {
                const QString text = QString::fromStdString(cell);
                shared.back() += littleEndian(text.size(), 2) + '\1';
                for (const QChar letter : text) {
                    if (++letters % lettersInRecord == 0)
                        shared.emplace_back("\1");
                    shared.back() += littleEndian(letter.unicode(), 2);
                }
                cells += record(0xfd, place + littleEndian(texts++, 4));
            }
        }
        ++row;
    }
    const std::string start = record(0x809, littleEndian(0x600, 8) + littleEndian(0, 8));
    std::string book = concat(start, record(0xe0, littleEndian(0, 4)), record(0xe0, littleEndian(22 << 16, 4)),
                              record(0xfc, littleEndian(texts << 32, 8) + shared[0]));
    for (size_t part = 1; part < shared.size(); ++part)
        book += record(0x3c, shared[part]);
    book += record(0x85, concat(littleEndian(book.size() + 20, 6), littleEndian(4, 2), "data"));
    return compoundFile("Workbook", concat(book, record(0x0a, ""), start, cells, record(0x0a, "")));
}

inline std::string odsRows(std::string_view csv) {
    std::string xml;
    for (const std::string& line : splitList(csv, '\n')) {
        xml += "<table-row>";
        for (std::string cell : splitList(line)) {
            cell.erase(0, cell.starts_with('='));
            std::ranges::replace(cell, ' ', cell.starts_with('@') ? 'T' : ' ');
            xml += cell.starts_with('@') ? concat("<table-cell value-type='date' date-value='", cell.substr(1), "'/>")
                   : parseNumber(cell)
                       ? concat("<table-cell value-type='float' value='", cell, "'><p>1</p></table-cell>")
                       : concat("<table-cell><p>", cell, "</p></table-cell>");
        }
        xml += "<table-cell number-columns-repeated='16000'/></table-row>";
    }
    return xml;
}

inline std::string odsContent(const std::string& rows) {
    return concat("<document><style name='h'><table-properties display='false'/></style>"
                  "<table name='hidden' style-name='h'>",
                  odsRows("1,2,3\n4,5,6\n7,8,9"), "</table><table name='data'>", rows,
                  "<table-row number-rows-repeated='1048000'><table-cell/></table-row></table></document>");
}

inline std::string odsOf(const std::string& rows) {
    return writeZip(
        {{"mimetype", "application/vnd.oasis.opendocument.spreadsheet"}, {"content.xml", odsContent(rows)}});
}

/// Compressed matrices, and any labels as texts of varying length under "train/label".
inline void writeHdf5(const std::string& path, const std::vector<std::pair<std::string, MatrixD>>& matrices,
                      const std::vector<const char*>& labels = {}) {
    const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const auto write = [file](const std::string& name, hid_t type, const std::vector<hsize_t>& shape,
                              const void* values) {
        const hid_t space = H5Screate_simple(int(shape.size()), shape.data(), nullptr);
        const hid_t links = H5Pcreate(H5P_LINK_CREATE);
        const hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
        H5Pset_create_intermediate_group(links, 1);
        if (const std::array<hsize_t, 2> chunk{3, 1}; shape.size() == 2) {
            H5Pset_chunk(layout, 2, chunk.data());
            H5Pset_deflate(layout, 1);
        }
        const hid_t array = H5Dcreate2(file, name.c_str(), type, space, links, layout, H5P_DEFAULT);
        H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
        for (const hid_t handle : {array, layout, links, space})
            H5Idec_ref(handle);
    };
    for (const auto& [name, matrix] : matrices)
        write(name, H5T_NATIVE_DOUBLE, {hsize_t(matrix.rows()), hsize_t(matrix.cols())}, matrix.data());
    if (!labels.empty()) {
        const hid_t text = H5Tcopy(H5T_C_S1);
        H5Tset_size(text, H5T_VARIABLE);
        write("train/label", text, {labels.size()}, static_cast<const void*>(labels.data()));
        H5Tclose(text);
    }
    H5Fclose(file);
}

} // namespace hebb::fixtures
