#pragma once

#include "core/model/fit.h"
#include "core/model/prune_model.h"

// Small data sets and models of every kind, for the tests of model files and as the fuzzer's seeds.
namespace hebb::fixtures {

/// Numbers and categories with missing values, a constant column, and three classes or two numeric targets.
inline Dataset mixedTable(int rows, Task task) {
    Dataset data{
        .name = "mixed",
        .schema = {.inputs = {{"x"}, {"colour", {"red", "grün", "blue"}}, {"one"}, {"time"}, {"size", {"s", "l"}}},
                   .task = task}};
    Random random(7);
    MatrixD values(rows, 5);
    MatrixD targets(rows, 2);
    for (int row = 0; row < rows; ++row) {
        values.row(row) << random.normal(), random.below(3), 1, 1.7e9 + random.normal(), random.below(2);
        targets.row(row) << values(row, 0) + values(row, 1) + random.normal() / 4, std::sin(values(row, 3));
        if (row % 9 == 8)
            values(row, row % 2) = NAN;
        if (task == Task::Classification)
            data.labels.push_back(int(targets(row, 0) > 0.5) + int(targets(row, 0) > 1.5));
    }
    data.values = values;
    if (task == Task::Classification) {
        data.schema.targets = {"kind"};
        data.schema.classes = {"low", "=mid", "<high>"};
    } else if (task == Task::Regression) {
        data.schema.targets = {"a", "b"};
        data.targets = targets;
    }
    return data;
}

/// Noisy images whose class is the direction of their stripes, wherever those lie.
inline Dataset stripedImages(int rows, ImageShape shape) {
    Dataset data{.name = "stripes",
                 .schema = {.image = shape,
                            .task = Task::Classification,
                            .targets = {"class"},
                            .classes = {"upright", "level", "slanted"}}};
    for (int pixel = 0; pixel < shape.values(); ++pixel)
        data.schema.inputs.push_back({concat("p", pixel)});
    Random random(3);
    MatrixU8 pixels(rows, shape.values());
    for (int row = 0; row < rows; ++row) {
        const int label = data.labels.emplace_back(row % 3);
        const double phase = random.uniform(0, 6.3);
        for (int value = 0; value < shape.values(); ++value) {
            const int x = value / shape.channels % shape.width;
            const int y = value / shape.channels / shape.width;
            const int along = label == 0 ? x : label == 1 ? y : x + y;
            pixels(row, value) = std::uint8_t(128 + 60 * std::sin(1.3 * along + phase) + random.uniform(-60, 60));
        }
    }
    data.values = pixels;
    return data;
}

/// Fits all rows with options given as "name=value;name=value", then prunes to `keep` nodes unless that is 0.
inline Model modelOf(const Dataset& data, std::string_view settings, int keep = 0) {
    ModelOptions options{.nodes = 24, .middleNodes = 40};
    for (const std::string& setting : splitList(settings, ';')) {
        const size_t equals = setting.find('=');
        findOption(modelOptionTable(), setting.substr(0, equals)).set(options, setting.substr(equals + 1));
    }
    const Split all{rowRange(0, data.rows())};
    Model model = fit(data, all, options);
    return keep == 0 ? model : prunedModel(model, data, all, pruningTrajectory(model, data, all, {}), keep);
}

inline MatrixD predictAll(const Model& model, const Dataset& data) {
    return predict(model, data, rowRange(0, data.rows()));
}

} // namespace hebb::fixtures
