#include "ui/help/manual.h"

#include <QFile>
#include <QRegularExpression>

#include <algorithm>

namespace hebb {
namespace {

struct Section {
    QString heading;
    QString text; ///< With the heading.
};

/// The first has the page's title.
std::vector<Section> sectionsOf(const QUrl& page) {
    std::vector<Section> sections;
    bool inCode = false;
    for (const QString& line : QString::fromUtf8(manualFile(page)).split('\n')) {
        inCode = inCode != line.startsWith("```");
        if (sections.empty() || (!inCode && line.startsWith('#')))
            sections.push_back({line.section(' ', 1).remove('`').trimmed()});
        sections.back().text += line + ' ';
    }
    return sections;
}

} // namespace

QUrl manualUrl(const QString& path) {
    return {"qrc:/manual/" + path};
}

QByteArray manualFile(const QUrl& url) {
    QFile file(':' + url.path());
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation("[^\\w -]", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

std::vector<ManualPlace> manualContents() {
    static const QRegularExpression link(R"(\]\((docs/[\w-]+\.md)\))");
    const QUrl readme = manualUrl("README.md");
    std::vector<ManualPlace> pages{{QObject::tr("Overview"), readme}};
    const QString table = QString::fromUtf8(manualFile(readme)).section("\n## Manual", 1);
    for (const QRegularExpressionMatch& match : link.globalMatch(table)) {
        const QUrl page = manualUrl(match.captured(1));
        pages.push_back({sectionsOf(page).front().heading, page});
    }
    return pages;
}

std::vector<ManualPlace> searchManual(const QStringList& words) {
    std::vector<ManualPlace> inHeading;
    std::vector<ManualPlace> inText;
    for (const ManualPlace& page : manualContents()) {
        for (const Section& section : sectionsOf(page.url)) {
            const auto foundIn = [](const QString& text) {
                return [&text](const QString& word) { return text.contains(word, Qt::CaseInsensitive); };
            };
            if (!std::ranges::all_of(words, foundIn(section.text)))
                continue;
            ManualPlace place = page;
            place.url.setFragment(anchorOf(section.heading));
            if (section.heading != page.title)
                place.title += ": " + section.heading;
            (std::ranges::any_of(words, foundIn(section.heading)) ? inHeading : inText).push_back(place);
        }
    }
    inHeading.insert(inHeading.end(), inText.begin(), inText.end());
    return inHeading;
}

} // namespace hebb
