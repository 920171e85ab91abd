#include "tests/core/io/reader_test.h"

using namespace hebb;
using namespace hebb::fixtures;

/// New rows are read as the training rows were.
class TestReadNewRows : public QObject {
    Q_OBJECT
private:
    static void addColumns() {
        QTest::addColumn<QByteArray>("training");
        QTest::addColumn<QByteArray>("rows");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("options");
    }
    static void row(const char* name, const QByteArray& training, const QByteArray& rows, const char* expected,
                    const char* options = "") {
        QTest::newRow(name) << training << rows << expected << options;
    }
    static Dataset readRows() {
        QFETCH(QByteArray, training);
        QFETCH(QByteArray, rows);
        QFETCH(QString, options);
        return readDatasetFor(readBytes("t.csv", training.toStdString(), options.toStdString()).schema,
                              Scratch().write("new.csv", rows.toStdString()));
    }

private slots:
    void readsAs_data() {
        addColumns();
        const QByteArray plain = "a,b,y\n1,2,0.5\n3,4,1.5\n";
        row("blank rows", plain, "a,b\n,\n1,2\n\nNA,NA\n,\n\n", "a: ? 1 ? ? | b: ? 2 ? ? > y: ? ? ? ?");
        row("a row of units", plain, "a,b\nkg,\n1,2\n3,4\n", "a: 1 3 | b: 2 4 > y: ? ?");
        row("words first", plain, "a,b\n-,unknown\n1,2\n3,4\n", "a: ? 1 3 | b: ? 2 4 > y: ? ? ?");
        row("a gap in one column", "a,y\n1,0.5\n3,1.5\n", "a\n1\n\n3\n\n\n", "a: 1 ? 3 > y: ? ? ?");
        row("blank rows of a sheet", plain,
            QByteArray::fromStdString(writeZip(workbookParts({{"s", sheetRows("a,b\n1,2\n,\n3,4")}}))),
            "a: 1 ? 3 | b: 2 ? 4 > y: ? ? ?");
        row("a category like totals", "k,y\nAverage,0.5\nGood,1.5\nAverage,2\n", "k,y\nGood,1\nAverage,2\n",
            "k: [Good] [Average] > y: 1 2");
        row("totals are not learned from", plain, "n,a,b,y\np,1,2,3\nq,1,2,3\nTotal,2,4,6\n",
            "a: 1 1 2 | b: 2 2 4 > y: 3 3 ?");
        row("row names", plain, "a,b\n1,5,6\n2,7,8\n", "a: 5 7 | b: 6 8 > y: ? ?");
        const QByteArray commas = "a;y\n1,2;0,5\n3;1,5\n";
        row("decimal commas", commas, "a;z\n1,250;1\n", "a: 1.25 > y: ?");
        row("thousands beside decimal commas", commas, "a;z\n1.250;1\n", "a: 1250 > y: ?");
        row("points from elsewhere", commas, "a,z\n1.250,1\n", "a: 1.25 > y: ?");
        row("one column of commas", commas, "a\n2,5\n7,1\n", "a: 2.5 7.1 > y: ? ?");
        row("one unnamed column of commas", commas, "2,5\n7,1\n", "a: 2.5 7.1 > y: ? ?");
        row("month first", "d,y\n01/31/2024,0.5\n", "d\n02/01/2024\n", "d: 45323 > y: ?");
        row("one column of times", "d,y\n2024-01-31 06:00,0.5\n", "d\n2024-02-01 06:00\n2024-02-01 18:00\n",
            "d: 45323.25 45323.75 > y: ? ?");
        row("a unit left off", "w,y\n7 kg,0.5\n8 kg,1\n", "w,z\n9,1\n6 kg,1\n", "w: 9 6 > y: ? ?");
        row("only millions", "n,y\n900,0.5\n4.5k,1\n", "n\n2M\n", "n: 2000000 > y: ?");
        row("a code, in any column", "a,b,y\n1,2,0.5\n2,3,1\n-999,4,2\n-999,2,3\n", "a,b\n-999,-999\n",
            "a: ? | b: ? > y: ?");
        row("no new codes", plain, "a,b\n1,2\n2,3\n-999,4\n-999,2\n", "a: 1 2 -999 -999 | b: 2 3 4 2 > y: ? ? ? ?");
        row("missing on request", plain, "a,b\n-1,2\n", "a: ? | b: 2 > y: ?", "missing=-1");
        row("a category NA", "k,y\nEU,0.5\nNA,1\nEU,2\n", "k,z\nNA,1\n", "k: [NA] > y: ?");
        row("the encoding", "k,y\ns\xfc\xdf,0.5\n", "k,z\ns\xfc\xdf,1\n", "k: [s\u00fc\u00df] > y: ?",
            "encoding=ISO-8859-1");
        row("as typed", "k,y\n1.10,0.5\n1.1,1\n", "k,z\n1.10,1\n", "k: [1.10] > y: ?", "categorical=k");
    }
    void readsAs() { QTEST(spelt(readRows()), "expected"); }

    void refusals_data() {
        addColumns();
        row("another unit", "w,y\n7 kg,0.5\n", "w,z\n6 kg,1\n700 g,1\n", "line 3: found \"700 g\"");
        row("another currency", "p,y\n$7,0.5\n", "p,z\n\u20ac6,1\n", "numbers in \"$\"");
        row("a lost percent sign", "r,y\n7%,0.5\n", "r,z\n2.5,1\n", "numbers in \"%\"");
        row("a new percent sign", "r,y\n7,0.5\n", "r,z\n2.5%,1\n", "plain numbers");
        row("numbers for dates", "d,y\n2024-01-31,0.5\n", "d,z\n20240201,1\n", "had dates");
        row("the other date order", "d,y\n01/31/2024,0.5\n", "d\n25/01/2024\n02/01/2024\n", "--dates");
        row("an extra field", "a,b,y\n1,2,0.5\n", "a,b\n30,5,1\n60,4,9\n", "line 2: found 3 fields");
    }
    void refusals() {
        QFETCH(QString, expected);
        VERIFY_HAS(refusal(readRows), expected);
    }

    void aSchemaWithNoStoredReadingRefusesNoUnit() {
        Schema schema = readBytes("t.csv", "r,y\n7%,0.5\n").schema;
        schema.reading.reset();
        QCOMPARE(spelt(readDatasetFor(schema, Scratch().write("new.csv", "r\n50%\n"))), "r: 0.5 > y: ?");
    }

    void aTestFileIsReadInTheSameWay() {
        const Scratch scratch;
        const Dataset data = readDataset(scratch.write("t.csv", "a;d;y\n1,5;01/31/2024;0,5\n"),
                                         {.test = scratch.write("test.csv", "a;d;y\n1,250;02/01/2024;2\n")});
        QCOMPARE(spelt(data), "a: 1.5 1.25 | d: 45322 45323 > y: 0.5 2");
    }
};

QTEST_GUILESS_MAIN(TestReadNewRows)
#include "test_read_new_rows.moc"
