#include "core/io/store/package.h"

#include "core/base/version.h"
#include "core/io/files/archive.h"

#include <QJsonDocument>

namespace hebb {
namespace {

QString formatName(const PackageFormat& format) {
    return QString::fromStdString("hebbench-" + format.kind);
}

} // namespace

std::string writePackage(const PackageFormat& format, QJsonObject manifest, std::vector<File> members) {
    manifest[u"format"] = formatName(format);
    manifest[u"version"] = format.version;
    manifest[u"program"] = QString::fromStdString("Hebbench " + programVersion());
    members.emplace(members.begin(), format.kind + ".json",
                    QJsonDocument(manifest).toJson(QJsonDocument::Compact).toStdString());
    return writeZip(members, false); // Learned weights hardly compress.
}

void readPackage(const PackageFormat& format, const File& file,
                 const std::function<void(const QJsonObject&, const std::vector<File>&)>& take,
                 const Control& control) {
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
    } catch (const std::runtime_error& fault) { // A bad option is the file's fault too.
        file.fail("cannot be opened: ", fault.what());
    }
}

} // namespace hebb
