#include "core/base/memory.h"
#include "core/io/files/npy.h"
#include "core/io/model_file.h"
#include "core/io/store/fields.h"
#include "core/io/store/json.h"
#include "core/io/store/soundness.h"

#include <QJsonArray>

#include <algorithm>

namespace hebb {
namespace {

class Reader {
public:
    Reader() = default;
    Reader(const QDir& folder, const std::vector<File>& members, Control control)
        : m_folder(folder), m_control(std::move(control)) {
        for (const File& file : members)
            m_members[file.name()] = file;
    }

    void object(const QJsonValue& json, auto& value) {
        require(json.isObject(), "an object");
        const auto io = [&](const char* name, auto& field, bool = false) { readKey(json, name, field); };
        fields(io, value);
    }

private:
    template <class Value>
    void read(const QJsonValue& json, Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            require(json.isBool(), "true or false");
            value = json.toBool();
        } else if constexpr (std::is_enum_v<Value>) {
            const std::vector<std::string>& names = namesOf(value);
            const auto found = std::ranges::find(names, text(json));
            require(found != names.end(), "one of " + joinList(names));
            value = Value(found - names.begin());
        } else if constexpr (std::is_arithmetic_v<Value>) {
            const std::optional<double> number =
                json.isDouble() ? json.toDouble() : parseNumber(json.toString().toStdString());
            require(number.has_value(), "a number");
            value = narrowed<Value>(*number);
        } else {
            object(json, value);
        }
    }

    void require(bool sound, std::string_view expected) const {
        if (!sound)
            throw InputError(concat(joinList(m_place, "/"), " is wrong: it should be ", expected, "."));
    }

    void readAt(std::string name, const QJsonValue& json, auto& value) {
        m_place.push_back(std::move(name));
        read(json, value);
        m_place.pop_back();
    }

    void readKey(const QJsonValue& json, const char* name, auto& value) {
        if (const QJsonValue stored = json[QLatin1String(name)]; !stored.isUndefined())
            readAt(name, stored, value);
    }

    template <class Value>
    [[nodiscard]] Value narrowed(double number) const {
        if constexpr (std::is_integral_v<Value>)
            require(number == std::floor(number) && std::abs(number) <= (sizeof(Value) > 4 ? 1e15 : 1e9),
                    "a whole number in range");
        return Value(number);
    }

    [[nodiscard]] std::string text(const QJsonValue& json) const {
        require(json.isString(), "text");
        return json.toString().toStdString();
    }

    /// Many fields may name one member, so what they take up is counted.
    const File& member(const QJsonValue& json) {
        m_control.poll();
        const auto found = m_members.find(text(json));
        require(found != m_members.end(), "the name of a member of the file");
        m_bytes += double(found->second.size());
        requireMemory(2 * m_bytes, "The project");
        return found->second;
    }

    Array array(const QJsonValue& json) {
        Array stored = decodeNpy(member(json));
        require(std::ranges::all_of(stored.shape, [](Index size) { return size < (1 << 30); }), "a smaller array");
        return stored;
    }

    /// Options that the file lacks keep their defaults, and those that this release lacks are passed over.
    template <class Owner>
    void readOptions(const QJsonValue& json, const Options<Owner>& table, Owner& owner) {
        OptionValues values;
        read(json, values);
        for (const Option<Owner>& each : table)
            if (const auto value = values.find(each.name); value != values.end())
                each.set(owner, value->second);
    }

    void read(const QJsonValue& json, std::string& value) { value = text(json); }
    void read(const QJsonValue& json, ModelOptions& options) { readOptions(json, modelOptionTable(), options); }
    void read(const QJsonValue& json, PruneOptions& options) { readOptions(json, pruneOptionTable(), options); }

    void read(const QJsonValue& json, Recipe& recipe) {
        recipe = parseLayers(text(json), 1);
        require(std::ranges::all_of(recipe, [](const LayerRecipe& layer) { return layer.nodes.has_value(); }),
                "layers with their widths");
    }
    void read(const QJsonValue& json, LayerRecipe& layer) {
        Recipe recipe;
        read(json, recipe);
        require(recipe.size() == 1, "one layer");
        layer = recipe.front();
    }

    void read(const QJsonValue& json, Model& model) {
        const File& file = member(json);
        model = decodeModel(std::string(file.bytes()), file.name());
    }

    /// Data that has moved with the project is taken before data that has stayed where it was.
    void read(const QJsonValue& json, Settings& settings) {
        require(json.isObject(), "an object");
        OptionValues options;
        readKey(json, "options", options);
        settings = withOptions(settingsOptionTable(), options); // A run cannot be made again with an unknown option.
        readKey(json, "source", settings.source);
        OptionValues relative;
        readKey(json, "relative_paths", relative);
        for (const auto& [name, path] : relative) {
            require(name == "source" || name == "test" || name == "labels", "settings with known paths");
            std::string& full = name == "source" ? settings.source
                                : name == "test" ? settings.read.test
                                                 : settings.read.labels;
            const QString moved = QDir::cleanPath(m_folder.absoluteFilePath(QString::fromStdString(path)));
            if (QFileInfo::exists(moved) || !QFileInfo::exists(QString::fromStdString(full)))
                full = moved.toStdString();
        }
    }

    template <class Value>
    void read(const QJsonValue& json, std::optional<Value>& value) {
        value.reset();
        if (!json.isNull())
            read(json, value.emplace());
    }
    template <class Value>
    void read(const QJsonValue& json, std::shared_ptr<const Value>& value) {
        if (json.isNull())
            return;
        const auto made = std::make_shared<Value>();
        read(json, *made);
        value = made;
    }
    template <class Value>
    void read(const QJsonValue& json, std::map<std::string, Value>& values) {
        require(json.isObject(), "an object");
        for (const QString& name : json.toObject().keys())
            readAt(name.toStdString(), json[name], values[name.toStdString()]);
    }
    template <class Value>
    void read(const QJsonValue& json, std::vector<Value>& values) {
        values.clear();
        if constexpr (std::is_arithmetic_v<Value>)
            if (json.isString()) {
                const MatrixD numbers = toMatrix<double>(array(json));
                for (const double number : std::span(numbers.data(), numbers.size()))
                    values.push_back(narrowed<Value>(number));
                return;
            }
        require(json.isArray(), "a list");
        for (const QJsonValueRef each : json.toArray()) {
            Value& value = values.emplace_back();
            readAt(concat(values.size() - 1), each, value);
        }
    }
    template <class Scalar>
    void read(const QJsonValue& json, Vector<Scalar>& values) {
        std::vector<Scalar> list;
        read(json, list);
        values = Vector<Scalar>::Map(list.data(), std::ssize(list));
    }
    template <class Scalar>
    void read(const QJsonValue& json, Matrix<Scalar>& values) {
        values = toMatrix<Scalar>(array(json));
    }
    void read(const QJsonValue& json, Matrix<Eigen::half>& values) {
        values = toMatrix<float>(array(json)).cast<Eigen::half>();
    }
    void read(const QJsonValue& json, decltype(Dataset::values)& values) {
        const Array stored = array(json);
        if (stored.kind == ElementKind::Unsigned && stored.elementSize == 1)
            values = MatrixU8(toMatrix<float>(stored).cast<std::uint8_t>());
        else if (stored.elementSize == sizeof(float))
            values = toMatrix<float>(stored);
        else
            values = toMatrix<double>(stored);
    }

    QDir m_folder;
    Control m_control;
    std::map<std::string, File> m_members;
    std::vector<std::string> m_place;
    double m_bytes = 0;
};

} // namespace

Model modelFromJson(const QJsonObject& json) {
    Model model;
    Reader().object(json, model);
    requireSound(model.schema);
    return model;
}

Project projectFromJson(const QJsonObject& json, const QDir& folder, const std::vector<File>& members,
                        const Control& control) {
    Project project;
    Reader(folder, members, control).object(json, project);
    requireSound(project);
    return project;
}

} // namespace hebb
