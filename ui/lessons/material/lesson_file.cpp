#include "ui/lessons/material/lesson_file.h"

#include "core/io/files/atomic_file.h"
#include "core/io/files/file.h"
#include "core/io/import/images/image_rows.h"
#include "ui/lessons/material/own_data.h"

#include <QFileInfo>
#include <QImageReader>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr auto formatName = "hebbench-lesson";
constexpr int formatVersion = 1;
constexpr size_t mostBytes = 4 << 20;
constexpr int mostSteps = 50;
constexpr int longestTitle = 200;
constexpr int longestText = 5000;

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
        return {m_file, m_object[key], key.toStdString() + ": ", keys};
    }

    [[nodiscard]] std::string text(const QString& key, size_t longest) const {
        if (has(key) && (!m_object[key].isString() || size_t(m_object[key].toString().size()) > longest))
            refuse(key, concat("must be text of at most ", longest, " characters"));
        return m_object[key].toString().toStdString();
    }

    [[nodiscard]] int whole(const QString& key, int least, int most) const {
        const int value = has(key) ? m_object[key].toInt(least - 1) : least;
        if (value < least || value > most)
            refuse(key, concat("must be a whole number from ", least, " to ", most));
        return value;
    }

    [[nodiscard]] QJsonArray list(const QString& key, int least, int most) const {
        QJsonArray items = m_object[key].toArray();
        if (!m_object[key].isArray() || items.size() < least || items.size() > most)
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
        m_file.fail(m_place, '"', key.left(longestTitle).toStdString(), "\" ", rule, '.');
    }

private:
    const File& m_file;
    QJsonObject m_object;
    std::string m_place;
};

QJsonObject parse(const File& file) {
    if (file.size() > mostBytes)
        file.fail("a lesson takes at most ", byteCount(mostBytes), ", and this is ", byteCount(double(file.size())),
                  '.');
    const QByteArray bytes = QByteArray::fromStdString(file.head(file.size()));
    QJsonParseError error;
    const QJsonObject top = QJsonDocument::fromJson(bytes, &error).object();
    if (error.error != QJsonParseError::NoError)
        file.failAt(
            int(bytes.left(error.offset).count('\n')) + 1, error.errorString().toStdString(),
            R"(. A lesson is JSON, saved as UTF-8. Inside a text, write a quotation mark as \" and a new line as \n.)");
    if (top["format"] != formatName)
        file.fail("this is not a lesson: its \"format\" is not \"", formatName, "\".");
    if (top["version"] != formatVersion)
        file.fail("this program reads lessons whose \"version\" is ", formatVersion,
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
    const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(section.text("pixels", mostBytes)),
                                                    QByteArray::AbortOnBase64DecodingErrors);
    if (bytes.size() != width * height)
        section.refuse("pixels", concat("must be ", width, " x ", height, " bytes in Base64"));
    return {width, height, {bytes.begin(), bytes.end()}};
}

QJsonObject jsonOf(const OptionValues& settings) {
    QJsonObject object;
    for (const auto& [name, value] : settings) {
        const std::optional<double> number = parseNumber(value);
        object[QString::fromStdString(name)] = number ? QJsonValue(*number) : QJsonValue(QString::fromStdString(value));
    }
    return object;
}

} // namespace

bool isLessonFile(const std::string& path) {
    QFile file(QString::fromStdString(path));
    const std::string suffix = QFileInfo(file).suffix().toLower().toStdString();
    return suffix == lessonSuffix ||
           (suffix == "json" && file.open(QIODevice::ReadOnly) && file.read(mostBytes).contains(formatName));
}

LessonFile readLessonFile(const std::string& path) {
    const File file = File::open(path);
    const Section top(file, parse(file), "",
                      {"format", "version", "kind", "title", "summary", "steps", "try", "settings", "seed", "points",
                       "picture", "bookmark"});
    LessonFile lesson{.kind = top.text("kind", longestTitle),
                      .title = top.text("title", longestTitle),
                      .summary = top.text("summary", longestText),
                      .challenge = top.text("try", longestText),
                      .start = {top.settings(), top.whole("seed", 1, mostLessonSeed)}};
    for (const QJsonValueConstRef item : top.list("steps", 1, mostSteps)) {
        const Section step(file, item, concat("step ", lesson.steps.size() + 1, ": "), {"title", "text", "settings"});
        lesson.steps.push_back({step.text("title", longestTitle), step.text("text", longestText), step.settings()});
    }
    if (top.has("points"))
        lesson.start.points = pointsOf(top);
    if (top.has("picture"))
        lesson.start.picture =
            std::make_shared<Picture>(pictureOf(top.section("picture", {"width", "height", "pixels"})));
    if (top.has("bookmark")) {
        const Section mark = top.section("bookmark", {"step", "position", "settings"});
        lesson.bookmark = {mark.whole("step", 1, int(lesson.steps.size())) - 1,
                           mark.whole("position", 0, std::numeric_limits<int>::max()), mark.settings()};
    }
    return lesson;
}

void writeLessonFile(const std::string& path, const LessonFile& lesson) {
    const auto text = &QString::fromStdString;
    QJsonArray steps;
    for (const LessonStep& step : lesson.steps)
        steps.append(
            QJsonObject{{"title", text(step.title)}, {"text", text(step.text)}, {"settings", jsonOf(step.settings)}});
    QJsonObject top{{"format", formatName},
                    {"version", formatVersion},
                    {"kind", text(lesson.kind)},
                    {"title", text(lesson.title)},
                    {"summary", text(lesson.summary)},
                    {"steps", steps},
                    {"try", text(lesson.challenge)},
                    {"settings", jsonOf(lesson.start.settings)},
                    {"seed", lesson.start.seed}};
    if (lesson.start.points) {
        QJsonArray points;
        for (const Point& point : *lesson.start.points)
            points.append(QJsonArray{point.x, point.y, point.label});
        top["points"] = points;
    }
    if (const auto& picture = lesson.start.picture)
        top["picture"] = QJsonObject{{"width", picture->width},
                                     {"height", picture->height},
                                     {"pixels", QString(QByteArrayView(picture->pixels).toByteArray().toBase64())}};
    if (const auto& mark = lesson.bookmark)
        top["bookmark"] =
            QJsonObject{{"step", mark->step + 1}, {"position", mark->position}, {"settings", jsonOf(mark->settings)}};
    saveDocument(path, QJsonDocument(top).toJson(), isLessonFile(path));
}

Picture readPicture(const std::string& path) {
    const File file = File::open(path);
    QImageReader reader(QString::fromStdString(path));
    reader.setAutoTransform(true);
    const QImage image = reader.read();
    if (image.isNull())
        file.fail("it cannot be read as an image: ", reader.errorString().toStdString(), '.');
    const QSize size =
        image.size().boundedTo(image.size().scaled(mostPictureSide, mostPictureSide, Qt::KeepAspectRatio));
    if (std::min(size.width(), size.height()) < leastPictureSide)
        file.fail("at ", image.width(), " x ", image.height(),
                  " pixels it is too small or too thin to cut patches from.");
    Picture picture{size.width(), size.height(), std::vector<std::uint8_t>(size_t(size.width()) * size.height())};
    writePixels(image, {size.width(), size.height()}, picture.pixels.data());
    return picture;
}

} // namespace hebb
