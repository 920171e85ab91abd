#include "core/io/store/project_file.h"

#include "core/io/files/atomic_file.h"
#include "core/io/store/json.h"
#include "core/io/store/package.h"
#include "core/io/store/project_data.h"

#include <QFileInfo>
#include <QJsonArray>

namespace hebb {
namespace {

constexpr Index storedFrameBytes = Index(16) << 20;

PackageFormat projectFormat() {
    return {"project", 2, "The window saves one, and so do the commands train, sweep and prune."};
}

QDir folderOf(const std::string& path) {
    return QFileInfo(QString::fromStdString(path)).absoluteDir();
}

/// Leaves a checksum in place of the data that can be read again.
void detachData(Project& project, const Control& control) {
    std::map<std::shared_ptr<const Dataset>, Checksum> known;
    changeDataLinks(project, [&](const DataLink& link) {
        if (!link.data)
            return;
        if (!known.contains(link.data))
            known[link.data] = checksumOf(*link.data, control);
        link.checksum = known[link.data];
        if (!link.settings.source.empty())
            link.data.reset();
    });
}

/// In version 1 the chart edits were the project's, and held for all its runs.
QJsonObject withEditsInRuns(QJsonObject manifest) {
    const QJsonValue edits = manifest.take("chart_edits");
    if (edits.isUndefined() || !manifest["runs"].isArray())
        return manifest;
    QJsonArray runs = manifest["runs"].toArray();
    for (QJsonValueRef entry : runs) {
        QJsonObject run = entry.toObject();
        run["chart_edits"] = edits;
        entry = run;
    }
    manifest["runs"] = runs;
    return manifest;
}

} // namespace

bool isProjectFile(const std::string& path) {
    return namesPackage(path, "project", projectSuffix);
}

void saveProject(Project project, const std::string& path, const Control& control) {
    detachData(project, control);
    forgetOldFrames(project.runs, storedFrameBytes);
    std::vector<File> members;
    const QJsonObject manifest = projectToJson(project, folderOf(path), members, control);
    const std::string bytes = writePackage(projectFormat(), manifest, std::move(members));
    control.poll();
    saveDocument(path, bytes, holdsPackage(path, "project"));
}

Project loadProject(const std::string& path, const Control& control) {
    Project project;
    readPackage(
        projectFormat(), File::open(path),
        [&](const QJsonObject& manifest, const std::vector<File>& members) {
            project = projectFromJson(withEditsInRuns(manifest), folderOf(path), members, control);
        },
        control);
    return project;
}

} // namespace hebb
