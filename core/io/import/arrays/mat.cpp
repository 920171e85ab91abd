#include "core/base/memory.h"
#include "core/io/files/archive.h"
#include "core/io/files/isolated.h"
#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/arrays/array_table.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/sparse_table.h"

#include <QTemporaryFile>
#include <QtEndian>

#include <matio.h>

#include <climits>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace hebb {
namespace {

using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

// Matio reports some faults only to its one log. Neither it nor HDF5 may be used by two threads at once.
std::string matioFault;

void logFault(int level, const char* message) {
    if (level <= MATIO_LOG_LEVEL_CRITICAL && matioFault.empty())
        matioFault = trimmed(std::string_view(message).substr(0, std::string_view(message).find('\n')));
}

constexpr const char* objectFault = "MATLAB objects, such as categorical, string and table, cannot be read; double(), "
                                    "cellstr() and table2array() convert them";

constexpr std::size_t headerSize = 128;

/// Writes a version 5 file with its variables inflated and its objects left out. Left to itself, matio takes a file
/// that is cut short for whole, verifies no checksum, and reports an object as damage. Without
/// `write` it only looks at how each variable starts.
void writePlain(const File& file, const std::function<void(std::string_view)>& write, ArraySet& set,
                const Control& control) {
    const std::string header = file.head(headerSize);
    const auto word = [bigEndian = header.ends_with("MI")](std::string_view bytes, std::size_t at) -> std::size_t {
        return at + 4 > bytes.size() ? 0
               : bigEndian           ? qFromBigEndian<quint32>(&bytes[at])
                                     : qFromLittleEndian<quint32>(&bytes[at]);
    };
    if (write)
        write(header);
    std::string buffer;
    for (std::size_t offset = headerSize, end = 0; offset + 8 <= file.size(); offset = end) {
        const std::string tag(file.read(offset, 8, buffer));
        end = offset + 8 + word(tag, 4);
        if (end > file.size())
            file.fail("is cut short: a variable runs ", byteCount(double(end - file.size())), " past its end.");
        // A variable is a tag of 8 bytes, flags of 16 with its class, and for an object then its name.
        std::string start;
        std::size_t left = 0;
        const auto take = [&](std::string_view block) {
            if (start.empty()) {
                start = block.substr(0, 128);
                left = (word(start, 16) & 0xff) == MAT_C_OPAQUE ? 0 : 8 + word(start, 4);
            }
            block = block.substr(0, left);
            if (write)
                write(block);
            left -= block.size();
        };
        if (word(tag, 0) == MAT_T_COMPRESSED)
            inflateRange(file, offset + 8, end, take, control);
        else
            for (std::size_t at = offset, step = 1 << 20; at < end && (write || at == offset); at += step)
                take(file.read(at, std::min(end - at, step), buffer));
        constexpr std::size_t mostPadding = 1 << 20; // Some writers claim a little more than they store.
        if (left > mostPadding && (write || word(tag, 0) == MAT_T_COMPRESSED))
            file.fail("is damaged: a variable is shorter than it claims.");
        if (write)
            write(std::string(left, '\0'));
        if (start.size() > 32 && (word(start, 16) & 0xff) == MAT_C_OPAQUE) {
            const std::size_t shortName = word(start, 24) >> 16; // Up to four letters lie within the tag.
            const std::string name = shortName > 0 ? start.substr(28, shortName) : start.substr(32, word(start, 28));
            set.unreadable[cleanText(name).value_or("?")] = objectFault;
        }
    }
}

Array shapeOf(const matvar_t& variable, std::string name) {
    Array array{.name = std::move(name), .bigEndian = Q_BYTE_ORDER == Q_BIG_ENDIAN, .columnMajor = true};
    for (int axis = 0; variable.dims && axis < variable.rank; ++axis)
        array.shape.push_back(Index(std::min<std::size_t>(variable.dims[axis], 1ULL << 50)));
    return array;
}

/// Takes the type of stored numbers.
bool holdType(Array& array, matio_types type) {
    switch (type) {
    case MAT_T_DOUBLE:
    case MAT_T_SINGLE:
        array.kind = ElementKind::Float;
        break;
    case MAT_T_INT8:
    case MAT_T_INT16:
    case MAT_T_INT32:
    case MAT_T_INT64:
        array.kind = ElementKind::Signed;
        break;
    case MAT_T_UINT8:
    case MAT_T_UINT16:
    case MAT_T_UINT32:
    case MAT_T_UINT64:
        array.kind = ElementKind::Unsigned;
        break;
    default:
        return false;
    }
    array.elementSize = int(Mat_SizeOf(type));
    return true;
}

/// Takes over numbers that matio has allocated.
bool holdNumbers(Array& array, matio_types type, void*& data, std::size_t bytes) {
    if (!holdType(array, type))
        return false;
    const std::shared_ptr<void> owner(std::exchange(data, nullptr), std::free);
    array.storage = File(array.name, {static_cast<const char*>(owner.get()), bytes}, owner);
    return true;
}

bool isDense(const matvar_t& variable) {
    return variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64 && !variable.isComplex;
}

bool holdDense(Array& array, matvar_t& variable) {
    if (!isDense(variable) || !variable.data || !holdNumbers(array, variable.data_type, variable.data, variable.nbytes))
        return false;
    array.requireComplete();
    return true;
}

bool holdSparse(Array& array, const matvar_t& variable) {
    auto& sparse = *static_cast<mat_sparse_t*>(variable.data);
    Array values;
    if (array.shape.size() != 2 || sparse.njc <= array.shape[1] || !sparse.data || !sparse.ir || !sparse.jc ||
        !holdNumbers(values, variable.data_type, sparse.data, sparse.ndata * Mat_SizeOf(variable.data_type)))
        return false;
    values.bigEndian = array.bigEndian;
    std::vector<ArrayEntry> entries;
    for (Index column = 0; column < array.shape[1] && entries.size() < sparse.ndata; ++column)
        for (std::size_t k = sparse.jc[column]; k < std::min({sparse.jc[column + 1], sparse.nir, sparse.ndata}); ++k)
            if (sparse.ir[k] < array.shape[0])
                entries.push_back({int(sparse.ir[k]), int(column), values.at(Index(k))});
    const bool keep = staysSparse(double(array.shape[0]), double(array.shape[1]), double(entries.size()));
    array = arrayOfEntries(array.name, array.shape[0], array.shape[1], std::move(entries), keep);
    return true;
}

/// The rows of a matrix of characters.
std::vector<std::string> rowsOfText(const matvar_t& variable) {
    if (variable.class_type != MAT_C_CHAR || variable.rank != 2 || !variable.data || variable.dims[0] == 0)
        return {};
    const auto* bytes = static_cast<const char*>(variable.data);
    const bool wide = variable.data_type == MAT_T_UINT16 || variable.data_type == MAT_T_UTF16;
    const QString all = wide ? QString(reinterpret_cast<const QChar*>(bytes), qsizetype(variable.nbytes / 2))
                             : QString::fromUtf8(bytes, qsizetype(variable.nbytes));
    std::vector<QString> rows(std::min<std::size_t>(variable.dims[0], all.size()));
    for (qsizetype k = 0; k < all.size(); ++k)
        rows[k % rows.size()] += all[k];
    std::vector<std::string> texts;
    texts.reserve(rows.size());
    for (const QString& row : rows)
        texts.push_back(cleanText(row.toStdString()).value_or(""));
    return texts;
}

/// Cells that each hold a text or one number become an array of them.
bool holdCells(Array& array, matvar_t& variable) {
    std::vector<double> numbers;
    bool anyText = false;
    for (int k = 0; k < int(array.count()); ++k) {
        matvar_t* cell = Mat_VarGetCell(&variable, k);
        if (!cell)
            return false;
        Array one = shapeOf(*cell, {});
        if (cell->class_type == MAT_C_CHAR ||
            (cell->class_type != MAT_C_OPAQUE && (one.shape.empty() || one.count() == 0))) {
            array.texts.push_back(joinList(rowsOfText(*cell), " "));
            numbers.push_back(missingCell);
            anyText |= !array.texts.back().empty();
        } else if (one.count() == 1 && holdDense(one, *cell)) {
            numbers.push_back(one.at(0));
            array.texts.push_back(exactNumber(one.at(0)));
        } else {
            return false;
        }
    }
    array.kind = ElementKind::Text;
    array.storage =
        File(array.name, std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)));
    return anyText || holdType(array, MAT_T_DOUBLE);
}

bool isObject(const matvar_t& variable) {
    // In version 7.3, matio gives no class to those that it does not know.
    return variable.class_type == MAT_C_OBJECT || variable.class_type > MAT_C_UINT64 ||
           (variable.class_type == MAT_C_EMPTY && variable.rank > 0 && shapeOf(variable, {}).count() > 0);
}

void requireRoom(const matvar_t& variable, const Array& array, const std::string& source) {
    if (variable.class_type == MAT_C_SPARSE && array.shape.size() == 2) // Samples may be its columns.
        requireSparseSize(source, double(std::ranges::max(array.shape)), double(std::ranges::min(array.shape)));
    else
        requireMemory(16 * array.count(),
                      concat(source, ": the variable ", inQuotes(array.name), " of ", array.shapeText(), " values"));
}

/// Adds a variable's numbers or texts to the arrays; the fields of a structure count as variables.
void collect(matvar_t& variable, const std::string& name, int depth, ArraySet& set) {
    Array array = shapeOf(variable, name);
    if (isObject(variable)) {
        set.unreadable[name] = objectFault;
        return;
    }
    if (!variable.data || array.shape.empty() || array.count() == 0)
        return;
    requireRoom(variable, array, set.source);
    const char* fault = nullptr;
    if (variable.isComplex) {
        fault = "complex numbers cannot be read";
    } else if (variable.class_type == MAT_C_STRUCT && array.count() == 1 && depth < 3) {
        for (unsigned f = 0; f < Mat_VarGetNumberOfFields(&variable); ++f)
            if (matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, f, 0); field && field->name)
                collect(*field, concat(name, ".", field->name), depth + 1, set);
        return;
    } else if (variable.class_type == MAT_C_STRUCT) {
        fault = "arrays of structures, and structures over three deep, cannot be read";
    } else if (variable.class_type == MAT_C_CELL) {
        fault = holdCells(array, variable) ? nullptr : "cells can be read only if each holds a text or one number";
    } else if (variable.class_type == MAT_C_CHAR) {
        array.texts = rowsOfText(variable);
        array.shape = {std::ssize(array.texts), 1};
        array.kind = ElementKind::Text;
    } else if (!(variable.class_type == MAT_C_SPARSE ? holdSparse(array, variable) : holdDense(array, variable))) {
        fault = "the way that it is stored cannot be read";
    }
    if (fault)
        set.unreadable[name] = fault;
    else
        set.arrays.push_back(std::move(array));
}

/// Reads a large matrix of numbers onto large pages, in a third of matio's own time. This call reports no short read,
/// so the last value must be seen to change.
bool readLarge(mat_t& mat, matvar_t& variable, double count) {
    if (Mat_GetVersion(&mat) != MAT_FT_MAT5 || !isDense(variable) || count < 1e6 || count > INT_MAX)
        return false;
    const std::size_t size = Mat_SizeOfClass(variable.class_type);
    const std::size_t bytes = std::size_t(count) * size;
    std::unique_ptr<char, void (*)(void*)> data(static_cast<char*>(std::malloc(bytes)), std::free);
    if (!data)
        throw std::bad_alloc();
    preferLargePages(data.get(), bytes);
    const std::string unread(size, '\xa5');
    char* const last = data.get() + bytes - size;
    unread.copy(last, size);
    if (Mat_VarReadDataLinear(&mat, &variable, data.get(), 0, 1, int(count)) != 0 ||
        std::string_view(last, size) == unread)
        return false;
    variable.data = data.release();
    variable.nbytes = bytes;
    return true;
}

void readVariables(const File& file, const std::string& path, ArraySet& set, const Control& control) {
    const std::scoped_lock lock(libraryMutex());
    Mat_LogInitFunc("hebbench", [](int level, auto* message) { logFault(level, message); }); // const in later versions.
    matioFault.clear();
    const std::unique_ptr<mat_t, int (*)(mat_t*)> mat(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
    if (!mat)
        file.fail("is damaged, cut short or not a MATLAB file.");
    std::vector<Variable> variables;
    while (Variable variable{Mat_VarReadNextInfo(mat.get()), Mat_VarFree}) {
        control.poll();
        if (variable->name && *variable->name) // MATLAB's own store of objects has no name.
            variables.push_back(std::move(variable));
    }
    if (!matioFault.empty())
        file.fail("is damaged or cut short (", matioFault, ").");
    for (Variable& variable : variables) {
        control.poll();
        const Array claimed = shapeOf(*variable, variable->name);
        requireRoom(*variable, claimed, file.name());
        const bool read = isObject(*variable) || readLarge(*mat, *variable, claimed.count()) ||
                          Mat_VarReadDataAll(mat.get(), variable.get()) == 0;
        if (!read || !matioFault.empty())
            file.fail("the variable ", inQuotes(claimed.name), " is damaged. ", matioFault);
        collect(*variable, claimed.name, 0, set);
        variable.reset();
    }
}

} // namespace

Table readMat(const File& file, const ReadRequest& request) {
    const std::string header = file.head(headerSize);
    if (header.size() < headerSize)
        file.fail("is cut short.");
    ArraySet set{.source = file.name(), .matlab = true};
    QTemporaryFile copy; // matio opens only paths.
    const auto write = [&](std::string_view bytes) {
        if ((!copy.isOpen() && !copy.open()) || copy.write(std::data(bytes), std::ssize(bytes)) != std::ssize(bytes) ||
            !copy.flush())
            file.fail("could not be unpacked to a temporary file. Set TMPDIR to a folder with room for it.");
    };
    const bool bigEndian = header.ends_with("MI");
    if (const bool version5 = header[bigEndian ? 124 : 125] == 1; version5) {
        // A file that is not compressed and has no objects is only checked, and read where it lies.
        const bool plain = file.atPath() && file.head(headerSize + (bigEndian ? 4 : 1)).back() == MAT_T_MATRIX;
        if (plain)
            writePlain(file, {}, set, request.control.quiet());
        if (!plain || !set.unreadable.empty())
            writePlain(file, write, set, request.control.part(0, 0.5));
    } else if (!file.atPath()) {
        write(file.loaded().bytes());
    }
    readVariables(file, copy.isOpen() ? copy.fileName().toStdString() : file.path(), set, request.control);
    return tableOfArrays(std::move(set), request);
}

} // namespace hebb
