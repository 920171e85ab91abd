#include "core/io/store/study_file.h"

#include "core/io/files/file.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

static void registerStudies() {
    Q_INIT_RESOURCE(studies);
}

namespace hebb {
namespace {

constexpr size_t mostStudyBytes = 1 << 20;
constexpr int searchDepth = 3;

std::string textOf(const QJsonValue& value) {
    return value.isDouble() ? exactNumber(value.toDouble()) : value.toVariant().toString().toStdString();
}

OptionValues optionsOf(const QJsonObject& object, OptionValues values = {}) {
    const QJsonObject options = object["options"].toObject();
    for (auto entry = options.begin(); entry != options.end(); ++entry)
        values[entry.key().toStdString()] = textOf(entry.value());
    return values;
}

StudyPart partOf(const QJsonObject& object, const OptionValues& shared, const File& file) {
    StudyPart part{
        .name = textOf(object["name"]), .testFile = textOf(object["test"]), .options = optionsOf(object, shared)};
    for (const QJsonValue pattern : object["files"].toArray())
        part.files.push_back(textOf(pattern));
    for (const QJsonValue row : object["rows"].toArray())
        part.rows.push_back({textOf(row["curve"]), row["nodes"].toInt()});
    if (part.name.empty() || part.files.empty())
        file.fail("each part needs a \"name\" and a list of \"files\".");
    try {
        (void)settingsOf(part, {});
    } catch (const UsageError& error) {
        file.fail("part ", part.name, ": ", error.what());
    }
    return part;
}

Study readStudy(const QString& path) {
    const File file = File::open(path.toStdString());
    if (file.size() > mostStudyBytes)
        file.fail("a study's description may be up to ", byteCount(mostStudyBytes), ".");
    const QByteArray bytes = QByteArray::fromStdString(file.head(file.size()));
    QJsonParseError error;
    const QJsonObject object = QJsonDocument::fromJson(bytes, &error).object();
    if (error.error != QJsonParseError::NoError)
        file.failAt(int(bytes.left(error.offset).count('\n')) + 1, error.errorString().toStdString(), ".");
    const QString stage = object["stage"].toString("sweep");
    Study study{.name = QFileInfo(path).completeBaseName().toStdString(),
                .title = textOf(object["title"]),
                .stages = {.sweep = stage == "sweep", .prune = stage == "prune"}};
    for (const QJsonValue part : object["parts"].toArray())
        study.parts.push_back(partOf(part.toObject(), optionsOf(object), file));
    if (study.parts.empty() || !(study.stages.sweep || study.stages.prune))
        file.fail(R"(a study needs a list of "parts", and its "stage" is sweep or prune.)");
    return study;
}

/// Level by level, so that of two equal names the shallower comes first.
QFileInfoList entriesBelow(const QFileInfo& top, const Control& control) {
    QFileInfoList entries{top};
    qsizetype next = 0;
    for (int level = 0; level < searchDepth; ++level)
        for (const qsizetype end = entries.size(); next < end; ++next) {
            control.poll();
            if (entries[next].isDir())
                entries +=
                    QDir(entries[next].filePath()).entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name);
        }
    return entries;
}

std::string sourceOf(const StudyPart& part, const QFileInfoList& entries) {
    for (const std::string& pattern : part.files) {
        const auto wildcard = QRegularExpression::fromWildcard(QString::fromStdString(pattern), Qt::CaseInsensitive);
        for (const QFileInfo& entry : entries)
            if (wildcard.match(entry.fileName()).hasMatch() &&
                (part.testFile.empty() || entry.dir().exists(QString::fromStdString(part.testFile))))
                return entry.filePath().toStdString();
    }
    return {};
}

} // namespace

const std::vector<Study>& readyStudies() {
    static const std::vector<Study> studies = [] {
        registerStudies();
        std::vector<Study> all;
        for (const QFileInfo& entry : QDir(":/studies").entryInfoList(QDir::Files, QDir::Name))
            all.push_back(readStudy(entry.filePath()));
        return all;
    }();
    return studies;
}

Study findStudy(const std::string& name) {
    if (name.ends_with(".json"))
        return readStudy(QString::fromStdString(name));
    std::vector<std::string> names;
    for (const Study& study : readyStudies()) {
        if (study.name == name)
            return study;
        names.push_back(study.name);
    }
    throw UsageError(concat("There is no study \"", name, "\". Name a .json file, or one of ", joinList(names), "."));
}

Study locateData(Study study, const std::string& folder, const Control& control) {
    const QFileInfo top(QDir(QString::fromStdString(folder)).absolutePath());
    if (folder.empty() || !top.isDir())
        throw InputError(concat("\"", folder, "\" is not a folder."));
    const QFileInfoList entries = entriesBelow(top, control);
    for (StudyPart& part : study.parts)
        part.source = sourceOf(part, entries);
    return study;
}

} // namespace hebb
