#include "ui/lessons/material/lesson_file.h"

#include "core/io/files/file.h"
#include "ui/lessons/text/markup.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <limits>

namespace hebb {
namespace {

constexpr double largestValue = 1000; ///< In a table, whose columns have a variance near 1.
constexpr double largestNumber = std::numeric_limits<double>::max();

/// One JSON object of a file, which knows its place for messages.
class Section {
public:
    Section(const File& file, const QJsonValue& value, std::string place, const QStringList& keys)
        : m_file(file), m_object(value.toObject()), m_place(std::move(place)) {
        if (!value.isObject())
            file.fail(m_place, "expected keys and values between { and }.");
        for (const QString& key : m_object.keys())
            if (!keys.contains(key))
                refuse(key, "is not one of " + keys.join(", ").toStdString());
    }

    [[nodiscard]] bool has(const QString& key) const { return m_object.contains(key); }

    [[nodiscard]] Section section(const QString& key, const QStringList& keys) const {
        return {m_file, m_object[key], concat(m_place, key.toStdString(), ": "), keys};
    }

    /// The items of a list, each of which is called a `noun` in messages.
    [[nodiscard]] std::vector<Section> sections(const QString& key, const char* noun, int least, int most,
                                                const QStringList& keys) const {
        const QJsonArray items = list(key, least, most);
        std::vector<Section> all;
        all.reserve(items.size());
        for (const QJsonValueConstRef item : items)
            all.emplace_back(m_file, item, concat(m_place, noun, ' ', all.size() + 1, ": "), keys);
        return all;
    }

    [[nodiscard]] std::string text(const QString& key) const {
        if (has(key) && !m_object[key].isString())
            refuse(key, "must be text");
        return m_object[key].toString().toStdString();
    }

    [[nodiscard]] std::vector<std::string> texts(const QString& key, int least, int most) const {
        std::vector<std::string> all;
        for (const QJsonValueConstRef item : list(key, least, most)) {
            if (!item.isString())
                refuse(key, "must be a list of texts");
            all.push_back(item.toString().toStdString());
        }
        return all;
    }

    [[nodiscard]] bool flag(const QString& key, bool absent) const {
        if (has(key) && !m_object[key].isBool())
            refuse(key, "must be true or false");
        return m_object[key].toBool(absent);
    }

    [[nodiscard]] double number(const QString& key, double absent, double least, double most = largestNumber) const {
        const double value = has(key) ? m_object[key].toDouble(NAN) : absent;
        if (std::isnan(value) || value < least || value > most)
            refuse(key, concat("must be a number", least > -largestNumber ? concat(" from ", least) : "",
                               most < largestNumber ? concat(" to ", most) : ""));
        return value;
    }

    [[nodiscard]] int whole(const QString& key, int least, int most) const {
        const int value = has(key) ? m_object[key].toInt(least - 1) : least;
        if (value < least || value > most)
            refuse(key, concat("must be a whole number from ", least, " to ", most));
        return value;
    }

    [[nodiscard]] QJsonArray list(const QString& key, int least, int most) const {
        QJsonArray items = m_object[key].toArray();
        if ((has(key) && !m_object[key].isArray()) || items.size() < least || items.size() > most)
            refuse(key, concat("must be a list of ", least, " to ", most, " items"));
        return items;
    }

    [[nodiscard]] OptionValues settings() const {
        if (has("settings") && !m_object["settings"].isObject())
            refuse("settings", "must be names and values between { and }");
        const QJsonObject object = m_object["settings"].toObject();
        OptionValues values;
        for (const QString& name : object.keys()) {
            const QJsonValue value = object[name];
            if (!value.isString() && !value.isDouble())
                refuse(name, "must be a number or text");
            values[name.toStdString()] =
                value.isString() ? value.toString().toStdString() : exactNumber(value.toDouble());
        }
        return values;
    }

    [[noreturn]] void refuse(const QString& key, const std::string& rule) const {
        m_file.fail(m_place, '"', key.left(longestLessonTitle).toStdString(), "\" ", rule, '.');
    }

private:
    const File& m_file;
    QJsonObject m_object;
    std::string m_place;
};

QJsonObject parse(const File& file) {
    if (file.size() > mostLessonBytes)
        file.fail("a lesson takes at most ", byteCount(mostLessonBytes), ", and this is ",
                  byteCount(double(file.size())), '.');
    const QByteArray bytes = QByteArray::fromStdString(file.head(file.size()));
    QJsonParseError error;
    const QJsonObject top = QJsonDocument::fromJson(bytes, &error).object();
    if (error.error != QJsonParseError::NoError)
        file.failAt(
            int(bytes.left(error.offset).count('\n')) + 1, error.errorString().toStdString(),
            R"(. A lesson is JSON, saved as UTF-8. Inside a text, write a quotation mark as \" and a new line as \n.)");
    if (top["format"] != lessonFormat)
        file.fail("this is not a lesson: its \"format\" is not \"", lessonFormat, "\".");
    if (top["version"] != 1 && top["version"] != lessonVersion)
        file.fail("this program reads lessons whose \"version\" is 1 or ", lessonVersion,
                  ". A newer Hebbench may read this one.");
    return top;
}

PointList pointsOf(const Section& lesson) {
    PointList points;
    for (const QJsonValueConstRef item : lesson.list("points", 0, mostLessonPoints)) {
        const QJsonArray parts = item.toArray();
        const Point point{parts.at(0).toDouble(NAN), parts.at(1).toDouble(NAN),
                          parts.size() == 2 ? 0 : parts.at(2).toInt(-1)};
        const bool inReach = std::abs(point.x) <= pointReach && std::abs(point.y) <= pointReach;
        if (parts.size() > 3 || !inReach || point.label < 0 || point.label > 1)
            lesson.refuse("points",
                          concat("takes [x, y] or [x, y, class], with x and y from ", -pointReach, " to ", pointReach,
                                 " and a class of 0 or 1; point ", points.size() + 1, " is not so"));
        points.push_back(point);
    }
    return points;
}

Picture pictureOf(const Section& section) {
    const int width = section.whole("width", leastPictureSide, mostPictureSide);
    const int height = section.whole("height", leastPictureSide, mostPictureSide);
    const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(section.text("pixels")),
                                                    QByteArray::AbortOnBase64DecodingErrors);
    if (bytes.size() != width * height)
        section.refuse("pixels", concat("must be ", width, " x ", height, " bytes in Base64"));
    return {width, height, {bytes.begin(), bytes.end()}};
}

LessonTable tableOf(const Section& section) {
    LessonTable table{section.texts("columns", 2, mostLessonColumns)};
    for (const QJsonValueConstRef item : section.list("rows", 3, mostLessonPoints)) {
        const QJsonArray row = item.toArray();
        const auto inReach = [](const QJsonValue& cell) { return std::abs(cell.toDouble(NAN)) <= largestValue; };
        if (row.size() != std::ssize(table.columns) || !std::all_of(row.begin(), row.end(), inReach))
            section.refuse("rows", concat("takes lists of a number for each column, within ±", largestValue));
        for (const QJsonValueConstRef cell : row)
            table.values.push_back(float(cell.toDouble()));
    }
    return table;
}

Demonstration demonstrationOf(const Section& section) {
    Demonstration shown{section.text("kind"), {section.settings(), section.whole("seed", 1, mostLessonSeed)}};
    if (section.has("points"))
        shown.start.points = pointsOf(section);
    if (section.has("picture"))
        shown.start.picture =
            std::make_shared<Picture>(pictureOf(section.section("picture", {"width", "height", "pixels"})));
    if (section.has("table"))
        shown.start.table = std::make_shared<LessonTable>(tableOf(section.section("table", {"columns", "rows"})));
    return shown;
}

Question questionOf(const Section& section) {
    const qsizetype type =
        QStringList(questionTypes.begin(), questionTypes.end()).indexOf(QString::fromStdString(section.text("type")));
    if (type < 0 && section.has("type"))
        section.refuse("type", "must be choice, number or text");
    Question question{.type = type < 0 ? Question::Type::Text : Question::Type(type),
                      .ask = section.text("ask"),
                      .predict = section.flag("predict", false),
                      .choices = section.texts("choices", 0, mostChoices),
                      .tolerance = section.number("tolerance", 0, 0),
                      .explanation = section.text("explanation")};
    if (section.has("answer") && question.type == Question::Type::Text)
        section.refuse("answer", "needs the \"type\" choice or number; a model answer goes in \"explanation\"");
    if (section.has("answer"))
        question.answer = question.type == Question::Type::Choice
                              ? section.whole("answer", 1, int(question.choices.size()))
                              : section.number("answer", 0, -largestNumber);
    return question;
}

LessonStep stepOf(const Section& section, int demonstrations) {
    LessonStep step{.title = section.text("title"),
                    .text = section.text("text"),
                    .settings = section.settings(),
                    .demonstration = section.whole("demonstration", 1, demonstrations) - 1,
                    .paused = section.flag("paused", true),
                    .stop = section.whole("stop", 0, latestStop),
                    .pace = section.number("pace", 1, slowestPace, fastestPace),
                    .hints = section.flag("hints", true)};
    if (section.has("controls"))
        step.controls = section.texts("controls", 0, 100);
    for (const Section& question :
         section.sections("questions", "question", 0, mostStepQuestions,
                          {"type", "ask", "predict", "choices", "answer", "tolerance", "explanation"}))
        step.questions.push_back(questionOf(question));
    return step;
}

/// Version 1 had plain text, and its steps played at once.
void upgrade(LessonFile& lesson) {
    static const QRegularExpression indent(R"(^[ \t]+)", QRegularExpression::MultilineOption);
    static const QRegularExpression sign(R"(^(?=[-+=]))", QRegularExpression::MultilineOption);
    const auto asMarkdown = [](std::string& text) {
        QString escaped = literal(QString::fromStdString(text));
        text = escaped.remove(indent).replace(sign, "\\").replace('\n', "  \n").toStdString();
    };
    asMarkdown(lesson.challenge);
    for (LessonStep& step : lesson.steps) {
        asMarkdown(step.text);
        step.paused = false;
    }
}

} // namespace

bool isLessonFile(const std::string& path) {
    QFile file(QString::fromStdString(path));
    const std::string suffix = QFileInfo(file).suffix().toLower().toStdString();
    return suffix == lessonSuffix ||
           (suffix == "json" && file.open(QIODevice::ReadOnly) && file.read(mostLessonBytes).contains(lessonFormat));
}

LessonFile readLessonFile(const std::string& path) {
    const File file = File::open(path);
    const QJsonObject object = parse(file);
    const QStringList shown{"kind", "settings", "seed", "points", "picture", "table"};
    const Section top(file, object, "",
                      QStringList{"format", "version", "title", "summary", "steps", "try", "bookmark"} +
                          (object.contains("demonstrations") ? QStringList{"demonstrations"} : shown));
    LessonFile lesson{.title = top.text("title"), .summary = top.text("summary"), .challenge = top.text("try")};
    for (const Section& section : top.has("demonstrations")
                                      ? top.sections("demonstrations", "demonstration", 1, mostLessonSteps, shown)
                                      : std::vector{top})
        lesson.demonstrations.push_back(demonstrationOf(section));
    for (const Section& section : top.sections("steps", "step", 1, mostLessonSteps,
                                               {"title", "text", "settings", "demonstration", "paused", "stop", "pace",
                                                "hints", "controls", "questions"}))
        lesson.steps.push_back(stepOf(section, int(lesson.demonstrations.size())));
    if (object["version"] == 1)
        upgrade(lesson);
    if (top.has("bookmark")) {
        const Section mark = top.section("bookmark", {"step", "position", "settings"});
        lesson.bookmark = {mark.whole("step", 1, int(lesson.steps.size())) - 1,
                           mark.whole("position", 0, std::numeric_limits<int>::max()), mark.settings()};
    }
    return lesson;
}

} // namespace hebb
