#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/files/atomic_file.h"
#include "ui/lessons/material/lesson_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace hebb {
namespace {

QString jsonOf(const std::string& text) {
    return QString::fromStdString(text);
}

QJsonObject jsonOf(const OptionValues& settings) {
    QJsonObject object;
    for (const auto& [name, value] : settings) {
        const std::optional<double> number = parseNumber(value);
        const bool isNumber = number && std::isfinite(*number) && exactNumber(*number) == value;
        object[jsonOf(name)] = isNumber ? QJsonValue(*number) : QJsonValue(jsonOf(value));
    }
    return object;
}

template <class Item, class Convert>
QJsonArray listOf(const std::vector<Item>& items, const Convert& convert) {
    QJsonArray list;
    for (const Item& item : items)
        list.append(convert(item));
    return list;
}

QJsonArray jsonOf(const std::vector<std::string>& texts) {
    return listOf(texts, &QString::fromStdString);
}

QJsonObject questionJson(const Question& question) {
    QJsonObject object{{"type", questionTypes.at(size_t(question.type))},
                       {"ask", jsonOf(question.ask)},
                       {"predict", question.predict},
                       {"explanation", jsonOf(question.explanation)}};
    if (question.type == Question::Type::Choice)
        object["choices"] = jsonOf(question.choices);
    if (question.type == Question::Type::Number)
        object["tolerance"] = question.tolerance;
    if (question.answer)
        object["answer"] = *question.answer;
    return object;
}

QJsonObject stepJson(const LessonStep& step) {
    QJsonObject object{{"title", jsonOf(step.title)},
                       {"text", jsonOf(step.text)},
                       {"settings", jsonOf(step.settings)},
                       {"demonstration", step.demonstration + 1},
                       {"paused", step.paused},
                       {"stop", step.stop},
                       {"pace", step.pace},
                       {"hints", step.hints},
                       {"questions", listOf(step.questions, questionJson)}};
    if (step.controls)
        object["controls"] = jsonOf(*step.controls);
    return object;
}

QJsonObject demonstrationJson(const Demonstration& shown) {
    const LessonState& start = shown.start;
    QJsonObject object{{"kind", jsonOf(shown.kind)}, {"settings", jsonOf(start.settings)}, {"seed", start.seed}};
    if (start.points)
        object["points"] = listOf(*start.points, [](const Point& at) { return QJsonArray{at.x, at.y, at.label}; });
    if (const auto& picture = start.picture)
        object["picture"] = QJsonObject{{"width", picture->width},
                                        {"height", picture->height},
                                        {"pixels", QString(QByteArrayView(picture->pixels).toByteArray().toBase64())}};
    if (const auto& table = start.table) {
        QJsonArray rows;
        for (auto cell = table->values.begin(); cell != table->values.end();) {
            QJsonArray row;
            while (row.size() < std::ssize(table->columns))
                row.append(std::round(double(*cell++) * 1e4) / 1e4);
            rows.append(row);
        }
        object["table"] = QJsonObject{{"columns", jsonOf(table->columns)}, {"rows", rows}};
    }
    return object;
}

} // namespace

void writeLessonFile(const std::string& path, const LessonFile& lesson) {
    QJsonObject top{{"format", lessonFormat},
                    {"version", lessonVersion},
                    {"title", jsonOf(lesson.title)},
                    {"summary", jsonOf(lesson.summary)},
                    {"demonstrations", listOf(lesson.demonstrations, demonstrationJson)},
                    {"steps", listOf(lesson.steps, stepJson)},
                    {"try", jsonOf(lesson.challenge)}};
    if (const auto& mark = lesson.bookmark)
        top["bookmark"] =
            QJsonObject{{"step", mark->step + 1}, {"position", mark->position}, {"settings", jsonOf(mark->settings)}};
    QByteArray bytes = QJsonDocument(top).toJson();
    if (size_t(bytes.size()) > mostLessonBytes / 16) // Indents would be most of a table.
        bytes = QJsonDocument(top).toJson(QJsonDocument::Compact);
    if (size_t(bytes.size()) > mostLessonBytes)
        throw InputError(concat("A lesson takes at most ", byteCount(mostLessonBytes), ". Use fewer tables in it."));
    saveDocument(path, bytes, isLessonFile(path));
}

} // namespace hebb
