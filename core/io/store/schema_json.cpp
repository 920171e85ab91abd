#include "core/io/store/schema_json.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QJsonArray>

#include <algorithm>
#include <array>
#include <set>

namespace hebb {
namespace {

constexpr std::array taskNames{"classification", "regression", "none"};

void require(bool sound, const char* field) {
    if (!sound)
        throw InputError(concat("the schema's \"", field, "\" is missing or wrong."));
}

QJsonArray jsonOf(const std::vector<std::string>& texts) {
    QJsonArray array;
    for (const std::string& text : texts)
        array.append(QString::fromStdString(text));
    return array;
}

std::vector<std::string> textsAt(const QJsonObject& json, const char* field) {
    const QJsonValue list = json[QLatin1String(field)];
    require(list.isArray() || list.isUndefined(), field);
    std::vector<std::string> texts;
    for (const QJsonValueRef text : list.toArray()) {
        require(text.isString(), field);
        texts.push_back(text.toString().toStdString());
    }
    return texts;
}

std::vector<std::string> distinctTextsAt(const QJsonObject& json, const char* field) {
    std::vector<std::string> texts = textsAt(json, field);
    require(std::set(texts.begin(), texts.end()).size() == texts.size(), field);
    return texts;
}

ImageShape imageOf(const QJsonObject& json, const std::vector<Column>& inputs) {
    const ImageShape image{json[u"width"].toInt(), json[u"height"].toInt(), json[u"channels"].toInt()};
    require(image.width > 0 && image.height > 0 && (image.channels == 1 || image.channels == 3) &&
                double(image.width) * image.height * image.channels == double(inputs.size()) &&
                std::ranges::none_of(inputs, &Column::categorical),
            "image");
    return image;
}

} // namespace

QJsonObject schemaToJson(const Schema& schema) {
    QJsonArray inputs;
    for (const Column& column : schema.inputs) {
        QJsonObject input{{"name", QString::fromStdString(column.name)}};
        if (column.categorical())
            input[u"categories"] = jsonOf(column.categories);
        inputs.append(input);
    }
    QJsonObject json{{"task", taskNames[size_t(schema.task)]},
                     {"inputs", inputs},
                     {"targets", jsonOf(schema.targets)},
                     {"classes", jsonOf(schema.classes)},
                     {"file_columns", jsonOf(schema.fileColumns)}};
    if (const auto& image = schema.image)
        json[u"image"] = QJsonObject{{"width", image->width}, {"height", image->height}, {"channels", image->channels}};
    return json;
}

Schema schemaFromJson(const QJsonObject& json) {
    const auto task = std::ranges::find(taskNames, json[u"task"].toString().toStdString());
    require(task != taskNames.end(), "task");
    Schema schema{.task = Task(task - taskNames.begin()),
                  .targets = textsAt(json, "targets"),
                  .classes = distinctTextsAt(json, "classes"),
                  .fileColumns = textsAt(json, "file_columns")};
    for (const QJsonValueRef each : json[u"inputs"].toArray()) {
        const QJsonObject input = each.toObject();
        require(input[u"name"].isString(), "name");
        schema.inputs.push_back({input[u"name"].toString().toStdString(), distinctTextsAt(input, "categories")});
    }
    require(!schema.inputs.empty(), "inputs");
    if (json.contains(u"image"))
        schema.image = imageOf(json[u"image"].toObject(), schema.inputs);
    const bool classification = schema.task == Task::Classification;
    require(schema.classes.empty() != classification, "classes");
    require(classification ? schema.targets.size() == 1 : schema.targets.empty() == (schema.task == Task::None),
            "targets");
    return schema;
}

} // namespace hebb
