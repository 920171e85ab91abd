#include "app/python/input.h"
#include "core/base/version.h"
#include "core/data/timeline.h"
#include "core/data/validation.h"
#include "core/io/export/prediction_table.h"
#include "core/io/import/plan/preparation.h"
#include "core/io/import/series/date_parts.h"
#include "core/io/model_export.h"
#include "core/io/model_file.h"
#include "core/math/parallel.h"
#include "core/model/confidence.h"
#include "core/model/fit.h"
#include "core/model/update.h"
#include "core/study/setting_rules.h"

#include <cblas.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <future>

// hebbench._native: see _native.pyi. Arrays pass as buffers, so one build serves every release of NumPy.
namespace py = pybind11;

namespace hebb {
namespace {

/// The core wants OpenBLAS on one thread, and NumPy may use the same library. So that holds only during our calls.
class OneBlasThread {
public:
    OneBlasThread() {
        if (users++ == 0) {
            before = openblas_get_num_threads();
            openblas_set_num_threads(1);
        }
    }
    ~OneBlasThread() {
        if (--users == 0)
            openblas_set_num_threads(before);
    }
    OneBlasThread(const OneBlasThread&) = delete;
    OneBlasThread& operator=(const OneBlasThread&) = delete;

private:
    static inline int users = 0; // The GIL guards both.
    static inline int before = 1;
};

/// The core also sets it as it is loaded. This is made before that, and let go when the import is done.
[[gnu::init_priority(101)]] std::optional<OneBlasThread> whileLoading(std::in_place);

/// Runs work(control) on another thread, without the GIL. A signal such as Ctrl+C stops it, and is raised in Python.
template <class Work>
auto interruptibly(const Work& work) {
    const OneBlasThread blas;
    std::stop_source stop;
    auto result = std::async(std::launch::async, work, Control{.stop = stop.get_token()});
    const auto finished = [&result] {
        const py::gil_scoped_release unlocked;
        return result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
    };
    while (!finished())
        if (PyErr_CheckSignals() != 0) {
            stop.request_stop();
            {
                const py::gil_scoped_release unlocked;
                result.wait();
            }
            throw py::error_already_set();
        }
    return result.get();
}

std::string parameterName(std::string_view option) {
    std::string name(option == "lambda" ? "lambda-weight" : option);
    std::ranges::replace(name, '-', '_');
    return name;
}

std::string withParameters(std::string_view message) {
    return withOptionsWorded(message, [](std::string_view option, std::string_view value) {
        return concat("`", parameterName(option), value.empty() ? "" : concat("=\"", value, "\""), "`");
    });
}

/// The model's options, and those that bear on reading a table in memory.
std::vector<const Option<Settings>*> parameters() {
    std::vector<const Option<Settings>*> all;
    for (const Option<ModelOptions>& each : modelOptionTable())
        all.push_back(&findOption(settingsOptionTable(), each.name));
    for (const char* name : {"ignore", "group", "missing", "numeric", "categorical", "decimal", "dates", "date-parts",
                             "image-size", "pixel-order"})
        all.push_back(&findOption(settingsOptionTable(), name));
    return all;
}

py::list describeParameters() {
    using namespace py::literals;
    constexpr std::array types{"int", "float", "str", "bool", "str"}; // In the order of OptionKind.
    py::list all;
    for (const Option<Settings>* each : parameters()) {
        std::vector<std::string> choices = each->choices;
        for (const MethodInfo& method : methods())
            if (each->name == "method" && isRival(method.method))
                std::erase(choices, method.name);
        all.append(py::dict("name"_a = parameterName(each->name), "type"_a = types[size_t(each->kind)],
                            "list"_a = each->list, "automatic"_a = each->automatic, "choices"_a = choices,
                            "default"_a = each->get(defaultsOf({.fit = true})), "help"_a = withParameters(each->help)));
    }
    return all;
}

/// The transformer starts from the Hebbian layer, and the others as `train` does.
Settings settingsOf(const OptionValues& values, bool withTarget) {
    const Settings defaults = withTarget ? defaultsOf({.fit = true}) : Settings();
    Settings settings = defaults;
    for (const Option<Settings>* each : parameters())
        if (const auto given = values.find(parameterName(each->name)); given != values.end())
            each->set(settings, given->second);
    const OptionValues changed = changedOptions(settingsOptionTable(), settings, defaults);
    for (const auto& [name, value] : changed)
        giveWayTo(name, settings, changed);
    return settings;
}

OptionValues byParameter(const OptionValues& options) {
    OptionValues values;
    for (const auto& [name, value] : options)
        values[parameterName(name)] = value;
    return values;
}

/// Of a contiguous buffer of float64. It is valid while Python holds the buffer's owner.
std::span<const double> numbersOf(const py::handle& buffer) {
    const py::buffer_info info = buffer.cast<py::buffer>().request();
    return {static_cast<const double*>(info.ptr), size_t(info.size)};
}

Inputs inputsFrom(const py::object& given) {
    if (py::isinstance<py::bytes>(given))
        return given.cast<std::string>();
    if (py::isinstance<py::list>(given)) {
        std::vector<FrameColumn> columns;
        for (const py::handle item : given) {
            auto [name, type, values, texts] =
                item.cast<std::tuple<std::string, std::string, py::object, std::vector<std::string>>>();
            columns.push_back({std::move(name), std::nullopt, numbersOf(values), std::move(texts)});
            if (!type.empty())
                columns.back().type = type == "date" ? ColumnType::Date : ColumnType::Category;
        }
        return columns;
    }
    const py::buffer_info info = given.cast<py::buffer>().request();
    return Array{.shape = {info.shape.begin(), info.shape.end()},
                 .kind = info.itemsize == 1 ? ElementKind::Unsigned : ElementKind::Float,
                 .elementSize = int(info.itemsize),
                 .storage = File("X", {static_cast<const char*>(info.ptr), size_t(info.size * info.itemsize)})};
}

Answers answersFrom(std::vector<std::string> names, std::vector<std::string> classes, const py::buffer& values,
                    const py::buffer& weights) {
    const std::span<const double> numbers = numbersOf(values);
    const std::span<const double> counts = numbersOf(weights);
    const Index width = std::ssize(names);
    return {std::move(names),
            std::move(classes),
            MatrixD::Map(numbers.data(), std::ssize(numbers) / std::max<Index>(width, 1), width),
            {counts.begin(), counts.end()}};
}

/// It never changes, so threads may share it.
struct Fitted {
    Model model;
    std::shared_ptr<const Dataset> data; ///< The training rows, until their sums are needed. They are never saved.
    std::vector<std::string> notes;
    std::vector<std::string> warnings;

    [[nodiscard]] Model modelWithSums(const Control& control) const {
        return data ? withSums(model, *data, finalSplit(*data, {}, model.options.seed).train, control) : model;
    }

    /// Returns use(rows of X, their numbers, control).
    template <class Use>
    auto withRowsOf(const py::object& given, const Answers& answers, const Use& use) const {
        Inputs inputs = inputsFrom(given);
        return interruptibly([&](const Control& control) {
            const Dataset rows = datasetOf(std::move(inputs), answers, {}, &model.schema, control);
            return use(rows, rowRange(0, rows.rows()), control);
        });
    }

    /// Returns use(outputs for X).
    template <class Use>
    auto withOutputs(const py::object& given, const Use& use) const {
        return withRowsOf(given, {}, [&](const Dataset& rows, const Rows& all, const Control& control) {
            return use(inOwnUnits(model.schema, withAnchors(rows, all, predict(model, rows, all, control))));
        });
    }
};

/// What was not learned from as it was given. The other findings are about scoring, which is the caller's business.
std::vector<std::string> warningsOf(const Dataset& data) {
    std::vector<std::string> warnings;
    for (const Finding& finding : data.findings)
        if (finding.kind == Finding::Kind::MissingCode || finding.kind == Finding::Kind::TargetInDisguise)
            warnings.push_back(withParameters(finding.message));
    std::vector<std::string> unused;
    for (const SourceColumn& column : data.reading.columns)
        if (column.role == ColumnRole::LeftOut && column.reason != askedToLeaveOut)
            unused.push_back(concat(inQuotes(column.name), " (", column.reason, ")"));
    if (!unused.empty())
        warnings.push_back(concat("Left out ", shortList(unused), ". `numeric` or `categorical` keeps a column."));
    for (const Finding& finding : data.findings)
        if (finding.kind == Finding::Kind::RepeatedId)
            warnings.push_back(withParameters(finding.message));
    return warnings;
}

Fitted fitTo(const py::object& given, const Answers& answers, const OptionValues& values, bool keepSums) {
    const Settings settings = settingsOf(values, !answers.names.empty());
    Inputs inputs = inputsFrom(given);
    return interruptibly([&](const Control& control) {
        const auto data =
            std::make_shared<const Dataset>(datasetOf(std::move(inputs), answers, settings.read, nullptr, control));
        Fitted fitted{fit(*data, finalSplit(*data, {}, settings.model.seed), settings.model, control), data,
                      data->notes, warningsOf(*data)};
        std::ranges::transform(data->findings, std::back_inserter(fitted.notes), &Finding::message);
        std::ranges::copy(fitted.model.reasons, std::back_inserter(fitted.notes));
        std::ranges::transform(fitted.notes, fitted.notes.begin(), withParameters);
        if (keepSums)
            fitted.model = fitted.modelWithSums(control);
        if (keepSums || answers.names.empty())
            fitted.data.reset();
        return fitted;
    });
}

template <class Scalar>
void bindMatrix(py::module_& module, const char* name) {
    py::class_<Matrix<Scalar>>(module, name, py::buffer_protocol()).def_buffer([](Matrix<Scalar>& matrix) {
        const Index bytes = sizeof(Scalar);
        return py::buffer_info(matrix.data(), {matrix.rows(), matrix.cols()}, {matrix.cols() * bytes, bytes});
    });
}

void bindPrediction(py::class_<Fitted>& type) {
    type.def("outputs", [](const Fitted& self, const py::object& x) {
        return self.withOutputs(x, [](MatrixD all) { return all; });
    });
    type.def("decided", [](const Fitted& self, const py::object& x) {
        return self.withOutputs(x, [&](const MatrixD& outputs) { return decidedClasses(self.model, outputs); });
    });
    type.def("probabilities", [](const Fitted& self, const py::object& x) {
        return self.withOutputs(x, [&](const MatrixD& outputs) { return probabilities(self.model, outputs); });
    });
    type.def("intervals", [](const Fitted& self, const py::object& x, double level) {
        return self.withRowsOf(x, {}, [&](const Dataset& rows, const Rows& all, const Control& control) {
            Intervals found = intervals(self.model, rows, all, predict(self.model, rows, all, control), level);
            return std::pair(inOwnUnits(self.model.schema, withAnchors(rows, all, std::move(found.lower))),
                             inOwnUnits(self.model.schema, withAnchors(rows, all, std::move(found.upper))));
        });
    });
    type.def("features", [](const Fitted& self, const py::object& x) {
        return self.withRowsOf(x, {}, [&](const Dataset& rows, const Rows& all, const Control& control) {
            const RowSource hidden = hiddenOutputs(self.model, rows, all);
            MatrixF features(hidden.rows, hidden.columns);
            parallelBlocks(hidden.rows, 256, [&](Index first, Index count) {
                control.poll();
                features.middleRows(first, count) = hidden.read(first, count, Arithmetic::InOrder);
            });
            return features;
        });
    });
    type.def("with_rows", [](const Fitted& self, const py::object& x, const Answers& answers) {
        return self.withRowsOf(x, answers, [&](const Dataset& rows, const Rows&, const Control& control) {
            requireConsistent(rows);
            return Fitted{withRowsAdded(self.modelWithSums(control), rows, control), nullptr, self.notes};
        });
    });
}

void bindModel(py::module_& module) {
    py::class_<Fitted> type(module, "Model");
    bindPrediction(type);
    const auto field = [&type](const char* name, auto get) {
        type.def_property_readonly(name, [get](const Fitted& self) { return get(self.model); });
    };
    field("task", [](const Model& model) { return taskNames()[size_t(model.schema.task)]; });
    field("classes", [](const Model& model) { return model.schema.classes; });
    field("targets", [](const Model& model) { return model.schema.targets; });
    field("columns", [](const Model& model) { return columnsOfX(schemaBeforeSteps(model.schema)); });
    field("inputs", [](const Model& model) { return schemaBeforeSteps(withoutDateParts(model.schema)).inputs.size(); });
    field("nodes", [](const Model& model) { return model.nodes(); });
    field("asked", [](const Model& model) {
        OptionValues asked = changedOptions(modelOptionTable(), model.options);
        asked["method"] = infoOf(model.options.method).name; // The estimators' defaults differ.
        return byParameter(asked);
    });
    field("resolved", [](const Model& model) { return byParameter(resolvedSettings(model)); });
    field("has_sums", [](const Model& model) { return model.sums != nullptr; });
    type.def_readonly("notes", &Fitted::notes).def_readonly("warnings", &Fitted::warnings);

    const py::call_guard<py::gil_scoped_release> unlocked;
    type.def("save", [](const Fitted& self, const std::string& path) { saveModel(self.model, path); }, unlocked);
    type.def("export", [](const Fitted& self, const std::string& path) { exportModel(self.model, path); }, unlocked);
    type.def(
        py::pickle([](const Fitted& self) { return py::make_tuple(py::bytes(encodeModel(self.model)), self.notes); },
                   [](const py::tuple& state) {
                       return Fitted{decodeModel(state[0].cast<std::string>(), "The pickled model"), nullptr,
                                     state[1].cast<std::vector<std::string>>()};
                   }));
    module.def("load", [](const std::string& path) { return Fitted{loadModel(path)}; }, unlocked);
}

void bindAll(py::module_& module) {
    py::register_local_exception_translator([](std::exception_ptr fault) {
        try {
            std::rethrow_exception(std::move(fault));
        } catch (const InputError& error) {
            PyErr_SetString(PyExc_ValueError, withParameters(error.what()).c_str());
        } catch (const UsageError& error) {
            PyErr_SetString(PyExc_ValueError, withParameters(error.what()).c_str());
        }
    });
    bindMatrix<float>(module, "MatrixF");
    bindMatrix<double>(module, "MatrixD");
    py::class_<Answers>(module, "Answers").def(py::init(&answersFrom));
    bindModel(module);
    module.def("fit", &fitTo).def("parameters", &describeParameters).def("version", &programVersion);
    module.def("set_threads", &setThreadCount);

    // Once it has freed a block of this size, glibc stops handing each batch's matrices back to the system.
    void* volatile block = std::malloc(16 << 20);
    std::free(block);
    whileLoading.reset();
}

} // namespace
} // namespace hebb

PYBIND11_MODULE(_native, module) {
    hebb::bindAll(module);
}
