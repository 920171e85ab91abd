#include "core/io/model_file.h"

#include "core/io/files/atomic_file.h"
#include "core/io/store/model_arrays.h"
#include "core/io/store/own_files.h"
#include "core/io/store/package.h"
#include "core/io/store/schema_json.h"

#include <algorithm>

namespace hebb {
namespace {

PackageFormat modelFormat() {
    return {"model", 1, "The commands train and prune write one with -o."};
}

/// Options only tell how a model was made, so those that another release has added or dropped do no harm.
ModelOptions optionsOf(const QJsonObject& json) {
    ModelOptions options;
    for (const Option<ModelOptions>& each : modelOptionTable())
        if (const QJsonValue value = json[QString::fromStdString(each.name)]; value.isString())
            each.set(options, value.toString().toStdString());
    return options;
}

Model modelOf(const QJsonObject& manifest, const std::vector<File>& members) {
    Model model{.schema = schemaFromJson(manifest[u"schema"].toObject()),
                .options = optionsOf(manifest[u"options"].toObject()),
                .recipe = parseLayers(manifest[u"layers"].toString().toStdString(), 1)};
    if (std::ranges::any_of(model.recipe, [](const LayerRecipe& layer) { return !layer.nodes; }))
        throw InputError("a layer has no width.");
    readModelArrays(model, members);
    return model;
}

Model readModel(const File& file) {
    Model model;
    readPackage(modelFormat(), file, [&model](const QJsonObject& manifest, const std::vector<File>& members) {
        model = modelOf(manifest, members);
    });
    return model;
}

} // namespace

std::string encodeModel(const Model& model) {
    std::vector<File> members = modelArrays(model);
    if (model.sums)
        std::ranges::move(sumsArrays(*model.sums), std::back_inserter(members));
    return writePackage(modelFormat(),
                        {{"schema", schemaToJson(model.schema)},
                         {"options", optionsToJson(modelOptionTable(), model.options)},
                         {"layers", QString::fromStdString(printLayers(model.recipe))}},
                        std::move(members));
}

Model decodeModel(std::string bytes, const std::string& name) {
    return readModel(File(name, std::move(bytes)));
}

bool isModelFile(const std::string& path) {
    return isOwnFile(path, modelSuffix, "model.json");
}

void saveModel(const Model& model, const std::string& path) {
    writeFileAtomically(QString::fromStdString(path), encodeModel(model));
}

Model loadModel(const std::string& path) {
    return readModel(File::open(path));
}

} // namespace hebb
