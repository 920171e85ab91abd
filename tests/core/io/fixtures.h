#pragma once

#include "core/io/files/archive.h"
#include "core/io/files/npy.h"

#include <QBuffer>
#include <QImage>
#include <QtEndian>

#include <libdeflate.h>
#include <matio.h>

#include <random>

// Writes small files of every format, for the readers' tests and as the fuzzers' seeds.
namespace hebb::fixtures {

inline std::string gzipped(std::string_view bytes) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> packer(
        libdeflate_alloc_compressor(6), libdeflate_free_compressor);
    std::string packed(libdeflate_gzip_compress_bound(packer.get(), bytes.size()), '\0');
    packed.resize(libdeflate_gzip_compress(packer.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
    return packed;
}

/// The header of a tar member, with its size in GNU's binary form.
inline std::string tarHeader(const std::string& name, std::uint64_t size) {
    std::string header(512, '\0');
    header.replace(0, name.size(), name)
        .replace(100, 7, "0000644")
        .replace(148, 9, "        0")
        .replace(257, 7, "ustar  ");
    header[124] = '\x80';
    qToBigEndian<quint64>(size, &header[128]);
    int sum = 0;
    for (const unsigned char byte : header)
        sum += byte;
    return header.replace(148, 6, QByteArray::number(sum, 8).rightJustified(6, '0').toStdString());
}

inline std::string tarred(const std::vector<File>& members) {
    std::string tar;
    for (const File& member : members)
        tar.append(tarHeader(member.name(), member.size())).append(member.bytes()).append(-member.size() % 512, '\0');
    return tar.append(1024, '\0');
}

inline std::string idx(const std::vector<quint32>& shape, std::string_view bytes) {
    std::string file{0, 0, 8, char(shape.size())};
    for (const quint32 size : shape) {
        file.append(4, '\0');
        qToBigEndian(size, &file[file.size() - 4]);
    }
    return file.append(bytes);
}

/// A .npy file with any header.
inline std::string npy(const std::string& type, const std::string& shape, std::string_view bytes,
                       bool columnMajor = false) {
    const std::string header = concat("{'descr': '", type, "', 'fortran_order': ", columnMajor ? "True" : "False",
                                      ", 'shape': (", shape, "), }\n");
    return concat("\x93NUMPY\1", '\0', char(header.size()), '\0', header, bytes);
}

/// A CIFAR-10 record of one colour.
inline std::string cifarRecord(char label, char red, char green, char blue) {
    return std::string(1, label).append(1024, red).append(1024, green).append(1024, blue);
}

inline std::string image(int width, int height, const QColor& colour, const char* format = "png") {
    QImage picture(width, height, QImage::Format_ARGB32);
    picture.fill(colour);
    QBuffer buffer;
    picture.save(&buffer, format);
    return buffer.data().toStdString();
}

/// Smooth random images, row by row, whose mean is bright at the top and mirrors from left to right.
inline MatrixD blobs(int count, int width, int height) {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> uniform;
    MatrixD images(count, width * height);
    for (auto row : images.rowwise()) {
        const double centreX = uniform(random) * width;
        const double centreY = uniform(random) * height;
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x)
                row[y * width + x] =
                    std::round(100.0 * (height - y) / height +
                               150 * std::exp(-std::pow(std::hypot(x - centreX, y - centreY), 2) / 12));
    }
    return images;
}

/// The parts of a workbook, given each sheet's name and the XML of its rows. Style 1 is a date.
inline std::vector<File> workbookParts(const std::vector<std::pair<std::string, std::string>>& sheets,
                                       const std::string& sharedStrings = {}) {
    const std::string type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/";
    std::string list;
    std::string links = concat("<Relationship Id='s' Type='", type, "sharedStrings' Target='/xl/sharedStrings.xml'/>",
                               "<Relationship Id='t' Type='", type, "styles' Target='styles.xml'/>");
    std::vector<File> parts;
    for (const auto& [name, rows] : sheets) {
        const std::size_t k = parts.size();
        list += concat("<sheet name='", name, "' r:id='r", k, "'/>");
        links += concat("<Relationship Id='r", k, "' Type='", type, "worksheet' Target='worksheets/", k, ".xml'/>");
        parts.emplace_back(concat("xl/worksheets/", k, ".xml"),
                           concat("<worksheet><sheetData>", rows, "</sheetData></worksheet>"));
    }
    parts.emplace_back("xl/workbook.xml",
                       concat("<workbook xmlns:r='", type, "'><sheets>", list, "</sheets></workbook>"));
    parts.emplace_back("xl/_rels/workbook.xml.rels", concat("<Relationships>", links, "</Relationships>"));
    parts.emplace_back("xl/sharedStrings.xml", concat("<sst>", sharedStrings, "</sst>"));
    parts.emplace_back("xl/styles.xml", "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='dd/mm/yy'/></numFmts>"
                                        "<cellXfs><xf numFmtId='0'/><xf numFmtId='164'/></cellXfs></styleSheet>");
    return parts;
}

/// The XML of a sheet's rows, from lines of comma-separated cells.
inline std::string sheetRows(std::string_view csv) {
    std::string xml;
    for (const std::string& line : splitList(csv, '\n')) {
        xml += "<row>";
        for (const std::string& cell : splitList(line))
            xml += parseNumber(cell) ? concat("<c><v>", cell, "</v></c>")
                                     : concat("<c t='inlineStr'><is><t>", cell, "</t></is></c>");
        xml += "</row>";
    }
    return xml;
}

inline void writeMat(const std::string& path, const std::vector<std::pair<std::string, MatrixD>>& variables,
                     mat_ft version = MAT_FT_MAT5, matio_compression compression = MAT_COMPRESSION_ZLIB) {
    mat_t* const mat = Mat_CreateVer(path.c_str(), nullptr, version);
    for (const auto& [name, matrix] : variables) {
        Eigen::MatrixXd columnMajor = matrix;
        std::array<std::size_t, 2> sizes{std::size_t(matrix.rows()), std::size_t(matrix.cols())};
        matvar_t* const variable =
            Mat_VarCreate(name.c_str(), MAT_C_DOUBLE, MAT_T_DOUBLE, 2, sizes.data(), columnMajor.data(), 0);
        Mat_VarWrite(mat, variable, compression);
        Mat_VarFree(variable);
    }
    Mat_Close(mat);
}

} // namespace hebb::fixtures
