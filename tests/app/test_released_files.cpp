#include "core/io/store/project_data.h"
#include "core/io/store/project_file.h"
#include "tests/app/project_fixtures.h"
#include "ui/lessons/catalogue.h"
#include "ui/results/report/report.h"

#include <QJsonArray>

using namespace hebb;

/// The files in tests/released were written by the releases themselves. Add a folder for each format; never change one.
class TestReleasedFiles : public QObject {
    Q_OBJECT
private:
    static QString released(const QString& name) { return QT_TESTCASE_SOURCEDIR "/released/v1/" + name; }

    static QStringList cellsOf(const QString& csv) { return csv.trimmed().split(QRegularExpression(",|\r?\n")); }

private slots:
    void modelsPredictAsBefore_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::newRow("classes") << QStringList{released("plants.csv"), "--scores"};
        QTest::newRow("conv") << QStringList{released("strokes.csv"), "--scores"};
        QTest::newRow("pruned") << QStringList{released("plants.csv")};
        QTest::newRow("stack") << QStringList{released("plants.csv")};
    }

    void modelsPredictAsBefore() {
        QFETCH(QStringList, arguments);
        const QString name = released(QTest::currentDataTag());
        const QStringList found = cellsOf(runProgram(QStringList{"predict", name + ".hbmodel"} + arguments).output);
        const QStringList expected = cellsOf(readBytes(name + "-expected.csv"));
        QCOMPARE(found.size(), expected.size());
        for (qsizetype index = 0; index < found.size(); ++index) {
            if (const std::optional<double> number = parseNumber(expected[index].toStdString()))
                QCOMPARE_LT(std::abs(found[index].toDouble() - *number), 1e-4 * std::max(1.0, std::abs(*number)));
            else
                QCOMPARE(found[index], expected[index]);
        }
    }

    void projectsOpenWholeAndRunAgain_data() {
        QTest::addColumn<QString>("file");
        for (const char* name : {"classes.hbproj", "pruned.hbproj", "sweep.hbproj"})
            QTest::newRow(name) << released(name);
    }

    void projectsOpenWholeAndRunAgain() {
        QFETCH(QString, file);
        Project project = loadProject(file.toStdString());
        QVERIFY(findData(project).empty());
        QCOMPARE(project.runs.size(), 1U);
        const Run& run = *project.runs.front();
        const Stages& stages = run.result.stages;
        QVERIFY(run.data && run.finished && run.version == "0.1.0");
        QCOMPARE(bool(run.result.fitted), stages.fit);
        QCOMPARE(bool(run.result.sweep), stages.sweep);
        QCOMPARE(run.result.pruned && run.result.trajectory, stages.prune);
        QVERIFY(reportHtml(buildReport(project)).contains("<svg"));

        const QTemporaryDir folder;
        saveProject(project, folder.filePath("again.hbproj").toStdString());
        const Project again = loadProject(folder.filePath("again.hbproj").toStdString());
        QVERIFY(agreementOf(run.result, again.runs.front()->result).identical);
        QCOMPARE(again.runs.front()->version, run.version);

        const Outcome outcome = runProgram({"run", file, "--json"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.messages));
        QCOMPARE(outcome.json().value("runs")[0]["same_release"], false);
    }

    void dataThatReadsDifferentlyIsNoFailure() {
        const QTemporaryDir folder;
        const QString project = folder.filePath("classes.hbproj");
        QVERIFY(QFile::copy(released("classes.hbproj"), project));
        QCOMPARE(runProgram({"run", project}).status, 1); // Data that is missing still is.
        const QByteArray rows = readBytes(released("plants.csv"));
        writeBytes(folder.filePath("plants.csv"), rows.left(rows.indexOf('\n', rows.size() / 2) + 1));
        const Outcome outcome = runProgram({"run", project});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.messages.contains("reads differently"));
        QVERIFY(outcome.output.contains("those of release 0.1.0"));
    }

    void anEarlierReleasesRunGetsTheDataThatItHad() {
        const QTemporaryDir folder;
        Random random(1);
        QString text = "a,n,b,patient,y\n";
        for (int row = 0; row < 60; ++row)
            text += QString("%1,%2,%3,p%4,%5\n")
                        .arg(random.normal())
                        .arg(row)
                        .arg(row % 9 == 0 ? -999 : random.normal())
                        .arg(row % 6)
                        .arg(random.normal());
        writeBytes(folder.filePath("t.csv"), text.toUtf8());
        // That release took these as they came, and passed over options without effect.
        const Settings then = smallSettings(folder.filePath("t.csv"), optionsOf("numeric=n missing=none group=none"));
        const auto data = std::make_shared<const Dataset>(readDataset(then.source, then.read));
        Run run{.number = 1,
                .result = runStages(*data, then, {.stages = {.fit = true}}),
                .finished = true,
                .checksum = checksumOf(*data),
                .version = "0.1.0"};
        run.result.settings.read = {.sheet = "1", .classParts = 2};
        Project project{.settings = run.result.settings,
                        .checksum = run.checksum,
                        .runs = {std::make_shared<const Run>(run)},
                        .program = "Hebbench 0.1.0"};
        const std::vector<DataProblem> problems = findData(project);
        QVERIFY(std::ranges::all_of(problems, &DataProblem::otherRelease));
        QVERIFY(project.runs[0]->data && project.data);
        QCOMPARE(project.runs[0]->data->columns(), 4);
        QVERIFY(project.runs[0]->result.settings.read == then.read);
        QCOMPARE(project.data->columns(), 2);
    }

    void aLessonOpensWhole() {
        const LessonFile lesson = loadLesson(released("week.hblesson").toStdString());
        QCOMPARE(lesson.title, "Oja's rule on four points");
        QCOMPARE(lesson.demonstrationAt(0).start.settings.size(), 1U);
        QCOMPARE(lesson.steps.at(0).settings.size(), 1U);
        QVERIFY(lesson.demonstrationAt(0).start.points);
    }
};

QTEST_MAIN(TestReleasedFiles)
#include "test_released_files.moc"
