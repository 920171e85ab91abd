#include "core/io/export/csv_writer.h"

#include <QTest>

#include <cmath>

using namespace hebb;

class TestCsvWriter : public QObject {
    Q_OBJECT
private slots:
    void writesText_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("written");
        QTest::newRow("plain") << "<=50K" << "<=50K";
        QTest::newRow("formula") << "=1+1" << "'=1+1";
        QTest::newRow("sum") << "-1+2" << "'-1+2";
        QTest::newRow("function") << "@SUM(A1)" << "'@SUM(A1)";
        QTest::newRow("formula after a space") << " =1" << "\"' =1\"";
        QTest::newRow("signed label") << "+1" << "+1";
        QTest::newRow("negative number") << "-1.5e3" << "-1.5e3";
        QTest::newRow("comma and quote") << "a,\"b\"" << "\"a,\"\"b\"\"\"";
        QTest::newRow("line break") << "a\nb" << "\"a\nb\"";
        QTest::newRow("only an empty cell") << "" << "\"\"";
    }
    void writesText() {
        QFETCH(QString, text);
        QFETCH(QString, written);
        CsvWriter csv;
        csv.row({text.toStdString()});
        QCOMPARE(QString::fromStdString(csv.bytes()), written + '\n');
    }

    void writesNumbersExactly() {
        CsvWriter csv;
        csv.number(0.1 + 0.2).number(std::nan("")).number(100000).endRow();
        QCOMPARE(csv.bytes(), "0.30000000000000004,,100000\n");
    }
};

QTEST_GUILESS_MAIN(TestCsvWriter)
#include "test_csv_writer.moc"
