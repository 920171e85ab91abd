#pragma once

#include "core/data/dataset.h"
#include "core/math/random.h"
#include "ui/lessons/material/points.h"

namespace hebb {

/// Nine clouds without classes, four problems of two classes, and two curves y(x).
enum class Pattern {
    CentredOval,
    Oval,
    FarOval,
    Clusters,
    Round,
    Stimuli,
    Square,
    Ring,
    Crowded,
    Moons,
    Spirals,
    Xor,
    Rings,
    Wave,
    Step
};

[[nodiscard]] Task taskOf(Pattern pattern);

/// Classes take turns. `noise` is a standard deviation: of y on a curve, and otherwise of both coordinates.
[[nodiscard]] PointList generatePoints(Pattern pattern, int count, double noise, Random random);

/// Inputs x and y or, for regression, the input x and the target y.
[[nodiscard]] Dataset datasetOf(const PointList& points, Task task);

/// height x width, from 0 (black) to 1.
[[nodiscard]] MatrixF brightnessOf(const Picture& picture);

/// count x side^2: squares from random places in an image that is at least `side` each way.
[[nodiscard]] MatrixF randomPatches(const MatrixF& image, int side, int count, Random random);

/// count x side^2: Földiák's images, in which each row and each column is a bar with probability `share`.
[[nodiscard]] MatrixF randomBars(int side, double share, int count, Random random);
/// 2 side x side^2: each of those bars alone.
[[nodiscard]] MatrixF singleBars(int side);
/// Each row less its own mean, at length 1. A flat row becomes zero.
[[nodiscard]] MatrixF contrastsOf(MatrixF rows);

/// The whole squares that tile an image from its top left, one a row, and the image that such squares make.
[[nodiscard]] MatrixF cutIntoPatches(const MatrixF& image, int side);
[[nodiscard]] MatrixF joinPatches(const MatrixF& patches, int side, Index across);

/// Strokes (y upwards) set as MNIST's digits are: 28 x 28, fitted to a box of 20, with their centre of mass mid-way.
[[nodiscard]] Picture drawnDigit(const PointList& strokes);

} // namespace hebb
