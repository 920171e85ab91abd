#include "core/io/model_file.h"

#include "core/io/files/atomic_file.h"
#include "core/io/store/json.h"
#include "core/io/store/model_arrays.h"
#include "core/io/store/package.h"

#include <algorithm>

namespace hebb {
namespace {

PackageFormat modelFormat() {
    return {"model", 2, "The window saves one, and so do the commands train and prune."};
}

Model readModel(const File& file) {
    Model model;
    readPackage(modelFormat(), file, [&model](const QJsonObject& manifest, const std::vector<File>& members) {
        model = modelFromJson(manifest);
        readModelArrays(model, members);
    });
    return model;
}

} // namespace

std::string encodeModel(const Model& model) {
    std::vector<File> members = modelArrays(model);
    if (model.sums)
        std::ranges::move(sumsArrays(*model.sums), std::back_inserter(members));
    return writePackage(modelFormat(), modelToJson(model), std::move(members));
}

Model decodeModel(std::string bytes, const std::string& name) {
    return readModel(File(name, std::move(bytes)));
}

bool isModelFile(const std::string& path) {
    return namesPackage(path, "model", modelSuffix);
}

void saveModel(const Model& model, const std::string& path) {
    saveDocument(path, encodeModel(model), holdsPackage(path, "model"));
}

Model loadModel(const std::string& path) {
    return readModel(File::open(path));
}

} // namespace hebb
