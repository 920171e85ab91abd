#include "core/io/store/project_data.h"

#include "core/io/import/unused_option.h"
#include "core/io/read_dataset.h"
#include "core/io/store/soundness.h"

#include <QCryptographicHash>
#include <QDir>

#include <algorithm>
#include <deque>

namespace hebb {
namespace {

QFileInfo infoOf(const std::string& path) {
    return QFileInfo(QString::fromStdString(path));
}

std::string hashOfRows(const Dataset& data, Index first, Index count, const Control& control) {
    QCryptographicHash hash(QCryptographicHash::Blake2b_256);
    const auto addBytes = [&](const auto* values, Index size) {
        control.poll();
        hash.addData(QByteArrayView(reinterpret_cast<const char*>(values), size * Index(sizeof(*values))));
    };
    const auto add = [&](const auto& values) {
        const Index width = Index(values.size()) / data.rows();
        addBytes(values.data() + first * width, count * width);
    };
    data.forBlocks(int(first), int(first + count), [&](const auto& block) { addBytes(block.data(), block.size()); });
    add(data.labels);
    add(data.targets);
    // In a table without a column of groups, the groups are copied rows, which follow from the values.
    if (data.schema.image || std::ranges::count(data.reading.columns, ColumnRole::Group, &SourceColumn::role) > 0)
        add(data.groups);
    return hash.result().toHex().toStdString();
}

/// One source, read in one way.
struct Found {
    std::string source;
    ReadOptions options;
    std::shared_ptr<const Dataset> data;
    Checksum checksum;
    DataProblem problem;      ///< If there is no data.
    std::string unusedOption; ///< If that is the problem.
};

Found readAgain(Settings settings, const Control& control) {
    Found found{settings.source, settings.read};
    for (const auto& [name, path] : pathsOf(settings))
        if (!infoOf(*path).exists()) {
            found.problem = {*path, concat("The ", name == "test" ? "test " : "", "data ", *path, " is missing.")};
            return found;
        }
    try {
        found.data = std::make_shared<const Dataset>(readDataset(settings.source, settings.read, control));
        found.checksum = checksumOf(*found.data, control);
    } catch (const std::runtime_error& fault) {
        found.problem = {settings.source, concat("The data ", settings.source, " cannot be read: ", fault.what())};
        if (const auto* unused = dynamic_cast<const UnusedOption*>(&fault))
            found.unusedOption = unused->option;
    }
    return found;
}

bool isSame(const DataLink& link, const Found& found) {
    // Settings that were saved before their data had been read have no checksum.
    return found.data && (link.run ? link.checksum == found.checksum && suits(*link.run, *found.data)
                                   : link.checksum == found.checksum || link.checksum.rows.empty());
}

/// The settings that leave the data as it came, without the safe actions that were taken while reading it.
Settings withFindingsUndone(Settings settings, const Dataset& data) {
    for (const Finding& finding : data.findings) {
        if (finding.kind == Finding::Kind::RowCounter) // There may be several.
            settings.read.numeric.push_back(finding.columns.front());
        else if (finding.kind == Finding::Kind::MissingCode || finding.kind == Finding::Kind::RepeatedId)
            settings.read = withOptions(readOptionTable(), finding.undo, settings.read);
    }
    return settings;
}

DataProblem changeOf(const DataLink& link, const Found& found) {
    const bool test = !found.options.test.empty() && link.checksum.rows == found.checksum.rows &&
                      link.checksum.testRows != found.checksum.testRows;
    const std::string& path = test ? found.options.test : found.source;
    if (link.otherRelease)
        return {path,
                concat("The ", test ? "test " : "", "data ", path,
                       " reads differently than in the release that made the project: this release reads it in another "
                       "way, or it has changed."),
                true};
    return {path, concat("The ", test ? "test " : "", "data ", path, " has changed since the project used it.")};
}

} // namespace

Checksum checksumOf(const Dataset& data, const Control& control) {
    const int firstTest = data.rows() - data.testRows;
    return {data.rows() > 0 ? hashOfRows(data, 0, firstTest, control) : "",
            data.testRows > 0 ? hashOfRows(data, firstTest, data.testRows, control) : ""};
}

std::map<std::string, std::string*> pathsOf(Settings& settings) {
    std::map<std::string, std::string*> paths{{"source", &settings.source}, {"test", &settings.read.test}};
    std::erase_if(paths, [](const auto& each) { return each.second->empty() || each.second->starts_with("sample:"); });
    // Otherwise it names an array, or a file beside the source.
    if (const QFileInfo labels = infoOf(settings.read.labels);
        !settings.read.labels.empty() && (labels.isAbsolute() || labels.isFile()))
        paths["labels"] = &settings.read.labels;
    return paths;
}

void changeDataLinks(Project& project, const std::function<void(const DataLink&)>& change) {
    change({project.settings, project.data, project.checksum, project.program != programName()});
    for (RunPointer& entry : project.runs) {
        Run run = *entry;
        change({run.result.settings, run.data, run.checksum, run.version != programVersion(), &run.result});
        entry = std::make_shared<const Run>(std::move(run));
    }
}

std::vector<DataProblem> findData(Project& project, const Control& control) {
    std::deque<Found> known;
    const auto read = [&](const Settings& settings) {
        const auto found = std::ranges::find_if(known, [&settings](const Found& each) {
            return each.source == settings.source && each.options == settings.read;
        });
        return found != known.end() ? &*found : &known.emplace_back(readAgain(settings, control));
    };
    std::vector<DataProblem> problems;
    changeDataLinks(project, [&](const DataLink& link) {
        if (link.data || link.settings.source.empty())
            return;
        const Found* found = read(link.settings);
        // An earlier release passed over the options that had no effect.
        while (link.otherRelease && !found->unusedOption.empty()) {
            const Option<ReadOptions>& unused = findOption(readOptionTable(), found->unusedOption);
            unused.set(link.settings.read, unused.get({}));
            found = read(link.settings);
        }
        // Dates once gave no further inputs.
        if (found->data && !isSame(link, *found) && found->data->reading.settings.contains("date-parts")) {
            Settings plain = link.settings;
            plain.read.dateParts = false;
            if (const Found* asThen = read(plain); isSame(link, *asThen) || (link.otherRelease && link.run)) {
                link.settings.read = plain.read;
                found = asThen;
            }
        }
        // Its runs may also have had a row counter, a code or an id as an input. New runs will not.
        if (link.otherRelease && link.run && found->data && !isSame(link, *found))
            if (const Found* asThen = read(withFindingsUndone(link.settings, *found->data)); isSame(link, *asThen)) {
                link.settings.read = asThen->options;
                found = asThen;
            }
        const bool same = isSame(link, *found);
        if (same || !link.run)
            link.data = found->data;
        if (same)
            return;
        const DataProblem problem = found->data ? changeOf(link, *found) : found->problem;
        if (std::ranges::find(problems, problem) == problems.end())
            problems.push_back(problem);
    });
    return problems;
}

void relocateData(Project& project, const std::string& from, const std::string& to) {
    changeDataLinks(project, [&](const DataLink& link) {
        // A run that has its data stays with it: only older runs may need the file as it was.
        if (link.run && link.data)
            return;
        for (const auto& [name, path] : pathsOf(link.settings)) {
            const QFileInfo file = infoOf(*path);
            const QFileInfo beside(infoOf(to).dir(), infoOf(from).dir().relativeFilePath(file.absoluteFilePath()));
            if (*path != from && (file.exists() || !beside.exists()))
                continue;
            *path = *path == from ? to : beside.absoluteFilePath().toStdString();
            link.data.reset();
        }
    });
}

} // namespace hebb
