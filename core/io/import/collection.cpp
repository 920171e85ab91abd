#include "core/io/files/archive.h"
#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/formats.h"
#include "core/io/import/label_files.h"
#include "core/io/import/tables/readers.h"

#include <QFileInfo>

#include <algorithm>
#include <set>

// Which data set the files of a folder or an archive make up.
namespace hebb {
namespace {

/// The name without the suffix of its compression.
File unpackedName(const File& file) {
    const bool packed = isOneOf(file.suffix(), {"gz", "bz2", "xz", "zst"});
    return {packed ? file.name().substr(0, file.name().rfind('.')) : file.name(), {}};
}

bool isDocumentation(const File& file) {
    const std::string name = folded(file.baseName());
    return file.size() == 0 || name.starts_with("readme") || name.starts_with("licen") || name == "index" ||
           isOneOf(file.suffix(), {"names", "md", "pdf", "html", "doc", "docx", "info", "py", "m", "json", "xml"});
}

bool isArrayName(const File& file) {
    const File name = unpackedName(file);
    return name.suffix() == "npy" || name.suffix() == "idx" || name.name().ends_with("-ubyte");
}

/// The files of a folder or an archive, by what they may be.
struct Contents {
    std::size_t images = 0;
    std::vector<File> arrays;
    std::vector<File> others;
    std::size_t annotations = 0; ///< Arrays and others that are named after an image, as 1.txt is after 1.png.
};

Contents sortFiles(const std::vector<File>& files, const Control& control) {
    const auto stem = [](const File& file) { return file.baseName().substr(0, file.baseName().rfind('.')); };
    Contents contents;
    std::set<std::string> arrayNames; // An array may be there both compressed and not.
    std::set<std::string> imageNames;
    for (const File& file : files) {
        control.poll();
        if (isArrayName(file)) {
            if (arrayNames.insert(unpackedName(file).name()).second)
                contents.arrays.push_back(file);
        } else if (isImageSuffix(file.suffix()) || isImageFile(file)) {
            ++contents.images;
            imageNames.insert({stem(file), file.baseName()});
        } else if (!isDocumentation(file)) {
            contents.others.push_back(file);
        }
    }
    if (contents.images == 0 && contents.arrays.empty() && contents.others.empty()) // Beside data, JSON describes it.
        std::ranges::copy_if(files, std::back_inserter(contents.others),
                             [](const File& file) { return file.suffix() == "json"; });
    if (contents.images > 2) // Fewer may be plots of the data.
        for (const std::vector<File>* kind : {&contents.arrays, &contents.others})
            contents.annotations +=
                std::ranges::count_if(*kind, [&](const File& file) { return imageNames.contains(stem(file)); });
    return contents;
}

const File* findFile(const std::vector<File>& files, const std::string& name) {
    const File* exact = findMember(files, name);
    const auto found = std::ranges::find(files, name, &File::baseName);
    return exact || found == files.end() ? exact : &*found;
}

/// Takes the file of labels out of the files, if it is one of them. An array among arrays stays, and goes by its name.
std::optional<File> takeLabels(std::vector<File>& files, ReadOptions& options) {
    std::optional<File> labels = askedLabels({}, options);
    const QFileInfo path(QString::fromStdString(options.labels));
    const auto same = std::ranges::find_if(files, [&](const File& file) {
        return labels && file.baseName() == labels->name() && QFileInfo(QString::fromStdString(file.path())) == path;
    });
    const File* member = same != files.end() ? &*same : labels ? nullptr : findFile(files, options.labels);
    if (!member)
        return labels;
    if (isArrayName(*member) && std::ranges::count_if(files, isArrayName) > 1) {
        options.labels = arrayName(unpackedName(*member));
        return std::nullopt;
    }
    labels = *member;
    files.erase(files.begin() + (member - files.data()));
    return labels;
}

Table readFiles(const std::string& source, const std::vector<File>& files, const ReadRequest& request) {
    const auto [images, arrays, others, annotations] = sortFiles(files, request.control);
    std::vector<std::string> names;
    names.reserve(others.size());
    for (const File& file : others)
        names.push_back(file.name());
    const std::string& wanted = request.options.member;
    if (wanted.empty()) {
        if (images > 0 && images + annotations >= others.size() + arrays.size() + !others.empty()) {
            (void)requiredLabels({}, request.options);
            return inFormat(readImages(source, files, request), "Images");
        }
        if (std::ranges::any_of(others, isCifarBatch))
            return inFormat(readCifar(source, files, request), "CIFAR batches");
        if (!arrays.empty() && arrays.size() >= others.size()) {
            Table table = readArrayFiles(source, {arrays}, request);
            if (!names.empty())
                table.notes.push_back(concat("Skipped ", shortList(names), ": not an array."));
            return inFormat(std::move(table), arrays[0].suffix() == "npy" ? "NumPy arrays" : "IDX");
        }
        if (others.empty())
            throw InputError(source + ": holds no images and no data file.");
        if (others.size() > 1)
            throw InputError(concat(source, ": holds several data files: ", shortList(names), ". Choose one with ",
                                    mention("member"), "."));
    }
    const File* chosen = wanted.empty() ? others.data() : findFile(files, wanted);
    if (!chosen)
        throw InputError(
            concat(source, ": there is no file ", inQuotes(wanted), " in it. It has ", shortList(names), "."));
    ReadRequest inner = request;
    inner.options.member.clear();
    Table table = readFile(*chosen, inner);
    table.record(&ReadOptions::member, chosen->name());
    table.reading.choices["member"] = names;
    return table;
}

} // namespace

Table readCollection(const std::string& source, const std::vector<File>& files, const ReadRequest& request) {
    const std::string& encoding = request.options.encoding;
    std::vector<File> readable;
    std::vector<std::string> renamed;
    std::map<std::string, std::vector<std::string>> skipped;
    for (const File& file : files) {
        std::string name = pathAsUtf8(file.name(), encoding);
        if (name != file.name())
            renamed.push_back(name);
        if (file.fault().empty())
            readable.push_back(file.renamed(std::move(name)));
        else
            skipped[file.fault()].push_back(std::move(name));
    }
    std::vector<std::string> notes;
    notes.reserve(skipped.size() + 1);
    for (const auto& [fault, names] : skipped)
        notes.push_back(concat("Skipped ", shortList(names), ": ", fault, "."));
    if (readable.empty())
        throw InputError(
            concat(source, ": holds no images and no data file.", notes.empty() ? "" : " ", joinList(notes, " ")));
    if (!renamed.empty() && encoding.empty())
        notes.push_back(concat("Names that are not UTF-8 are spelt by their bytes: ", shortList(renamed, 2), ". ",
                               mention("encoding"), " names their encoding, such as cp866 or windows-1252."));

    ReadRequest inner = request;
    const std::optional<File> labels = takeLabels(readable, inner.options);
    Table table = withLabels(labels, inner, [&](const ReadRequest& each) { return readFiles(source, readable, each); });
    if (!renamed.empty())
        table.record(&ReadOptions::encoding, encoding);
    table.notes.insert(table.notes.end(), notes.begin(), notes.end());
    return table;
}

} // namespace hebb
