#include "core/io/files/archive.h"
#include "core/io/files/names.h"
#include "core/io/files/npy.h"
#include "core/io/import/arrays/array_table.h"
#include "core/io/import/tables/readers.h"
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

} // namespace

bool isArrayFile(const File& file) {
    const std::string head = file.head(6);
    return head == "\x93NUMPY" || idxType(head);
}

Table readArrayFiles(const std::string& source, const std::vector<File>& files, const ReadRequest& request) {
    std::vector<Array> arrays(files.size());
    std::vector<std::string> faults(files.size());
    parallelFor(std::ssize(files), [&](std::ptrdiff_t k) {
        const File file = decompressed(files[k], request.control.quiet());
        try {
            arrays[k] = file.head(1) == "\x93" ? decodeNpy(file) : decodeIdx(file);
        } catch (const InputError& error) {
            // An archive may well hold pickled odds and ends beside its data. Labels that cannot be read are an error.
            if (files.size() == 1 || file.head(128).find("'|O'") == std::string::npos || isLabelName(file.baseName()))
                throw;
            faults[k] = error.what();
        }
        // A large table stays on disk, and is read in slices.
        if (const std::vector<Index>& shape = arrays[k].shape;
            !shape.empty() && (arrays[k].count() <= double(std::max(pieceValues(), std::ranges::max(shape)))))
            arrays[k].storage = arrays[k].storage.loaded();
        arrays[k].name = file.baseName();
        if (file.suffix() == "npy")
            arrays[k].name.resize(arrays[k].name.size() - 4);
    });
    std::erase_if(arrays, [](const Array& array) { return array.shape.empty(); });
    Table table = tableOfArrays(source, arrays, request);
    for (const std::string& fault : faults)
        if (!fault.empty())
            table.notes.push_back("Skipped " + fault);
    return table;
}

} // namespace hebb
