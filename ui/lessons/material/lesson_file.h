#pragma once

#include "core/base/option.h"
#include "ui/lessons/material/points.h"

#include <memory>

// A lesson's text, settings and data, as JSON. It holds data only; docs/lessons.md describes the format.
namespace hebb {

inline constexpr std::string_view lessonSuffix = "hblesson";
inline constexpr int mostLessonPoints = 2000;
inline constexpr int mostLessonSeed = 999'999'999;
inline constexpr int leastPictureSide = 16;
inline constexpr int mostPictureSide = 320;

struct LessonStep {
    std::string title;
    std::string text;
    OptionValues settings; ///< Set on coming to this step, over the lesson's own.
};

/// All that a student can change.
struct LessonState {
    OptionValues settings;
    int seed = 1;
    std::optional<PointList> points; ///< Painted, in place of the generated ones.
    std::shared_ptr<const Picture> picture;
};

/// Where a saved lesson was left.
struct LessonBookmark {
    int step = 0;
    int position = 0; ///< Samples, or whatever else the lesson counts, since its start.
    OptionValues settings;
};

struct LessonFile {
    std::string kind; ///< The demonstration that it drives.
    std::string title;
    std::string summary;
    std::vector<LessonStep> steps; ///< At least one.
    std::string challenge;         ///< "Try this".
    LessonState start;
    std::optional<LessonBookmark> bookmark;
};

/// By its suffix, or because it is a .json file that names the format.
[[nodiscard]] bool isLessonFile(const std::string& path);
/// Throws InputError, naming the file and the line or key. What the kind and the settings mean is not checked here.
[[nodiscard]] LessonFile readLessonFile(const std::string& path);
void writeLessonFile(const std::string& path, const LessonFile& lesson);

/// An image file in grey, upright, and reduced to at most mostPictureSide each way. Throws InputError.
[[nodiscard]] Picture readPicture(const std::string& path);

} // namespace hebb
