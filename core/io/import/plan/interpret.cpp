#include "core/io/import/plan/interpret.h"

#include "core/io/import/images/image_rows.h"
#include "core/io/import/plan/missing_codes.h"
#include "core/io/import/plan/plan.h"
#include "core/io/import/plan/preparation.h"
#include "core/io/import/plan/table_sample.h"

#include <utility>

namespace hebb {
namespace {

/// The options that new rows may need. The decimal mark is among them only if the file had one.
OptionValues optionsToStore(const Reading& reading, std::optional<DecimalMark> decimal, const ReadOptions& given) {
    ReadOptions kept{.missing = given.missing, .decimal = decimal, .encoding = given.encoding};
    std::erase(kept.missing, "none");
    OptionValues values = changedOptions(readOptionTable(), kept);
    for (const char* name : {"separator", "image-size", "pixel-order", "pixel-type"})
        if (const auto found = reading.settings.find(name); found != reading.settings.end())
            values.insert(*found);
    return values;
}

Dataset withOwnSchema(Table table, ReadRequest request) {
    request.schema = nullptr;
    const ReadOptions& options = request.options;
    const std::string source = table.source;
    const std::optional<DecimalMark> decimal = options.decimal ? options.decimal : table.decimal;
    const bool unitRows = table.unitRows;
    Plan plan = guessPlan(table, options);
    const std::optional<ImageShape> size = requestedImageSize(options);
    if (size && !plan.image)
        throw InputError(concat(source, ": its ", plan.inputs.size(), " inputs are not the pixels of images of ",
                                size->width, "x", size->height, ", nor of any other size."));
    Dataset data = buildDataset(std::move(table), std::move(plan), request);
    data.name = source;
    if (size)
        reshapeImages(data, {size->width, size->height, data.schema.image->channels});
    if (const auto& image = data.schema.image)
        data.reading.settings["image-size"] = concat(image->width, "x", image->height);
    if (auto& stored = data.schema.reading) {
        stored->options = optionsToStore(data.reading, decimal, options);
        stored->unitRows = unitRows;
    }
    return data;
}

/// Images have no column names to match: they are read for themselves, and then take the model's shape and classes.
Dataset imagesFor(const Schema& schema, Table table, ReadRequest request) {
    ReadOptions& options = request.options;
    if (!schema.image)
        throw InputError(table.source + ": holds images, but the model was trained on a table.");
    options.imageSize = concat(schema.image->width, "x", schema.image->height);
    options.task = schema.task;
    options.pixelOrder = options.pixelOrder ? options.pixelOrder : storedOptions(&schema).pixelOrder;
    options.missing.emplace_back("none"); // Codes are found in training data only.
    if (schema.task == Task::Regression)  // Folder names are not quantities.
        for (Field& field : table.fields)
            field.role = field.type == ColumnType::Category ? ColumnRole::LeftOut : field.role;
    Dataset data = withOwnSchema(std::move(table), request);
    reshapeImages(data, *schema.image);
    const Schema own = std::exchange(data.schema, schema);
    if (schema.task == Task::Classification) {
        const std::vector<int> codes = codesOf(own.classes, data.schema.classes);
        data.labels.resize(data.rows(), -1);
        for (int& label : data.labels)
            label = label < 0 ? label : codes[label];
    } else if (schema.task == Task::Regression && own.targets.size() != schema.targets.size()) {
        data.targets.setConstant(data.rows(), std::ssize(schema.targets), missingCell);
    }
    return data;
}

} // namespace

Dataset interpret(Table table, const ReadRequest& request) {
    if (table.readPieces)
        takeSample(table, request.control.part(0.1, 0.5));
    ReadRequest rest = request;
    rest.control = request.control.part(0.5, 1);
    if (table.rows() == 0)
        throw InputError(table.source + ": has no rows of data.");
    request.control.poll();
    nameFields(table);
    const Schema* schema = request.schema;
    const ReadOptions training = storedOptions(schema);
    rest.options.missing.insert(rest.options.missing.end(), training.missing.begin(), training.missing.end());
    table.decimal = table.decimal ? table.decimal : training.decimal;
    blankValues(table, rest.options.missing);
    const bool images =
        schema && (table.hasPixels() || (schema->image && (table.image || schema->fileColumns.empty())));
    if (schema && !images)
        nameByPosition(table, schemaBeforeSteps(*schema));
    Preparation preparation(table, rest);
    Dataset data;
    if (!schema) {
        data = withOwnSchema(std::move(table), rest);
    } else if (images) {
        data = imagesFor(*schema, std::move(table), rest);
    } else {
        Plan plan = matchPlan(table, *schema, request.options);
        data = buildDataset(std::move(table), std::move(plan), rest);
    }
    preparation.record(data);
    return data;
}

} // namespace hebb
