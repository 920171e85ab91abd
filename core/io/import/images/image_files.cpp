#include "core/io/files/names.h"
#include "core/io/import/images/image_labels.h"
#include "core/io/import/images/image_rows.h"
#include "core/io/import/tables/readers.h"
#include "core/math/parallel.h"

#include <QBuffer>
#include <QImageReader>

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

using namespace std::string_view_literals;

/// Qt's name for the format that a file starts as, or null. Only raster formats count, whatever plugins there are.
const char* rasterFormat(std::string_view head) {
    constexpr std::array<std::pair<std::string_view, const char*>, 6> signatures{{{"\x89PNG", "png"},
                                                                                  {"\xff\xd8\xff", "jpeg"},
                                                                                  {"GIF87a", "gif"},
                                                                                  {"GIF89a", "gif"},
                                                                                  {"II*\0"sv, "tiff"},
                                                                                  {"MM\0*"sv, "tiff"}}};
    for (const auto& [signature, format] : signatures)
        if (head.starts_with(signature))
            return format;
    if (head.size() >= 12 && head.starts_with("RIFF") && head.substr(8, 4) == "WEBP")
        return "webp";
    if (head.size() >= 18 && head.starts_with("BM") && head.substr(15, 3) == "\0\0\0"sv)
        return "bmp";
    const std::size_t next = head.find_first_not_of(" \t\r\n", 2);
    if (next > 2 && next < head.size() && head[0] == 'P' && head[1] >= '1' && head[1] <= '6' &&
        "#0123456789"sv.find(head[next]) != std::string_view::npos)
        return std::array{"pbm", "pgm", "ppm"}[(head[1] - '1') % 3];
    return nullptr;
}

/// Qt's decoder over a file.
class Decoder {
public:
    explicit Decoder(const File& file)
        : m_file(file.loaded()),
          m_bytes(QByteArray::fromRawData(QByteArrayView(m_file.bytes()).data(), qsizetype(m_file.size()))),
          m_buffer(&m_bytes), m_reader(&m_buffer, rasterFormat(m_file.bytes())) {
        m_reader.setAutoDetectImageFormat(false);
        m_reader.setAutoTransform(true);
    }

    [[nodiscard]] QSize size() const {
        const QSize stored = m_reader.size();
        return m_reader.transformation() & QImageIOHandler::TransformationRotate90 ? stored.transposed() : stored;
    }
    [[nodiscard]] bool surelyGrey() const {
        const QImage::Format format = m_reader.imageFormat();
        return format == QImage::Format_Grayscale8 || format == QImage::Format_Grayscale16;
    }
    [[nodiscard]] QImage read() { return m_reader.read(); }

private:
    File m_file;
    QByteArray m_bytes;
    QBuffer m_buffer;
    QImageReader m_reader;
};

struct Entry {
    const File* file = nullptr;
    QSize size;
    bool surelyGrey = false;
    std::string fault; ///< Why it is skipped.
};

constexpr const char* damaged = "damaged, cut short or over 128 MB as an image";

std::vector<Entry> survey(const std::vector<File>& files, const Control& control) {
    std::vector<Entry> entries(files.size());
    parallelFor(std::ssize(files), [&](std::ptrdiff_t k) {
        control.report("Reading images", double(k) / double(files.size()));
        Entry& entry = entries[k] = {&files[k]};
        try {
            if (!isImageFile(files[k])) {
                entry.fault = files[k].size() == 0 ? "empty" : "not an image";
                return;
            }
            const Decoder decoder(files[k]);
            entry.size = decoder.size();
            entry.surelyGrey = !entry.size.isEmpty() && decoder.surelyGrey();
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
    const std::uint8_t* const values = table.pixels.data();
    for (Index k = 0; k < table.pixels.size(); k += 3)
        if (values[k] != values[k + 1] || values[k] != values[k + 2])
            return;
    table.image->channels = 1;
    table.pixels = MatrixU8(
        Eigen::Map<const MatrixU8, 0, Eigen::InnerStride<3>>(values, table.pixels.rows(), table.image->values()));
}

void noteSkipped(const std::vector<Entry>& entries, Table& table) {
    std::map<std::string, std::vector<std::string>> skipped;
    for (const Entry& entry : entries)
        if (!entry.fault.empty())
            skipped[entry.fault].push_back(entry.file->name());
    for (const auto& [fault, names] : skipped)
        table.notes.push_back(concat("Skipped ", shortList(names), ": ", fault, "."));
}

} // namespace

bool isImageFile(const File& file) {
    return rasterFormat(file.head(32)) != nullptr;
}

Table readImages(const std::string& source, const std::vector<File>& files, const ReadRequest& request) {
    Table table{.source = source};
    std::vector<Entry> entries = survey(files, request.control.part(0, 0.2));
    noteSkipped(entries, table);
    std::erase_if(entries, [](const Entry& entry) { return !entry.fault.empty(); });
    const auto failForWantOfImages = [&table] {
        throw InputError(concat(table.source, ": no image could be read. ", joinList(table.notes, " ")));
    };
    if (entries.empty())
        failForWantOfImages();
    std::vector<std::string> paths;
    paths.reserve(entries.size());
    for (const Entry& entry : entries)
        paths.push_back(entry.file->name());
    std::vector<bool> isTest = takeSplitFolders(paths);
    const std::vector<std::string> classes = classesFromPaths(paths, request, table);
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
    requireSize(source, double(entries.size()), double(shape.width) * shape.height * shape.channels, 1.34);

    std::vector<int> order(entries.size());
    std::iota(order.begin(), order.end(), 0);
    if (!isTest.empty())
        std::ranges::stable_partition(order, [&isTest](int k) { return !isTest[k]; });
    table.image = shape;
    table.pixels.resize(std::ssize(order), shape.values());
    parallelFor(std::ssize(order), [&](std::ptrdiff_t row) {
        request.control.report("Reading images", 0.2 + 0.8 * double(row) / double(order.size()));
        Entry& entry = entries[order[row]];
        if (QImage image = Decoder(*entry.file).read(); image.isNull())
            entry.fault = damaged;
        else
            writePixels(std::move(image), shape, &table.pixels(row, 0));
    });
    noteSkipped(entries, table);

    if (!std::ranges::all_of(classes, &std::string::empty))
        table.fields = {{"class", ColumnType::Category, ColumnRole::Target}};
    table.allocate(double(order.size()));
    Index kept = 0;
    int resized = 0;
    for (Index row = 0; row < std::ssize(order); ++row) {
        const int k = order[row];
        if (!entries[k].fault.empty())
            continue;
        table.pixels.row(kept) = table.pixels.row(row);
        table.cells.row(kept++).setConstant(classes[k].empty() ? missingCell : table.texts.cell(classes[k]));
        table.rowNames.push_back(entries[k].file->name());
        table.testRows += !isTest.empty() && isTest[k];
        resized += entries[k].size != QSize(shape.width, shape.height);
    }
    if (kept == 0)
        failForWantOfImages();
    table.pixels.conservativeResize(kept, shape.values());
    shrinkInPlace(table.cells, kept, table.columns());
    if (shape.channels == 3 && !forModel)
        dropUnusedColour(table);
    if (resized > 0)
        table.notes.push_back(concat("Resized ", counted(resized, "image"), " to ", shape.width, "x", shape.height,
                                     forModel ? "." : "; --image-size chooses another size."));
    return table;
}

} // namespace hebb
