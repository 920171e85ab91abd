#include "core/io/files/npy.h"
#include "core/io/model_file.h"
#include "core/io/store/fields.h"
#include "core/io/store/package.h"
#include "core/io/store/project_data.h"
#include "core/io/store/project_json.h"
#include "core/io/store/schema_json.h"

#include <QJsonArray>

#include <unordered_map>

namespace hebb {
namespace {

class Writer {
public:
    Writer(const QDir& folder, std::vector<File>& members, const Control& control)
        : m_folder(folder), m_members(members), m_control(control) {}

    template <class Value>
    QJsonValue write(const Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            return value;
        } else if constexpr (std::is_enum_v<Value>) {
            return write(namesOf(value)[size_t(value)]);
        } else if constexpr (std::is_arithmetic_v<Value>) { // JSON has no NaN or infinity.
            return std::isfinite(double(value)) ? QJsonValue(double(value)) : write(exactNumber(double(value)));
        } else {
            QJsonObject json;
            const auto io = [&](const char* name, const auto& field, bool = false) {
                json[QLatin1String(name)] = write(field);
            };
            fields(io, value);
            return json;
        }
    }

private:
    static QJsonValue write(const std::string& text) { return QString::fromStdString(text); }
    static QJsonValue write(const Schema& schema) { return schemaToJson(schema); }
    static QJsonValue write(const LayerRecipe& layer) { return write(printLayers({layer})); }
    static QJsonValue write(const ModelOptions& options) { return optionsToJson(modelOptionTable(), options); }
    static QJsonValue write(const PruneOptions& options) { return optionsToJson(pruneOptionTable(), options); }
    QJsonValue write(const Model& model) { return member("models", modelSuffix, encodeModel(model)); }

    QJsonValue write(const Settings& asked) {
        Settings settings = asked;
        QJsonObject relative;
        for (const auto& [name, path] : pathsOf(settings)) {
            const QString full = QDir::cleanPath(QDir().absoluteFilePath(QString::fromStdString(*path)));
            relative[QString::fromStdString(name)] = m_folder.relativeFilePath(full);
            *path = full.toStdString();
        }
        return QJsonObject{{"source", write(settings.source)},
                           {"options", optionsToJson(settingsOptionTable(), settings)},
                           {"relative_paths", relative}};
    }

    template <class Value>
    QJsonValue write(const std::optional<Value>& value) {
        return value ? write(*value) : QJsonValue();
    }
    template <class Value>
    QJsonValue write(const std::shared_ptr<const Value>& value) {
        return value ? write(*value) : QJsonValue();
    }
    template <class Value>
    QJsonValue write(const std::map<std::string, Value>& values) {
        QJsonObject json;
        for (const auto& [name, value] : values)
            json[QString::fromStdString(name)] = write(value);
        return json;
    }
    template <class Value>
    QJsonValue write(const std::vector<Value>& values) {
        if constexpr (std::is_arithmetic_v<Value>)
            if (values.size() > mostNumbersInline)
                return array(encodeNpy(values.data(), {std::ssize(values)}));
        QJsonArray json;
        for (const Value& value : values)
            json.append(write(value));
        return json;
    }
    template <class Scalar>
    QJsonValue write(const Vector<Scalar>& values) {
        return write(std::vector<Scalar>(values.begin(), values.end()));
    }
    template <class Scalar>
    QJsonValue write(const Matrix<Scalar>& values) {
        return array(encodeNpy(values));
    }
    QJsonValue write(const Matrix<Eigen::half>& values) {
        return array(encodeNpy(values.data(), ElementKind::Float, sizeof(Eigen::half), {values.rows(), values.cols()}));
    }
    QJsonValue write(const decltype(Dataset::values)& values) {
        return std::visit([this](const auto& matrix) { return write(matrix); }, values);
    }

    QJsonValue array(std::string bytes) { return member("arrays", "npy", std::move(bytes)); }

    QJsonValue member(std::string_view folder, std::string_view suffix, std::string bytes) {
        m_control.poll();
        if (const auto same = m_names.find(bytes); same != m_names.end())
            return write(same->second);
        const File& file = m_members.emplace_back(concat(folder, "/", m_members.size(), ".", suffix), std::move(bytes));
        return write(m_names[file.bytes()] = file.name());
    }

    const QDir& m_folder;
    std::vector<File>& m_members;
    const Control& m_control;
    std::unordered_map<std::string_view, std::string> m_names; ///< Of members, by their bytes.
};

} // namespace

QJsonObject projectToJson(const Project& project, const QDir& folder, std::vector<File>& members,
                          const Control& control) {
    return Writer(folder, members, control).write(project).toObject();
}

} // namespace hebb
