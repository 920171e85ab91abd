#include "core/io/import/arrays/array_table.h"

#include "core/base/memory.h"
#include "core/data/dataset.h"
#include "core/io/files/names.h"
#include "core/io/import/arrays/array_samples.h"
#include "core/io/import/tables/sparse_table.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <utility>

namespace hebb {
namespace {

/// The inputs and labels of one split.
struct Part {
    ArraySamples inputs;
    std::optional<ArraySamples> labels;

    [[nodiscard]] int rows() const { return int(inputs.count()); }
    [[nodiscard]] Part run(Index first, Index length) const {
        return {inputs.run(first, length), labels ? std::optional(labels->run(first, length)) : std::nullopt};
    }
};

Part partOf(const std::string& source, const ArrayPair& pair, bool samplesFirst) {
    Part part{{source, *pair.inputs, samplesFirst}};
    if (const Array* labels = pair.labels) {
        const bool either = labels->shape.front() == labels->shape.back();
        part.labels.emplace(source, *labels, either ? samplesFirst : labels->shape.front() == part.rows());
    }
    return part;
}

/// Whether each sample has a single 1 among zeros or minus ones.
bool isOneHot(const ArraySamples& all) {
    if (all.width() < 2 || all.array().kind == ElementKind::Text)
        return false;
    const Index step = std::max<Index>(1, pieceValues() / all.width());
    for (Index first = 0; first < all.count(); first += step) {
        const ArraySamples labels = all.run(first, std::min(step, all.count() - first));
        for (Index sample = 0; sample < labels.count(); ++sample) {
            int ones = 0;
            for (Index k = 0; k < labels.width(); ++k) {
                const double value = labels.at(sample, k);
                ones += value == 1 ? 1 : value == 0 || value == -1 ? 0 : 2;
            }
            if (ones != 1)
                return false;
        }
    }
    return true;
}

void copyLabels(const ArraySamples& labels, Index sample, bool oneHot, double* cells, TextPool& texts) {
    for (Index k = 0; k < labels.width(); ++k) {
        if (labels.array().kind == ElementKind::Text) {
            // An array spells a gap only as no text, a question mark or what NumPy makes of NaN: "NA" may be a class.
            const std::string& text = labels.text(sample, k);
            cells[k] = text.empty() || text == "nan" || text == "?" ? missingCell : texts.cell(text);
        } else if (!oneHot) {
            cells[k] = finiteOrMissing(labels.at(sample, k));
        } else if (labels.at(sample, k) == 1) {
            cells[0] = double(k);
        }
    }
}

void addLabelFields(const ArraySamples& labels, bool oneHot, Table& table) {
    const Index targets = oneHot ? 1 : labels.width();
    // The name of an IDX file says nothing of what its labels are.
    const std::string name = labels.array().name.find("-idx") != std::string::npos ? "label" : labels.array().name;
    for (Index t = 1; t <= targets; ++t)
        table.fields.push_back({targets == 1 ? name : concat(name, " ", t),
                                oneHot ? std::optional(ColumnType::Category) : std::nullopt, ColumnRole::Target});
}

Table tableOfLabels(const ArraySet& set, const ReadOptions& options) {
    const Array& array = findLabels(set);
    const ArraySamples all(set.source, array, array.shape.front() >= array.shape.back());
    const ArraySamples labels = all.run(0, all.count());
    const bool oneHot = options.task != Task::Regression && isOneHot(labels);
    Table table{.source = set.source};
    addLabelFields(labels, oneHot, table);
    table.allocate(double(labels.count()));
    for (Index sample = 0; sample < labels.count(); ++sample)
        copyLabels(labels, sample, oneHot, &table.cells(sample, 0), table.texts);
    return table;
}

/// How samples become rows of a table.
struct RowForm {
    Index width = 0;
    bool bytes = false; ///< The inputs go to the table's pixels.
    bool oneHot = false;

    /// Of a table that has its fields.
    void allocate(Table& table, Index rows) const {
        if (bytes)
            table.pixels.resize(rows, width);
        table.allocate(double(rows));
        preferLargePages(table.cells.data(), table.cells.size() * sizeof(double));
    }

    /// Copies the samples from `first` on to these rows.
    void copy(const Part& whole, Index first, const Rows& rows, Table& table, const Control& control) const {
        const Part part = whole.run(first, std::ssize(rows));
        parallelBlocks(part.rows(), 256, [&](Index start, Index size) {
            control.report("Reading", double(start) / part.rows());
            for (Index sample = start; sample < start + size; ++sample) {
                if (bytes)
                    part.inputs.copyBytes(sample, &table.pixels(rows[sample], 0));
                else
                    part.inputs.copyNumbers(sample, &table.cells(rows[sample], 0));
            }
        });
        for (Index sample = 0; sample < part.rows(); ++sample) {
            auto cells = table.cells.row(rows[sample]).tail(table.columns() - (bytes ? 0 : width));
            cells.setConstant(missingCell);
            if (part.labels)
                copyLabels(*part.labels, sample, oneHot, cells.data(), table.texts);
        }
    }
};

void offerPieces(const std::vector<Part>& parts, const RowForm& form, bool testSplit, Table& table) {
    const int pieceRows =
        table.sparse ? sparsePieceRows(form.width) : int(std::max<Index>(1, pieceValues() / form.width));
    form.allocate(table, 0);
    for (const Part& part : parts)
        table.rowsInPieces += part.rows();
    table.readPieces = [=, source = table.source, fields = table.fields, single = table.singlePrecision,
                        total = double(table.rowsInPieces)](const Control& control, const auto& take) {
        double done = 0;
        for (const Part& part : parts)
            for (int first = 0; first < part.rows(); first += pieceRows) {
                const int rows = std::min(pieceRows, part.rows() - first);
                control.report("Reading", std::exchange(done, done + rows) / total);
                Table piece{.source = source,
                            .fields = fields,
                            .singlePrecision = single,
                            .testRows = testSplit && &part == &parts.back() ? rows : 0};
                form.allocate(piece, rows);
                form.copy(part, first, rowRange(0, rows), piece, control.quiet());
                take(std::move(piece));
            }
    };
}

/// Moves the listed rows to the end. MATLAB's lists count from 1, unless one of them has a 0.
void splitByNumbers(const ArrayRoles& roles, bool matlab, Rows& rows, Table& table) {
    const auto hasZero = [](const Array* list) {
        for (Index k = 0; list && k < Index(list->count()); ++k)
            if (list->at(k) == 0)
                return true;
        return false;
    };
    const int base = matlab && !hasZero(roles.testNumbers) && !hasZero(roles.trainNumbers) ? 1 : 0;
    std::vector<bool> isTest(rows.size());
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
        rows[sample] = isTest[sample] ? nextTest++ : nextTrain++;
}

void describe(const ArraySet& set, const ArrayRoles& roles, const ReadOptions& options, bool split, Table& table) {
    const std::array used{roles.train.inputs, roles.train.labels, roles.validation.inputs, roles.validation.labels,
                          roles.test.inputs,  roles.test.labels,  roles.testNumbers,       roles.trainNumbers};
    std::map<std::string, std::vector<std::string>> skipped;
    for (const auto& [name, fault] : set.unreadable)
        skipped[fault].push_back(name);
    for (const Array& array : set.arrays) {
        if (std::ranges::find(used, &array) == used.end())
            skipped["neither the inputs nor the labels"].push_back(array.name);
        table.reading.choices["variable"].push_back(array.name);
        table.reading.choices["labels"].push_back(array.name);
    }
    table.reading.choices["labels"].emplace_back("none");
    table.record(&ReadOptions::variable, roles.train.inputs->name);
    table.record(&ReadOptions::labels, roles.train.labels ? roles.train.labels->name : "none");
    table.record(&ReadOptions::samplesIn, roles.samplesFirst ? Along::EachRow : Along::EachColumn);
    if (roles.test.inputs || roles.testNumbers)
        table.record(&ReadOptions::storedSplit, split);
    if (roles.testNumbers && !roles.test.inputs && !options.storedSplit)
        table.notes.push_back(concat("The split in ", inQuotes(roles.testNumbers->name), " is not used; ",
                                     mention("stored-split", "true"), " uses it."));
    if (roles.validation.inputs)
        table.notes.push_back(
            concat("The validation rows in ", inQuotes(roles.validation.inputs->name), " count as training rows."));
    for (const auto& [reason, names] : skipped)
        table.notes.push_back(concat("Skipped ", shortList(names), ": ", reason, "."));
}

/// One sample may come without an axis for the samples: a model's width of numbers, or one of its images.
void addSampleAxis(Array& array, const Schema& schema) {
    const std::size_t axes = !schema.image ? 1 : schema.image->channels == 1 ? 2 : 3;
    if ((array.shape.size() == 1 || array.shape.size() == axes) && array.count() == double(schema.inputs.size()) &&
        array.shape.front() > 1 && array.shape.back() > 1)
        array.shape.insert(array.shape.begin(), 1);
}

/// Resizing would hide that the axes are in another order than the training data's.
void requireSameAxes(const Table& table, const ImageShape& known) {
    const ImageShape& own = *table.image;
    if (own.width != own.height && own.width == known.height && own.height == known.width)
        throw InputError(concat(table.source, ": its images are ", own.width, "x", own.height,
                                ", but those of the training data are ", known.width, "x", known.height,
                                ". Their rows and columns seem to be swapped."));
}

} // namespace

Table tableOfArrays(ArraySet set, const ReadRequest& request) {
    const ReadOptions& options = request.options;
    const std::string& source = set.source;
    const Schema* const schema = request.schema;
    if (options.variable == "none")
        return tableOfLabels(set, options);
    if (schema && set.arrays.size() == 1 && options.samplesIn != Along::EachColumn)
        addSampleAxis(set.arrays[0], *schema);
    const ArrayRoles roles = findArrayRoles(set, options, schema);
    std::vector<Part> parts{partOf(source, roles.train, roles.samplesFirst)};
    for (const ArrayPair& pair : {roles.validation, roles.test}) {
        if (!pair.inputs)
            continue;
        const Part& part = parts.emplace_back(partOf(source, pair, roles.samplesFirst));
        if (pair.inputs->kind == ElementKind::Text || part.inputs.width() != parts[0].inputs.width() ||
            (part.inputs.image() && parts[0].inputs.image() && part.inputs.image() != parts[0].inputs.image()) ||
            (part.labels && part.labels->width() != parts[0].labels->width()))
            throw InputError(concat(source, ": ", inQuotes(pair.inputs->name), " is ", pair.inputs->shapeText(),
                                    ", which with its labels does not match the training data's ",
                                    roles.train.inputs->shapeText(), "."));
    }
    const auto allInputs = [&parts](ElementKind kind, int mostBytes) {
        return std::ranges::all_of(parts, [&](const Part& part) {
            return part.inputs.array().kind == kind && part.inputs.array().elementSize <= mostBytes;
        });
    };
    Table table{.source = source, .positional = true, .singlePrecision = allInputs(ElementKind::Float, 4)};
    table.image = options.imageSize == "none" || (schema && !schema->image) ? std::nullopt : parts[0].inputs.image();
    if (table.image && schema)
        requireSameAxes(table, *schema->image);
    if (set.matlab)
        table.usualPixelOrder = Along::EachColumn;
    const RowForm form{parts[0].inputs.width(), table.image && allInputs(ElementKind::Unsigned, 1),
                       parts[0].labels && options.task != Task::Regression && isOneHot(*parts[0].labels)};
    if (!form.bytes)
        table.fields.resize(form.width);
    if (parts[0].labels)
        addLabelFields(*parts[0].labels, form.oneHot, table);

    const bool testSplit = parts.size() > 1 && options.storedSplit != false;
    const bool listedSplit = parts.size() == 1 && roles.testNumbers && options.storedSplit == true;
    int rows = 0;
    for (const Part& part : parts)
        rows += part.rows();
    const double values = double(rows) * double(form.width);
    // In pieces, neither the file nor a table of doubles is held beside the data. But they are read twice, so a file
    // that is already in memory is converted at once if the data keeps the table's storage.
    const double valueBytes = form.bytes ? 1 : table.singlePrecision ? sizeof(float) : sizeof(double);
    const bool held = (form.bytes || parts[0].inputs.array().elementSize == sizeof(double)) &&
                      parts[0].inputs.array().storage.inMemory() && !shouldStream(2 * values * valueBytes);
    if (values > double(pieceValues()) && !held && !listedSplit) {
        table.sparse = parts[0].inputs.array().entries != nullptr;
        requireSize(source, rows, double(form.width),
                    table.sparse || shouldStream(values * valueBytes) ? 0 : valueBytes);
        offerPieces(parts, form, testSplit, table);
    } else {
        requireSize(source, rows, double(form.width), form.bytes ? 1 : 12);
        form.allocate(table, rows);
        for (int first = 0; const Part& part : parts) {
            Rows places = rowRange(first, first + part.rows());
            if (listedSplit)
                splitByNumbers(roles, set.matlab, places, table);
            form.copy(part, 0, places, table,
                      request.control.part(double(first) / rows, double(first + part.rows()) / rows));
            first += part.rows();
        }
        if (testSplit)
            table.testRows = parts.back().rows();
    }
    describe(set, roles, options, testSplit || table.testRows > 0, table);
    return table;
}

} // namespace hebb
