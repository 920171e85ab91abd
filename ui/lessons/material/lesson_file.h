#pragma once

#include "ui/lessons/material/lesson_state.h"

#include <array>

// A lesson's text, settings and data, as JSON. It holds data only. Each field below names its key; a key that is left
// out has the field's default. The file also has "format": "hebbench-lesson" and "version": 2. Fields that are Markdown
// take mathematics, as ui/lessons/text/markup.h describes.
//
// A demonstration is the keys "kind", "settings", "seed", "points", "picture" and "table". A lesson with one may have
// them at its top, and one with several has a list "demonstrations".
namespace hebb {

inline constexpr std::string_view lessonSuffix = "hblesson";
inline constexpr auto lessonFormat = "hebbench-lesson";
inline constexpr int lessonVersion = 2;
inline constexpr size_t mostLessonBytes = 16 << 20;
inline constexpr std::array questionTypes{"choice", "number", "text"}; ///< In the order of Question::Type.
inline constexpr int mostLessonSteps = 50;
inline constexpr int mostStepQuestions = 10;
inline constexpr int mostChoices = 8;
inline constexpr int longestLessonTitle = 200;
inline constexpr int latestStop = 10'000'000;
inline constexpr double slowestPace = 0.001;
inline constexpr double fastestPace = 100;

struct Question {
    enum class Type { Choice, Number, Text };
    Type type = Type::Text;           ///< "type": "choice", "number" or "text".
    std::string ask;                  ///< "ask": Markdown.
    bool predict = false;             ///< "predict": the step does not run until this is answered.
    std::vector<std::string> choices; ///< "choices": 2 to 8, Markdown.
    std::optional<double> answer;     ///< "answer": the number, or the choice counted from 1. Without it, no mark.
    double tolerance = 0;             ///< "tolerance": how far either way a number may be from the answer.
    std::string explanation;          ///< "explanation": Markdown, shown once the question is answered.

    bool operator==(const Question&) const = default;
};

struct LessonStep {
    std::string title;     ///< "title": plain text.
    std::string text;      ///< "text": Markdown.
    OptionValues settings; ///< "settings": set on coming to this step, over the demonstration's own.
    int demonstration = 0; ///< "demonstration": counted from 1 in the file.
    bool paused = true;    ///< "paused": it waits for the reader to press Run. In version 1, no step does.
    int stop = 0;          ///< "stop": it halts after so many samples, or whatever else it counts; 0 for never.
    double pace = 1;       ///< "pace": a multiple of the kind's own speed, from 0.001 to 100.
    bool hints = true;     ///< "hints": false hides warnings and "Try this", and clears LessonState::hints.
    /// "controls": the names of the knobs to show when presenting. Without it, those that are not folded.
    std::optional<std::vector<std::string>> controls;
    std::vector<Question> questions; ///< "questions": at most 10.

    bool operator==(const LessonStep&) const = default;
};

/// Where a saved lesson was left.
struct LessonBookmark {
    int step = 0;
    int position = 0; ///< Samples, or whatever else the lesson counts, since its start.
    OptionValues settings;
};

struct Demonstration {
    std::string kind;
    LessonState start;
};

struct LessonFile {
    std::string title; ///< "title": plain text, as is "summary".
    std::string summary;
    std::vector<Demonstration> demonstrations; ///< At least one.
    std::vector<LessonStep> steps;             ///< "steps": at least one.
    std::string challenge;                     ///< "try": Markdown.
    std::optional<LessonBookmark> bookmark;    ///< "bookmark"

    [[nodiscard]] const Demonstration& demonstrationAt(int step) const {
        return demonstrations.at(steps.at(step).demonstration);
    }
};

/// By its suffix, or because it is a .json file that names the format.
[[nodiscard]] bool isLessonFile(const std::string& path);
/// Throws InputError, naming the file and the line or key. Only the form is checked here, so that a draft can be read:
/// see checkLesson.
[[nodiscard]] LessonFile readLessonFile(const std::string& path);
void writeLessonFile(const std::string& path, const LessonFile& lesson);

} // namespace hebb
