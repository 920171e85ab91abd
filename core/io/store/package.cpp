#include "core/io/store/package.h"

#include "core/base/version.h"
#include "core/io/files/archive.h"
#include "core/io/files/atomic_file.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

namespace hebb {
namespace {

QString formatName(const PackageFormat& format) {
    return QString::fromStdString("hebbench-" + format.kind);
}

} // namespace

bool holdsPackage(const std::string& path, std::string_view kind) {
    constexpr int firstNameAt = 30; // The length of a zip's local header.
    QFile file(QString::fromStdString(path));
    const QByteArray head = QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly) ? file.read(64) : QByteArray();
    return head.startsWith("PK\3\4") && head.mid(firstNameAt).startsWith(QByteArrayView(concat(kind, ".json")));
}

bool namesPackage(const std::string& path, std::string_view kind, std::string_view suffix) {
    return QFileInfo(QString::fromStdString(path)).suffix().toLower().toStdString() == suffix ||
           holdsPackage(path, kind);
}

std::string writePackage(const PackageFormat& format, QJsonObject manifest, std::vector<File> members) {
    manifest[u"format"] = formatName(format);
    manifest[u"version"] = format.version;
    manifest[u"program"] = QString::fromStdString(programName());
    // A zip's checksums cover the contents alone, so a damaged name would pass for a member that is absent.
    QJsonArray names;
    for (const File& member : members)
        names.append(QString::fromStdString(member.name()));
    manifest[u"members"] = names;
    members.emplace(members.begin(), format.kind + ".json",
                    QJsonDocument(manifest).toJson(QJsonDocument::Compact).toStdString());
    return writeZip(members, false); // Learned weights hardly compress.
}

void readPackage(const PackageFormat& format, const File& file,
                 const std::function<void(const QJsonObject&, const std::vector<File>&)>& take,
                 const Control& control) {
    if (!file.path().empty())
        noteDocument(file.path());
    const std::vector<File> members = isArchive(file) ? readArchive(file, control) : std::vector<File>();
    const File* text = findMember(members, format.kind + ".json");
    if (text == nullptr)
        file.fail("is not a Hebbench ", format.kind, ". ", format.origin);
    const QJsonObject manifest =
        QJsonDocument::fromJson(QByteArray::fromStdString(std::string(text->bytes()))).object();
    const int version = manifest[u"version"].toInt();
    if (manifest[u"format"] != formatName(format) || version < 1)
        file.fail("is damaged, or is not a Hebbench ", format.kind, ": ", text->name(), " does not name the format.");
    if (version > format.version)
        file.fail("has format version ", version, ", and this Hebbench reads up to version ", format.version,
                  ". Open it with a newer release.");
    try {
        take(manifest, members);
        const QJsonArray names = manifest[u"members"].toArray();
        for (const QJsonValue name : names)
            if (!findMember(members, name.toString().toStdString()))
                throw InputError(name.toString().toStdString() + ": is missing.");
    } catch (const std::runtime_error& fault) { // A bad option is the file's fault too.
        file.fail("cannot be opened: ", fault.what());
    }
}

} // namespace hebb
