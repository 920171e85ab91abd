// A lesson is written in the editor, answered, marked and exported, through real events.
#include "tests/app/project_fixtures.h"
#include "tests/ui/lessons/lesson_driver.h"
#include "tests/ui/window/files_by_hand.h"
#include "ui/lessons/answers/answers.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/files_menu.h"
#include "ui/lessons/lesson_picker.h"
#include "ui/theme/theme.h"

#include <QImageReader>
#include <QJsonArray>
#include <QPushButton>
#include <QRegularExpression>
#include <QTabWidget>

namespace hebb {
namespace {

struct User : LessonDriver {
    using LessonDriver::LessonDriver;

    [[nodiscard]] QWidget* control(const QString& name, const QString& question = {}) const {
        return question.isEmpty() ? find<QWidget>(name)
                                  : find<QWidget>("question-" + question)->findChild<QWidget*>(name);
    }
    void click(const QString& name, const QString& question = {}) const {
        QCoreApplication::processEvents();
        QWidget* button = control(name, question);
        QVERIFY2(button->isVisible() && button->isEnabled(), qPrintable(name));
        QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
        QCoreApplication::processEvents();
    }
    void type(const QString& name, const QString& text, const QString& question = {}) const {
        QWidget* field = control(name, question);
        field->setFocus();
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        for (const QChar letter : text)
            letter == '\n' ? QTest::keyClick(field, Qt::Key_Return) : QTest::keyClick(field, letter.toLatin1());
    }
    void turnTo(int tab) const { find<QTabWidget>("lessonForms")->setCurrentIndex(tab); }
    void addQuestion(Question::Type kind, const QString& ask) const {
        find<QPushButton>("addQuestion")->menu()->actions().at(int(kind))->trigger();
        type("askField", ask);
    }
    void choosePath(const QString& path) const {
        typePath(*find<QFileDialog>(), path);
        QTRY_VERIFY(!page.findChild<QFileDialog*>());
    }
    void runToStop() const {
        click("runStep");
        QTRY_VERIFY_WITH_TIMEOUT(player().ended(), 60'000);
    }
};

LessonFile quiz() {
    return {
        .title = "Quiz",
        .demonstrations = {{"hebb"}, {"elm"}},
        .steps = {{.title = "Free"},
                  {.stop = 40,
                   .pace = 100,
                   .hints = false,
                   .controls = std::vector<std::string>{"rate"},
                   .questions = {{Question::Type::Choice, "Which?", true, {"a", "b"}, 2},
                                 {.type = Question::Type::Number, .ask = "How long?", .answer = 1, .tolerance = 0.1},
                                 {.ask = "Why?"}}},
                  {.demonstration = 1, .stop = 2}}};
}

} // namespace

class TestCourse : public QObject {
    Q_OBJECT
    QTemporaryDir m_folder;

    QString saved(const LessonFile& lesson) {
        QString path = m_folder.filePath(QString("%1.hblesson").arg(QTest::currentTestFunction()));
        writeLessonFile(path.toStdString(), lesson);
        return path;
    }

private slots:
    void initTestCase() { // Other tests, which may run at the same time, have the usual settings and drafts.
        QCoreApplication::setOrganizationName("Hebbench tests");
    }
    void init() {
        QSettings().clear();
        QDir(draftsFolder()).removeRecursively();
    }
    void cleanupTestCase() { JobRunner::waitForAll(); }

    void aLessonIsWrittenAnsweredTwiceAndMarked() {
        const QString path = m_folder.filePath("week.hblesson");
        writeBytes(m_folder.filePath("own.csv"), "g,mm\n1000,0.01\n2000,0.03\n3000,0.02\n5000,0.06\n");
        const User user("hebb");
        user.frame().files().run("newLesson");
        user.type("textField", "Watch $\\mathbf{w$.");
        QVERIFY(user.text("editorStatus").contains("a } is missing"));
        user.type("textField", "Watch $\\mathbf{w}$.");
        QCOMPARE(user.text("stepText"), "Watch $\\mathbf{w}$.");
        user.slide("rate", Qt::Key_Home);
        user.frame().files().useTable(m_folder.filePath("own.csv"));
        QTRY_VERIFY(user.player().state().points);
        user.turnTo(1);
        user.type("stopField", "30");
        user.type("paceField", "99");
        user.turnTo(2);
        user.addQuestion(Question::Type::Choice, "Will it grow?");
        QVERIFY(user.text("editorStatus").contains("step 1: question 1: it needs at least two choices"));
        user.type("choicesField", "Yes\nNo");
        QTest::keyClick(user.control("rightChoiceField"), Qt::Key_Down);
        user.click("predictField");
        user.addQuestion(Question::Type::Number, "How long?");
        user.type("answerField", "1.5");
        user.type("toleranceField", "0.25");
        user.addQuestion(Question::Type::Text, "Why?");
        user.click("addStep");
        user.turnTo(1);
        QTest::keyClick(user.control("demonstrationField"), Qt::Key_End);
        user.click("removeStep");
        user.click("undoEdit");
        user.turnTo(3);
        user.type("lessonTitle", "Week 3");
        user.click("saveEdits");
        user.choosePath(path);
        user.click("closeEditor");
        QVERIFY(QDir(draftsFolder()).isEmpty());
        const LessonFile lesson = loadLesson(path.toStdString());
        QCOMPARE(lesson.demonstrations.size(), size_t(2));
        QCOMPARE(stateAt(lesson, 0).points->size(), size_t(4));
        QCOMPARE(*parseNumber(settingsAt(lesson, 0).at("rate")), kindAt(lesson, 0).knob("rate").least);

        QDir(m_folder.path()).mkdir("class");
        for (const QStringList& student :
             {QStringList{"Zed", "choice-1", "1,75", "a, \"b\"\nc"}, QStringList{"=1+1", "choice-2", "1.76", "@x"}}) {
            user.player().answers().clear();
            user.player().goToTextStep(0);
            user.click(student[1], "1.1");
            user.click("commit", "1.1");
            user.runToStop();
            user.type("answer", student[2], "1.2");
            user.type("answer", student[3], "1.3");
            user.click("handIn");
            user.type("studentName", student[0]);
            user.click("save");
            user.choosePath(m_folder.filePath("class/" + student[1]));
            QTRY_VERIFY(!user.page.findChild<QDialog*>());
        }
        user.frame().files().run("markClass");
        user.click("chooseFolder");
        user.choosePath(m_folder.filePath("class"));
        QTRY_VERIFY(user.control("save")->isEnabled());
        user.click("save");
        user.choosePath(m_folder.filePath("class.csv"));
        QCOMPARE(readBytes(m_folder.filePath("class.csv")),
                 "\xEF\xBB\xBFName,Score,Out of,1.1 Will it grow?,1.1 mark,1.2 How long?,1.2 mark,1.3 Why?,File,Notes\n"
                 "'=1+1,0,2,No,0,1.76,0,'@x,choice-2.hbanswers,\n"
                 "Zed,2,2,Yes,1,\"1,75\",1,\"a, \"\"b\"\"\nc\",choice-1.hbanswers,\n");
        QCOMPARE(runProgram({"mark", path, m_folder.filePath("class"), "-o", m_folder.filePath("again.csv")}).status,
                 0);
        QCOMPARE(readBytes(m_folder.filePath("again.csv")), readBytes(m_folder.filePath("class.csv")));
        QVERIFY(LessonPicker().findText("Week 3") > 0);
    }

    void aQuestionsStepIsTheSameForEveryone() {
        const User user(saved(quiz()));
        user.settle();
        QVERIFY(!user.player().running());
        user.press(Qt::Key_N);
        user.drag("hebb-cloud", {{1, 0}, {0, 1}});
        user.press(Qt::Key_PageDown);
        QVERIFY(user.player().state().seed == 1 && !user.player().state().points && !user.player().state().hints);
        for (const Qt::Key key : {Qt::Key_Space, Qt::Key_S, Qt::Key_E})
            user.press(key);
        QCOMPARE(user.position(), 0);
        user.click("choice-1", "2.1");
        user.click("commit", "2.1");
        QCOMPARE(user.text("verdict"), "Now run it, and see.");
        user.runToStop();
        QCOMPARE(user.position(), 40);
        QVERIFY(user.text("verdict").contains("The answer is: b"));
        QVERIFY(!user.control("choice-2", "2.1")->isEnabled());

        user.frame().setPresenting(true);
        QVERIFY(user.control("knob-rate")->isVisible() && !user.control("knob-rule")->isVisible());
        user.frame().setPresenting(false);
        QVERIFY(user.control("knob-rule")->isVisible());
        user.player().goToTextStep(2);
        QCOMPARE(user.player().kind().name, "elm");
        user.player().goToTextStep(0);
        QVERIFY(user.player().state().points); // The painting has waited.
    }

    void answersAndDraftsOutliveTheWindow() {
        const QString path = saved(quiz());
        {
            const User user(path);
            user.press(Qt::Key_PageDown);
            user.type("answer", "half a thought", "2.3");
            user.click("editLesson");
            user.turnTo(2);
            user.addQuestion(Question::Type::Choice, "Unfinished");
            QVERIFY(user.page.hasUnsavedWork());
        }
        LessonsPage page;
        QVERIFY(page.openLesson(path));
        LessonPlayer& player = page.findChild<LessonFrame*>()->player();
        QCOMPARE(player.answers().entry(2).answer, "half a thought");
        QTest::keyClick(page.findChild<LessonPicker*>(), Qt::Key_End);
        QCOMPARE(player.file().steps.at(1).questions.at(3).ask, "Unfinished");
    }

    void markingFollowsAnEditedLessonAndNamesWhatItLeavesOut() {
        const QTemporaryDir folder;
        LessonFile lesson = quiz();
        QDir(folder.path()).mkdir("late");
        writeAnswers(folder.filePath("a.hbanswers"), lesson, "Ann", {"b", "1.1", "so"});
        writeAnswers(folder.filePath("late/a (1).hbanswers.txt"), lesson, "ann ", {"b", "1,000", ""});
        writeBytes(folder.filePath("cut.hbanswers"), readBytes(folder.filePath("a.hbanswers")).left(99));
        writeAnswers(folder.filePath("other.hbanswers"), {.title = "Other"}, "Bo", {});
        std::swap(lesson.steps[1].questions[0], lesson.steps[1].questions[1]);
        lesson.steps[1].questions[2].ask = "Why so?";
        const ClassTable table = markClass(lesson, folder.path());
        QCOMPARE(table.students, 2);
        QVERIFY2(table.csv.find("\nAnn,2,2,1.1,1,b,1,so,") != std::string::npos, table.csv.c_str());
        QVERIFY2(table.csv.find("\nann,1,2,") != std::string::npos, table.csv.c_str());
        for (const char* words : {"cut.hbanswers: it is damaged", "another lesson", "2.3 was worded", "the same name"})
            QVERIFY2(joinList(table.notes).find(words) != std::string::npos, words);
    }

    void editingAStepLeavesTheOthersTheirDataAndSeed() {
        const auto tableOf = [](const char* column) {
            return std::make_shared<LessonTable>(LessonTable{{column, "b"}, {1, 0, -1, 2, 0, -2}});
        };
        const User user(saved({.title = "Tables", .demonstrations = {{"laboratory"}}, .steps = {{}, {}, {}}}));
        user.click("editLesson");
        user.player().setTable(tableOf("first"));
        user.player().goToTextStep(1);
        user.player().setTable(tableOf("second"));
        user.player().goToTextStep(2);
        user.player().newSeed();
        const LessonFile& lesson = user.player().file();
        QCOMPARE(stateAt(lesson, 0).table->columns[0], "first");
        QCOMPARE(stateAt(lesson, 1).table->columns[0], "second");
        QCOMPARE(stateAt(lesson, 0).seed, 1);
        QCOMPARE(stateAt(lesson, 2).seed, 2);
    }

    void aFileKeepsEveryField() {
        LessonFile lesson = quiz();
        lesson.demonstrations[1].start.table =
            std::make_shared<LessonTable>(LessonTable{{"a", "b"}, {1, 0.1234F, -1, 2, 0, 0}});
        const LessonFile read = loadLesson(saved(lesson).toStdString());
        QVERIFY(read.steps == lesson.steps);
        QCOMPARE(read.demonstrations.at(1).start.table->values, lesson.demonstrations[1].start.table->values);
    }

    void aWebPageHoldsALessonsTextAsText() {
        const std::string bait = "</script><img src=x onerror=f()> \"' @SCRIPT@ %1 $\\text{\"><b>}$ ![a](b.png)";
        LessonFile lesson = quiz();
        lesson.steps.resize(2);
        lesson.steps[0] = {.title = bait, .text = bait, .stop = 1};
        lesson.steps[1].stop = 2;
        lesson.title = lesson.steps[1].questions[0].choices[0] = bait;
        QCOMPARE(runProgram({"lessons", saved(lesson), "-o", m_folder.filePath("page.html")}).status, 0);
        const QByteArray html = readBytes(m_folder.filePath("page.html"));
        QVERIFY(html.count("</script>") == 2 && !html.contains("<img") && !html.contains("://"));
        const QByteArray opening = "application/json\">";
        const QByteArray rest = html.mid(html.indexOf(opening) + opening.size());
        const QJsonDocument data = QJsonDocument::fromJson(rest.left(rest.indexOf('<')));
        QCOMPARE(data["title"].toString().toStdString(), bait);
        QCOMPARE(data["steps"][1]["frames"].toArray().size(), 3);
        for (const QJsonValue& fragment : {data["steps"][0]["text"], data["questions"][0]["choices"][0]["html"]}) {
            QStringList tags;
            for (const auto& match : QRegularExpression(R"(<(\w+))").globalMatch(fragment.toString()))
                tags << match.captured(1);
            QCOMPARE(tags, QStringList({"p", "svg", "use"}));
        }
        const QString patch = data["steps"][1]["views"][0]["patches"][0][1].toString();
        QCOMPARE(QImage::fromData(QByteArray::fromBase64(patch.toLatin1())).format(), QImage::Format_Indexed8);
    }

    void aStepIsAnimatedFromTheCommandLine() {
        const QString lesson = saved(quiz());
        const QString gif = m_folder.filePath("step.gif");
        QCOMPARE(runProgram({"lessons", lesson, "--step", "3", "--width", "640", "-o", gif}).status, 0);
        QCOMPARE(QImageReader(gif).size(), QSize(640, 360));
        QCOMPARE(QImageReader(gif).imageCount(), 3); // The start, and two samples to its stop.
        QCOMPARE_NE(runProgram({"lessons", lesson, "--step", "4", "-o", gif}).status, 0);
        QCOMPARE_NE(runProgram({"lessons", lesson, "--step", "2", "-o", m_folder.filePath("a.html")}).status, 0);
    }

    void choicesCanBeSeenInBothThemes() {
        for (const Appearance appearance : {Appearance::Dark, Appearance::Light}) {
            applyTheme(appearance);
            const User student(saved(quiz()));
            student.player().goToTextStep(1);
            QCoreApplication::processEvents();
            const QWidget* button = student.control("choice-1", "2.1");
            const QImage image = button->parentWidget()->grab(button->geometry()).toImage();
            int contrast = 0;
            for (int x = 0; x < image.width(); ++x)
                contrast = std::max(contrast,
                                    std::abs(qGray(image.pixel(x, image.height() / 2)) - qGray(colours().card.rgb())));
            QCOMPARE_GT(contrast, 80);
        }
    }
};

} // namespace hebb

QTEST_MAIN(hebb::TestCourse)
#include "test_course.moc"
