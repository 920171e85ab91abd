#include "core/base/version.h"
#include "ui/document/document.h"
#include "ui/help/help_window.h"
#include "ui/help/manual_view.h"
#include "ui/window/main_window.h"

#include <QAction>
#include <QApplication>
#include <QDir>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QTabWidget>
#include <QTest>
#include <QTextBlock>

using namespace hebb;

namespace {

std::vector<QTextFragment> fragmentsOf(const QTextBrowser& view) {
    std::vector<QTextFragment> fragments;
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next())
        for (auto at = block.begin(); !at.atEnd(); ++at)
            fragments.push_back(at.fragment());
    return fragments;
}

struct Help {
    HelpWindow window;
    ManualView& view = *window.findChild<ManualView*>();
    QListWidget& list = *window.findChild<QListWidget*>();

    explicit Help(const QString& page) { window.showPage(page); }

    void clickLink(const QString& target) {
        for (const QTextFragment& fragment : fragmentsOf(view)) {
            if (fragment.charFormat().anchorHref() != target)
                continue;
            QTextCursor cursor(view.document());
            cursor.setPosition(fragment.position() + 2);
            view.setTextCursor(cursor);
            return QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.cursorRect().center());
        }
        QFAIL("There is no such link.");
    }

    /// How far below the top of the view a line starts.
    [[nodiscard]] int depthOf(const QString& line) const {
        QTextBlock block = view.document()->begin();
        while (block.isValid() && block.text() != line)
            block = block.next();
        return block.isValid() ? view.cursorRect(QTextCursor(block)).top() : -1000;
    }
};

} // namespace

class TestHelp : public QObject {
    Q_OBJECT
private slots:
    void f1OpensThePageOfTheCurrentTab() {
        Document document;
        MainWindow window(document);
        window.show();
        auto* pages = window.findChild<QTabWidget*>("pages");
        const QStringList expected{"data.md", "window.md", "comparing.md", "evaluating.md", "lessons.md"};
        QCOMPARE(pages->count(), expected.size());
        for (int page = 0; page < pages->count(); ++page) {
            pages->setCurrentIndex(page);
            window.activateWindow();
            QVERIFY(QTest::qWaitForWindowActive(&window));
            QTest::keyClick(&window, Qt::Key_F1);
            QTRY_VERIFY(qobject_cast<HelpWindow*>(QApplication::activeWindow()));
            auto* view = QApplication::activeWindow()->findChild<ManualView*>();
            QCOMPARE(view->source(), manualUrl("docs/" + expected[page]));
            QTest::keyClick(view, Qt::Key_Escape);
            QVERIFY(!view->isVisible());
        }
    }

    void aboutNamesTheVersionUnderTheIcon() {
        Document document;
        MainWindow window(document);
        for (QAction* action : window.findChildren<QAction*>())
            if (action->text() == "&About Hebbench")
                action->trigger();
        const auto* box = window.findChild<QMessageBox*>();
        QVERIFY(box->text().contains(QString::fromStdString(programVersion())));
        QVERIFY(!box->iconPixmap().isNull());
    }

    void theContentsListEveryPage() {
        QStringList listed;
        for (const ManualPlace& page : manualContents())
            listed.append(page.url.fileName());
        listed.removeFirst();
        listed.sort();
        QCOMPARE(listed, QDir(":/manual/docs").entryList({"*.md"}, QDir::Files, QDir::Name));
    }

    void everyLinkAndImageLeadsSomewhere() {
        Help help("README.md");
        QSet<QUrl> anchors;
        QSet<QUrl> links;
        for (const ManualPlace& page : manualContents()) {
            help.view.setSource(page.url);
            for (const QTextFragment& fragment : fragmentsOf(help.view)) {
                const QTextCharFormat format = fragment.charFormat();
                for (const QString& name : format.anchorNames())
                    anchors.insert(page.url.resolved('#' + name));
                if (!format.anchorHref().isEmpty())
                    links.insert(page.url.resolved(format.anchorHref()));
                if (const QUrl image = page.url.resolved(format.toImageFormat().name()); format.isImageFormat())
                    QVERIFY2(!help.view.loadResource(QTextDocument::ImageResource, image).value<QImage>().isNull(),
                             qPrintable(image.toString()));
            }
        }
        QCOMPARE_GT(links.size(), 15);
        for (const ManualPlace& section : searchManual({"e"}))
            links.insert(section.url);
        for (const QUrl& link : links)
            QVERIFY2(link.scheme() == "https" ||
                         (link.hasFragment() ? anchors.contains(link) : !manualFile(link).isEmpty()),
                     qPrintable(link.toString()));
    }

    void linksLeadToTheirHeadingAndBackAgain() {
        Help help("docs/getting-started.md");
        help.clickLink("figures.md#exporting");
        QCOMPARE(help.list.currentItem()->text(), "Figures and tables");
        QCOMPARE_LT(std::abs(help.depthOf("Exporting")), 30);
        QTest::mouseClick(help.window.findChild<QPushButton*>("manualBack"), Qt::LeftButton);
        QCOMPARE(help.list.currentItem()->text(), "Getting started");

        help.window.showPage("README.md");
        help.clickLink("LICENSE");
        QVERIFY(help.view.toPlainText().contains("Copyright (C) <year>"));
    }

    void searchListsSectionsAndMarksTheWords() {
        Help help("README.md");
        auto* query = help.window.findChild<QLineEdit*>();
        QTest::keyClicks(query, "NADEAU holm");
        QTest::keyClick(query, Qt::Key_Return);
        QCOMPARE(help.list.currentItem()->text(), "Comparing methods: Significance");
        QCOMPARE_LT(std::abs(help.depthOf("Significance")), 30);
        QCOMPARE(help.view.extraSelections().front().cursor.selectedText(), "Nadeau");

        QTest::keyClicks(query, " <b>(*zzz");
        QTest::keyClick(query, Qt::Key_Return);
        QCOMPARE(help.list.item(0)->text(), "Nothing found");
        query->clear();
        QCOMPARE(help.list.currentItem()->text(), "Comparing methods");
        QVERIFY(help.view.extraSelections().isEmpty());
    }
};

QTEST_MAIN(TestHelp)
#include "test_help.moc"
