#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>

class TestCommands : public QObject {
    Q_OBJECT
private:
    struct Outcome {
        int status = 0;
        QByteArray output;
        QString messages;

        [[nodiscard]] QJsonObject json() const { return QJsonDocument::fromJson(output).object(); }
    };

    void start(QProcess& process, const QString& arguments) const {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            environment.remove(name);
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(m_folder.path());
        process.start(qEnvironmentVariable("HEBBENCH_PROGRAM"), QProcess::splitCommand(arguments));
    }

    [[nodiscard]] Outcome run(const QString& arguments) const {
        QProcess process;
        start(process, arguments);
        process.waitForFinished(-1);
        return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
                process.readAllStandardError()};
    }

    void write(const QString& name, const QByteArray& bytes) const {
        QFile file(m_folder.filePath(name));
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(bytes);
    }

    [[nodiscard]] static QByteArray read(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    QTemporaryDir m_folder;

private slots:
    void initTestCase() {
        write("empty.csv", "");
        write("ragged.csv", "a,b,class\n1,2,x\n3,4,y\n5,y\n6,7,x\n8,9,y\n1,1,x\n");
        write("one.csv", "a,b,class\n" + QByteArray("1,2,x\n3,5,x\n").repeated(5));
        write("flat.csv", "a,b,class\n" + QByteArray("1,2,x\n1,2,y\n").repeated(5));
        write("cut.csv.gz", QByteArray::fromHex("1f8b08000000000000034b"));
    }

    void infoDescribesTheData() {
        const QJsonObject info = run("info sample:iris --json").json();
        QCOMPARE(info["rows"], 150);
        QCOMPARE(info["columns"], 4);
        QCOMPARE(info["task"], "classification");
        QCOMPARE(info["classes"], 3);
        QCOMPARE(info["missing"], 0);
        QVERIFY(info["target"].isString());
    }

    void trainGivesTheSameNumbersOnAnyThreads() {
        const QJsonObject result = run("train sample:digits --method pslelm --nodes 100 --json").json();
        QCOMPARE_GT(result["accuracy"].toDouble(), 0.95);
        QCOMPARE(result["nodes"], 100);
        QCOMPARE(result["settings"]["preset"], "tuned");
        for (const char* chosen : {"C", "rank", "shape"})
            QCOMPARE_GT(result["settings"][chosen].toDouble(), 0);
        QCOMPARE(result["seconds"].toObject().keys(), (QStringList{"fit", "load", "predict"}));
        const QJsonObject again =
            run("train sample:digits --method pslelm --nodes 100 --json --threads 1 --figures figures").json();
        QCOMPARE(again["scores"], result["scores"]);
        for (const char* name : {"figures/filters.svg", "figures/plasticity.svg"})
            QVERIFY(read(m_folder.filePath(name)).contains("<svg"));
    }

    void aKilledStudyResumesToTheSameResult() {
        QByteArray rows = "a,b,y\n";
        for (int row = 0; row < 600; ++row)
            rows += QString("%1,%2,%3.5\n").arg(row % 17).arg(row % 29).arg(row % 17 * (row % 29)).toUtf8();
        write("product.csv", rows);
        write("own.json", R"({"options": {"methods": "elm,pslelm", "sizes": "20,150", "folds": 5, "repeats": 9},
            "parts": [{"name": "Product", "files": ["prod*.csv"]}, {"name": "Absent", "files": ["absent.csv"]}]})");
        const QString study = "study own.json . --repeats 4 --json -o ";
        QProcess process;
        start(process, study + "killed");
        while (QDir(m_folder.filePath("killed/cells")).entryList({"*.json"}).isEmpty() && !process.waitForFinished(1))
            QVERIFY(process.state() != QProcess::NotRunning);
        process.kill();
        process.waitForFinished(-1);

        const Outcome resumed = run(study + "killed");
        QCOMPARE(resumed.status, 0);
        QVERIFY(resumed.messages.contains("of 40 cells were taken from an earlier run"));
        QVERIFY(resumed.messages.contains("Absent was not found"));
        const auto pointsOf = [](const Outcome& outcome) {
            return outcome.json().value("parts")[0]["points"].toArray();
        };
        QCOMPARE(pointsOf(resumed).size(), 4);
        QCOMPARE(pointsOf(resumed), pointsOf(run(study + "whole")));
        QVERIFY(read(m_folder.filePath("killed/own.svg")).contains("Product"));
        QVERIFY(run("study").output.contains("gha-figure-4"));
        QCOMPARE(run("study gha-figure-4 .").status, 1);
        QCOMPARE(run("study gha-figure-4 . --shard 3/2").status, 2);
    }

    void sweepRanksSeveralDataSets() {
        const Outcome ranked = run("sweep sample:iris nowhere.csv sample:wine --methods svm,majority --metric macro_f1 "
                                   "--json --table ranks.tex --table-columns data,svm");
        QCOMPARE(ranked.status, 1);
        QVERIFY(ranked.messages.contains("Left out: nowhere.csv"));
        QCOMPARE(ranked.json().value("parts")[1]["score"], "macro_f1");
        QCOMPARE(ranked.json().value("ranking")["mean_ranks"]["majority"], 2);
        QVERIFY(read(m_folder.filePath("ranks.tex")).contains("Data & SVM \\\\"));
        QVERIFY(run("train sample:iris --method svm").messages.contains("sweep with --methods svm"));
    }

    void sweepAgreesWithTrain() {
        const QJsonArray points =
            run("sweep sample:wine --methods elm,iplelm --nodes 10,30 --repeats 2 --json --chart sweep.pdf")
                .json()["points"]
                .toArray();
        QCOMPARE(points.size(), 4);
        const QJsonObject single = run("train sample:wine --method elm --nodes 10 --repeats 2 --json").json();
        QCOMPARE(points[0]["method"], "elm");
        QCOMPARE(points[0]["nodes"], 10);
        QCOMPARE(points[0]["mean"], single["accuracy"]);
        QCOMPARE(points[0]["std"], single["std"]);
        QVERIFY(read(m_folder.filePath("sweep.pdf")).startsWith("%PDF"));
    }

    void pruneFollowsTheSecondPaper() {
        const QJsonObject result = run("prune sample:auto-mpg --nodes 60 --keep 12 --json --chart pruning.png").json();
        QCOMPARE(result["nodes"], 12);
        QCOMPARE_LT(result["rmse"].toDouble(), 3.5);
        QCOMPARE(result["settings"]["method"], "elm");
        QCOMPARE(result["settings"]["activation"], "sigmoid");
        QVERIFY(read(m_folder.filePath("pruning.png")).startsWith("\x89PNG"));
    }

    void aSavedModelPredictsExportsAndTakesRows() {
        write("new.csv", "B,a\n1,9\n9,1\n");
        write("first.csv", "a,b,class\n" + QByteArray("1,8,x\n2,9,x\n9,1,y\n8,3,y\n").repeated(5));
        write("more.csv", "class,a,b\n" + QByteArray("z,9,9\nz,8,8\n").repeated(5));
        QCOMPARE(run("train first.csv --method elm --nodes 20 --keep-sums -o m").status, 0);
        QCOMPARE(run("predict m new.csv").output.replace('\r', ""), "prediction\ny\nx\n");
        QVERIFY(run("predict m more.csv -o p.csv --scores").messages.contains("Accuracy 0 on the 10 rows"));
        QVERIFY(read(m_folder.filePath("p.csv")).startsWith("prediction,score_x,score_y"));
        QCOMPARE(run("predict m new.csv -o new.csv").status, 2);
        QCOMPARE(run("update m more.csv -o m").output, "Added 10 rows. New classes: z.\n");
        QVERIFY(run("predict m more.csv").messages.contains("Accuracy 1 on"));
        QCOMPARE(run("export m -o m.onnx").status, 0);
        QVERIFY(!read(m_folder.filePath("m.onnx")).isEmpty());
    }

    void aFailureNamesItsCause_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("train absent.csv") << 1 << "absent.csv";
        QTest::newRow("train empty.csv") << 1 << "empty";
        QTest::newRow("train cut.csv.gz") << 1 << "cut.csv.gz";
        QTest::newRow("train ragged.csv") << 1 << "line 4";
        QTest::newRow("train sample:digits --method elm --layers ipl") << 2 << "leave out --method";
        QTest::newRow("train one.csv") << 1 << "only one class";
        QTest::newRow("train flat.csv") << 1 << "no usable input column";
        QTest::newRow("train sample:iris --rate 99") << 1 << "diverged";
        QTest::newRow("train sample:iris --nodes 900000000") << 1 << "of memory";
        QTest::newRow("train sample:iris -o absent/model") << 1 << "folder does not exist";
        QTest::newRow("sample:iris") << 1 << "no display";
        QTest::newRow("train") << 2 << "DATA";
        QTest::newRow("trian sample:iris") << 2 << "sample:iris";
        QTest::newRow("train sample:iris --nodes 0") << 2 << "whole number from 1";
        QTest::newRow("train sample:iris --method mlp") << 2 << "one of auto, elm";
        QTest::newRow("train sample:iris --folds 3 --holdout 0.2") << 2 << "--holdout";
        QTest::newRow("train sample:iris --method conv") << 1 << "needs images";
        QTest::newRow("predict one.csv one.csv") << 1 << "not a Hebbench model";
        QTest::newRow("prune sample:iris --nodes 5 --keep 6") << 2 << "more than the 5";
    }

    void aFailureNamesItsCause() {
        QFETCH(int, status);
        QFETCH(QString, cause);
        const Outcome outcome = run(QTest::currentDataTag());
        QCOMPARE(outcome.status, status);
        QVERIFY2(outcome.messages.contains(cause), qPrintable(outcome.messages));
        QVERIFY(outcome.output.isEmpty());
    }

#ifdef Q_OS_UNIX
    void anInterruptionHasItsOwnStatus() {
        QProcess process;
        write("guess.csv", "id,a,b\n1,1,x\n2,2,y\n3,1,x\n4,7,y\n5,3,x\n6,5,y\n7,2,x\n8,9,y\n9,1,x\n10,8,y\n");
        start(process, "train guess.csv --solver sanger --epochs 100000 --repeats 1000");
        process.setReadChannel(QProcess::StandardError);
        QVERIFY(process.waitForReadyRead(-1)); // The notes on the data: it is past start-up.
        kill(pid_t(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(-1));
        QCOMPARE(process.exitCode(), 130);
    }
#endif

    void scoresComeWithTheirFindingsAndBaselines() {
        QByteArray rows = "year,x,class\n";
        for (int row = 0; row < 120; ++row)
            rows += QString("%1,%2,%3\n")
                        .arg(1950 + row / 2)
                        .arg(row * 37 % 101)
                        .arg(row / 10 % 4 == 0 ? "p" : "q")
                        .toUtf8();
        write("years.csv", rows);
        const QJsonValue finding = run("info years.csv --json").json().value("findings")[0];
        QCOMPARE(finding["kind"].toString(), "time_order");
        QCOMPARE(finding["undo"]["time-order"].toString(), "false");
        const Outcome automatic = run("train years.csv --nodes 10 -o years.hbmodel");
        QVERIFY(automatic.messages.contains("--time-order false"));
        QVERIFY(automatic.output.contains("(balanced ") && automatic.output.contains("in time order"));
        for (const char* flags : {"--time-order false years.csv", "years.csv --time-order=false"}) {
            const QJsonObject shuffled = run(QString("train --nodes 10 --json ") + flags).json();
            QCOMPARE(shuffled["protocol"].toString(), "5 stratified folds");
            QCOMPARE(shuffled["baseline"].toDouble(), 0.75);
        }
        QVERIFY(run("train --nodes 10 --time-order sample:auto-mpg").output.contains("in time order"));
        QVERIFY(run("predict years.hbmodel years.csv").messages.contains("commonest class: 0.75"));
        QVERIFY(run("sweep years.csv --nodes 10").output.contains("Balanced (%)"));
    }
};

QTEST_GUILESS_MAIN(TestCommands)
#include "test_commands.moc"
