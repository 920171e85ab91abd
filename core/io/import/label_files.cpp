#include "core/io/import/label_files.h"

#include "core/io/files/names.h"
#include "core/io/import/formats.h"
#include "core/io/import/label_table.h"

#include <QDir>
#include <QRegularExpression>

namespace hebb {

std::optional<File> neighbour(const File& file, const QString& name) {
    const QString path = QFileInfo(QString::fromStdString(file.path())).dir().filePath(name);
    return !file.path().empty() && QFileInfo(path).isFile() ? std::optional(File::open(path.toStdString()))
                                                            : std::nullopt;
}

std::optional<File> labelsBeside(const File& file) {
    static const QRegularExpression inputWord(
        QStringLiteral(
            "(?:(?<![a-z])|(?<=train|test|val|valid))(?:x|data|images|features|inputs)(?=[^a-z]|$|tr|te|val)"),
        QRegularExpression::CaseInsensitiveOption);
    const QString own = QFileInfo(QString::fromStdString(file.path())).fileName();
    for (const QRegularExpressionMatch& match : inputWord.globalMatch(own))
        for (const char* word : {"y", "Y", "labels", "Labels", "label", "targets", "target", "t", "T"}) {
            if (isOneOf(word, {"t"}) &&
                !own.contains(u".h", Qt::CaseInsensitive)) // It is hpelm's name. Elsewhere it may be the time.
                continue;
            const QString name =
                QString(own).replace(match.capturedStart(), match.capturedLength(), word).replace("idx3", "idx1");
            // Either of the two may be compressed.
            for (const QString& variant : {name, QFileInfo(name).completeBaseName(), QString(name + ".gz")})
                if (auto found = neighbour(file, variant))
                    return found;
        }
    return std::nullopt;
}

std::optional<File> askedLabels(const File& source, const ReadOptions& options) {
    if (options.labels.empty() || options.labels == "none")
        return std::nullopt;
    const QFileInfo path(QString::fromStdString(options.labels));
    return path.exists() && !path.isDir() ? File::open(options.labels) : neighbour(source, path.filePath());
}

std::optional<File> requiredLabels(const std::optional<File>& found, const ReadOptions& options) {
    return found || options.labels.empty() || options.labels == "none" ? found : File::open(options.labels);
}

Table withLabels(const std::optional<File>& file, const ReadRequest& request,
                 const std::function<Table(const ReadRequest&)>& read) {
    if (!file)
        return read(request);
    ReadRequest inner = request;
    inner.options.labels = "none";
    Table table = read(inner);
    // Only the number of labels shows whether the samples of an array are its columns.
    if (!inner.options.samplesIn && !table.image && table.reading.settings.contains("samples-in")) {
        const Table labels =
            readFile(*file, {{.encoding = inner.options.encoding, .variable = "none", .labels = "none"},
                             request.control.quiet()});
        if (labels.rows() == table.columns() && labels.rows() != std::max(table.rows(), table.rowsInPieces)) {
            inner.options.samplesIn = Along::EachColumn;
            table = read(inner);
        }
    }
    attachLabelTable(table, *file, request);
    return table;
}

std::string arrayName(const File& file) {
    return file.baseName().substr(0, file.baseName().size() - (file.suffix() == "npy" ? 4 : 0));
}

} // namespace hebb
