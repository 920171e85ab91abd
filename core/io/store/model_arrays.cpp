#include "core/io/store/model_arrays.h"

#include "core/base/error.h"
#include "core/io/files/archive.h"
#include "core/io/files/npy.h"
#include "core/model/choice_names.h"
#include "core/model/confidence.h"
#include "core/model/layer_kind.h"
#include "core/readout/calibration.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr Index anySize = ArrayReader::anySize;

std::string layerPrefix(size_t index) {
    return concat("layer", index, "_");
}

struct ArrayWriter {
    std::vector<File>& files;
    std::string prefix;

    void add(std::string_view name, const auto& values) const {
        files.emplace_back(concat(prefix, name, ".npy"), encodeNpy(values));
    }
};

struct NpyReader final : ArrayReader {
    const std::vector<File>& members;
    std::string prefix;

    NpyReader(const std::vector<File>& files, std::string start) : members(files), prefix(std::move(start)) {}

    [[nodiscard]] bool has(std::string_view name) const override { return find(name) != nullptr; }

    [[nodiscard]] const File* find(std::string_view name) const {
        return findMember(members, concat(prefix, name, ".npy"));
    }

    void require(bool sound, std::string_view name, std::string_view fault) const override {
        if (!sound)
            throw InputError(concat(prefix, name, ".npy: ", fault, "."));
    }

    [[nodiscard]] Array array(std::string_view name) const {
        require(find(name) != nullptr, name, "is missing");
        return decodeNpy(*find(name));
    }

    template <class Scalar>
    [[nodiscard]] Matrix<Scalar> numbers(std::string_view name, Index rows, Index columns) const {
        const Array stored = array(name);
        require(std::ranges::all_of(stored.shape, [](Index size) { return size < (1 << 30); }), name, "is too large");
        Matrix<Scalar> values = toMatrix<Scalar>(stored);
        const auto size = [](Index wanted) { return wanted == anySize ? "N" : concat(wanted); };
        require(
            (rows == anySize || values.rows() == rows) && (columns == anySize || values.cols() == columns), name,
            concat("is ", values.rows(), "x", values.cols(), " where ", size(rows), "x", size(columns), " is needed"));
        return values;
    }

    template <class Scalar>
    [[nodiscard]] Matrix<Scalar> finite(std::string_view name, Index rows, Index columns) const {
        Matrix<Scalar> values = numbers<Scalar>(name, rows, columns);
        require(values.allFinite(), name, "holds a value that is not finite");
        return values;
    }

    [[nodiscard]] MatrixF floats(std::string_view name, Index rows, Index columns) const override {
        return finite<float>(name, rows, columns);
    }

    [[nodiscard]] MatrixI indices(std::string_view name, Index rows, Index columns, Index least,
                                  Index end) const override {
        const MatrixD values = numbers<double>(name, rows, columns);
        const auto all = values.array();
        require((all >= double(least) && all < double(end) && all == all.floor()).all(), name,
                "holds an index that is out of range");
        return values.cast<int>();
    }
};

/// Models of format 1 have none of these.
constexpr std::array guardFields{std::pair{"least", &Feature::least}, std::pair{"most", &Feature::most},
                                 std::pair{"tolerance", &Feature::tolerance}, std::pair{"origin", &Feature::origin},
                                 std::pair{"unit", &Feature::unit}};

void writeFeatures(const ArrayWriter& out, const std::vector<Feature>& features) {
    const auto add = [&]<class Scalar>(std::string_view name, Scalar Feature::* field) {
        Vector<Scalar> values(features.size());
        std::ranges::transform(features, values.begin(), field);
        out.add(name, values);
    };
    add("column", &Feature::column);
    add("category", &Feature::category);
    add("mean", &Feature::mean);
    add("scale", &Feature::scale);
    for (const auto& [name, field] : guardFields)
        add(name, field);
}

Preprocessor readFeatures(const NpyReader& in, const Schema& schema) {
    const VectorI columns =
        in.indices("column", 1, schema.image ? schema.image->values() : anySize, 0, std::ssize(schema.inputs));
    in.require(columns.size() > 0, "column", "is empty");
    const VectorI categories = in.indices("category", 1, columns.size(), Feature::gap, 1 << 30);
    const VectorD means = in.finite<double>("mean", 1, columns.size());
    const VectorD scales = in.finite<double>("scale", 1, columns.size());
    std::vector<Feature> features;
    for (Index k = 0; k < columns.size(); ++k) {
        const Column& column = schema.inputs[columns[k]];
        in.require((categories[k] == Feature::gap || column.categorical() == (categories[k] >= 0)) &&
                       categories[k] < std::ssize(column.categories),
                   "category", "does not agree with the columns");
        in.require(k == 0 || std::pair(columns[k - 1], categories[k - 1]) <= std::pair(columns[k], categories[k]),
                   "column", "is out of order");
        features.push_back({columns[k], categories[k], means[k], scales[k]});
    }
    for (const auto& [name, field] : guardFields)
        if (in.has("least")) {
            const VectorD values = in.numbers<double>(name, 1, columns.size());
            for (Index k = 0; k < columns.size(); ++k)
                features[k].*field = values[k];
        }
    for (const Feature& feature : features) {
        in.require(feature.least <= feature.most && feature.least < INFINITY && feature.most > -INFINITY, "least",
                   "is no lower end of a range");
        in.require(feature.tolerance >= 0, "tolerance", "is negative or no number");
        in.require(std::isfinite(feature.origin + feature.unit) && feature.unit >= 0, "unit", "gives no scale");
    }
    return Preprocessor(std::move(features));
}

void writeLayer(const ArrayWriter& out, const Layer& layer, bool derived) {
    out.add("activation", std::vector{activationNames()[size_t(layer.activation)]});
    out.add("weights", layer.weights);
    out.add("slope", layer.slope);
    out.add("bias", layer.bias);
    for (const NamedArray& array : layer.wiring->arrays(derived))
        std::visit([&](const auto& values) { out.add(array.name, values); }, array.values);
}

/// The layer that comes next in a model that is being read.
Layer readLayer(const NpyReader& in, const Model& model) {
    const std::vector<std::string> names = in.array("activation").texts;
    const auto activation = std::ranges::find(activationNames(), names.size() == 1 ? names.front() : "");
    in.require(activation != activationNames().end(), "activation", "names no known activation");
    Layer layer{.activation = Activation(activation - activationNames().begin())};

    const LayerKind& kind = *model.recipe[model.layers.size()].kind;
    in.require(!kind.slides() || model.schema.image, "weights", "is of a layer that needs images, and gets none");
    kind.read(layer, in, model.nodes(), model.layers);
    layer.slope = in.floats("slope", 1, layer.nodes());
    layer.bias = in.floats("bias", 1, layer.nodes());
    in.require(layer.outputs() > 0, "weights", "is empty");
    return layer;
}

Readout readReadout(const NpyReader& in, const Model& model) {
    Readout readout{in.finite<double>("weights", model.nodes(), model.schema.outputs()),
                    in.finite<double>("intercept", 1, model.schema.outputs()), in.numbers<double>("C", 1, 1)(0, 0)};
    in.require(readout.C >= 0, "C", "is negative or no number");
    if (in.has("choice"))
        readout.choice = PenaltyChoice(in.indices("choice", 1, 1, 0, int(PenaltyChoice::Blend) + 1)(0, 0));
    return readout;
}

void writeCalibration(const ArrayWriter& out, const Model& model, bool derived) {
    const Calibration& calibration = *model.calibration;
    out.add("knots", calibration.knots);
    out.add("slopes", calibration.slopes);
    out.add("biases", calibration.biases);
    out.add("rows", VectorI(VectorI::Constant(1, calibration.rows)));
    if (model.schema.task == Task::Regression) {
        out.add("log_scale_range", calibration.logScaleRange);
        out.add("errors", calibration.errors);
        out.add("input_slopes", calibration.inputSlopes);
        return;
    }
    out.add("class_weights", calibration.classWeights);
    const Decision decision = decisionOf(model);
    if (derived)
        out.add("costs", decision.costs);
    if (derived && decision.label >= 0)
        out.add("threshold", VectorD{{double(decision.label), decision.threshold}});
}

Calibration readCalibration(const NpyReader& in, const Model& model) {
    const Index outputs = model.schema.outputs();
    Calibration calibration{.knots = in.finite<double>("knots", outputs, Calibration::knotCount),
                            .slopes = in.finite<double>("slopes", outputs, Calibration::knotCount + 1),
                            .biases = in.finite<double>("biases", 1, outputs),
                            .rows = in.indices("rows", 1, 1, 1, 1 << 30)(0, 0)};
    if (model.schema.task == Task::Classification) {
        calibration.classWeights = in.finite<double>("class_weights", 1, outputs);
        in.require((calibration.classWeights.array() > 0).all(), "class_weights", "is not positive");
        return calibration;
    }
    calibration.logScaleRange = in.finite<double>("log_scale_range", 2, outputs);
    calibration.errors = in.finite<double>("errors", calibration.rows, outputs);
    calibration.inputSlopes = in.finite<double>("input_slopes", anySize, outputs);
    const Index terms = calibration.inputSlopes.rows();
    in.require(terms == 0 || terms == 2 * model.preprocessor.width(), "input_slopes", "does not fit the features");
    return calibration;
}

RowSums readSums(const NpyReader& in, const Model& model) {
    const Index width = model.nodes() + model.schema.outputs();
    RowSums sums{{.nodes = model.nodes(),
                  .weight = in.finite<double>("weight", 1, 1)(0, 0),
                  .mean = in.finite<double>("mean", 1, width),
                  .scatter = in.finite<double>("scatter", width, width),
                  .precise = true},
                 in.finite<double>("class_weights", 1, std::ssize(model.schema.classes))};
    in.require(sums.moments.weight > 0, "weight", "is not positive");
    in.require((sums.classWeights.array() > 0).all(), "class_weights", "is not positive");
    return sums;
}

} // namespace

std::vector<File> modelArrays(const Model& model, bool derived) {
    std::vector<File> files;
    writeFeatures({files, "feature_"}, model.preprocessor.features());
    for (size_t index = 0; index < model.layers.size(); ++index)
        writeLayer({files, layerPrefix(index)}, model.layers[index], derived);
    if (model.schema.task != Task::None) {
        const ArrayWriter out{files, "readout_"};
        out.add("weights", model.readout.weights);
        out.add("intercept", model.readout.intercept);
        out.add("C", VectorD(VectorD::Constant(1, model.readout.C)));
        out.add("choice", VectorI(VectorI::Constant(1, int(model.readout.choice))));
        if (model.targetRange.size() > 0)
            out.add("target_range", model.targetRange);
    }
    if (model.calibration)
        writeCalibration({files, "calibration_"}, model, derived);
    return files;
}

std::vector<File> sumsArrays(const RowSums& sums) {
    std::vector<File> files;
    const ArrayWriter out{files, "sums_"};
    out.add("weight", VectorD(VectorD::Constant(1, sums.moments.weight)));
    out.add("mean", sums.moments.mean);
    out.add("scatter", sums.moments.scatter);
    out.add("class_weights", sums.classWeights);
    return files;
}

void readModelArrays(Model& model, const std::vector<File>& members) {
    model.preprocessor = readFeatures({members, "feature_"}, model.schema);
    for (size_t index = 0; index < model.recipe.size(); ++index)
        model.layers.push_back(readLayer({members, layerPrefix(index)}, model));
    if (model.schema.task == Task::None)
        return;
    model.readout = readReadout({members, "readout_"}, model);
    if (const NpyReader in{members, "readout_"}; in.has("target_range"))
        model.targetRange = in.finite<double>("target_range", 2, model.schema.outputs());
    if (const NpyReader in{members, "calibration_"}; in.has("knots") || in.has("slopes"))
        model.calibration = std::make_shared<const Calibration>(readCalibration(in, model));
    try {
        (void)decisionOf(model);
    } catch (const UsageError& error) {
        throw InputError(error.what());
    }
    if (const NpyReader in{members, "sums_"}; in.has("scatter"))
        model.sums = std::make_shared<const RowSums>(readSums(in, model));
}

} // namespace hebb
