#include "core/io/files/archive.h"
#include "core/io/files/names.h"
#include "core/io/files/npy.h"
#include "core/io/import/arrays/array_table.h"
#include "core/io/import/label_files.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/sparse_table.h"
#include "core/math/parallel.h"

#include <QtEndian>

#include <algorithm>

namespace hebb {
namespace {

// IDX: two zero bytes, a type, a number of dimensions, their sizes, and the values; all big-endian.
struct IdxType {
    char code;
    ElementKind kind;
    int size;
};

const IdxType* idxType(std::string_view head) {
    static constexpr std::array<IdxType, 6> types{{{8, ElementKind::Unsigned, 1},
                                                   {9, ElementKind::Signed, 1},
                                                   {11, ElementKind::Signed, 2},
                                                   {12, ElementKind::Signed, 4},
                                                   {13, ElementKind::Float, 4},
                                                   {14, ElementKind::Float, 8}}};
    for (const IdxType& type : types)
        if (head.size() >= 4 && head[0] == 0 && head[1] == 0 && head[2] == type.code && head[3] >= 1 && head[3] <= 4)
            return &type;
    return nullptr;
}

Array decodeIdx(const File& file) {
    const std::string head = file.head(20);
    const IdxType* type = idxType(head);
    if (!type || head.size() < 4 + 4 * std::size_t(head[3]))
        file.fail("is neither a .npy nor an IDX file, or is cut short.");
    Array array{.kind = type->kind,
                .elementSize = type->size,
                .bigEndian = true,
                .storage = file,
                .offset = 4 + 4 * std::size_t(head[3])};
    for (std::size_t at = 4; at < array.offset; at += 4)
        array.shape.push_back(qFromBigEndian<quint32>(&head[at]));
    array.requireComplete();
    return array;
}

/// scipy.sparse.save_npz stores one matrix as several arrays, which this replaces by one.
void joinSparseParts(ArraySet& set) {
    const auto find = [&set](std::string_view name) {
        const auto found = std::ranges::find(set.arrays, name, &Array::name);
        return found == set.arrays.end() ? nullptr : &*found;
    };
    const Array* format = find("format");
    if (!format || format->texts.size() != 1 || !find("shape") || !find("data"))
        return;
    const std::string kind = format->texts[0];
    const auto require = [&](bool sound) {
        if (!sound)
            throw InputError(concat(set.source, ": its sparse matrix is damaged, or is not CSR, CSC or COO but ",
                                    inQuotes(kind), ". tocsr() converts one."));
    };
    const auto part = [&](std::string_view name) {
        require(find(name) != nullptr);
        return toMatrix<double>(*find(name));
    };
    require(isOneOf(kind, {"csr", "csc", "coo"}));
    const MatrixD shape = part("shape");
    const MatrixD values = part("data");
    MatrixD rows = part(kind == "coo" ? "row" : "indices");
    MatrixD columns = kind == "coo" ? part("col") : rows;
    if (kind != "coo") {
        const MatrixD starts = part("indptr");
        MatrixD& compressed = kind == "csr" ? rows : columns;
        for (Index k = 0, line = 0; k < compressed.size(); ++k) {
            while (line + 1 < starts.size() && starts(line + 1) <= double(k))
                ++line;
            compressed(k) = double(line);
        }
    }
    require(shape.size() == 2 && (shape.array() >= 1).all() && rows.size() == values.size() &&
            columns.size() == values.size() && (rows.array() >= 0 && rows.array() < std::floor(shape(0))).all() &&
            (columns.array() >= 0 && columns.array() < std::floor(shape(1))).all());
    requireSparseSize(set.source, shape(0), shape(1));
    std::vector<ArrayEntry> entries(values.size());
    for (Index k = 0; k < values.size(); ++k)
        entries[k] = {int(rows(k)), int(columns(k)), values(k)};
    const bool sparse = staysSparse(shape(0), shape(1), double(entries.size()));
    std::erase_if(set.arrays, [](const Array& array) {
        return isOneOf(array.name, {"format", "shape", "data", "indices", "indptr", "row", "col", "_is_array"});
    });
    set.arrays.push_back(arrayOfEntries("matrix", Index(shape(0)), Index(shape(1)), std::move(entries), sparse));
}

} // namespace

bool isArrayFile(const File& file) {
    const std::string head = file.head(6);
    return head == "\x93NUMPY" || idxType(head);
}

Table readArrayFiles(const std::string& source, const ArrayFiles& found, const ReadRequest& request) {
    const std::vector<File>& files = found.files;
    std::vector<Array> arrays(files.size());
    std::vector<std::string> faults(files.size());
    parallelFor(std::ssize(files), [&](std::ptrdiff_t k) {
        const File file = decompressed(files[k], request.control.quiet());
        try {
            arrays[k] = file.head(1) == "\x93" ? decodeNpy(file) : decodeIdx(file);
        } catch (const UnreadableType& error) {
            faults[k] = error.reason;
        }
        // A large table stays on disk, and is read in slices.
        if (const std::vector<Index>& shape = arrays[k].shape;
            !shape.empty() && (arrays[k].count() <= double(std::max(pieceValues(), std::ranges::max(shape)))))
            arrays[k].storage = arrays[k].storage.loaded();
        arrays[k].name = arrayName(file);
    });
    ArraySet set{.source = source, .unreadable = found.unreadable};
    for (std::size_t k = 0; k < files.size(); ++k) {
        if (arrays[k].shape.empty()) // A scalar.
            arrays[k].shape = {1};
        if (faults[k].empty())
            set.arrays.push_back(std::move(arrays[k]));
        else
            set.unreadable[arrays[k].name] = faults[k];
    }
    joinSparseParts(set);
    return tableOfArrays(std::move(set), request);
}

} // namespace hebb
