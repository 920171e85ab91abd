#include "core/io/read_dataset.h"

#include "core/data/check.h"
#include "core/data/sparse_rows.h"
#include "core/data/steps.h"
#include "core/io/files/names.h"
#include "core/io/import/formats.h"
#include "core/io/import/label_table.h"
#include "core/io/import/plan/interpret.h"
#include "core/io/import/plan/preparation.h"
#include "core/io/import/read_source.h"
#include "core/io/import/samples.h"
#include "core/io/import/series/date_parts.h"
#include "core/io/import/series/forecast_rows.h"
#include "core/io/import/tables/column_names.h"
#include "core/io/import/tables/value_collector.h"
#include "core/io/import/unused_option.h"

#include <QDir>

#include <algorithm>

namespace hebb {
namespace {

constexpr std::string_view samplePrefix = "sample:";

const Sample& findSample(const std::string& name) {
    std::vector<std::string> names;
    for (const Sample& sample : samples()) {
        if (sample.name == folded(name))
            return sample;
        names.push_back(sample.name);
    }
    throw InputError(concat("There is no sample ", inQuotes(name), ". The samples are ", joinList(names), "."));
}

/// Readers look for the columns that a model's file had, which its steps may have changed since.
Dataset datasetOf(const TableReader& read, const ReadRequest& request) {
    const Schema before = request.schema ? schemaBeforeSteps(*request.schema) : Schema();
    ReadRequest raw = request;
    raw.schema = request.schema ? &before : nullptr;
    Table table = read(raw);
    // Readers of arrays and images find their own labels.
    const std::string& labels = request.options.labels;
    if (!labels.empty() && labels != "none" && !table.reading.settings.contains("labels"))
        attachLabelTable(table, File::open(labels), raw);
    return interpret(std::move(table), request);
}

Dataset readSample(const Sample& sample, const ReadRequest& request) {
    Dataset data = datasetOf([&](const ReadRequest& raw) { return readFile(File::open(sample.path), raw); }, request);
    if (request.options.target.empty()) // A sample's last column is its target for certain.
        std::erase_if(data.notes,
                      [](const std::string& note) { return note.find(mention("target")) != std::string::npos; });
    data.name = sample.title;
    return data;
}

Dataset readPath(const std::string& source, const ReadRequest& request) try {
    if (source.starts_with(samplePrefix))
        return readSample(findSample(source.substr(samplePrefix.size())), request);
    const QFileInfo info(QDir::cleanPath(QDir().absoluteFilePath(QString::fromStdString(source))));
    const std::string name = info.fileName().toStdString();
    const auto read = [&](const ReadRequest& raw) {
        return info.isDir() && !source.empty() ? readCollection(name, listFolder(source, raw.control), raw)
                                               : readFile(File::open(source), raw);
    };
    Dataset data = datasetOf(read, request);
    data.name = name;
    return data;
} catch (const std::bad_alloc&) {
    throw InputError(source + ": there is not enough memory to read it.");
}

Dataset readAny(const Source& source, const ReadRequest& request) {
    const std::string* const path = std::get_if<std::string>(&source);
    return path ? readPath(*path, request) : datasetOf(std::get<TableReader>(source), request);
}

/// Whether any row has a target that a model of this schema could predict.
bool hasKnownTarget(const Dataset& data, const Schema& schema) {
    return std::ranges::any_of(rowRange(0, data.rows()), [&](int row) {
        return data.hasTarget(row) && (data.labels.empty() || data.labels[row] < schema.outputs());
    });
}

/// Makes the rows of `test` the test split, in place of any that the data had.
void appendTestSplit(Dataset& data, Dataset test) {
    const int kept = data.rows() - data.testRows;
    const int added = test.rows();
    if (data.schema.task != Task::None && !hasKnownTarget(test, data.schema)) {
        const std::vector<std::string> others(test.schema.classes.begin() + std::ssize(data.schema.classes),
                                              test.schema.classes.end());
        throw InputError(others.empty()
                             ? concat(test.name, ": has no ", joinList(data.schema.targets), " to test against.")
                             : concat(test.name, ": its classes (", shortList(others),
                                      ") are not those of the training data (", shortList(data.schema.classes), ")."));
    }
    if (data.testRows > 0)
        data.notes.push_back(concat("The source's own test split is replaced by ", test.name, "."));

    ValueCollector values(data.name, double(kept) + added, SparseRows::of(data) != nullptr);
    values.appendRowsOf(data, kept);
    values.appendRowsOf(test, added);
    values.finish(data);
    if (data.schema.task == Task::Classification) {
        data.labels.resize(kept);
        data.labels.insert(data.labels.end(), test.labels.begin(), test.labels.end());
    } else if (data.schema.task == Task::Regression) {
        data.targets.conservativeResize(kept + added, data.targets.cols());
        data.targets.bottomRows(added) = test.targets;
    }
    if (!data.groups.empty()) {
        int next = std::ranges::max(data.groups) + 1;
        data.groups.resize(kept);
        data.groups.insert(data.groups.end(), test.groups.begin(), test.groups.end());
        std::generate_n(std::back_inserter(data.groups), added - std::ssize(test.groups), [&next] { return next++; });
    }
    Rows places = rowRange(0, kept + added);
    for (int& row : places)
        row = row < kept ? sourceRow(data, row) : -1 - sourceRow(test, row - kept);
    data.sourceRows = std::move(places);
    if (!data.rowNames.empty() || !test.rowNames.empty()) {
        data.rowNames.resize(kept);
        test.rowNames.resize(added);
        data.rowNames.insert(data.rowNames.end(), test.rowNames.begin(), test.rowNames.end());
    }
    data.schema = std::move(test.schema);
    data.testRows = added;
    for (const std::string& note : test.notes)
        data.notes.push_back(concat(test.name, ": ", note));
}

/// Reads the test data as `data` was read. The options that name a part of a source carry over only where the test data
/// has that part too: an array of the same name, or rows that the table of labels names.
Dataset readTestData(const Dataset& data, ReadRequest request) {
    const ReadOptions given = request.options;
    ReadOptions& options = request.options;
    options.member = options.variable = options.labels = "";
    options.storedSplit = false;
    options.group.clear();
    for (const SourceColumn& column : data.reading.columns)
        if (column.role == ColumnRole::Group)
            options.group.push_back(column.name);
    request.schema = &data.schema;
    request.testSplit = true;
    Dataset test = readPath(given.test, request);

    const ReadOptions guessed = options;
    const std::vector<std::string> arrays = test.reading.choices["variable"];
    if (std::ranges::count(arrays, given.variable) > 0)
        options.variable = given.variable;
    const bool mayNameRows = !test.rowNames.empty() || test.reading.settings.contains("header");
    const bool labelTable = !given.labels.empty() && given.labels != "none";
    if (std::ranges::count(arrays, given.labels) > 0 ||
        (labelTable && mayNameRows && !hasKnownTarget(test, data.schema)))
        options.labels = given.labels;
    return options == guessed ? std::move(test) : readPath(given.test, request);
}

/// Throws if an option was given that no reader took. Readers record each option that applies to them.
void requireAllUsed(const ReadOptions& options, const OptionValues& used, const Dataset& data) {
    for (const auto& [name, value] : changedOptions(readOptionTable(), options)) {
        const bool anySource = isOneOf(findOption(readOptionTable(), name).group, {"data", "forecast"}) ||
                               isOneOf(name, {"numeric", "categorical", "date-parts"});
        const bool asksForNothing = value == "none" || value == "auto" || (name == "stored-split" && value == "false");
        // These settle cells of text, whether or not a file turns out to have any that need them.
        const bool forText =
            isOneOf(name, {"decimal", "dates", "encoding"}) && (used.contains("header") || used.contains("encoding"));
        if (!anySource && !asksForNothing && !forText && !used.contains(name))
            throw UnusedOption(
                concat(data.name, ": ", mention(name), " does not apply to this source (", data.reading.format, ")."),
                name);
    }
}

} // namespace

Dataset readSource(const Source& source, const ReadOptions& options, const Control& control) {
    if (options.task == Task::None && !options.target.empty() && !isNone(options.target))
        throw UnusedOption(concat(mention("target"), " has no effect with ", mention("task", "none"), "."), "target");
    const double share = options.test.empty() ? 1 : 0.7;
    const ReadRequest request{forecastOptions(options), control.part(0, share)};
    Dataset data = readAny(source, request);
    OptionValues used = data.reading.settings;
    if (!options.test.empty()) {
        Dataset test = readTestData(
            data, {.options = request.options, .control = control.part(share, 1), .groups = request.groups});
        used.merge(test.reading.settings);
        appendTestSplit(data, std::move(test));
    }
    requireAllUsed(options, used, data);
    if (data.testRows == data.rows())
        data.testRows = 0;
    if (options.horizon) {
        data = forecastsOf(std::move(data), request.groups->names, options, control.quiet());
    } else {
        checkData(data, options, control.quiet());
        if (options.dateParts != false)
            chooseDateParts(data);
        addDateParts(data);
    }
    if (data.stored && !SparseRows::of(data))
        data.notes.emplace_back("The data is large for the memory at hand, so it is streamed from a temporary file.");
    return data;
}

Dataset readSourceFor(const Schema& schema, const Source& source, const ReadOptions& options, const Control& control) {
    const ReadOptions stored = storedOptions(&schema);
    const Schema table = schema.forecast ? tableSchemaOf(schema) : withoutDateParts(schema);
    ReadRequest request{.options = options, .control = control, .schema = &table, .everyRow = !schema.forecast};
    if (schema.forecast)
        request.options.group = schema.forecast->series;
    if (options.encoding.empty())
        request.options.encoding = stored.encoding;
    Dataset data = readAny(source, request);
    // It does no harm to repeat how the training images were laid out.
    OptionValues used = data.reading.settings;
    const OptionValues training = changedOptions(readOptionTable(), stored);
    for (const auto& [name, value] : changedOptions(readOptionTable(), options))
        if (schema.image && isOneOf(name, {"image-size", "pixel-order"}) &&
            (!schema.reading || (training.contains(name) && training.at(name) == folded(value))))
            used.emplace(name, value);
    requireAllUsed(options, used, data);
    if (schema.forecast)
        return forecastsFor(schema, std::move(data), request.groups->names, control.quiet());
    addDateParts(data);
    return data;
}

Dataset readDataset(const std::string& source, const ReadOptions& options, const Control& control) {
    return readSource(source, options, control);
}

Dataset readDatasetFor(const Schema& schema, const std::string& source, const ReadOptions& options,
                       const Control& control) {
    return readSourceFor(schema, source, options, control);
}

} // namespace hebb
