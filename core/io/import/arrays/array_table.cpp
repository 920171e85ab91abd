#include "core/io/import/arrays/array_table.h"

#include "core/base/memory.h"
#include "core/data/dataset.h"
#include "core/io/files/names.h"
#include "core/io/import/arrays/array_samples.h"
#include "core/io/import/tables/cell_text.h"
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

double finiteOrMissing(double value) {
    return std::isfinite(value) ? value : missingCell;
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
    }

    /// Copies the samples from `first` on to these rows.
    void copy(const Part& whole, Index first, const Rows& rows, Table& table, const Control& control) const {
        const Part part = whole.run(first, std::ssize(rows));
        parallelBlocks(part.rows(), 256, [&](Index start, Index size) {
            control.report("Reading", double(start) / part.rows());
            for (Index sample = start; sample < start + size; ++sample) {
                if (bytes) {
                    part.inputs.copyBytes(sample, &table.pixels(rows[sample], 0));
                    continue;
                }
                double* const cells = &table.cells(rows[sample], 0);
                part.inputs.copyNumbers(sample, cells);
                std::transform(cells, cells + width, cells, finiteOrMissing);
            }
        });
        for (Index sample = 0; sample < part.rows(); ++sample) {
            auto cells = table.cells.row(rows[sample]).tail(table.columns() - (bytes ? 0 : width));
            cells.setConstant(missingCell);
            for (Index k = 0; part.labels && k < part.labels->width(); ++k) {
                if (part.labels->array().kind == ElementKind::Text) {
                    if (const std::string& text = part.labels->text(sample, k); !meansMissing(text))
                        cells[k] = table.texts.cell(text);
                } else if (!oneHot) {
                    cells[k] = finiteOrMissing(part.labels->at(sample, k));
                } else if (part.labels->at(sample, k) == 1) {
                    cells[0] = double(k);
                }
            }
        }
    }
};

void offerPieces(const std::vector<Part>& parts, const RowForm& form, bool testSplit, Table& table) {
    const int pieceRows = int(std::max<Index>(1, pieceValues() / form.width));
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
                            .testRows = testSplit && &part != parts.data() ? rows : 0};
                form.allocate(piece, rows);
                form.copy(part, first, rowRange(0, rows), piece, control.quiet());
                take(std::move(piece));
            }
    };
}

/// Moves the listed rows to the end. The lists count from 1, as MATLAB does, unless one of them has a 0.
void splitByNumbers(const ArrayRoles& roles, Rows& rows, Table& table) {
    const auto hasZero = [](const Array* list) {
        for (Index k = 0; list && k < Index(list->count()); ++k)
            if (list->at(k) == 0)
                return true;
        return false;
    };
    const int base =
        roles.testNumbers->columnMajor && !hasZero(roles.testNumbers) && !hasZero(roles.trainNumbers) ? 1 : 0;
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

void describe(const std::vector<Array>& arrays, const ArrayRoles& roles, const ReadOptions& options, bool split,
              Table& table) {
    for (const Array& array : arrays) {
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
        if (roles.test.inputs->kind == ElementKind::Text || parts[1].inputs.width() != parts[0].inputs.width() ||
            (parts[1].labels && parts[1].labels->width() != parts[0].labels->width()))
            throw InputError(concat(
                source, ": the test split ", inQuotes(roles.test.inputs->name), " is ", roles.test.inputs->shapeText(),
                ", which with its labels does not match the training data's ", roles.train.inputs->shapeText(), "."));
    }
    const auto allInputs = [&parts](ElementKind kind, int mostBytes) {
        return std::ranges::all_of(parts, [&](const Part& part) {
            return part.inputs.array().kind == kind && part.inputs.array().elementSize <= mostBytes;
        });
    };
    Table table{.source = source, .positional = true, .singlePrecision = allInputs(ElementKind::Float, 4)};
    table.image = options.imageSize == "none" ? std::nullopt : parts[0].inputs.image();
    const RowForm form{parts[0].inputs.width(), table.image && allInputs(ElementKind::Unsigned, 1),
                       parts[0].labels && options.task != Task::Regression && isOneHot(*parts[0].labels)};
    if (!form.bytes)
        table.fields.resize(form.width);
    const Index targets = !parts[0].labels ? 0 : form.oneHot ? 1 : parts[0].labels->width();
    // The name of an IDX file says nothing of what its labels are.
    const std::string name =
        targets == 0 || roles.train.labels->name.find("-idx") != std::string::npos ? "label" : roles.train.labels->name;
    for (Index t = 1; t <= targets; ++t)
        table.fields.push_back({targets == 1 ? name : concat(name, " ", t),
                                form.oneHot ? std::optional(ColumnType::Category) : std::nullopt, ColumnRole::Target});

    const bool testSplit = parts.size() > 1 && options.storedSplit != false;
    const bool listedSplit = parts.size() == 1 && roles.testNumbers && options.storedSplit == true;
    const int rows = parts[0].rows() + (parts.size() > 1 ? parts[1].rows() : 0);
    const double values = double(rows) * double(form.width);
    // In pieces, neither the file nor a table of doubles is held beside the data.
    const bool held = form.bytes && parts[0].inputs.array().storage.inMemory() && !shouldStream(2 * values);
    if (values > double(pieceValues()) && !held && !listedSplit) {
        const double valueBytes = form.bytes ? 1 : table.singlePrecision ? sizeof(float) : sizeof(double);
        requireSize(source, rows, double(form.width), shouldStream(values * valueBytes) ? 0 : valueBytes);
        offerPieces(parts, form, testSplit, table);
    } else {
        requireSize(source, rows, double(form.width), form.bytes ? 1 : 12);
        form.allocate(table, rows);
        Rows trainRows = rowRange(0, parts[0].rows());
        if (listedSplit)
            splitByNumbers(roles, trainRows, table);
        form.copy(parts[0], 0, trainRows, table, request.control);
        if (parts.size() > 1)
            form.copy(parts[1], 0, rowRange(parts[0].rows(), rows), table, request.control.quiet());
        if (testSplit)
            table.testRows = parts[1].rows();
    }
    describe(arrays, roles, options, testSplit || table.testRows > 0, table);
    return table;
}

} // namespace hebb
