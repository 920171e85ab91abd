#include "core/io/files/names.h"
#include "core/io/import/images/image_decoder.h"
#include "core/io/import/images/image_labels.h"
#include "core/io/import/images/image_rows.h"
#include "core/io/import/tables/readers.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

struct Entry : ImageInfo {
    const File* file = nullptr;
    std::string fault; ///< Why it is skipped.
};

constexpr const char* damaged = "damaged, cut short or over 128 MB as an image";

std::vector<Entry> survey(const std::vector<File>& files, const Control& control) {
    std::vector<Entry> entries(files.size());
    parallelFor(std::ssize(files), [&](std::ptrdiff_t k) {
        control.report("Reading images", double(k) / double(files.size()));
        Entry& entry = entries[k];
        entry.file = &files[k];
        try {
            if (!isImageFile(files[k])) {
                entry.fault = files[k].size() == 0 ? "empty" : "not an image";
                return;
            }
            static_cast<ImageInfo&>(entry) = inspectImage(files[k]);
            entry.fault = entry.size.isEmpty() ? damaged : "";
        } catch (const InputError&) {
            entry.fault = "unreadable";
        }
    });
    return entries;
}

/// The commonest size, or the median one among equals; photographs are shrunk, since each pixel is an input.
QSize chooseSize(const std::vector<Entry>& entries, const std::vector<bool>& isTest) {
    std::map<std::pair<qint64, int>, int> counts;
    for (std::size_t k = 0; k < entries.size(); ++k)
        if (const QSize size = entries[k].size; isTest.empty() || !isTest[k])
            ++counts[{qint64(size.width()) * size.height(), size.width()}];
    int most = 0;
    std::vector<QSize> commonest;
    for (const auto& [key, count] : counts) {
        if (count > most)
            commonest.clear();
        if (count >= most)
            commonest.emplace_back(key.second, int(key.first / key.second));
        most = std::max(most, count);
    }
    const QSize size = commonest[(commonest.size() - 1) / 2];
    constexpr qint64 mostPixels = 100'000;
    constexpr int shrunkSide = 64;
    return qint64(size.width()) * size.height() > mostPixels
               ? size.scaled(shrunkSide, shrunkSide, Qt::KeepAspectRatio).expandedTo({1, 1})
               : size;
}

/// Files such as GIFs do not say whether they are grey.
void dropUnusedColour(Table& table) {
    const Index width = table.image->values();
    const auto drop = [width]<class Scalar>(Matrix<Scalar>& rows) {
        const auto channel = [&](Index c) { return rows(Eigen::indexing::all, Eigen::seqN(c, width / 3, 3)); };
        if (channel(0) != channel(1) || channel(0) != channel(2))
            return false;
        Matrix<Scalar> grey(rows.rows(), rows.cols() - width + width / 3);
        grey.leftCols(width / 3) = channel(0);
        grey.rightCols(rows.cols() - width) = rows.rightCols(rows.cols() - width);
        rows = std::move(grey);
        return true;
    };
    if (!(table.hasPixels() ? drop(table.pixels) : drop(table.cells)))
        return;
    table.image->channels = 1;
    table.fields.erase(table.fields.begin(), table.fields.end() - table.cells.cols());
}

void noteSkipped(const std::vector<Entry>& entries, Table& table) {
    std::map<std::string, std::vector<std::string>> skipped;
    for (const Entry& entry : entries)
        if (!entry.fault.empty())
            skipped[entry.fault].push_back(entry.file->name());
    for (const auto& [fault, names] : skipped)
        table.notes.push_back(concat("Skipped ", shortList(names), ": ", fault, "."));
}

/// The type to read the images in. Words have the scale of bytes, so a few among bytes need not widen them all.
PixelType chooseType(const std::vector<Entry>& entries, const std::vector<bool>& isTest, const std::string& source,
                     const ReadRequest& request) {
    if (request.options.pixelType == PixelType::Real)
        return PixelType::Real;
    const std::optional<PixelType> known = request.schema && !request.schema->reading
                                               ? PixelType::Byte // Models of format version 1 knew no other.
                                               : storedOptions(request.schema).pixelType;
    const std::optional<PixelType> wanted = request.options.pixelType ? request.options.pixelType : known;
    const bool real = wanted.value_or(entries[0].type) == PixelType::Real;
    const auto kind = [](bool reals) { return reals ? "real numbers" : "8 or 16 bits"; };
    for (const Entry& entry : entries)
        if ((entry.type == PixelType::Real) != real)
            throw InputError(concat(source, ": ", entry.file->name(), " has pixels of ", kind(!real), ", but ",
                                    request.options.pixelType ? mention("pixel-type") + " asks for "
                                    : known                   ? "the training images had "
                                                              : entries[0].file->name() + " has ",
                                    kind(real), ", so they share no scale. ", mention("pixel-type", "float"),
                                    " takes the values as they are."));
    if (wanted || real)
        return wanted.value_or(PixelType::Real);
    int lead = 0;
    for (std::size_t k = 0; k < entries.size(); ++k)
        if (isTest.empty() || !isTest[k])
            lead += entries[k].type == PixelType::Word ? 1 : -1;
    return lead >= 0 ? PixelType::Word : PixelType::Byte;
}

/// Fills a row of the table's pixels, or of its cells if it has none. False if the file is damaged.
bool decodeInto(Table& table, Index row, const File& file) {
    if (table.hasPixels()) {
        QImage image = decodeImage(file);
        if (image.isNull())
            return false;
        writePixels(std::move(image), *table.image, &table.pixels(row, 0));
        return true;
    }
    Raster raster = decodeRaster(file);
    if (raster.values.empty())
        return false;
    std::ranges::transform(resampled(std::move(raster), *table.image).values, &table.cells(row, 0),
                           [](float value) { return std::isfinite(value) ? value : missingCell; });
    return true;
}

} // namespace

Table readImages(const std::string& source, const std::vector<File>& files, const ReadRequest& request) {
    Table table{.source = source};
    std::vector<Entry> entries = survey(files, request.control.part(0, 0.2));
    noteSkipped(entries, table);
    std::erase_if(entries, [](const Entry& entry) { return !entry.fault.empty(); });
    const auto failWithoutImages = [&table] {
        throw InputError(concat(table.source, ": no image could be read. ", joinList(table.notes, " ")));
    };
    if (entries.empty())
        failWithoutImages();
    std::vector<std::string> paths;
    paths.reserve(entries.size());
    for (const Entry& entry : entries)
        paths.push_back(entry.file->name());
    std::vector<bool> isTest = takeSplitFolders(paths);
    const bool unlabelled = request.options.labels == "none";
    const std::vector<std::string> classes =
        unlabelled ? std::vector<std::string>(paths.size()) : classesFromPaths(paths, request, table);
    if (unlabelled)
        table.record(&ReadOptions::labels, "none");
    if (!isTest.empty())
        table.record(&ReadOptions::storedSplit, request.options.storedSplit.value_or(true));
    if (request.options.storedSplit == false)
        isTest.clear();

    const bool forModel = request.schema && request.schema->image;
    ImageShape shape = forModel ? *request.schema->image : requestedImageSize(request.options).value_or(ImageShape());
    if (shape.width == 0) {
        const QSize size = chooseSize(entries, isTest);
        shape = {size.width(), size.height()};
    }
    if (!forModel)
        shape.channels = std::ranges::all_of(entries, &Entry::surelyGrey) ? 1 : 3;
    const PixelType type = chooseType(entries, isTest, source, request);
    table.record(&ReadOptions::pixelType, type);
    // Bytes may be copied once more to drop their colour; other values pass through doubles to floats.
    requireSize(source, double(entries.size()), double(shape.width) * shape.height * shape.channels,
                type == PixelType::Byte ? 1.34 : 12);

    std::vector<int> order(entries.size());
    std::iota(order.begin(), order.end(), 0);
    if (!isTest.empty())
        std::ranges::stable_partition(order, [&isTest](int k) { return !isTest[k]; });
    table.image = shape;
    if (type == PixelType::Byte) {
        table.pixels.resize(std::ssize(order), shape.values());
    } else {
        table.fields.assign(shape.values(), {.type = ColumnType::Number});
        table.positional = table.singlePrecision = true;
    }
    const bool labelled = !std::ranges::all_of(classes, &std::string::empty);
    if (labelled)
        table.fields.push_back({"class", ColumnType::Category, ColumnRole::Target});
    table.allocate(double(order.size()));
    parallelFor(std::ssize(order), [&](std::ptrdiff_t row) {
        request.control.report("Reading images", 0.2 + 0.8 * double(row) / double(order.size()));
        if (Entry& entry = entries[order[row]]; !decodeInto(table, row, *entry.file))
            entry.fault = damaged;
    });
    noteSkipped(entries, table);

    Index kept = 0;
    int resized = 0;
    std::vector<std::string> paged;
    for (Index row = 0; row < std::ssize(order); ++row) {
        const int k = order[row];
        if (!entries[k].fault.empty())
            continue;
        if (table.hasPixels())
            table.pixels.row(kept) = table.pixels.row(row);
        else
            table.cells.row(kept) = table.cells.row(row);
        if (labelled)
            table.cells(kept, table.columns() - 1) = classes[k].empty() ? missingCell : table.texts.cell(classes[k]);
        ++kept;
        table.rowNames.push_back(entries[k].file->name());
        table.testRows += !isTest.empty() && isTest[k];
        resized += entries[k].size != QSize(shape.width, shape.height);
        if (entries[k].pages > 1)
            paged.push_back(entries[k].file->name());
    }
    if (kept == 0)
        failWithoutImages();
    if (table.hasPixels())
        table.pixels.conservativeResize(kept, shape.values());
    shrinkInPlace(table.cells, kept, table.columns());
    if (shape.channels == 3 && !forModel)
        dropUnusedColour(table);
    if (resized > 0)
        table.notes.push_back(concat("Resized ", counted(resized, "image"), " to ", shape.width, "x", shape.height,
                                     forModel ? "." : concat("; ", mention("image-size"), " chooses another size.")));
    if (!paged.empty())
        table.notes.push_back(concat("Skipped all but the first page or frame of ", shortList(paged), "."));
    if (!labelled && !unlabelled && !request.schema)
        table.notes.push_back(concat("The images have no classes; ", mention("labels"), " names a table of them."));
    return table;
}

} // namespace hebb
