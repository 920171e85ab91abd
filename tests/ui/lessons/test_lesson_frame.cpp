// What all lessons share: transport, files, exports and presenting.
#include "core/data/dataset.h"
#include "core/io/files/atomic_file.h"
#include "tests/ui/lessons/lesson_driver.h"
#include "ui/charts/export/animation.h"
#include "ui/charts/export/chart_export.h"
#include "ui/document/document.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/files_menu.h"
#include "ui/lessons/text/paragraphs.h"
#include "ui/widgets/export_dialog.h"
#include "ui/widgets/node_inspector.h"
#include "ui/window/main_window.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QImageReader>
#include <QMessageBox>
#include <QTabWidget>
#include <QTemporaryDir>

namespace hebb {
namespace {

/// Every number in every view.
QByteArray contents(const LessonDriver& lesson) {
    QByteArray all;
    for (const LessonView& view : lesson.player().scene().views)
        all += chartCsv(view.chart);
    return all;
}

void pick(const QWidget& owner, const QString& action) {
    FilesMenu& menu = *owner.findChild<FilesMenu*>();
    menu.popup({});
    QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(menu.findChild<QAction*>(action)).center());
}

} // namespace

class TestLessonFrame : public QObject {
    Q_OBJECT
    QTemporaryDir m_folder;

    QString written(const QByteArray& bytes) {
        QString path = m_folder.filePath("mine.json");
        QFile::remove(path); // A file that has been read is never replaced.
        writeFileAtomically(path, bytes);
        return path;
    }

private slots:
    void cleanupTestCase() { JobRunner::waitForAll(); }

    void buildsNothingUntilShownAndRestsWhenHidden() {
        LessonsPage page;
        QVERIFY(page.findChildren<QWidget*>().isEmpty());
        page.show();
        LessonPlayer& player = page.findChild<LessonFrame*>()->player();
        for (size_t index = 0; index < player.answers().questions().size(); ++index)
            player.answers().set(index, {"1", true});
        player.setPlaying(true);
        QTRY_VERIFY_WITH_TIMEOUT(player.lesson() && player.lesson()->position() > 0, 60'000);
        page.hide();
        QTRY_VERIFY(!player.busy());
        const int position = player.lesson()->position();
        QTest::qWait(150);
        QCOMPARE(player.lesson()->position(), position);
    }

    void rewindsSavesAndAnimates_data() {
        QTest::addColumn<QString>("name");
        for (const LessonKind& kind : lessonKinds())
            QTest::newRow(kind.name.c_str()) << QString::fromStdString(kind.name);
    }
    void rewindsSavesAndAnimates() {
        QFETCH(QString, name);
        const LessonDriver lesson(name);
        QVERIFY(lesson.page.minimumSizeHint().width() <= 1280 && lesson.page.minimumSizeHint().height() <= 660);
        lesson.rewind();
        const QByteArray start = contents(lesson);
        lesson.press(Qt::Key_S, 3);
        QCOMPARE(lesson.position(), 3);
        const QByteArray afterThree = contents(lesson);
        QVERIFY(afterThree != start);
        const QString path = m_folder.filePath(name + ".json");
        lesson.frame().files().saveLesson(path);

        const Animation animation = animationOf(*lesson.player().lesson());
        lesson.press(Qt::Key_R);
        QCOMPARE(contents(lesson), start);
        QCOMPARE(animation.places.back(), lesson.player().scene().views.back().place);
        QCOMPARE(chartCsv(animation.frame(0, {})), chartCsv(chartOf(lesson.player().scene())));
        lesson.press(Qt::Key_N);
        QVERIFY(contents(lesson) != start);

        QVERIFY(lesson.frame().files().openLesson(path));
        lesson.player().setPlaying(false);
        lesson.settle();
        QCOMPARE(lesson.position(), 3);
        QCOMPARE(contents(lesson), afterThree);
    }

    void paintedPointsAreSavedAndSent() {
        const LessonDriver lesson("elm");
        lesson.rewind();
        lesson.choose("data", "rings");
        lesson.drag("elm-fit", {{-2, 2}, {-1, 2}});
        const PointList painted = lesson.player().lesson()->points();
        QCOMPARE_GT(painted.size(), size_t(310));
        lesson.choose("data", "moons");
        QVERIFY(!lesson.player().state().points);
        lesson.choose("data", "rings");
        QVERIFY(lesson.player().state().points == painted);
        QVERIFY(lesson.page.hasUnsavedWork());
        const QString path = m_folder.filePath("painted.json");
        lesson.frame().files().saveLesson(path);
        QVERIFY(!lesson.page.hasUnsavedWork());
        QVERIFY(loadLesson(path.toStdString()).demonstrationAt(0).start.points == painted);

        std::shared_ptr<const Dataset> sent;
        connect(&lesson.page, &LessonsPage::datasetSent,
                [&sent](std::shared_ptr<const Dataset> data) { sent = std::move(data); });
        pick(lesson.page, "sendPoints");
        QVERIFY(sent);
        QCOMPARE(size_t(sent->rows()), painted.size());
        QCOMPARE(sent->value(sent->rows() - 1, 1), painted.back().y);
        pick(lesson.page, "dropPoints");
        lesson.settle();
        QCOMPARE(lesson.player().lesson()->points().size(), size_t(300));
    }

    void theWindowTakesALessonsPointsAndInspectsTheirNodes() {
        Document document;
        MainWindow window(document);
        window.showLesson("elm");
        window.show();
        QVERIFY(!window.findChild<QWidget*>("run")->isVisible());
        QTRY_VERIFY_WITH_TIMEOUT(window.findChild<LessonFrame*>()->player().lesson(), 60'000);
        pick(window, "sendPoints");
        QVERIFY(window.findChild<QWidget*>("run")->isVisible());
        QCOMPARE(document.data()->rows(), 300);

        document.setSlowness(0);
        document.editOption("nodes", "20");
        document.startRun({.fit = true});
        auto* card = window.findChild<QWidget*>("plasticityCard");
        window.findChild<QTabWidget*>("pages")->setCurrentIndex(1);
        QTRY_COMPARE_WITH_TIMEOUT(document.runs().size(), size_t(1), 60'000);
        auto* histograms = card->findChild<ChartView*>();
        QTest::mouseClick(histograms, Qt::LeftButton, {},
                          histograms->chartLayout().panels.at(4).area.center().toPoint());
        QVERIFY(window.findChild<NodeInspector*>());
        QTRY_COMPARE(window.findChild<NodeInspector*>()->findChild<ChartView*>()->spec().title, "Node 3 of layer 1");
    }

    void learnsFromTheUsersPhotograph() {
        QImage stripes(900, 600, QImage::Format_RGB32);
        for (int y = 0; y < stripes.height(); ++y)
            for (int x = 0; x < stripes.width(); ++x)
                stripes.setPixel(x, y, x % 30 < 15 ? 0xff000000 : 0xffffffff);
        QVERIFY(stripes.save(m_folder.filePath("stripes.png")));
        const LessonDriver lesson("filters");
        lesson.frame().files().usePhotograph(m_folder.filePath("stripes.png"));
        QTRY_COMPARE(lesson.find<QComboBox>("knob-images")->currentText(), "your own");
        lesson.rewind();
        lesson.press(Qt::Key_E, 2);
        const std::vector<float> filters = lesson.panel<Tiles>("lesson-filters").pixels;
        for (size_t pixel = 8; pixel < 64; ++pixel) // Upright stripes give a filter whose rows are alike.
            QCOMPARE_LT(std::abs(filters[pixel] - filters[pixel % 8]), 0.01F);

        const QString path = m_folder.filePath("photograph.json");
        lesson.frame().files().saveLesson(path);
        QCOMPARE(loadLesson(path.toStdString()).demonstrationAt(0).start.picture->pixels,
                 lesson.player().state().picture->pixels);
        lesson.frame().files().usePhotograph(path);
        QTRY_VERIFY(lesson.page.findChild<QMessageBox*>());
        QVERIFY(lesson.find<QMessageBox>()->text().startsWith("photograph.json: it cannot be read as an image"));
    }

    void exportsFiguresAndAnimations() {
        const LessonDriver lesson("pruning");
        lesson.rewind();
        lesson.slide("keep", Qt::Key_Right, 16);
        exportAnimation(animationOf(*lesson.player().lesson()), m_folder.filePath("pruning.gif"));
        QCOMPARE(QImageReader(m_folder.filePath("pruning.gif")).imageCount(), 5);
        pick(lesson.page, "exportFigures");
        lesson.find<ExportDialog>()->exportAllTo(m_folder.filePath("figures"));
        QTRY_COMPARE_WITH_TIMEOUT(QDir(m_folder.filePath("figures")).entryList({"pruning-*"}).size(), 3, 60'000);
    }

    void presentsAndComesBack() {
        const LessonDriver lesson("hebb", {800, 600});
        lesson.rewind();
        const auto textSize = [&] { return lesson.find<ChartView>("hebb-cloud")->fontInfo().pixelSize(); };
        const int usual = textSize();
        lesson.press(Qt::Key_P);
        QVERIFY(lesson.frame().isFullScreen());
        QTRY_COMPARE(QApplication::activeWindow(), &lesson.frame());
        lesson.press(Qt::Key_S);
        QCOMPARE(lesson.position(), 1);
        auto* list = lesson.find<QComboBox>("knob-rule");
        list->showPopup();
        QTest::keyClick(list->view(), Qt::Key_Escape);
        QTRY_VERIFY(!list->view()->isVisible());
        QVERIFY(lesson.frame().isFullScreen());
        lesson.frame().activateWindow();
        QTRY_COMPARE(QApplication::activeWindow(), &lesson.frame());
        lesson.frame().resize(1920, 1080);
        QTRY_VERIFY(textSize() >= 24); // Legible in a hall, whatever the theme's own size.
        lesson.press(Qt::Key_Escape);
        QVERIFY(!lesson.frame().isWindow());
        QTRY_COMPARE(lesson.frame().geometry(), lesson.page.rect());
        QCOMPARE(textSize(), usual);
    }

    void aLecturersTextStaysText() {
        const LessonDriver lesson(
            written("\xEF\xBB\xBF"
                    R"({"format": "hebbench-lesson", "version": 1, "kind": "hebb", "title": "<b>Mine",
            "settings": {"rate": 0.1, "nodes": "2"}, "points": [[0, 0], [1, 1], [2, 2], [-1, -1.2]], "try": "<i>x</i>",
            "steps": [{"title": "a<b", "text": "<img src=x> & so on", "settings": {"nodes": 3}}]})"));
        lesson.rewind();
        QCOMPARE(paragraphsOf(lesson.text("stepText")).at(0).runs.at(0).text, "<img src=x> & so on");
        for (const char* label : {"stepTitle", "stepText", "note"})
            QCOMPARE(lesson.find<QLabel>(label)->textFormat(), Qt::PlainText);
        QCOMPARE(lesson.find<QComboBox>("lessonPicker")->placeholderText(), "<b>Mine");
        QCOMPARE(lesson.find<QSlider>("knob-nodes")->value(), 2);
        QCOMPARE(lesson.player().state().settings.at("rate"), "0.1");
        QCOMPARE(lesson.player().lesson()->points().size(), size_t(4));
    }

    void refusesBadFiles_data() {
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const QByteArray& rest, const QString& message) {
            QTest::newRow(name) << R"({"format": "hebbench-lesson", "version": 1, "kind": "hebb", )" + rest + "}"
                                << message;
        };
        const QByteArray steps = R"("steps": [{}], )";
        QTest::newRow("other JSON") << QByteArray("[1]") << "mine.json: this is not a lesson";
        QTest::newRow("newer") << QByteArray(R"({"format": "hebbench-lesson", "version": 3})") << "A newer Hebbench";
        QTest::newRow("huge") << QByteArray(17 << 20, ' ') << "at most";
        QTest::newRow("kind") << QByteArray(R"({"format": "hebbench-lesson", "version": 1, "steps": [{}]})")
                              << "\"kind\" takes one of hebb";
        row("syntax", "\n\n\"steps\": [{}] oops", "mine.json, line 3");
        row("no steps", R"("steps": [])", "\"steps\" must be a list of 1 to");
        row("misspelt key", R"("steps": [{"txet": ""}])", "step 1: \"txet\" is not one of");
        row("misspelt setting", R"("steps": [{"settings": {"rat": 1}}])", "step 1: there is no setting \"rat\"");
        row("range", steps + R"("settings": {"rate": 50})", "mine.json: rate takes a number from 0.001 to 3");
        row("choice", steps + R"("bookmark": {"settings": {"rule": "x"}})", "bookmark: rule takes one of");
        row("answer", R"("steps": [{"questions": [{"type": "choice", "choices": ["a", "b"], "answer": 3}]}])",
            "step 1: question 1: \"answer\" must be a whole number from 1 to 2");
        row("control", R"("steps": [{"controls": ["rat"]}])", "step 1: there is no setting \"rat\"");
        row("stop", R"("steps": [{"stop": 2e9}])", "\"stop\" must be a whole number");
        row("table", steps + R"("table": {"columns": ["a", "b"], "rows": [[1, 2], [1], [1, 2]]})", "for each column");
        row("bookmark", steps + R"("bookmark": {"step": 2})", "from 1 to 1");
        row("seed", steps + R"("seed": 1.5)", "\"seed\" must be a whole number");
        row("point", steps + R"("points": [[0, 0], [9, 0]])", "point 2 is not so");
        row("picture", steps + R"("picture": {"width": 16, "height": 16, "pixels": "AAAA"})", "16 x 16 bytes");
    }
    void refusesBadFiles() {
        QFETCH(QByteArray, json);
        QFETCH(QString, message);
        LessonsPage page;
        QVERIFY(!page.openLesson(written(json)));
        const QString said = page.findChild<QMessageBox*>()->text();
        QVERIFY2(said.contains(message), qPrintable(said));
        QCOMPARE(page.findChild<LessonFrame*>()->player().kind().name, "hebb");
    }
};

} // namespace hebb

QTEST_MAIN(hebb::TestLessonFrame)
#include "test_lesson_frame.moc"
