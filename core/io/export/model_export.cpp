#include "core/io/model_export.h"

#include "core/data/steps.h"
#include "core/io/export/prediction_table.h"
#include "core/io/files/archive.h"
#include "core/io/files/atomic_file.h"
#include "core/io/files/names.h"
#include "core/io/files/npy.h"
#include "core/io/store/model_arrays.h"

#include <algorithm>

namespace hebb {

std::string encodeNpz(const Model& model) {
    const Schema& schema = model.schema;
    std::vector<std::string> columns;
    columns.reserve(schema.inputs.size());
    for (const Column& column : schema.inputs)
        columns.push_back(column.name);
    std::vector<File> arrays = modelArrays(model, /*derived=*/true);
    arrays.emplace_back("columns.npy", encodeNpy(columns));
    for (size_t index = 0; index < columns.size(); ++index)
        if (schema.inputs[index].categorical())
            arrays.emplace_back(concat("column", index, "_categories.npy"), encodeNpy(schema.inputs[index].categories));
    arrays.emplace_back("targets.npy", encodeNpy(schema.targets));
    if (!schema.classes.empty())
        arrays.emplace_back("classes.npy", encodeNpy(schema.classes));
    if (schema.reading && !schema.reading->steps.empty())
        arrays.emplace_back("steps.npy", encodeNpy(schema.reading->steps));
    if (const auto& image = schema.image)
        arrays.emplace_back("image_shape.npy", encodeNpy(Vector<int>{{image->height, image->width, image->channels}}));
    return writeZip(arrays, false);
}

std::string stepsNotExported(const Model& model) {
    const std::vector<std::string> steps = model.schema.reading.value_or(StoredReading()).steps;
    if (std::ranges::all_of(steps, [](const std::string& step) { return DataStep(step).kind == DataStep::Rename; }))
        return {};
    std::string outputs;
    for (Index target = 0; const std::string& name : model.schema.targets)
        if (OwnUnits(model.schema, target++).name() != name)
            outputs += concat(" Its output is ", inQuotes(name), ", a natural logarithm.");
    return concat("The export cannot include these steps, so its inputs must have been through them: ",
                  joinList(steps, "; "), ".", outputs);
}

void exportModel(const Model& model, const std::string& path) {
    if (model.schema.forecast)
        throw InputError("A model that forecasts cannot be exported, since an export does not make its lags.");
    std::vector<std::string> endings;
    const ModelExport* named = nullptr; // Where one ending is the end of another, the longer comes later.
    for (const ModelExport& format : modelExports)
        if (folded(path).ends_with(endings.emplace_back(concat(".", format.suffix))))
            named = &format;
    if (named == nullptr)
        throw UsageError(concat(path, ": the name must end in ", joinList(endings, " or "), ", to tell the format."));
    writeFileAtomically(QString::fromStdString(path), named->encode(model));
}

} // namespace hebb
