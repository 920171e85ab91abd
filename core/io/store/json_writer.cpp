#include "core/io/files/npy.h"
#include "core/io/model_file.h"
#include "core/io/store/fields.h"
#include "core/io/store/json.h"
#include "core/io/store/project_data.h"

#include <QJsonArray>

#include <unordered_map>

namespace hebb {
namespace {

/// Longer lists of numbers go into a member of the file, where it has any.
constexpr size_t mostNumbersInline = 200;

class Writer {
public:
    Writer() = default;
    Writer(const QDir& folder, std::vector<File>& members, Control control)
        : m_folder(folder), m_members(&members), m_control(std::move(control)) {}

    QJsonObject object(const auto& value) {
        QJsonObject json;
        const auto io = [&](const char* name, const auto& field, bool mayOmit = false) {
            const QJsonValue written = write(field);
            if (!mayOmit || !(written.isNull() || written == QJsonArray()))
                json[QLatin1String(name)] = written;
        };
        fields(io, value);
        return json;
    }

private:
    template <class Value>
    QJsonValue write(const Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            return value;
        } else if constexpr (std::is_enum_v<Value>) {
            return write(namesOf(value).at(size_t(value)));
        } else if constexpr (std::is_arithmetic_v<Value>) { // JSON has no NaN or infinity.
            return std::isfinite(double(value)) ? QJsonValue(double(value)) : write(exactNumber(double(value)));
        } else {
            return object(value);
        }
    }

    template <class Owner>
    static QJsonObject optionsToJson(const Options<Owner>& table, const Owner& owner) {
        QJsonObject json;
        for (const Option<Owner>& each : table)
            json[QString::fromStdString(each.name)] = write(each.get(owner));
        return json;
    }

    static QJsonValue write(const std::string& text) { return QString::fromStdString(text); }
    static QJsonValue write(const Recipe& recipe) { return write(printLayers(recipe)); }
    static QJsonValue write(const LayerRecipe& layer) { return write(Recipe{layer}); }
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
            if (m_members != nullptr && values.size() > mostNumbersInline)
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
        return std::visit([this](const auto& matrix) { return this->write(matrix); }, values);
    }

    QJsonValue array(std::string bytes) { return member("arrays", "npy", std::move(bytes)); }

    QJsonValue member(std::string_view folder, std::string_view suffix, std::string bytes) {
        m_control.poll();
        if (m_members == nullptr)
            throw std::logic_error("Only a project's JSON can name arrays.");
        if (const auto same = m_names.find(bytes); same != m_names.end())
            return write(same->second);
        const File& file =
            m_members->emplace_back(concat(folder, "/", m_members->size(), ".", suffix), std::move(bytes));
        return write(m_names[file.bytes()] = file.name());
    }

    QDir m_folder;
    std::vector<File>* m_members = nullptr;
    Control m_control;
    std::unordered_map<std::string_view, std::string> m_names; ///< Of members, by their bytes.
};

} // namespace

QJsonObject schemaToJson(const Schema& schema) {
    return Writer().object(schema);
}

QJsonObject modelToJson(const Model& model) {
    return Writer().object(model);
}

QJsonObject projectToJson(const Project& project, const QDir& folder, std::vector<File>& members,
                          const Control& control) {
    return Writer(folder, members, control).object(project);
}

} // namespace hebb
