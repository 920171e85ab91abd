#pragma once

#include "core/base/control.h"
#include "ui/lessons/material/lesson_file.h"

#include <QString>

// A student's answers as one JSON file, and a folder of those as a table. resources/lessons/page.html writes the same
// file from a browser.
namespace hebb {

inline constexpr std::string_view answersSuffix = "hbanswers";

/// A question among all those of its lesson.
struct NumberedQuestion {
    std::string number; ///< "3.1" is the first of step 3.
    int step = 0;
    Question question;
};

[[nodiscard]] std::vector<NumberedQuestion> questionsOf(const LessonFile& lesson);

/// A number as a student types it: with a decimal point or comma, a true minus sign, and % or ° after it.
[[nodiscard]] std::optional<double> typedNumber(const std::string& text);

/// An answer is what was typed, or the text of a choice. Nothing is returned for a question that carries no mark.
[[nodiscard]] std::optional<bool> isRight(const Question& question, const std::string& answer);

/// What a student is told after answering, as Markdown.
[[nodiscard]] std::string verdictOn(const Question& question, bool right);

/// There is one answer, which may be empty, for each of questionsOf(lesson). Throws InputError.
void writeAnswers(const QString& path, const LessonFile& lesson, const std::string& name,
                  const std::vector<std::string>& answers);

struct ClassTable {
    std::string csv; ///< A row for each file of answers, in the order of the names.
    int students = 0;
    std::vector<std::string> notes; ///< On files that were left out or need a look.
};

/// Marks the answers in a folder and below it against the lesson. Throws InputError if there are none.
[[nodiscard]] ClassTable markClass(const LessonFile& lesson, const QString& folder, const Control& control = {});

} // namespace hebb
