#include "core/io/arrays/array_table.h"

#include "core/io/names.h"
#include "core/io/tables/cell_text.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace hebb {
namespace {

/// Where the values of each sample lie in an array's storage.
struct Samples {
    const Array* array = nullptr;
    Index count = 0;
    Index stride = 0;
    std::vector<Index> places; ///< Of the first sample, in the order of the table.
    std::optional<ImageShape> image;

    [[nodiscard]] double at(Index sample, std::size_t k) const { return array->at(sample * stride + places[k]); }
};

Samples samplesOf(const std::string& source, const Array& array, bool samplesFirst) {
    const std::vector<Index> strides = array.strides();
    const std::size_t along = samplesFirst ? 0 : array.shape.size() - 1;
    Samples samples{&array, array.shape[along], strides[along], {0}};
    if (array.count() == 0)
        throw InputError(concat(source, ": ", inQuotes(array.name), " is empty."));
    requireSize(source, double(samples.count), array.count() / double(samples.count), 1);
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis)
        if (axis != along && array.shape[axis] > 1)
            axes.push_back(axis);
    if (axes.size() == 3 && array.shape[axes[2]] != 3 && array.shape[axes[0]] == 3) // Channels first.
        std::rotate(axes.begin(), axes.begin() + 1, axes.end());
    if (axes.size() == 2 || (axes.size() == 3 && array.shape[axes[2]] == 3))
        samples.image = ImageShape{int(array.shape[axes[1]]), int(array.shape[axes[0]]), axes.size() == 3 ? 3 : 1};
    for (const std::size_t axis : axes) {
        std::vector<Index> finer;
        for (const Index place : samples.places)
            for (Index k = 0; k < array.shape[axis]; ++k)
                finer.push_back(place + k * strides[axis]);
        samples.places = std::move(finer);
    }
    return samples;
}

/// The inputs and labels of one split, and the row of the table that each sample goes to.
struct Part {
    Samples inputs;
    std::optional<Samples> labels;
    std::vector<int> rows;
};

Part partOf(const std::string& source, const ArrayPair& pair, bool samplesFirst) {
    Part part{samplesOf(source, *pair.inputs, samplesFirst)};
    if (const Array* labels = pair.labels) {
        const bool either = labels->shape.front() == labels->shape.back();
        part.labels = samplesOf(source, *labels, either ? samplesFirst : labels->shape.front() == part.inputs.count);
    }
    return part;
}

/// Whether each sample has a single 1 among zeros or minus ones.
bool isOneHot(const Samples& labels) {
    if (labels.places.size() < 2 || labels.array->kind == ElementKind::Text)
        return false;
    for (Index sample = 0; sample < labels.count; ++sample) {
        int ones = 0;
        for (std::size_t k = 0; k < labels.places.size(); ++k) {
            const double value = labels.at(sample, k);
            ones += value == 1 ? 1 : value == 0 || value == -1 ? 0 : 2;
        }
        if (ones != 1)
            return false;
    }
    return true;
}

double finiteOrMissing(double value) {
    return std::isfinite(value) ? value : missingCell;
}

void copyInputs(const Part& part, Table& table, const Control& control) {
    const Samples& inputs = part.inputs;
    const bool contiguous =
        std::ranges::is_sorted(inputs.places) && inputs.places.back() + 1 == std::ssize(inputs.places);
    parallelBlocks(inputs.count, 256, [&](Index first, Index size) {
        control.report("Reading", double(first) / double(inputs.count));
        for (Index sample = first; sample < first + size; ++sample) {
            const int row = part.rows[sample];
            if (table.hasPixels() && contiguous)
                std::memcpy(&table.pixels(row, 0), inputs.array->data() + sample * inputs.stride, inputs.places.size());
            else if (table.hasPixels())
                for (std::size_t k = 0; k < inputs.places.size(); ++k)
                    table.pixels(row, Index(k)) = inputs.array->data()[sample * inputs.stride + inputs.places[k]];
            else
                for (std::size_t k = 0; k < inputs.places.size(); ++k)
                    table.cells(row, Index(k)) = finiteOrMissing(inputs.at(sample, k));
        }
    });
}

void copyLabels(const Part& part, int firstColumn, bool oneHot, Table& table) {
    for (Index sample = 0; sample < part.inputs.count; ++sample) {
        auto cells = table.cells.row(part.rows[sample]).tail(table.columns() - firstColumn);
        cells.setConstant(missingCell);
        for (std::size_t k = 0; part.labels && k < part.labels->places.size(); ++k) {
            const Samples& labels = *part.labels;
            if (labels.array->kind == ElementKind::Text) {
                if (const std::string& text = labels.array->texts[sample * labels.stride + labels.places[k]];
                    !meansMissing(text))
                    cells[oneHot ? 0 : Index(k)] = table.texts.cell(text);
            } else if (!oneHot) {
                cells[Index(k)] = finiteOrMissing(labels.at(sample, k));
            } else if (labels.at(sample, k) == 1) {
                cells[0] = double(k);
            }
        }
    }
}

/// Moves the listed rows to the end. The lists count from 1, as MATLAB does, unless one of them has a 0.
void splitByNumbers(const ArrayRoles& roles, Part& part, Table& table) {
    const auto hasZero = [](const Array* list) {
        for (Index k = 0; list && k < Index(list->count()); ++k)
            if (list->at(k) == 0)
                return true;
        return false;
    };
    const int base =
        roles.testNumbers->columnMajor && !hasZero(roles.testNumbers) && !hasZero(roles.trainNumbers) ? 1 : 0;
    std::vector<bool> isTest(part.rows.size());
    for (Index k = 0; k < Index(roles.testNumbers->count()); ++k) {
        const double number = roles.testNumbers->at(k) - base;
        if (std::isnan(number) || number < 0 || number >= double(isTest.size()))
            throw InputError(
                concat(table.source, ": ", inQuotes(roles.testNumbers->name), " lists a row that is not there."));
        isTest[std::size_t(number)] = true;
    }
    table.testRows = int(std::ranges::count(isTest, true));
    int nextTrain = 0;
    int nextTest = int(isTest.size()) - table.testRows;
    for (std::size_t sample = 0; sample < isTest.size(); ++sample)
        part.rows[sample] = isTest[sample] ? nextTest++ : nextTrain++;
}

void describe(const std::vector<Array>& arrays, const ArrayRoles& roles, const ReadOptions& options, Table& table) {
    for (const Array& array : arrays) {
        table.reading.choices["variable"].push_back(array.name);
        table.reading.choices["labels"].push_back(array.name);
    }
    table.reading.choices["labels"].emplace_back("none");
    table.record(&ReadOptions::variable, roles.train.inputs->name);
    table.record(&ReadOptions::labels, roles.train.labels ? roles.train.labels->name : "none");
    table.record(&ReadOptions::samplesIn, roles.samplesFirst ? Along::EachRow : Along::EachColumn);
    if (roles.test.inputs || roles.testNumbers)
        table.record(&ReadOptions::storedSplit, table.testRows > 0);
    if (roles.testNumbers && !roles.test.inputs && !options.storedSplit)
        table.notes.push_back(
            concat("The split in ", inQuotes(roles.testNumbers->name), " is not used; --stored-split true uses it."));
}

} // namespace

Table tableOfArrays(const std::string& source, const std::vector<Array>& arrays, const ReadRequest& request) {
    const ReadOptions& options = request.options;
    const ArrayRoles roles = findArrayRoles(source, arrays, options, request.schema);
    std::vector<Part> parts{partOf(source, roles.train, roles.samplesFirst)};
    if (roles.test.inputs) {
        parts.push_back(partOf(source, roles.test, roles.samplesFirst));
        if (roles.test.inputs->kind == ElementKind::Text ||
            parts[1].inputs.places.size() != parts[0].inputs.places.size() ||
            (parts[1].labels && parts[1].labels->places.size() != parts[0].labels->places.size()))
            throw InputError(concat(
                source, ": the test split ", inQuotes(roles.test.inputs->name), " is ", roles.test.inputs->shapeText(),
                ", which with its labels does not match the training data's ", roles.train.inputs->shapeText(), "."));
    }
    const auto allInputs = [&parts](ElementKind kind, int mostBytes) {
        return std::ranges::all_of(parts, [&](const Part& part) {
            return part.inputs.array->kind == kind && part.inputs.array->elementSize <= mostBytes;
        });
    };
    Table table{.source = source, .positional = true, .singlePrecision = allInputs(ElementKind::Float, 4)};
    table.image = options.imageSize == "none" ? std::nullopt : parts[0].inputs.image;
    const bool bytes = table.image && allInputs(ElementKind::Unsigned, 1);
    const Index width = std::ssize(parts[0].inputs.places);
    const Index rows = parts[0].inputs.count + (parts.size() > 1 ? parts[1].inputs.count : 0);
    requireSize(source, double(rows), double(width), bytes ? 1 : 12);
    int next = 0;
    for (Part& part : parts) {
        part.rows.resize(part.inputs.count);
        std::iota(part.rows.begin(), part.rows.end(), std::exchange(next, next + int(part.inputs.count)));
    }
    if (parts.size() > 1 && options.storedSplit != false)
        table.testRows = int(parts[1].inputs.count);
    else if (parts.size() == 1 && roles.testNumbers && options.storedSplit == true)
        splitByNumbers(roles, parts[0], table);

    if (bytes)
        table.pixels.resize(rows, width);
    else
        table.fields.resize(width);
    const int firstLabel = table.columns();
    const bool oneHot = parts[0].labels && options.task != Task::Regression && isOneHot(*parts[0].labels);
    const std::size_t targets = !parts[0].labels ? 0 : oneHot ? 1 : parts[0].labels->places.size();
    // The name of an IDX file says nothing of what its labels are.
    const std::string name =
        targets == 0 || roles.train.labels->name.find("-idx") != std::string::npos ? "label" : roles.train.labels->name;
    for (std::size_t t = 1; t <= targets; ++t)
        table.fields.push_back({targets == 1 ? name : concat(name, " ", t),
                                oneHot ? std::optional(ColumnType::Category) : std::nullopt, ColumnRole::Target});
    table.allocate(double(rows));
    for (const Part& part : parts) {
        copyInputs(part, table, &part == parts.data() ? request.control : request.control.quiet());
        copyLabels(part, firstLabel, oneHot, table);
    }
    describe(arrays, roles, options, table);
    return table;
}

} // namespace hebb
