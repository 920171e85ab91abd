#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "core/io/model_file.h"
#include "tests/app/project_fixtures.h"

#include <QDir>
#include <QImage>

using namespace hebb;

class TestFilesAndFlags : public QObject {
    Q_OBJECT
private:
    QTemporaryDir m_folder;

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(m_folder.path()));
        writeBytes("a.csv", awkwardTable(1));
        writeBytes("b.csv", awkwardTable(2));
        Random random(1);
        for (int index = 0; index < 12; ++index) {
            QImage image(6, 6, QImage::Format_Grayscale8);
            std::generate_n(image.bits(), image.sizeInBytes(), [&random] { return uchar(255 * random.uniform()); });
            const QString folder = index % 2 == 0 ? "images/even" : "images/odd";
            QVERIFY(QDir().mkpath(folder) && image.save(QString("%1/%2.png").arg(folder).arg(index)));
        }
        QCOMPARE(
            runShell("ln -s a.csv soft.hbmodel && ln a.csv hard.csv && mkdir figures && cp a.csv figures/sweep.csv &&"
                     "hebbench train a.csv --method elm --nodes 8 --keep-sums -o m.hbmodel --project p.hbproj &&"
                     "cp m.hbmodel m.npz && cp p.hbproj p.html")
                .status,
            0);
    }

    void cleanupTestCase() { QDir::setCurrent(QDir::tempPath()); }

    void noOutputReplacesAnInput_data() {
        QTest::addColumn<QString>("input");
        QTest::newRow("train a.csv -o a.csv") << "a.csv";
        QTest::newRow("train a.csv --project ./figures/../a.csv") << "a.csv";
        QTest::newRow("train a.csv -o soft.hbmodel") << "a.csv";
        QTest::newRow("train soft.hbmodel -o soft.hbmodel") << "a.csv";
        QTest::newRow("sweep a.csv --table hard.csv") << "hard.csv";
        QTest::newRow("prune a.csv --test b.csv --chart b.csv") << "b.csv";
        QTest::newRow("train images --chart images/odd/3.png") << "images/odd/3.png";
        QTest::newRow("sweep figures/sweep.csv --nodes 5 --figures figures --format csv") << "figures/sweep.csv";
        QTest::newRow("predict m.hbmodel a.csv -o m.hbmodel") << "m.hbmodel";
        QTest::newRow("update m.hbmodel b.csv -o b.csv") << "b.csv";
        QTest::newRow("export m.npz -o m.npz") << "m.npz";
        QTest::newRow("run p.html --report p.html") << "p.html";
    }

    void noOutputReplacesAnInput() {
        QFETCH(QString, input);
        const QByteArray before = readBytes(input);
        const Outcome outcome = runProgram(QProcess::splitCommand(QString(QTest::currentDataTag())));
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.messages.contains("one of this command's inputs"), qPrintable(outcome.messages));
        QCOMPARE(readBytes(input), before);
    }

    void everyWriterRefusesAFileThatWasRead() {
        writeBytes("read.csv", awkwardTable(3));
        const Model model = loadModel("m.hbmodel");
        QCOMPARE(readDataset("read.csv").rows(), 80);
        QVERIFY_THROWS_EXCEPTION(InputError, saveModel(model, "read.csv"));
        QVERIFY_THROWS_EXCEPTION(InputError, writeFileAtomically("m.hbmodel", "predictions"));
        writeBytes("read.csv", "saved again by another program");
        QVERIFY_THROWS_EXCEPTION(InputError, writeFileAtomically("read.csv", "predictions"));
        saveModel(model, "m.hbmodel");
    }

    void linksAndPipesStay() {
        const QByteArray rows = runShell("hebbench predict m.hbmodel a.csv").output;
        QCOMPARE(rows.count('\n'), 81);
        QCOMPARE(runShell("ln -s figures/new.csv link.csv && for _ in new old; do hebbench predict m.hbmodel a.csv -o "
                          "link.csv; done; test -L link.csv && cat figures/new.csv")
                     .output,
                 rows);
        QCOMPARE(runShell("mkfifo pipe; timeout 60 cat pipe >piped & hebbench predict m.hbmodel a.csv -o pipe; wait; "
                          "test -p pipe && cat piped")
                     .output,
                 rows);
        QCOMPARE(runShell("echo first >log; hebbench predict m.hbmodel a.csv -o /dev/fd/3 3>>log; cat log").output,
                 "first\n" + rows);
    }

    void ofTwoUpdatesAtOnceNoneIsLost() {
        QVERIFY(QFile::copy("m.hbmodel", "shared.hbmodel"));
        const Model stale = loadModel("shared.hbmodel");
        const Outcome outcome =
            runShell("for _ in 1 2 3 4; do hebbench update shared.hbmodel b.csv -o shared.hbmodel & done; wait");
        const auto added = double(outcome.output.count("Added 80 rows"));
        QCOMPARE_GE(added, 1);
        QCOMPARE(added + double(outcome.messages.count("another program has changed it")), 4);
        QVERIFY_THROWS_EXCEPTION(InputError, saveModel(stale, "shared.hbmodel"));
        QCOMPARE(loadModel("shared.hbmodel").sums->moments.weight, stale.sums->moments.weight * (1 + added));
    }

#if defined(Q_OS_LINUX) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    void aMemoryLimitGivesAResultOrARefusal() {
        const QString train = R"(timeout 120 "$HEBBENCH_PROGRAM" train a.csv --nodes 200 --threads 16 --json)";
        const QJsonValue scores = runShell(train).json()["scores"];
        for (const QString limit : {"-v 400000", "-v 500000", "-v 700000", "-v 2000000", "-d 100000", "-d 400000"}) {
            const Outcome outcome = runShell("ulimit " + limit + "; " + train);
            QVERIFY2(outcome.status == 0
                         ? outcome.json()["scores"] == scores
                         : limit != "-v 2000000" && (outcome.messages.contains("memory") || outcome.status == 127),
                     qPrintable(limit + ": " + outcome.messages));
        }
    }
#endif

    void aFlagWithNoEffectIsRefused_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("train a.csv --method elm --rank 2") << "--rank has no effect on elm: it is for pslelm, hfmelm";
        QTest::newRow("train a.csv --method linear --nodes 5") << "--nodes has no effect on linear";
        QTest::newRow("train a.csv --solver batch --rate 0.1") << "--rate has no effect";
        QTest::newRow("train a.csv --layers psl:5,ipl:9 --nodes 7") << "--nodes has no effect";
        QTest::newRow("train a.csv --layers psl,ipl --lambda 1") << "--lambda has no effect";
        QTest::newRow("train a.csv --patch 3") << "it is for conv";
        QTest::newRow("train a.csv --target none --folds 3") << "no target";
        QTest::newRow("sweep a.csv --methods elm,linear --shape 2") << "--shape has no effect on elm, linear";
        QTest::newRow("sweep a.csv --method elm --vary rank=1,2") << "--vary: --rank has no effect";
        QTest::newRow("sweep a.csv --C 1 --vary C=1,2") << "--vary gives its values";
        QTest::newRow("sweep a.csv --methods elm --method celm") << "--methods names";
        QTest::newRow("prune a.csv --keep 5 --epsilon 1") << "--keep says";
        QTest::newRow("train a.csv --font-size 9") << "no figure";
        QTest::newRow("train a.csv --title Mine") << "no figure";
        QTest::newRow("train a.csv --chart c.svg --dpi 100") << "no PNG";
        QTest::newRow("train a.csv --chart c.svg --format pdf") << "--format";
        QTest::newRow("train a.csv --chart c.pdf --report ./c.pdf") << "--chart and --report would both write";
        QTest::newRow("train a.csv --nodes 5 --figures figures -o figures/filters.svg") << "would both write";
        QTest::newRow("study gha-figure-5 . --folds 3") << "--folds has no effect";
        QTest::newRow("study gha-figure-4 . --keep 3") << "--keep has no effect";
        QTest::newRow("study ips-figures . --shard 1/2") << "--shard";
        QTest::newRow("study --repeats 2") << "NAME";
        QTest::newRow("run p.hbproj --locate b.csv") << "no data is missing";
        QTest::newRow("--target a train a.csv") << "put the command first";
        QTest::newRow("p.hbproj --target a") << "is for data";
    }

    void aFlagWithNoEffectIsRefused() {
        QFETCH(QString, cause);
        const Outcome outcome = runProgram(QProcess::splitCommand(QString(QTest::currentDataTag())));
        QVERIFY2(outcome.messages.contains(cause), qPrintable(outcome.messages));
        QCOMPARE(outcome.status, 2);
    }

    void aFlagThatAnyMethodUsesIsTaken() {
        QCOMPARE(runShell("hebbench sweep a.csv --methods elm,pslelm,majority --nodes 5 --rank 2 --rate 0.1 --folds 2")
                     .status,
                 0);
    }

    void librariesPrintNothing() {
        // Whole chunks with right checksums, but the pixels of an image with one row for a header of six.
        QImage flat(6, 1, QImage::Format_Grayscale8);
        flat.fill(0);
        QVERIFY(flat.save("flat.png") && runShell("cp -r images damaged").status == 0);
        constexpr int headerEnd = 33;
        writeBytes("damaged/odd/short.png",
                   readBytes("images/odd/1.png").left(headerEnd) + readBytes("flat.png").mid(headerEnd));
        const Outcome info = runShell("hebbench info damaged");
        QVERIFY(info.output.contains("short.png: damaged"));
        QCOMPARE(info.messages, "");
        QCOMPARE(
            runShell("unset XDG_RUNTIME_DIR; hebbench train a.csv --nodes 5 --report quiet.html").messages.count("XDG"),
            0);
    }

    void aUsersTextIsNotTakenForAnOption() {
        writeBytes("quoted.csv", awkwardTable(1).replace("=1+1", "‹oui›"));
        QVERIFY(runShell("hebbench info quoted.csv --json").output.contains("‹oui›"));
    }
};

QTEST_GUILESS_MAIN(TestFilesAndFlags)
#include "test_files_and_flags.moc"
