#pragma once

#include "core/model/model.h"

namespace hebb {

/// Permutation importance: how much a model's error rises when one input is shuffled among the rows. The error is the
/// share of wrong classes or the RMSE. One square of an image seldom changes a class, so there it is the scores' RMSE.
struct Importance {
    std::vector<double> rise;      ///< Per input column; for images per square of pixels, row by row.
    std::vector<double> deviation; ///< Of each rise, over the shuffles.
    int squareSide = 0;            ///< In pixels; 0 for a table.
    int rows = 0;                  ///< How many were used.
    int shuffles = 0;
};

/// How many squares cover so many pixels. The last may be cut short.
[[nodiscard]] constexpr int squaresAlong(int pixels, int side) {
    return (pixels + side - 1) / side;
}

/// The rows have a target, and are not among those that the model was trained on. A categorical column moves as one,
/// and so do the channels of a square. The work is bounded: of many rows a seeded sample is used, and of
/// over 1000 inputs only the 128 that move the outputs most are measured. The others have a rise of NaN.
[[nodiscard]] Importance permutationImportance(const Model& model, const Dataset& data, Rows rows, int seed,
                                               const Control& control = {});

/// The measured inputs, as indices into Importance::rise, the most important first.
[[nodiscard]] std::vector<int> rankedInputs(const Importance& importance);
/// A column's name, or "x 3-5, y 0-2" for a square, counted from 0 at the top left.
[[nodiscard]] std::string inputName(const Importance& importance, const Schema& schema, int input);

} // namespace hebb
