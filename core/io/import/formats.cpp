#include "core/io/import/formats.h"

#include "core/io/files/archive.h"
#include "core/io/files/compound_file.h"
#include "core/io/files/names.h"
#include "core/io/import/label_files.h"
#include "core/io/import/tables/readers.h"

#include <QString>

#include <algorithm>

namespace hebb {
namespace {

Table readArrayFile(const File& file, const ReadRequest& request) {
    const std::string& asked = request.options.labels;
    std::optional<File> labels = asked.empty() ? labelsBeside(file) : askedLabels(file, request.options);
    for (const char* suffix : {".npy", ".gz"})
        labels = labels || asked.empty() || asked == "none" ? labels
                                                            : neighbour(file, QString::fromStdString(asked + suffix));
    labels = requiredLabels(labels, request.options);
    if (labels)
        labels = decompressed(*labels, request.control.quiet());
    if (!labels || !isArrayFile(*labels))
        return withLabels(labels, request,
                          [&](const ReadRequest& inner) { return readArrayFiles(file.name(), {{file}}, inner); });
    // As one set of arrays, so that the length of the labels shows along which axis the samples lie.
    const File second = arrayName(*labels) == arrayName(file) ? labels->renamed("labels") : *labels;
    ReadRequest paired = request;
    paired.options.variable = arrayName(file);
    paired.options.labels = arrayName(second);
    Table table = readArrayFiles(file.name(), {{file, second}}, paired);
    table.notes.push_back(concat("The labels are from ", labels->name(), "."));
    if (!asked.empty())
        table.reading.settings["labels"] = asked;
    return table;
}

Table readMatFile(const File& file, const ReadRequest& request) {
    return withLabels(askedLabels(file, request.options), request,
                      [&](const ReadRequest& inner) { return readMat(file, inner); });
}

/// hpelm keeps the inputs and the targets in a file each.
Table readHdf5(const File& file, const ReadRequest& request) {
    const ArrayFiles arrays = unpackHdf5(file, request.control.part(0, 0.5));
    const bool beside = request.options.labels.empty() && arrays.files.size() == 1;
    return withLabels(beside ? labelsBeside(file) : askedLabels(file, request.options), request,
                      [&](const ReadRequest& inner) { return readArrayFiles(file.name(), arrays, inner); });
}

Table readBatch(const File& file, const ReadRequest& request) {
    std::vector<File> files{file};
    for (const char* names : {"batches.meta.txt", "fine_label_names.txt"})
        if (auto found = neighbour(file, names))
            files.push_back(*found);
    return withLabels(requiredLabels(askedLabels(file, request.options), request.options), request,
                      [&](const ReadRequest& inner) { return readCifar(file.name(), files, inner); });
}

Table readImage(const File& file, const ReadRequest& request) {
    return withLabels(requiredLabels(askedLabels(file, request.options), request.options), request,
                      [&](const ReadRequest& inner) { return readImages(file.name(), {file}, inner); });
}

Table readPacked(const File& file, const ReadRequest& request) {
    std::vector<File> members = readArchive(file, request.control.part(0, 0.3));
    if (findMember(members, "xl/workbook.xml"))
        return inFormat(readXlsx(file, request), "Excel workbook");
    if (findMember(members, "content.xml") && findMember(members, "mimetype"))
        return inFormat(readOds(file, request), "OpenDocument spreadsheet");
    tidyListing(members);
    for (File& member : members) // One that holds itself would never end.
        if (isOneOf(member.suffix(), {"zip", "tar", "tgz"}))
            member = File::unreadable(member.name(), "an archive inside an archive");
    ReadRequest inner = request;
    inner.control = request.control.part(0.3, 1);
    ++inner.depth;
    return readCollection(file.name(), members, inner);
}

/// Formats that users bring and that cannot be read, with what to do instead.
void refuseUnsupported(const File& file) {
    const std::string head = file.head(8);
    if (isOneOf(file.suffix(), {"names", "md"}) || isOneOf(file.baseName(), {"readme", "readme.txt"}) ||
        file.baseName().ends_with(".meta.txt"))
        file.fail("describes data, and is not itself data. Open the file or folder that it describes.");
    if (head.starts_with("\x80") && head.size() > 1 && head[1] >= 2 && head[1] <= 5)
        file.fail("is a Python pickle, which is not opened because it can run code. Save the arrays as .npz.");
    if (head.starts_with("PAR1") || head.starts_with("%PDF") || isOneOf(file.suffix(), {"html", "xml"}) ||
        (file.suffix() == "xls" && (head.starts_with('<') || head.starts_with("\xef\xbb\xbf<"))))
        file.fail("is not in a format that can be read. Save the data as CSV, .xlsx, .npz or .mat.");
}

} // namespace

const std::vector<Format>& formats() {
    static const std::vector<Format> table{
        {"Excel workbook",
         {"xlsx", "xlsm"},
         [](const File& file) { return file.suffix().starts_with("xls") && isArchive(file); },
         readXlsx},
        {"Excel 97-2003 workbook", {"xls"}, isCompoundFile, readXls},
        {"OpenDocument spreadsheet", {"ods"}, isOds, readOds},
        {"Archive", {"zip", "npz", "tar", "tgz"}, isArchive, readPacked},
        {"MATLAB",
         {"mat"},
         [](const File& file) { return file.head(7) == "MATLAB " && file.head(128).find('\0') != std::string::npos; },
         readMatFile},
        {"HDF5", {"h5", "hdf5", "hdf"}, isHdf5, readHdf5},
        {"CIFAR batch", {"bin"}, isCifarBatch, readBatch},
        {"NumPy or IDX array", {"npy", "idx", "*-ubyte"}, isArrayFile, readArrayFile},
        {"Image",
         {"png", "jpg", "jpeg", "gif", "bmp", "pgm", "ppm", "pbm", "tif", "tiff", "webp"},
         isImageFile,
         readImage},
        {"JSON", {"json", "jsonl", "ndjson"}, looksLikeJson, readJson},
        {"ARFF", {"arff"}, looksLikeArff, readArff},
        {"LIBSVM", {"libsvm", "svm", "svmlight"}, looksLikeLibsvm, readLibsvm},
        {"Delimited text", {"csv", "tsv", "tab", "txt", "data", "dat", "test"}, nullptr, readDelimited},
    };
    return table;
}

std::string dataFileFilter() {
    std::vector<std::string> all;
    std::vector<std::string> filters;
    for (const Format& format : formats()) {
        std::vector<std::string> patterns;
        patterns.reserve(format.suffixes.size());
        for (const std::string& suffix : format.suffixes)
            patterns.push_back(suffix.starts_with('*') ? suffix : "*." + suffix);
        all.insert(all.end(), patterns.begin(), patterns.end());
        filters.push_back(concat(format.name, " (", joinList(patterns, " "), ")"));
    }
    return concat("Data (", joinList(all, " "), " *.gz *.bz2 *.xz *.zst);;", joinList(filters, ";;"),
                  ";;All files (*)");
}

Table inFormat(Table table, std::string_view format) {
    if (table.reading.format.empty())
        table.reading.format = format;
    return table;
}

Table readFile(const File& packed, const ReadRequest& request) {
    constexpr int deepest = 2;
    if (request.depth > deepest)
        packed.fail("lies in too many archives, one inside another.");
    const File file = decompressed(packed, request.control.part(0, 0.3));
    if (file.size() == 0)
        file.fail("the file is empty.");
    refuseUnsupported(file);
    auto format = std::ranges::find_if(
        formats(), [&file](const Format& each) { return each.recognises && each.recognises(file); });
    if (format == formats().end() && file.suffix() != "xls") // Many programs give text that name.
        format = std::ranges::find_if(
            formats(), [&file](const Format& each) { return std::ranges::count(each.suffixes, file.suffix()) > 0; });
    if (format == formats().end())
        format = formats().end() - 1;
    return inFormat(format->read(file, request), format->name);
}

} // namespace hebb
