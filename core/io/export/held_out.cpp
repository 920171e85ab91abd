#include "core/io/export/held_out.h"

#include "core/data/steps.h"
#include "core/io/export/csv_writer.h"
#include "core/io/files/atomic_file.h"
#include "core/study/forecasts.h"
#include "core/study/sweep_metrics.h"

#include <utility>

namespace hebb {
namespace {

void addPlaceHeader(CsvWriter& csv, const Dataset& data) {
    csv.text("repeat").text("fold");
    if (data.testRows > 0)
        csv.text("source");
    csv.text("row");
    if (!data.rowNames.empty())
        csv.text(data.timeline ? "time" : "file");
}

void addPlace(CsvWriter& csv, const Dataset& data, int repeat, int fold, int row) {
    const int firstTestRow = data.rows() - data.testRows;
    const int source = data.sourceRows.empty() && row >= firstTestRow ? firstTestRow - 1 - row : sourceRow(data, row);
    csv.text(concat(repeat + 1)).text(concat(fold + 1));
    if (data.testRows > 0)
        csv.text(source < 0 ? "test" : "data");
    csv.text(concat(source < 0 ? -source : source + 1));
    if (!data.rowNames.empty())
        csv.text(data.rowNames[row]);
}

std::string heldOutHeader(const Dataset& data, bool probabilities) {
    CsvWriter csv;
    csv.text("curve").text("nodes");
    addPlaceHeader(csv, data);
    for (const std::string& target : data.schema.targets)
        for (const char* kind : {"actual", "prediction"})
            csv.text(data.schema.targets.size() == 1 ? kind : concat(kind, "_", target));
    for (const std::string& name : data.schema.classes)
        csv.text((probabilities ? "probability_" : "score_") + name);
    csv.endRow();
    return csv.bytes();
}

void addAnswer(CsvWriter& csv, const Schema& schema, const Predictions& predictions, Index place) {
    const MatrixD& outputs = predictions.probabilities.size() > 0 ? predictions.probabilities : predictions.outputs;
    const Targets& truth = predictions.truth;
    if (truth.classes())
        csv.text(schema.classes[truth.labels[place]]).text(schema.classes[predictions.classAt(place)]);
    for (Index output = 0; output < outputs.cols(); ++output) {
        if (!truth.classes())
            csv.number(truth.values(place, output));
        csv.number(outputs(place, output));
    }
}

} // namespace

void saveFolds(const Dataset& data, const Settings& settings, const std::string& path, const Control& control) {
    const std::vector<PackedSplit> splits = makeSplits(data, settings.protocol, settings.model.seed);
    writeFileInParts(QString::fromStdString(path), [&](const ByteSink& write) {
        CsvWriter csv;
        addPlaceHeader(csv, data);
        csv.text("role").endRow();
        for (size_t index = 0; index < splits.size(); ++index) {
            control.report("Saving the folds", double(index) / double(splits.size()));
            const Split split = splits[index].unpacked();
            for (const Rows* rows : {&split.train, &split.test})
                for (const int row : *rows) {
                    addPlace(csv, data, split.repeat, split.fold, row);
                    csv.text(rows == &split.train ? "train" : "test").endRow();
                    if (csv.bytes().size() > 1 << 20) {
                        write(csv.bytes());
                        csv = CsvWriter();
                    }
                }
        }
        write(csv.bytes());
    });
}

void saveHeldOut(const Dataset& data, const Settings& settings, const std::string& path,
                 const std::function<void(const CellStorage&)>& sweep, CellStorage cells) {
    std::vector<std::pair<int, int>> repeatsAndFolds;
    for (const PackedSplit& packed : makeSplits(data, settings.protocol, settings.model.seed)) {
        const Split split = packed.unpacked();
        repeatsAndFolds.emplace_back(split.repeat, split.fold);
    }
    writeFileInParts(QString::fromStdString(path), [&](const ByteSink& write) {
        write(heldOutHeader(data, needsProbabilities(settings.sweep.metric)));
        cells.heldOut = [&](const Variant& variant, int nodes, size_t split, Predictions predictions) {
            placeInTime(predictions, data);
            CsvWriter csv;
            const auto [repeat, fold] = repeatsAndFolds[split];
            for (Index place = 0; place < std::ssize(predictions.rows); ++place) {
                csv.text(variant.name).text(nodes > 0 ? concat(nodes) : "");
                addPlace(csv, data, repeat, fold, predictions.rows[place]);
                addAnswer(csv, data.schema, predictions, place);
                csv.endRow();
            }
            write(csv.bytes());
        };
        sweep(cells);
    });
}

} // namespace hebb
