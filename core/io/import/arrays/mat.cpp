#include "core/base/memory.h"
#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/arrays/array_table.h"
#include "core/io/import/tables/readers.h"

#include <QTemporaryFile>
#include <QtEndian>

#include <matio.h>

#include <mutex>

namespace hebb {
namespace {

using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

// Neither matio nor HDF5 may be used by two threads at once, and matio reports some faults only to its one log.
std::mutex matioMutex;
std::string matioFault;

void logFault(int level, const char* message) {
    if (level <= MATIO_LOG_LEVEL_CRITICAL && matioFault.empty())
        matioFault = trimmed(std::string_view(message).substr(0, std::string_view(message).find('\n')));
}

/// matio takes a version 5 file that is cut short for whole, so the lengths of its elements are checked first.
void requireWhole(const File& file) {
    const std::string head = file.head(128);
    if (head.size() < 128)
        file.fail("is cut short.");
    const bool bigEndian = head.ends_with("MI");
    if (head[bigEndian ? 124 : 125] != 1)
        return;
    std::string buffer;
    for (std::size_t offset = 128; offset + 8 <= file.size();) {
        const char* length = file.read(offset, 8, buffer).data() + 4;
        offset += 8 + std::size_t(bigEndian ? qFromBigEndian<quint32>(length) : qFromLittleEndian<quint32>(length));
        if (offset > file.size())
            file.fail("is cut short: a variable runs ", byteCount(double(offset - file.size())), " past its end.");
    }
}

Array shapeOf(const matvar_t& variable, std::string name) {
    Array array{.name = std::move(name), .bigEndian = Q_BYTE_ORDER == Q_BIG_ENDIAN, .columnMajor = true};
    for (int axis = 0; variable.dims && axis < variable.rank; ++axis)
        array.shape.push_back(Index(std::min<std::size_t>(variable.dims[axis], 1ULL << 50)));
    return array;
}

/// Takes the type and the bytes of stored numbers.
bool holdNumbers(Array& array, matio_types type, const void* data, std::size_t bytes) {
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
    array.storage = File(array.name, std::string(static_cast<const char*>(data), bytes));
    return true;
}

bool holdSparse(Array& array, const matvar_t& variable) {
    const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
    Array values;
    if (array.shape.size() != 2 || sparse.njc <= array.shape[1] || !sparse.data || !sparse.ir || !sparse.jc ||
        !holdNumbers(values, variable.data_type, sparse.data, sparse.ndata * Mat_SizeOf(variable.data_type)))
        return false;
    values.bigEndian = array.bigEndian;
    std::vector<double> dense(std::size_t(array.count()));
    for (Index column = 0; column < array.shape[1]; ++column)
        for (std::size_t k = sparse.jc[column]; k < std::min({sparse.jc[column + 1], sparse.nir, sparse.ndata}); ++k)
            if (sparse.ir[k] < array.shape[0])
                dense[column * array.shape[0] + sparse.ir[k]] = values.at(Index(k));
    return holdNumbers(array, MAT_T_DOUBLE, dense.data(), dense.size() * sizeof(double));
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

/// Adds a variable's numbers or texts to the arrays; the fields of a structure count as variables.
void collect(matvar_t& variable, const std::string& name, int depth, std::vector<Array>& arrays) {
    Array array = shapeOf(variable, name);
    if (!variable.data || variable.isComplex || array.shape.empty() || array.count() == 0)
        return;
    requireMemory(16 * array.count(), concat("The variable ", inQuotes(name), " of ", array.shapeText(), " values"));
    if (variable.class_type == MAT_C_STRUCT) {
        for (unsigned f = 0; array.count() == 1 && depth < 3 && f < Mat_VarGetNumberOfFields(&variable); ++f)
            if (matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, f, 0); field && field->name)
                collect(*field, concat(name, ".", field->name), depth + 1, arrays);
        return;
    }
    if (variable.class_type == MAT_C_CELL) {
        for (int k = 0; k < int(array.count()); ++k) {
            const matvar_t* cell = Mat_VarGetCell(&variable, k);
            if (!cell || cell->class_type != MAT_C_CHAR)
                return;
            array.texts.push_back(joinList(rowsOfText(*cell), " "));
        }
        array.kind = ElementKind::Text;
    } else if (variable.class_type == MAT_C_CHAR) {
        array.texts = rowsOfText(variable);
        array.shape = {std::ssize(array.texts), 1};
        array.kind = ElementKind::Text;
    } else if (variable.class_type == MAT_C_SPARSE) {
        if (!holdSparse(array, variable))
            return;
    } else if (variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64 &&
               holdNumbers(array, variable.data_type, variable.data, variable.nbytes)) {
        array.requireComplete();
    } else {
        return;
    }
    arrays.push_back(std::move(array));
}

std::vector<Array> readVariables(const File& file, const std::string& path, const Control& control) {
    const std::scoped_lock lock(matioMutex);
    Mat_LogInitFunc("hebbench", [](int level, auto* message) { logFault(level, message); }); // const in later versions.
    matioFault.clear();
    const std::unique_ptr<mat_t, int (*)(mat_t*)> mat(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
    if (!mat)
        file.fail("is damaged, cut short or not a MATLAB file.");
    std::vector<Array> arrays;
    while (const Variable variable{Mat_VarReadNextInfo(mat.get()), Mat_VarFree}) {
        control.poll();
        if (!variable->name || !*variable->name || variable->class_type == MAT_C_OBJECT ||
            variable->class_type > MAT_C_UINT64)
            continue;
        const Array claimed = shapeOf(*variable, variable->name);
        requireMemory(16 * claimed.count(), concat(file.name(), ": the variable ", inQuotes(claimed.name), " of ",
                                                   claimed.shapeText(), " values"));
        if (Mat_VarReadDataAll(mat.get(), variable.get()) != 0 || !matioFault.empty())
            file.fail("the variable ", inQuotes(claimed.name), " is damaged. ", matioFault);
        collect(*variable, claimed.name, 0, arrays);
    }
    if (!matioFault.empty())
        file.fail("is damaged or cut short (", matioFault, ").");
    return arrays;
}

} // namespace

Table readMat(const File& file, const ReadRequest& request) {
    requireWhole(file);
    std::string path = file.path();
    QTemporaryFile copy; // matio opens only paths.
    if (!file.atPath()) {
        const File loaded = file.loaded();
        const QByteArrayView bytes(loaded.bytes());
        if (!copy.open() || copy.write(bytes.data(), bytes.size()) != bytes.size() || !copy.flush())
            file.fail("could not be unpacked to a temporary file.");
        path = copy.fileName().toStdString();
    }
    Table table = tableOfArrays(file.name(), readVariables(file, path, request.control), request);
    table.usualPixelOrder = Along::EachColumn;
    return table;
}

} // namespace hebb
