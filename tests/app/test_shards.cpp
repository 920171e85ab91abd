#include "tests/app/project_fixtures.h"

#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

using namespace hebb;

namespace {

/// Runs the command's shares as separate processes under GNU parallel. In the command {} is the share's number.
void runShares(const QString& command, int shares) {
    const Outcome outcome =
        runShell(QString(R"(seq %1 | parallel --will-cite -q -j 3 "$HEBBENCH_PROGRAM" %2 --threads 1 --shard {}/%1)")
                     .arg(QString::number(shares), command));
    QVERIFY2(outcome.status == 0, qPrintable(outcome.messages));
}

QStringList cellsIn(const QString& folder) {
    return QDir(folder).entryList(QDir::Files);
}

/// A study's table without its last column.
/// The times are in the last column but one.
QString withoutTimes(const QString& path) {
    return QString(readBytes(path))
        .remove(QRegularExpression(",[^,\n]*(?=,[^,\n]*$)", QRegularExpression::MultilineOption));
}

} // namespace

class TestShards : public QObject {
    Q_OBJECT
    QTemporaryDir m_folder;

private slots:
    void initTestCase() {
        if (QStandardPaths::findExecutable("parallel").isEmpty())
            QSKIP("GNU parallel is not installed.");
        QDir::setCurrent(m_folder.path());
    }

    void cleanupTestCase() { QDir::setCurrent(QDir::rootPath()); }

    void sharesFromSeparateFoldersMergeToTheSingleRun_data() {
        QTest::addColumn<QString>("sweep");
        QTest::addColumn<int>("shares");
        QTest::addColumn<int>("cells");
        QTest::newRow("methods") << "sample:digits --methods elm,pslelm,iplelm --nodes 20,60 --repeats 2" << 4 << 30;
        QTest::newRow("criteria") << "sample:auto-mpg --method elm --criteria ips,sa --nodes 10,30" << 3 << 15;
        QTest::newRow("more shares than cells") << "sample:iris --methods elm --nodes 10 --folds 2" << 5 << 2;
    }

    void sharesFromSeparateFoldersMergeToTheSingleRun() {
        QFETCH(QString, sweep);
        QFETCH(int, shares);
        QFETCH(int, cells);
        const QString folder = QString::number(cells);
        runShares(QString("sweep %1 --store %2/share{}").arg(sweep, folder), shares);
        QVERIFY(QDir(folder).mkdir("merged"));
        for (int share = 1; share <= shares; ++share) {
            const QString own = QString("%1/share%2/").arg(folder).arg(share);
            for (const QString& cell : cellsIn(own))
                QVERIFY(QFile::copy(own + cell, folder + "/merged/" + cell)); // Fails if two shares made it.
        }
        const Outcome merged = runShell(QString("hebbench sweep %1 --store %2/merged --json").arg(sweep, folder));
        QVERIFY2(merged.messages.contains(QString("%1 of %1 cells were taken").arg(cells)),
                 qPrintable(merged.messages));
        const QJsonArray points = merged.json().value("points").toArray();
        QVERIFY(!points.isEmpty());
        QCOMPARE(points, runShell(QString("hebbench sweep %1 --json").arg(sweep)).json().value("points").toArray());
    }

    void sharesOfAStudyInOneFolderGiveTheSingleRunsFiles() {
        QByteArray rows = "a,b,y\n";
        for (int row = 0; row < 200; ++row)
            rows += QString("%1,%2,%3.5\n").arg(row % 17).arg(row % 29).arg(row % 17 * (row % 29)).toUtf8();
        writeBytes("product.csv", rows);
        writeBytes("own.json", R"({"options": {"methods": "elm,pslelm", "sizes": "10,40", "folds": 4},
            "parts": [{"name": "Product", "files": ["product.csv"]},
                      {"name": "Factor", "files": ["product.csv"], "options": {"target": "a"}}]})");
        runShares("study own.json . -o shared", 7);
        QCOMPARE(cellsIn("shared/cells").size(), 16);
        QCOMPARE(runShell("hebbench study own.json . -o shared").messages.count("8 of 8 cells were taken"), 2);
        QCOMPARE(runShell("hebbench study own.json . -o single").status, 0);
        QVERIFY(readBytes("single/own.svg").contains("Factor"));
        QCOMPARE(readBytes("shared/own.svg"), readBytes("single/own.svg"));
        QCOMPARE(withoutTimes("shared/own.csv"), withoutTimes("single/own.csv"));
        QCOMPARE(withoutTimes("single/own.csv").count('\n'), 9);
    }
};

QTEST_GUILESS_MAIN(TestShards)
#include "test_shards.moc"
