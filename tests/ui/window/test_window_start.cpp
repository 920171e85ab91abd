#include "ui/document/document.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/material/lesson_file.h"
#include "ui/window/main_window.h"

#include <QAction>
#include <QMessageBox>
#include <QSettings>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QTemporaryDir>
#include <QTest>

using namespace hebb;

namespace {

struct Start {
    Document document;
    MainWindow window{document};
    QTabWidget& pages = *window.findChild<QTabWidget*>("pages");
    QSplitter& body = *qobject_cast<QSplitter*>(pages.parentWidget());

    explicit Start(bool withPage = true) {
        window.rememberLayout(withPage);
        window.show();
        QVERIFY(QTest::qWaitForWindowExposed(&window));
    }

    void turnTo(int page) {
        auto* tabs = window.findChild<QTabBar*>("pageTabs");
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(page).center());
    }
    [[nodiscard]] int sideWidth() const { return body.sizes().front(); }
    [[nodiscard]] QString pageName() const { return pages.tabText(pages.currentIndex()).remove('&'); }
};

} // namespace

class TestWindowStart : public QObject {
    Q_OBJECT
    QTemporaryDir m_folder;

private slots:
    void otherDataGetsAutoUnlessTheUserHasChosen() {
        for (const bool chosen : {false, true}) {
            Document document;
            if (chosen)
                document.editOption("method", "elm");
            for (const std::string source : {"sample:mnist", "sample:iris"}) {
                document.openData(source);
                QTRY_VERIFY_WITH_TIMEOUT(document.data() && document.settings().source == source, 60000);
                QCOMPARE(document.settings().model.method, chosen                    ? Method::Elm
                                                           : source == "sample:iris" ? Method::Auto
                                                                                     : Method::Pslelm);
            }
        }
    }

    void initTestCase() {
        QCoreApplication::setOrganizationName("Tests");
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_folder.path());
    }

    void init() { QSettings().clear(); }

    void theLayoutIsAsItWasLeft() {
        int usualWidth = 0;
        QSize size;
        {
            Start first;
            first.window.resize(1280, 650);
            size = first.window.size();
            usualWidth = first.sideWidth();
            QWidget* handle = first.body.handle(1);
            QTest::mousePress(handle, Qt::LeftButton, {}, {1, 50});
            QTest::mouseMove(handle, {-usualWidth, 50});
            QTest::mouseRelease(handle, Qt::LeftButton, {}, {1, 50});
            QCOMPARE(first.sideWidth(), 0);
            first.turnTo(4); // Here the side is hidden, which must not lose its width.
            QVERIFY(first.window.close());
        }
        {
            Start second;
            QCOMPARE(second.window.height(), size.height());
            QCOMPARE(second.pageName(), "Lessons");
            second.window.resize(size); // Later versions of Qt fit a restored window to the small test screen.
            second.turnTo(2);
            QCoreApplication::processEvents();
            QCOMPARE(second.sideWidth(), 0);
            for (QAction* action : second.window.findChildren<QAction*>())
                if (action->text() == "Reset &Panels")
                    action->trigger();
            QCOMPARE(second.sideWidth(), usualWidth);
            QVERIFY(second.window.close());
        }
        const Start withFile(false);
        QCOMPARE(withFile.pageName(), "Learn");
        QCOMPARE_GT(withFile.sideWidth(), 0);
    }

    void damagedSettingsGiveTheUsualLayout() {
        for (const char* key : {"window/geometry", "window/splitters"})
            QSettings().setValue(key, "nonsense");
        QSettings().setValue("window/page", 99);
        const Start start;
        QVERIFY(start.window.isMaximized()); // The usual size is more than the test screen has.
        QCOMPARE(start.pageName(), "Learn");
    }

    void aLessonFileOpensAsALesson() {
        for (const char* name : {"week 3.hblesson", "week3.JSON"}) {
            const std::string path = m_folder.filePath(name).toStdString();
            writeLessonFile(path, loadLesson("elm"));
            Start start(false);
            QVERIFY(start.window.openOwnFile(path));
            QCOMPARE(start.pageName(), "Lessons");
            QVERIFY(start.window.findChild<QMessageBox*>() == nullptr);
        }
        Start start(false);
        QVERIFY(!start.window.openOwnFile(":/studies/ips-table-1.json"));
        QVERIFY(!start.window.openOwnFile("sample:iris"));
        QVERIFY(start.window.openOwnFile(m_folder.filePath("absent.hblesson").toStdString()));
        QVERIFY(start.window.findChild<QMessageBox*>()->text().contains("absent.hblesson"));
    }
};

QTEST_MAIN(TestWindowStart)
#include "test_window_start.moc"
