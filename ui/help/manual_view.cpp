#include "ui/help/manual_view.h"

#include "ui/help/manual.h"
#include "ui/theme/theme.h"

#include <QImageReader>
#include <QTextBlock>
#include <QTextTable>

namespace hebb {
namespace {

constexpr int imageWidth = 620;
constexpr int pageMargin = 16;

void styleBlock(const QTextBlock& block, const QColor& shade) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    // Not for images, which are tall lines, nor for code, whose shading would have gaps.
    if (!block.text().contains(QChar::ObjectReplacementCharacter) &&
        !format.hasProperty(QTextFormat::BlockCodeLanguage))
        format.setLineHeight(118, QTextBlockFormat::ProportionalHeight);
    if (format.headingLevel() > 0) {
        format.setTopMargin(block.position() == 0 ? 0 : 18);
        format.setBottomMargin(6);
        QTextCharFormat anchor;
        anchor.setAnchor(true);
        anchor.setAnchorNames({anchorOf(block.text())});
        cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(anchor);
    } else if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
        format.setBackground(shade);
        format.setNonBreakableLines(false);
    }
    cursor.setBlockFormat(format);
}

void styleTable(QTextTable& table, const QColor& rule) {
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(1);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setBorderBrush(rule);
    format.setCellSpacing(0);
    format.setCellPadding(6);
    format.setTopMargin(6);
    format.setBottomMargin(6);
    table.setFormat(format);

    // After a block of code, Qt 6.4 starts the first cell with an empty line and forgets that it is a heading.
    QTextCursor corner = table.cellAt(0, 0).firstCursorPosition();
    if (corner.atBlockEnd() && corner != table.cellAt(0, 0).lastCursorPosition())
        corner.deleteChar();
    corner.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    QTextCharFormat heading;
    heading.setFontWeight(QFont::Bold);
    corner.mergeCharFormat(heading);
}

} // namespace

ManualView::ManualView(QWidget* parent) : QTextBrowser(parent) {
    setOpenExternalLinks(true);
    setMinimumWidth(imageWidth + 4 * pageMargin);
    document()->setDocumentMargin(pageMargin);
    connect(this, &QTextBrowser::sourceChanged, this, &ManualView::finishPage);
}

void ManualView::highlight(const QStringList& words) {
    m_words = words;
    markWords();
}

QVariant ManualView::loadResource(int type, const QUrl& url) {
    if (type == QTextDocument::MarkdownResource)
        return QString::fromUtf8(manualFile(url));
    if (type != QTextDocument::ImageResource) // The licence, or an example's source.
        return QString("<pre>" + QString::fromUtf8(manualFile(url)).toHtmlEscaped() + "</pre>");
    QImageReader reader(':' + url.path());
    const int width = qRound(imageWidth * devicePixelRatioF());
    reader.setScaledSize(reader.size().scaled(width, width, Qt::KeepAspectRatio));
    QImage image = reader.read();
    image.setDevicePixelRatio(devicePixelRatioF());
    return image;
}

void ManualView::doSetSource(const QUrl& url, QTextDocument::ResourceType type) {
    QTextBrowser::doSetSource(source().resolved(url), type); // The history would keep a link's relative address.
}

void ManualView::finishPage(const QUrl& url) {
    QTextCursor edit(document());
    edit.beginEditBlock(); // One layout for all the changes.
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        styleBlock(block, palette().color(QPalette::Window));
    for (QTextFrame* frame : document()->rootFrame()->childFrames())
        if (auto* table = qobject_cast<QTextTable*>(frame))
            styleTable(*table, palette().color(QPalette::Mid));
    edit.endEditBlock();
    markWords();
    scrollToAnchor(url.fragment());
}

void ManualView::markWords() {
    QTextCharFormat marked;
    marked.setBackground(colours().star.lighter(150));
    marked.setForeground(Qt::black);
    QList<ExtraSelection> marks;
    for (const QString& word : m_words)
        for (QTextCursor at = document()->find(word); !at.isNull(); at = document()->find(word, at))
            marks.append({at, marked});
    setExtraSelections(marks);
}

} // namespace hebb
