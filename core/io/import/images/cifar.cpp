#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/readers.h"
#include "core/math/parallel.h"

#include <algorithm>

// The binary version: a record is a label (in CIFAR-100 a coarse and a fine one), then 32x32 red, green and blue
// planes.
namespace hebb {
namespace {

constexpr ImageShape cifarShape{32, 32, 3};
constexpr std::size_t cifarPlane = 1024;

/// The bytes of labels in each record, or 0 if the file is not whole records.
std::size_t labelBytes(const File& file) {
    for (const std::size_t labels : {1, 2})
        if (file.size() > 0 && file.size() % (3 * cifarPlane + labels) == 0)
            return labels;
    return 0;
}

std::vector<std::string> classNames(const std::vector<File>& files, std::string_view fileName) {
    std::vector<std::string> names;
    if (const auto found = std::ranges::find(files, fileName, &File::baseName); found != files.end())
        for (Lines lines(*found); const auto line = lines.next();)
            if (!line->empty())
                names.push_back(cleanText(*line, *found, lines.number()));
    return names;
}

} // namespace

bool isCifarBatch(const File& file) {
    return file.suffix() == "bin" && (labelBytes(file) > 0 || file.baseName().find("_batch") != std::string::npos);
}

Table readCifar(const std::string& source, const std::vector<File>& files, const ReadRequest& request) {
    std::vector<File> batches;
    std::ranges::copy_if(files, std::back_inserter(batches), [](const File& file) { return file.suffix() == "bin"; });
    const auto isTest = [](const File& file) { return folded(file.baseName()).starts_with("test"); };
    std::ranges::stable_partition(batches, std::not_fn(isTest));
    const std::size_t labels = std::max<std::size_t>(1, labelBytes(batches.at(0)));
    const std::size_t record = 3 * cifarPlane + labels;

    Table table{.source = source, .fields = {{"class", ColumnType::Category, ColumnRole::Target}}, .image = cifarShape};
    struct Piece {
        const File* file;
        std::size_t first, rows, row;
    };
    std::vector<Piece> pieces;
    std::size_t rows = 0;
    for (const File& batch : batches) {
        if (batch.size() == 0 || batch.size() % record != 0)
            batch.fail("is cut short: ", batch.size(), " bytes are not whole records of ", record, ".");
        const std::size_t count = batch.size() / record;
        requireSize(source, double(rows + count), cifarShape.values(), 1);
        for (std::size_t first = 0; first < count; first += 256)
            pieces.push_back({&batch, first, std::min<std::size_t>(256, count - first), rows + first});
        rows += count;
        if (isTest(batch) && !isTest(batches[0])) {
            table.record(&ReadOptions::storedSplit, request.options.storedSplit.value_or(true));
            table.testRows += request.options.storedSplit == false ? 0 : int(count);
        }
    }
    table.allocate(double(rows));
    table.pixels.resize(Index(rows), cifarShape.values());
    parallelFor(std::ssize(pieces), [&](std::ptrdiff_t p) {
        request.control.report("Reading images", double(p) / double(pieces.size()));
        const Piece& piece = pieces[p];
        std::string buffer;
        const std::string_view bytes = piece.file->read(piece.first * record, piece.rows * record, buffer);
        for (std::size_t r = 0; r < piece.rows; ++r) {
            const auto* planes = reinterpret_cast<const std::uint8_t*>(bytes.data() + r * record + labels);
            table.cells(Index(piece.row + r), 0) = planes[-1];
            std::uint8_t* pixels = &table.pixels(Index(piece.row + r), 0);
            for (std::size_t k = 0; k < cifarPlane; ++k)
                for (std::size_t channel = 0; channel < 3; ++channel)
                    *pixels++ = planes[channel * cifarPlane + k];
        }
    });
    const std::vector<std::string> names = classNames(files, labels == 1 ? "batches.meta.txt" : "fine_label_names.txt");
    for (double& label : table.cells.col(0))
        if (label < double(names.size()))
            label = table.texts.cell(names[std::size_t(label)]);
    return table;
}

} // namespace hebb
