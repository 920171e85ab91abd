#pragma once

#include <QUrl>

#include <vector>

// The manual is the project's Markdown, compiled in under the paths that it has in the source.
namespace hebb {

struct ManualPlace {
    QString title;
    QUrl url;
};

/// "docs/data.md#tables" as an address among the program's resources.
[[nodiscard]] QUrl manualUrl(const QString& path);
/// Empty if there is no such file.
[[nodiscard]] QByteArray manualFile(const QUrl& url);
/// What follows # in a link to this heading, by GitHub's rule.
[[nodiscard]] QString anchorOf(const QString& heading);

/// The README, then the pages in the order of its table.
[[nodiscard]] std::vector<ManualPlace> manualContents();
/// The sections that hold every one of the words, those with one in their heading first.
[[nodiscard]] std::vector<ManualPlace> searchManual(const QStringList& words);

} // namespace hebb
