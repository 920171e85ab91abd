#include "core/base/memory.h"
#include "core/data/sparse_rows.h"
#include "core/data/summary.h"
#include "core/io/files/isolated.h"
#include "core/model/fit.h"
#include "tests/core/io/format_fixtures.h"
#include "tests/core/io/reader_test.h"

#include <QScopeGuard>

#include <csignal>

using namespace hebb;
using namespace hebb::fixtures;

namespace {

std::string without(std::string text, std::string_view letters) {
    std::erase_if(text, [letters](char letter) { return letters.find(letter) != std::string_view::npos; });
    return text;
}

/// Single quotes stand for double ones.
std::string json(std::string text) {
    std::ranges::replace(text, '\'', '"');
    return text;
}

constexpr int sparseRows = 300;
constexpr int sparseWidth = 3000;

/// Thirty classes, of which a sample of rows would show too few repeats. Each has a column of its own.
std::vector<std::pair<int, double>> sparseEntries(int row) {
    return {{row % 30, 1}, {30 + row * 37 % 2900, row / 8.0}, {sparseWidth - 1, row % 2}};
}

} // namespace

/// Old workbooks, OpenDocument, JSON, HDF5 and sparse files.
class TestReadFormats : public QObject {
    Q_OBJECT
private slots:
    void workbooksReadAsTheirCsv() {
        const std::string cells =
            "Plants of 2024\n\nwhen,size,twice,kind of plant,ok\n"
            "@2024-01-31 06:30:15,1.25,=2.5,süße Kirsche,TRUE\n"
            "@2024-02-01,-7,=-14,=fern,FALSE\n@2024-02-02,,=0,NA,TRUE\n@2024-03-01,3,=6,=fern,FALSE";
        const QString expected = spelt(readBytes("t.csv", without(cells, "@=")));
        for (const int letters : {1, 5, 1000})
            QCOMPARE(spelt(readBytes("t.xls", xlsOf(cells, letters))), expected);
        QCOMPARE(spelt(readBytes("t.ods", odsOf(odsRows(cells)))), expected);
        QCOMPARE(spelt(readBytes("text.xls", without(cells, "@="))), expected);
    }

    void openDocumentRepeatsAndMergesCells() {
        const std::string rows =
            odsRows("k,a,b") +
            "<table-row><table-cell number-rows-spanned='3'><annotation><p>note</p></annotation><p>x<s "
            "c='2'/>y</p></table-cell>"
            "<table-cell value-type='time' time-value='PT06H00M00S'/><table-cell value-type='percentage' "
            "value='0.5'/></table-row>"
            "<table-row number-rows-repeated='2'><covered-table-cell/>"
            "<table-cell number-columns-repeated='2' value-type='float' value='7'/></table-row>";
        QCOMPARE(spelt(readBytes("t.ods", odsOf(rows), "target=none")),
                 "k: [x  y] [x  y] [x  y] | a: 0.25 7 7 | b: 0.5 7 7");
    }

    void jsonReadsAsItsCsv_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("records") << "[{'z':1.5,'d':'2024-01-31','k':'p'},{'k':'q','z':null,'d':'2024-02-01T12:00:00."
                                    "000Z'},{'z':'3','d':null,'k':'p'}]";
        QTest::newRow("lines")
            << "{'z':1.5,'d':'2024-01-31','k':'p'}\r\n\r\n{'z':NaN,'d':'2024-02-01 12:00','k':'q'}\r\n{'z':3,'k':'p'}";
        QTest::newRow("wrapped") << "{'meta':{'k':3},'rows':[{'z':1.5,'d':'2024-01-31','k':'p'},{'d':'2024-02-01 "
                                    "12:00','k':'q'},{'z':3,'k':'p'}]}";
        QTest::newRow("columns") << "{'z':[1.5,null,3],'d':['2024-01-31','2024-02-01 12:00',''],'k':['p','q','p']}";
        QTest::newRow("keyed columns") << "{'z':{'9':1.5,'10':null,'11':3},'d':{'9':'2024-01-31','10':'2024-02-01 "
                                          "12:00'},'k':{'9':'p','10':'q','11':'p'}}";
        QTest::newRow("keyed rows")
            << "{'9':{'z':1.5,'d':'2024-01-31','k':'p'},'10':{'d':'2024-02-01 12:00','k':'q'},'11':{'z':3,'k':'p'}}";
        QTest::newRow("split") << "{'columns':['z','d','k'],'index':[0,1,2],'data':[[1.5,'2024-01-31','p'],[null,'2024-"
                                  "02-01 12:00','q'],[3,null,'p']]}";
        QTest::newRow("lists") << "[['z','d','k'],[1.5,'2024-01-31','p'],[null,'2024-02-01 12:00','q'],[3,null,'p']]";
    }
    void jsonReadsAsItsCsv() {
        QFETCH(QString, text);
        const Dataset csv = readBytes("t.csv", "z,d,k\n1.5,2024-01-31,p\n,2024-02-01 12:00,q\n3,,p\n");
        const std::string bytes = json(text.toStdString());
        QCOMPARE(spelt(readBytes("t.json", bytes)), spelt(csv));
        QCOMPARE(spelt(readBytes("t.zip", writeZip({{"t.json", bytes}}))), spelt(csv));
        QCOMPARE(spelt(readDatasetFor(csv.schema, Scratch().write("new.json.gz", gzipped(bytes)))), spelt(csv));
    }

    void jsonIsFlattened() {
        QCOMPARE(spelt(readBytes(
                     "t", json("[{'s':{'w':1,'h':2},'v':[3,4],'y':true},{'s':{'w':5,'h':6},'v':[7],'y':false}]"))),
                 "s.w: 1 5 | s.h: 2 6 | v 1: 3 7 | v 2: 4 ? > y: [true] [false]");
    }

    void hdf5HoldsArrays() {
        const Scratch folder;
        const MatrixD inputs{{1.5, 2}, {3, 4}, {5, 6.5}, {7, 8}};
        writeHdf5(folder.path("x.h5"), {{"data", inputs}});
        writeHdf5(folder.path("t.h5"), {{"data", MatrixD{{1, 0}, {0, 1}, {0, 1}, {1, 0}}}});
        QCOMPARE(spelt(readDataset(folder.path("x.h5"))),
                 "column 1: 1.5 3 5 7 | column 2: 2 4 6.5 8 > data: [0] [1] [1] [0]");
        writeHdf5(folder.path("all.h5"), {{"train/x", inputs}}, {"cat", "horse", "cat", "horse"});
        const std::string bytes(File::open(folder.path("all.h5")).loaded().bytes());
        QCOMPARE(spelt(readBytes("all.h5.gz", gzipped(bytes))),
                 "column 1: 1.5 3 5 7 | column 2: 2 4 6.5 8 > train.label: [cat] [horse] [cat] [horse]");
        VERIFY_HAS(refusal([&] { return readBytes("cut.h5", bytes.substr(0, bytes.size() / 2)); }),
                   "damaged or cut short");
    }

    void aLibraryThatCrashesIsContained() {
#ifdef _WIN32
        QSKIP("Libraries run in this process.");
#endif
        std::string received;
        const auto run = [&] {
            const auto crash = [](const MessageSink& send) {
                send('a', std::string(3'000'000, 'x'));
                (void)std::raise(SIGSEGV);
            };
            runIsolated(File("f.h5", ""), crash, [&](char, std::string_view bytes) { received += bytes; }, {});
            return 0;
        };
        VERIFY_HAS(refusal(run), "f.h5: is damaged");
        QCOMPARE(received.size(), 3'000'000);
    }

    void damageAndExcessAreRefused_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const std::string& bytes, const char* message) {
            QTest::newRow(name) << name << QByteArray::fromStdString(bytes) << message;
        };
        const std::string book = xlsOf("a,b\n1,2");
        row("cut.xls", book.substr(0, 2000), "damaged or cut short");
        row("circle.xls", std::string(book).replace(512 + 12, 4, littleEndian(2, 4)), "damaged or cut short");
        row("locked.xlsx", compoundFile("EncryptedPackage", "x"), "password");
        row("letter.doc", compoundFile("WordDocument", "x"), "not a workbook");
        row("page.xls", "<html><table></table></html>", "not in a format that can be read");
        row("vast.ods",
            odsOf("<table-row number-rows-repeated='1000000'><table-cell "
                  "number-columns-repeated='9000'><p>x</p></table-cell></table-row>"),
            "repeats its cells");
        row("comma.json", json("[{'a':1},\n{'a':2}\n{'a':3}]"), "line 3: is not valid JSON");
        row("line.jsonl", json("{'a':1}\n{'a':2}\n{'a':}"), "line 3: is not valid JSON");
        row("deep.json", std::string(100000, '['), "over 32 deep");
        row("empty.json", "[]", "holds no data");
        std::string wide;
        for (int line = 0; line < 20000; ++line)
            wide += "1 1900000:1\n";
        row("wide.libsvm", wide, "ten billion cells");
    }
    void damageAndExcessAreRefused() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        VERIFY_HAS(refusal([&] { return readBytes(name.toStdString(), bytes.toStdString()); }), message);
    }

    void sparseFilesStaySparse_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        std::string libsvm;
        std::string arff = "@relation r\n";
        for (int column = 0; column < sparseWidth; ++column)
            arff += concat("@attribute a", column, " numeric\n");
        arff += "@attribute class {";
        for (int label = 0; label < 30; ++label)
            arff += concat(label, label < 29 ? "," : "}\n@data\n");
        std::array<std::vector<double>, 4> parts;
        for (int row = 0; row < sparseRows; ++row) {
            libsvm += concat(row % 30);
            arff += '{';
            for (const auto& [column, value] : sparseEntries(row)) {
                libsvm += concat(" ", column + 1, ":", value);
                arff += concat(column, " ", value, ",");
                for (int part = 0; const double number : {double(row), double(column), value})
                    parts[part++].push_back(number);
            }
            libsvm += '\n';
            arff += concat(sparseWidth, " ", row % 30, "}\n");
            parts[3].push_back(row % 30);
        }
        std::vector<File> npz{{"format.npy", encodeNpy(std::vector<std::string>{"coo"})},
                              {"shape.npy", encodeNpy(VectorD{{sparseRows, sparseWidth}})}};
        for (int part = 0; const char* name : {"row.npy", "col.npy", "data.npy", "y.npy"}) {
            npz.emplace_back(name, encodeNpy(parts[part].data(), {std::ssize(parts[part])}));
            ++part;
        }
        QTest::newRow("LIBSVM") << "t.libsvm" << QByteArray::fromStdString(libsvm);
        QTest::newRow("ARFF") << "t.arff" << QByteArray::fromStdString(arff);
        QTest::newRow("SciPy") << "t.npz" << QByteArray::fromStdString(writeZip(npz));
    }
    void sparseFilesStaySparse() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        const Scratch folder;
        const std::string path = folder.write(name.toStdString(), bytes.toStdString());
        const Dataset dense = readDataset(path, {.test = path});
        setMemoryCap(60e6); // What counts as large follows the memory.
        auto uncap = qScopeGuard([] { setMemoryCap(0); });
        const Dataset sparse = readDataset(path, {.test = path});
        setMemoryCap(0);
        QVERIFY(!dense.stored && SparseRows::of(sparse));
        QCOMPARE(sparse.schema.classes.size(), 30);
        QVERIFY(sparse.schema.inputs == dense.schema.inputs && sparse.labels == dense.labels);
        const Rows all = rowRange(0, 2 * sparseRows);
        QVERIFY(inputsOf(sparse, all) == inputsOf(dense, all));
        QCOMPARE(sparse.value(8, 30 + 8 * 37), 1);
        QCOMPARE(summarise(sparse).constantInputs, summarise(dense).constantInputs);
        const auto outputs = [&all](const Dataset& data) {
            return predict(fit(data, {.train = rowRange(0, sparseRows)}, {.method = Method::Elm, .nodes = 20}), data,
                           all);
        };
        QVERIFY(outputs(sparse).isApprox(outputs(dense), 1e-4));
    }
};

QTEST_GUILESS_MAIN(TestReadFormats)
#include "test_read_formats.moc"
