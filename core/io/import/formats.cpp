#include "core/io/import/formats.h"

#include "core/io/files/archive.h"
#include "core/io/files/names.h"
#include "core/io/import/tables/readers.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace hebb {
namespace {

Table inFormat(Table table, std::string_view format) {
    if (table.reading.format.empty())
        table.reading.format = format;
    return table;
}

/// The file of this name in the same folder as another, if there is one.
std::optional<File> neighbour(const File& file, const QString& name) {
    const QString path = QFileInfo(QString::fromStdString(file.path())).dir().filePath(name);
    return !file.path().empty() && QFileInfo(path).isFile() ? std::optional(File::open(path.toStdString()))
                                                            : std::nullopt;
}

/// The labels that go with a file of inputs: X.npy has y.npy, and train-images-idx3-ubyte has train-labels-idx1-ubyte.
std::optional<File> labelsBeside(const File& file) {
    static const QRegularExpression inputWord(
        QStringLiteral("(?<![A-Za-z])([Xx]|data|images|features|inputs)(?![A-Za-z])"));
    for (const char* word : {"y", "Y", "labels", "label", "targets", "target"}) {
        const QString own = QFileInfo(QString::fromStdString(file.path())).fileName();
        const QString name = QString(own).replace(inputWord, word).replace("idx3", "idx1");
        // Either of the two may be compressed.
        for (const QString& variant : {name, QFileInfo(name).completeBaseName(), QString(name + ".gz")})
            if (auto found = name != own ? neighbour(file, variant) : std::nullopt)
                return found;
    }
    return std::nullopt;
}

Table readArrayFile(const File& file, const ReadRequest& request) {
    const std::string& asked = request.options.labels;
    std::optional<File> labels = asked.empty() ? labelsBeside(file) : std::nullopt;
    if (!asked.empty() && asked != "none") {
        for (const char* suffix : {"", ".npy", ".gz"})
            labels = labels ? labels : neighbour(file, QString::fromStdString(asked + suffix));
        labels = labels ? labels : File::open(asked);
    }
    if (!labels)
        return readArrayFiles(file.name(), {file}, request);
    const File unpacked = decompressed(*labels, request.control);
    ReadRequest paired = request;
    const auto arrayName = [](const File& each) {
        return each.baseName().substr(0, each.baseName().size() - (each.suffix() == "npy" ? 4 : 0));
    };
    paired.options.variable = arrayName(file);
    paired.options.labels = arrayName(unpacked);
    Table table = readArrayFiles(file.name(), {file, unpacked}, paired);
    table.notes.push_back(concat("The labels are from ", labels->name(), "."));
    return table;
}

Table readBatch(const File& file, const ReadRequest& request) {
    std::vector<File> files{file};
    for (const char* names : {"batches.meta.txt", "fine_label_names.txt"})
        if (auto found = neighbour(file, names))
            files.push_back(*found);
    return readCifar(file.name(), files, request);
}

Table readImage(const File& file, const ReadRequest& request) {
    return readImages(file.name(), {file}, request);
}

Table readPacked(const File& file, const ReadRequest& request) {
    std::vector<File> members = readArchive(file, request.control.part(0, 0.3));
    if (findMember(members, "xl/workbook.xml"))
        return inFormat(readXlsx(file, request), "Excel workbook");
    if (findMember(members, "content.xml") && findMember(members, "mimetype"))
        file.fail("OpenDocument files cannot be read. Save the sheet as .xlsx or CSV.");
    tidyListing(members);
    // An archive inside an archive is not opened: one that holds itself would never end.
    std::erase_if(members, [](const File& member) { return isOneOf(member.suffix(), {"zip", "tar", "tgz"}); });
    ReadRequest inner = request;
    inner.control = request.control.part(0.3, 1);
    ++inner.depth;
    return readCollection(file.name(), members, inner);
}

/// Formats that users bring and that cannot be read, with what to do instead.
void refuseKnownStrangers(const File& file) {
    const std::string head = file.head(8);
    if (isOneOf(file.suffix(), {"names", "md"}) || isOneOf(file.baseName(), {"readme", "readme.txt"}) ||
        file.baseName().ends_with(".meta.txt"))
        file.fail("describes data, and is not itself data. Open the file or folder that it describes.");
    if (head.starts_with("\xd0\xcf\x11\xe0"))
        file.fail("is an old .xls workbook, or one protected by a password. Save it as .xlsx or CSV.");
    if (head.starts_with("\x80") && head.size() > 1 && head[1] >= 2 && head[1] <= 5)
        file.fail("is a Python pickle, which is not opened because it can run code. Save the arrays as .npz.");
    if (head.starts_with("\x89HDF") || head.starts_with("PAR1") || head.starts_with("%PDF") ||
        isOneOf(file.suffix(), {"json", "jsonl", "html", "xml"}))
        file.fail("is not in a format that can be read. Save the data as CSV, .xlsx, .npz or .mat.");
}

/// The name without the suffix of its compression.
File unpackedName(const File& file) {
    const bool packed = isOneOf(file.suffix(), {"gz", "bz2", "xz", "zst"});
    return {packed ? file.name().substr(0, file.name().rfind('.')) : file.name(), {}};
}

bool isDocumentation(const File& file) {
    const std::string name = folded(file.baseName());
    return file.size() == 0 || name.starts_with("readme") || name.starts_with("licen") || name == "index" ||
           isOneOf(file.suffix(), {"names", "md", "pdf", "html", "doc", "docx", "info", "py", "m", "json"});
}

} // namespace

const std::vector<Format>& formats() {
    static const std::vector<Format> table{
        {"Excel workbook",
         {"xlsx", "xlsm"},
         [](const File& file) { return file.suffix().starts_with("xls") && isArchive(file); },
         readXlsx},
        {"Archive", {"zip", "npz", "tar", "tgz"}, isArchive, readPacked},
        {"MATLAB",
         {"mat"},
         [](const File& file) { return file.head(7) == "MATLAB " && file.head(128).find('\0') != std::string::npos; },
         readMat},
        {"CIFAR batch", {"bin"}, isCifarBatch, readBatch},
        {"NumPy or IDX array", {"npy", "idx", "*-ubyte"}, isArrayFile, readArrayFile},
        {"Image",
         {"png", "jpg", "jpeg", "gif", "bmp", "pgm", "ppm", "pbm", "tif", "tiff", "webp"},
         isImageFile,
         readImage},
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

Table readFile(const File& packed, const ReadRequest& request) {
    constexpr int deepest = 2;
    if (request.depth > deepest)
        packed.fail("lies in too many archives, one inside another.");
    const File file = decompressed(packed, request.control.part(0, 0.3));
    if (file.size() == 0)
        file.fail("the file is empty.");
    refuseKnownStrangers(file);
    auto format = std::ranges::find_if(
        formats(), [&file](const Format& each) { return each.recognises && each.recognises(file); });
    if (format == formats().end())
        format = std::ranges::find_if(
            formats(), [&file](const Format& each) { return std::ranges::count(each.suffixes, file.suffix()) > 0; });
    if (format == formats().end())
        format = formats().end() - 1;
    return inFormat(format->read(file, request), format->name);
}

Table readCollection(const std::string& source, const std::vector<File>& files, const ReadRequest& request) {
    std::vector<File> arrays;
    std::vector<File> others;
    std::size_t images = 0;
    for (const File& file : files) {
        request.control.poll();
        const File name = unpackedName(file);
        if (name.suffix() == "npy" || name.suffix() == "idx" || name.name().ends_with("-ubyte")) {
            if (std::ranges::none_of(arrays,
                                     [&name](const File& other) { return unpackedName(other).name() == name.name(); }))
                arrays.push_back(file);
        } else if (isOneOf(file.suffix(), {"png", "jpg", "jpeg"}) || isImageFile(file)) {
            ++images;
        } else if (!isDocumentation(file)) {
            others.push_back(file);
        }
    }
    std::vector<std::string> names;
    names.reserve(others.size());
    for (const File& file : others)
        names.push_back(file.name());
    const std::string& wanted = request.options.member;
    if (wanted.empty()) {
        if (images > 0 && images >= others.size() + arrays.size() + !others.empty())
            return inFormat(readImages(source, files, request), "Images");
        if (std::ranges::any_of(others, isCifarBatch))
            return inFormat(readCifar(source, files, request), "CIFAR batches");
        if (!arrays.empty() && arrays.size() >= others.size())
            return inFormat(readArrayFiles(source, arrays, request),
                            arrays[0].suffix() == "npy" ? "NumPy arrays" : "IDX");
        if (others.empty())
            throw InputError(source + ": holds no images and no data file.");
        if (others.size() > 1)
            throw InputError(
                concat(source, ": holds several data files: ", shortList(names), ". Choose one with --member."));
    }
    const auto chosen = std::ranges::find_if(files, [&](const File& file) {
        return wanted.empty() ? file.name() == names[0] : file.name() == wanted || file.baseName() == wanted;
    });
    if (chosen == files.end())
        throw InputError(
            concat(source, ": there is no file ", inQuotes(wanted), " in it. It has ", shortList(names), "."));
    ReadRequest inner = request;
    inner.options.member.clear();
    Table table = readFile(*chosen, inner);
    table.record(&ReadOptions::member, chosen->name());
    table.reading.choices["member"] = names;
    return table;
}

} // namespace hebb
