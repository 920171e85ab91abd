#include "core/base/memory.h"
#include "core/io/files/archive.h"
#include "core/io/import/formats.h"
#include "core/io/import/plan/interpret.h"
#include "core/io/import/tables/readers.h"
#include "core/io/model_file.h"
#include "core/math/parallel.h"
#include "tests/fuzz/bundle.h"

#include <QLoggingCategory>

#include <cstdlib>

// Fuzzes the reader that the variable HEBBENCH_READER names. An input may be refused with InputError; anything else
// that goes wrong, and any data set that breaks the promises of Dataset, is a finding.
namespace hebb {
namespace {

Table readInput(const std::string& bytes, const ReadRequest& request) {
    static const QByteArray reader = qgetenv("HEBBENCH_READER");
    if (reader == "delimited")
        return readDelimited(File(bytes.size() % 4 == 0 ? "input.tab" : "input.csv", bytes), request);
    if (reader == "xlsx")
        return readXlsx(File("input.xlsx", writeZip(unbundled(bytes), false)), request);
    if (reader == "ods")
        return readOds(File("input.ods", writeZip({{"content.xml", bytes}}, false)), request);
    if (reader == "hdf5")
        return readArrayFiles("input", unpackHdf5(File("input", bytes), {}), request);
    if (reader == "arrays" || reader == "images")
        return readCollection("input", unbundled(bytes), request);
    if (reader == "archive")
        return readFile(File("input", bytes), request);
    for (const auto& [name, read] : {std::pair("arff", &readArff),
                                     {"libsvm", &readLibsvm},
                                     {"mat", &readMat},
                                     {"xls", &readXls},
                                     {"json", &readJson}})
        if (reader == name)
            return read(File("input", bytes), request);
    qFatal("HEBBENCH_READER names no reader.");
}

void require(bool promise) {
    if (!promise)
        std::abort();
}

void requireSound(const Dataset& data) {
    const Schema& schema = data.schema;
    require(std::visit([](const auto& matrix) { return matrix.cols(); }, data.values) == data.columns());
    require(data.rows() > 0 && data.testRows <= data.rows() &&
            (!schema.image || schema.image->values() == data.columns()));
    require(schema.task != Task::Classification || std::ssize(data.labels) == data.rows());
    require(schema.task != Task::Regression ||
            (data.targets.rows() == data.rows() && data.targets.cols() == schema.outputs()));
    for (const int label : data.labels)
        require(label >= -1 && label < std::ssize(schema.classes));
    for (int c = 0; c < data.columns(); ++c)
        for (int row = 0; row < std::min(data.rows(), 50); ++row) {
            const double value = data.value(row, c);
            require(!std::isinf(value) && !isText(value));
            require(!schema.inputs[c].categorical() || std::isnan(value) ||
                    (value >= 0 && value < double(schema.inputs[c].categories.size())));
        }
}

/// A model that opens must also predict, and save as one that opens.
void useModel(const std::string& bytes) {
    const Model model = decodeModel(writeZip(unbundled(bytes), false), "input");
    const Dataset data{.schema = model.schema, .values = MatrixD(MatrixD::Ones(1, std::ssize(model.schema.inputs)))};
    const MatrixF hidden = hiddenOutputs(model, data, Rows{0}).read(0, 1);
    require(hidden.cols() == model.nodes() && !resolvedSettings(model).empty());
    require(model.schema.task == Task::None || outputsOf(model.readout, hidden).cols() == model.schema.outputs());
    try {
        (void)decodeModel(encodeModel(model), "again");
    } catch (const InputError&) {
        require(false);
    }
}

} // namespace
} // namespace hebb

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    hebb::setThreadCount(1);
    hebb::setMemoryCap(32e6); // In so little, an allocation that no limit guards shows as a finding.
    QLoggingCategory::setFilterRules(QStringLiteral("*=false"));
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace hebb;
    const std::string bytes(reinterpret_cast<const char*>(data), size);
    try {
        if (qgetenv("HEBBENCH_READER") == "model") {
            useModel(bytes);
            return 0;
        }
        const Dataset own = interpret(readInput(bytes, {}), {});
        requireSound(own);
        // As for prediction: the same file, less its end.
        const ReadRequest request{.schema = &own.schema};
        requireSound(interpret(readInput(bytes.substr(0, size - size % 3 * size / 8), request), request));
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
