#pragma once

#include "core/data/dataset.h"
#include "core/math/random.h"

// Seeded data for tests.
namespace hebb::synthetic {

inline MatrixD normalMatrix(Index rows, Index columns, std::uint64_t seed) {
    Random random(seed);
    MatrixD values(rows, columns);
    for (double& value : values.reshaped<Eigen::RowMajor>())
        value = random.normal();
    return values;
}

inline Dataset unlabelled(MatrixD values) {
    Dataset data{.name = "synthetic"};
    for (Index column = 0; column < values.cols(); ++column)
        data.schema.inputs.push_back({.name = "x" + std::to_string(column + 1)});
    data.values = std::move(values);
    return data;
}

/// Normal clouds around a centre per class, in turn.
inline Dataset blobs(int rows, int columns, int classes, std::uint64_t seed = 1) {
    const MatrixD centres = normalMatrix(classes, columns, seed + 100);
    MatrixD values = normalMatrix(rows, columns, seed);
    for (int row = 0; row < rows; ++row)
        values.row(row) += centres.row(row % classes);
    Dataset data = unlabelled(std::move(values));
    data.schema.task = Task::Classification;
    data.schema.targets = {"class"};
    for (int label = 0; label < classes; ++label)
        data.schema.classes.push_back("c" + std::to_string(label));
    for (int row = 0; row < rows; ++row)
        data.labels.push_back(row % classes);
    return data;
}

/// y = sin(x1) + x2^2 + noise of 0.1.
inline Dataset surface(int rows, int columns, std::uint64_t seed = 1) {
    const MatrixD values = normalMatrix(rows, columns, seed);
    Dataset data = unlabelled(values);
    data.schema.task = Task::Regression;
    data.schema.targets = {"y"};
    data.targets =
        values.col(0).array().sin() + values.col(1).array().square() + 0.1 * normalMatrix(rows, 1, seed + 1).array();
    return data;
}

inline double relativeGap(const MatrixD& found, const MatrixD& expected) {
    return (found - expected).norm() / expected.norm();
}

} // namespace hebb::synthetic
