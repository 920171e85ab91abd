#include "ui/lessons/text/paragraphs.h"

#include "ui/lessons/text/maths.h"

#include <QObject>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextList>

#include <algorithm>

namespace hebb {
namespace {

constexpr int deepestIndent = 4;
// While Markdown is read, formula n is the character firstFormula + n, of the private use area.
constexpr char16_t firstFormula = 0xE000;

struct Source {
    QString text;
    bool display = false;
};

/// Takes the formulas out. As in Pandoc, "$5 or $6" is none: no space lies just inside the signs, and no digit follows.
QString withoutFormulas(QString markup, std::vector<Source>& formulas) {
    static const QRegularExpression reserved(R"([\x{E000}-\x{F8FF}\x{FFFC}])");
    static const QRegularExpression piece(
        R"(\\.|`[^`]*+`|!(?=\[)|\$\$((?:\\.|[^\\$])++)\$\$|\$(?!\s)((?:\\.|[^\\$`])++)(?<![^\\]\s)\$(?!\d))",
        QRegularExpression::DotMatchesEverythingOption);
    markup.remove(reserved);
    QString rest;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : piece.globalMatch(markup)) {
        rest += markup.mid(done, match.capturedStart() - done);
        done = match.capturedEnd();
        if (match.lastCapturedIndex() > 0) {
            rest += QChar(char16_t(firstFormula + formulas.size()));
            formulas.push_back({match.captured(match.lastCapturedIndex()), match.lastCapturedIndex() == 1});
        } else if (match.captured() != "!") { // Without its "!", an image is a link, whose words are kept.
            rest += match.captured();
        }
    }
    return rest + markup.mid(done);
}

Paragraph startOf(const QTextBlock& block) {
    const QTextList* list = block.textList();
    if (list == nullptr)
        return {.indent = std::min(deepestIndent, block.blockFormat().intProperty(QTextFormat::BlockQuoteLevel))};
    const bool numbered = list->format().style() == QTextListFormat::ListDecimal;
    return {.bullet = numbered ? list->itemText(block) : "•",
            .indent = std::min(deepestIndent, list->format().indent())};
}

} // namespace

std::vector<Paragraph> paragraphsOf(const QString& markup) {
    std::vector<Source> formulas;
    QTextDocument document;
    document.setMarkdown(withoutFormulas(markup.left(longestLessonText), formulas), QTextDocument::MarkdownNoHTML);
    std::vector<Paragraph> paragraphs;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        paragraphs.push_back(startOf(block));
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            const QTextCharFormat format = part.fragment().charFormat();
            const Paragraph::Run style{.bold = format.fontWeight() > QFont::Medium,
                                       .italic = format.fontItalic() || (format.fontUnderline() && !format.isAnchor()),
                                       .code =
                                           format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies)};
            bool begun = false;
            const QString text = part.fragment().text().remove(QChar::ObjectReplacementCharacter);
            for (const QChar letter : text) {
                std::vector<Paragraph::Run>& runs = paragraphs.back().runs;
                const auto number = size_t(letter.unicode() - firstFormula);
                if (number >= formulas.size()) {
                    if (!begun)
                        runs.push_back(style);
                    runs.back().text += letter;
                } else if (const Paragraph::Run formula{formulas[number].text, true}; formulas[number].display) {
                    paragraphs.push_back({.runs = {formula}, .display = true});
                    paragraphs.emplace_back();
                } else {
                    runs.push_back(formula);
                }
                begun = number >= formulas.size();
            }
        }
    }
    std::erase_if(paragraphs, [](const Paragraph& paragraph) {
        return std::ranges::all_of(paragraph.runs, [](const auto& run) { return run.text.trimmed().isEmpty(); });
    });
    return paragraphs;
}

QString mathsErrorIn(const QString& markup) {
    std::vector<Source> formulas;
    (void)withoutFormulas(markup.left(longestLessonText), formulas);
    for (const Source& formula : formulas)
        if (const QString error = typeset(formula.text).error; !error.isEmpty())
            return QObject::tr("In $%1$, %2.").arg(formula.text.simplified().left(40), error);
    return {};
}

} // namespace hebb
