#include "core/io/import/samples.h"
#include "tests/core/io/reader_test.h"

#include <QStringEncoder>

using namespace hebb;
using namespace hebb::fixtures;

class TestReadTables : public QObject {
    Q_OBJECT
private slots:
    void savedFormsReadAlike_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto form = [](const char* name, const QByteArray& bytes) { QTest::newRow(name) << bytes; };
        const QByteArray rows = "1200.5,red,a\n-3,blue,b\n,red,a\n4,blue,b\n";
        const QByteArray clean = "size,colour,kind\n" + rows;
        form("clean", clean);
        form("crlf", QByteArray(clean).replace("\n", "\r\n"));
        form("cr", QByteArray(clean).replace("\n", "\r"));
        form("no final newline", clean.chopped(1));
        form("mark", "\xef\xbb\xbf" + clean);
        form("utf-16", QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)(QString(clean)));
        form("gzip", QByteArray::fromStdString(gzipped(clean.toStdString())));
        form("gzip of two members",
             QByteArray::fromStdString(gzipped("size,colour,kind\n") + gzipped(rows.toStdString())));
        form("zip", QByteArray::fromStdString(
                        writeZip({{"d/t.csv", clean.toStdString()}, {"README", "About"}, {"__MACOSX/t.csv", "x"}})));
        form("tar.gz", QByteArray::fromStdString(gzipped(tarred({{"t.csv", clean.toStdString()}}))));
        form("tabs", QByteArray(clean).replace(',', '\t'));
        form("pipes", QByteArray(clean).replace(',', '|'));
        form("spaces after commas", QByteArray(clean).replace(",", ", "));
        form("stray commas after tabs",
             "size\tcolour\tkind,,\n1200.5\tred\ta\t,,\n-3\tblue\tb\t,,\n\tred\ta\t,,\n4\tblue\tb\t,,\n");
        form("stray commas", "size;colour;kind,,\n1200,5;red;a;;\n-3;blue;b;;,,\n;red;a;;,\n4;blue;b;;,,\n;;;;,,\n");
        form("orange", "size,colour,kind\ncontinuous,red blue,discrete\n,,class\n" + rows);
        form("trailing separator", QByteArray(clean).replace("\n", ",\n"));
        form("whitespace", "  size colour\tkind \n1200.5   red a\n-3 \"blue\" b\n? red a\n4 blue b\n");
        form("decimal comma", "size;colour;kind\n1.200,5;red;a\n-3;blue;b\nNA;red;a\n4;blue;b\n");
        form("thousands and brackets", "size,colour,kind\n\"1,200.5\",red,a\n(3),blue,b\n#DIV/0!,red,a\n$4,blue,b\n");
        form("units", "size,colour,kind\n1200.5 kg,red,a\n\u22123 kg,blue,b\n-,red,a\n4 kg,blue,b\n");
        form("dirty cell", QByteArray(clean).replace("\n,", "\nabout 7,"));
        form("infinity", QByteArray(clean).replace("\n,", "\ninf,"));
        form("title", "My survey,,\n\n" + clean);
        form("export details", "Exported,2024-01-05\nBy,Ann\n\n" + clean);
        form("comments", "# one, two, three\n" + QByteArray(clean).replace("\n4", "\n# 9,red,a\n4"));
        form("names in a comment", "# size,colour,kind\n" + rows);
        form("group names", "Measured,,Result\n" + clean);
        form("row of units", "size,colour,kind\nkg,,\n" + rows);
        form("empty rows", QByteArray(clean).replace("\n4", "\n,,\n \n4") + ",,\n\n");
        form("remark below", clean + "\nSource: a survey\n");
        form("padded remarks below totals", clean + "Total,,\n,,\nSource: a survey,,\nof 2024,,\n");
        form("markdown", "```\n| size | colour | kind |\n|---|:--|---|\n" +
                             ("|" + QByteArray(rows).replace(',', '|').replace("\n", "|\n|")).chopped(1) + "```\n");
        form("totals", clean + "Total,,\n");
        form("repeated header", QByteArray(clean).replace("\n4", "\nsize,colour,kind\n4"));
        form("sep line", "sep=;\n" + QByteArray(clean).replace(',', ';'));
        form("letter case", QByteArray(clean).replace("4,blue", "4,Blue."));
        form("row numbers", ",size,colour,kind\n0,1200.5,red,a\n1,-3,blue,b\n2,,red,a\n3,4,blue,b\n");
        form("workbook",
             QByteArray::fromStdString(writeZip(workbookParts(
                 {{"notes", sheetRows("Read me")}, {"data", sheetRows("Title\n" + clean.toStdString())}}))));
        form(
            "arff",
            "% c\n@RELATION r\n@attribute size REAL\n@attribute 'colour' { red, 'blue'}\n@attribute kind {a,b}\n@data\n"
            "1200.5,red,a % c\n-3, 'blue', b, {2}\n{0 ?}\n{0 4, 1 blue, 2 b}\n");
    }
    void savedFormsReadAlike() {
        QFETCH(QByteArray, bytes);
        QCOMPARE(spelt(readBytes("t.csv", bytes.toStdString())),
                 "size: 1200.5 -3 ? 4 | colour: [red] [blue] [red] [blue] > kind: [a] [b] [a] [b]");
    }

    void readsAs_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const QByteArray& bytes, const char* options, const char* expected) {
            QTest::newRow(name) << name << bytes << options << expected;
        };
        row("no header", "1,2,0.5\n3,4,1.5\n", "target=3", "column 1: 1 3 | column 2: 2 4 > column 3: 0.5 1.5");
        row("label first", "a 0.1 0.2\nb 0.3 0.4\na 0.5 0.6\n", "",
            "column 2: 0.1 0.3 0.5 | column 3: 0.2 0.4 0.6 > column 1: [a] [b] [a]");
        row("a name short", "x,y\na,1.5,2.5\nb,2.5,3.5\na,1,2\n", "target=1",
            "x: 1.5 2.5 1 | y: 2.5 3.5 2 > column 1: [a] [b] [a]");
        row("numbers as names", "0,1,2\n5,7,1.5\n2,9,2.5\n", "", "0: 5 2 | 1: 7 9 > 2: 1.5 2.5");
        row("years as names", "k,2020,2021,2022\n1,5,7,1.5\n1,2,9,2.5\n", "ignore=k",
            "2020: 5 2 | 2021: 7 9 > 2022: 1.5 2.5");
        row("only words", "x,s,p\nx,t,e\nb,s,p\n", "",
            "column 1: [x] [x] [b] | column 2: [s] [t] [s] > column 3: [p] [e] [p]");
        row("only words, named", "cap,kind\nx,p\nx,e\nb,p\n", "", "cap: [x] [x] [b] > kind: [p] [e] [p]");
        row("labels keep their spelling", "x,c\n1,+1\n2,-1\n3,007\n4,+1\n", "task=classification",
            "x: 1 2 3 4 > c: [+1] [-1] [007] [+1]");
        row("quotes", "x,c\n1,\"a,\"\"b\"\"\r\nc\"\n2,5\" nail\n", "", "x: 1 2 > c: [a,\"b\"\nc] [5\" nail]");
        row("two targets", "a,Y1,Y2\n1,2,3\n4,5,6\n", "", "a: 1 4 > Y1: 2 5 > Y2: 3 6");
        row("no target", "a,b\n1,2\n3,4\n", "target=none", "a: 1 3 | b: 2 4");
        row("missing target", "a,b\n1,x\n3,\n4,y\n", "", "a: 1 3 4 > b: [x] ? [y]");
        row("as regression", "a,b\n1,0\n3,1\n", "task=regression", "a: 1 3 > b: 0 1");
        row("types on request", "id,a,b\n7,1,x\n9,2,y\n", "numeric=ID;categorical=2",
            "id: 7 9 | a: [1] [2] > b: [x] [y]");
        row("a range left out", "a,b,c,d\n1,2,3,4.5\n", "ignore=1-2", "c: 3 > d: 4.5");
        row("same names", "a,a,b\n1,2,3.5\n", "", "a: 1 | a (2): 2 > b: 3.5");
        row("dates", "d,v\n1900-01-01,1.5\n31/01/2024,2\n01/02/2024 6:00 PM,3\n\"Feb 2, 2024\",4\n", "",
            "d: 2 45322 45323.75 45324 > v: 1.5 2 3 4");
        row("times", "t,v\n6:00,1.5\n18:00:00,2\n", "", "t: 0.25 0.75 > v: 1.5 2");
        row("a time last", "a,c,t\n1,x,2024-01-31 6:00\n2,y,2024-02-01 18:00\n", "",
            "a: 1 2 | t: 45322.25 45323.75 > c: [x] [y]");
        row("a clock time last", "a,c,t\n1,x,6:00\n2,y,18:00\n", "", "a: 1 2 | t: 0.25 0.75 > c: [x] [y]");
        row("months", "d,v\n2024-02,1.5\n02/2024,2\nFeb 2024,3\n2024Q2,4\n", "",
            "d: 45323 45323 45323 45383 > v: 1.5 2 3 4");
        row("thousands as k", "n,v\n900,1.5\n4.5k,2\n2M,3\n", "", "n: 900 4500 2000000 > v: 1.5 2 3");
        row("kelvins", "n,v\n300 K,1.5\n280 K,2\n", "", "n: 300 280 > v: 1.5 2");
        row("limits", "n,v\n0.7,1.5\n<0.5,2\n>9,3\n<0.5,4\n", "", "n: 0.7 0.25 9 0.25 > v: 1.5 2 3 4");
        row("bands", "n,v\n1,1.5\n2,2\n>2,3\n>2,4\n", "", "n: [1] [2] [>2] [>2] > v: 1.5 2 3 4");
        row("leading zeros", "zip,v\n01892,1.5\n10115,2\n01892,3\n", "", "zip: [01892] [10115] [01892] > v: 1.5 2 3");
        row("a class NA", "x,c\n1,EU\n2,NA\n3,AS\n", "", "x: 1 2 3 > c: [EU] [NA] [AS]");
        row("a region NA", "x,c\n1,EMEA\n2,NA\n", "", "x: 1 2 > c: [EMEA] [NA]");
        row("a quoted NA", "x,c\n1,\"Asia\"\n2,\"NA\"\n3,\"Asia\"\n", "", "x: 1 2 3 > c: [Asia] [NA] [Asia]");
        row("a missing class", "x,c\n1,YES\n2,NA\n3,NO\n", "", "x: 1 2 3 > c: [YES] ? [NO]");
        row("as typed", "k,v\n1.10,1.5\n1.1,2\nRed,3\nred,4\nnull,5\n,6\n", "categorical=k",
            "k: [1.10] [1.1] [Red] [red] [null] ? > v: 1.5 2 3 4 5 6");
        row("missing on request", "a,k,v\n-1,x,1.5\n2,Unknown,2\n3,x,-1\n", "missing=-1,unknown",
            "a: ? 2 3 | k: [x] ? [x] > v: 1.5 2 ?");
        row("two rows of names", "In,,Out,,Result\nt,f,t,f,yield\n1,2,3,4,5.5\n2,1,4,3,6\n", "",
            "In t: 1 2 | In f: 2 1 | Out t: 3 4 | Out f: 4 3 > yield: 5.5 6");
        row("bands as names", "k,400,450,500,550\na,1,3,2,4\nb,2,1,4,3\na,2,1,4,3\n", "target=k;ignore=4-5",
            "400: 1 2 2 | 450: 3 1 1 > k: [a] [b] [a]");
        row("one class", "x,c\n1,7\n2,7\n", "", "x: 1 2 > c: [7] [7]");
        row("date order", "d,v\n01/02/2024,1.5\n", "dates=month-first", "d: 45293 > v: 1.5");
        row("decimal on request", "a;b\n1.200;2,500\n", "decimal=comma", "a: 1200 > b: 2.5");
        row("encoding", "a,b\n1,caf\xe9\n2,th\xe9\n", "encoding=ISO-8859-1", "a: 1 2 > b: [caf\u00e9] [th\u00e9]");
        row("lines to skip", "1,2\n3,4\n5,6.5\n", "skip-rows=1;header=true", "3: 5 > 4: 6.5");
        row("libsvm", "+1 1:0.5 3:2 # c\n-1 qid:4 2:1\n", "",
            "feature 1: 0.5 0 | feature 2: 0 1 | feature 3: 2 0 > target: [+1] [-1]");
        row("libsvm from zero", "0.5 0:1\n1.5 1:2\n", "", "feature 0: 1 0 | feature 1: 0 2 > target: 0.5 1.5");
        row("arff date", "@relation r\n@attribute n numeric\n@attribute d date 'yyyy/MM'\n@data\n5,1970/02\n", "",
            "d: 25600 > n: 5");
        row("orange.tab", "k\tn\tlegs\tw\nd\ts\td\tc\nclass\tmeta\t\t\n1\tant\t6\t0.1\n2\tcat\t4\t4\n", "",
            "legs: [6] [4] | w: 0.1 4 > k: [1] [2]");
        row("short.tab", "cD#k\tmS#n\tw\n1\tant\t0.1\n2\tcat\t4\n", "", "w: 0.1 4 > k: [1] [2]");
        const std::string cells =
            "<row r='3'><c r='B3' t='s'><v>0</v></c><c r='D3' t='str'><v>ok</v></c></row>"
            "<row r='4'><c r='B4' s='1'><v>45000</v></c><c r='D4' t='b'><v>1</v></c></row>"
            "<row r='6'><c r='B6' t='e'><v>#N/A</v></c><c r='D6' t='b'><f>1=2</f><v>0</v></c></row>";
        const auto book = QByteArray::fromStdString(
            writeZip(workbookParts({{"one", cells}, {"two", sheetRows("p,q\n1,2.5")}},
                                   "<si><r><t>wh</t></r><r><t>en</t></r><rPh><t>x</t></rPh></si>")));
        row("cells.xlsx", book, "", "when: 45000 ? > ok: [TRUE] [FALSE]");
        row("sheet.xlsx", book, "sheet=TWO", "p: 1 > q: 2.5");
    }
    void readsAs() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        QFETCH(QString, options);
        QTEST(spelt(readBytes(name.toStdString(), bytes.toStdString(), options.toStdString())), "expected");
    }

    void refusals_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("options");
        const auto row = [](const char* message, const QByteArray& bytes, const char* options = "") {
            QTest::newRow(message) << bytes << options;
        };
        row("is empty", "");
        row("no rows of data", "a,b,c\n");
        row("line 3: found 2 fields", "a,b,c\n1,2,3\n4,5\n6,7,8\n");
        row("line 2: found 4 fields", "a,b,c\n1,2,3,4\n4,5,6\n6,7,8\n");
        row("line 1: found 2 fields", "1,2\n4,5,6\n6,7,8\n");
        row("line 3: a quote", "a,b\n1,x\n2,\"y\n3,x\n4,y\n");
        row("line 2: a quote", "a,b\n1,\"x\n2,y\n3,\"x\"\n4,y\n");
        row("--encoding", "a,b\n1,caf\xe9\n");
        row("--dates", "d,v\n01/02/2024,1\n03/04/2024,2\n");
        row("--decimal", "a;b\n1.200;3\n");
        row("no column \"z\"", "a,b\n1,2\n", "target=z");
        row("should hold numbers", "a,b\n1,x\n2,y\n", "target=b;task=regression");
        row("--sheet does not apply", "a,b\n1,2\n", "sheet=1");
        row("--pixel-order does not apply", "a,b\n1,2\n", "pixel-order=rows");
        row("--header does not apply", "1 1:2\n2 2:3\n", "header=true");
        row("both --numeric and --categorical", "a,b\n1,2\n", "numeric=a;categorical=1");
        row("neither text", QByteArray(100, '\1'));
        row("cut short", QByteArray::fromStdString(gzipped(std::string(999, '1'))).chopped(9));
        row("line 5: \"c\" is not one of", "@relation r\n@attribute a {a,b}\n@data\na\nc\n");
        row("line 3: expected index:value", "1 1:2\n1 2:3\n1 x\n");
        row("past the limit", "1 1000000000:1\n");
        row("--member", QByteArray::fromStdString(writeZip({{"a.csv", "1,2"}, {"b.csv", "1,2"}})));
    }
    void refusals() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, options);
        VERIFY_HAS(refusal([&] { return readBytes("t.csv", bytes.toStdString(), options.toStdString()); }),
                   QTest::currentDataTag());
    }

    void saysWhatIsLeftOut() {
        std::string text = "CustomerId,name,blank,x,site,class\n";
        for (int row = 0; row < 30; ++row)
            text += concat(7 * row, ",person ", row, ",,", row % 7, ",site", row / 10, ",c", 8 + row % 3, "\n");
        const Dataset data = readBytes("t.csv", text, "group=site");
        QCOMPARE(data.schema.inputs, std::vector<Column>{{"x"}});
        QCOMPARE(data.schema.classes, (std::vector<std::string>{"c8", "c9", "c10"}));
        for (const char* note : {"CustomerId: an id", "name: free text", "blank: empty"})
            VERIFY_HAS(notesOf(data), note);
        QVERIFY(data.groups[0] == data.groups[9] && data.groups[9] != data.groups[10]);
        QCOMPARE(data.reading.settings.at("separator"), "comma");
    }

    void manyBlocksKeepEveryValue_data() {
        QTest::addColumn<QString>("word");
        QTest::newRow("plain") << "ab";
        QTest::newRow("line ends in quotes") << "\"a,\nb\"";
    }
    void manyBlocksKeepEveryValue() {
        QFETCH(QString, word);
        std::mt19937 random(3);
        std::normal_distribution<double> normal;
        std::vector<double> values(60'000);
        std::string text = "x,word,y\r\n";
        for (std::size_t row = 0; row < values.size(); ++row)
            text += concat(exactNumber(values[row] = normal(random)), ",",
                           row % 2 ? word.toStdString() : concat("w", row / 20'000), ",", row,
                           row % 999 ? "\r\n" : "\r\n\r\n");
        const Dataset data = readBytes("t.csv", text);
        QCOMPARE(data.rows(), std::ssize(values));
        for (int row = 0; row < data.rows(); ++row)
            QVERIFY(data.value(row, 0) == values[row] && data.targets(row, 0) == row &&
                    data.value(row, 1) == (row % 2 ? 0 : 1 + row / 20'000));
        VERIFY_HAS(refusal([&] { return readBytes("t.csv", text + "1,2"); }),
                   QStringLiteral("line %1:").arg(std::ranges::count(text, '\n') + 1));
    }

    void readsForAModel_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const QByteArray& bytes, const char* expected) {
            QTest::newRow(name) << bytes << expected;
        };
        row("any order and case", "other;COLOUR;Size\nz;red;1,5\n", "size: 1.5 | colour: [red] > kind: ?");
        row("unseen and missing", "size,colour,kind\n,Blue,c\n2,green,1.0\n",
            "size: ? 2 | colour: [blue] [green] > kind: [c] [1]");
        row("by position", "9,2,3,red\n", "size: 3 | colour: [red] > kind: [2]");
        row("by position, inputs only", "3,red\n", "size: 3 | colour: [red] > kind: ?");
        row("by position, no target", "9,3,red\n", "size: 3 | colour: [red] > kind: ?");
    }
    void readsForAModel() {
        QFETCH(QByteArray, bytes);
        const Schema schema =
            readBytes("t.csv", "id,kind,size,colour\n1,1,1.5,red\n2,2,2.5,blue\n", "target=kind").schema;
        const Dataset data = readDatasetFor(schema, Scratch().write("new.csv", bytes.toStdString()));
        QTEST(spelt(data), "expected");
        QCOMPARE(data.schema.inputs[1].categories[1], "red");
        VERIFY_HAS(refusal([&] { return readDatasetFor(schema, Scratch().write("new.csv", "size,kind\n1,2\n")); }),
                   "column \"colour\"");
    }

    void appendsATestSplit() {
        const Scratch scratch;
        const std::string train = scratch.write("train", "1 1:1 3:3\n2 2:2\n");
        const Dataset data = readDataset(train, {.test = scratch.write("test", "2 1:5\n3 4:1\n")});
        QCOMPARE(spelt(data), "feature 1: 1 0 5 0 | feature 2: 0 2 0 0 | feature 3: 3 0 0 0 > target: [1] [2] [2] [3]");
        QCOMPARE(data.testRows, 2);
        VERIFY_HAS(refusal([&] { return readDataset(train, {.test = scratch.write("other", "7 1:5\n")}); }),
                   "not those of the training data");
    }

    void stopsOnRequest() {
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Stopped, (void)readDataset("sample:iris", {}, {.stop = stop.get_token()}));
    }

    void samplesOpen() {
        QStringList found;
        for (const Sample& sample : samples()) {
            const Dataset data = readDataset("sample:" + sample.name);
            found << QString::fromStdString(
                concat(data.rows(), "x", data.columns(), " ", data.schema.targets[0], " ", data.schema.classes.size()));
        }
        QCOMPARE(found.join(", "), "5000x784 digit 10, 1797x64 digit 10, 392x7 mpg 0, 2310x19 class 7, 150x4 species "
                                   "3, 178x13 cultivar 3, 569x30 diagnosis 2");
        for (const Sample& photograph : photographs())
            QCOMPARE(QImage(QString::fromStdString(photograph.path)).width(), 640);
    }
};

QTEST_GUILESS_MAIN(TestReadTables)
#include "test_read_tables.moc"
