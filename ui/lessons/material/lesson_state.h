#pragma once

#include "core/base/option.h"
#include "ui/lessons/material/points.h"

#include <memory>

namespace hebb {

inline constexpr int mostLessonPoints = 2000;
inline constexpr int mostLessonColumns = 256;
inline constexpr int mostLessonSeed = 999'999'999;
inline constexpr int leastPictureSide = 16;
inline constexpr int mostPictureSide = 320;

/// The numeric columns of a user's table, whatever their units: centred, and scaled to a mean variance of 1. It has 2
/// to mostLessonColumns columns and 3 to mostLessonPoints rows, all finite.
struct LessonTable {
    std::vector<std::string> columns;
    std::vector<float> values; ///< Row by row.
};

/// All that a student can change.
struct LessonState {
    OptionValues settings;
    int seed = 1;
    std::optional<PointList> points; ///< Painted, in place of the generated ones.
    std::shared_ptr<const Picture> picture;
    std::shared_ptr<const LessonTable> table;
    bool hints = true; ///< Without them, a scene leaves out what gives the outcome away, such as the true axes.
};

} // namespace hebb
