#include "core/io/model_file.h"

#include "core/io/atomic_file.h"
#include "core/io/files/archive.h"
#include "core/io/models/model_arrays.h"
#include "core/io/models/schema_json.h"
#include "core/io/own_files.h"

#include <QJsonDocument>

#include <algorithm>

namespace hebb {
namespace {

constexpr int formatVersion = 1;
constexpr auto formatName = "hebbench-model";
constexpr auto manifestName = "model.json";

std::string manifestOf(const Model& model) {
    QJsonObject options;
    for (const Option<ModelOptions>& each : modelOptionTable())
        options[QString::fromStdString(each.name)] = QString::fromStdString(each.get(model.options));
    return QJsonDocument(QJsonObject{{"format", formatName},
                                     {"version", formatVersion},
                                     {"program", "Hebbench " HEBBENCH_VERSION},
                                     {"schema", schemaToJson(model.schema)},
                                     {"options", options},
                                     {"layers", QString::fromStdString(printLayers(model.recipe))}})
        .toJson(QJsonDocument::Compact)
        .toStdString();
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
    const std::vector<File> members = isArchive(file) ? readArchive(file) : std::vector<File>();
    const File* text = findMember(members, manifestName);
    if (text == nullptr)
        file.fail("is not a Hebbench model. The commands train and prune write one with -o.");
    const QJsonObject manifest =
        QJsonDocument::fromJson(QByteArray(text->bytes().data(), qsizetype(text->size()))).object();
    const int version = manifest[u"version"].toInt();
    if (manifest[u"format"] != formatName || version < 1)
        file.fail("is damaged, or is not a Hebbench model: ", manifestName, " does not name the format.");
    if (version > formatVersion)
        file.fail("has format version ", version, ", and this Hebbench reads up to version ", formatVersion,
                  ". Open it with a newer release.");
    try {
        return modelOf(manifest, members);
    } catch (const std::runtime_error& fault) { // A bad option is the file's fault too.
        file.fail("cannot be opened: ", fault.what());
    }
}

} // namespace

std::string encodeModel(const Model& model) {
    std::vector<File> members = modelArrays(model);
    members.emplace(members.begin(), manifestName, manifestOf(model));
    if (model.sums)
        std::ranges::move(sumsArrays(*model.sums), std::back_inserter(members));
    return writeZip(members, false); // Learned weights hardly compress.
}

Model decodeModel(std::string bytes, const std::string& name) {
    return readModel(File(name, std::move(bytes)));
}

bool isModelFile(const std::string& path) {
    return isOwnFile(path, modelSuffix, manifestName);
}

void saveModel(const Model& model, const std::string& path) {
    writeFileAtomically(QString::fromStdString(path), encodeModel(model));
}

Model loadModel(const std::string& path) {
    return readModel(File::open(path));
}

} // namespace hebb
