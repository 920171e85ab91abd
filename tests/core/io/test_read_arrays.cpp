#include "core/io/import/formats.h"
#include "tests/core/io/reader_test.h"

using namespace hebb;
using namespace hebb::fixtures;
using namespace std::string_literals;

namespace {

/// The same images with their pixels stored down the columns.
MatrixD columnMajor(const MatrixD& images, int width, int height) {
    MatrixD stored(images.rows(), images.cols());
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            stored.col(x * height + y) = images.col(y * width + x);
    return stored;
}

MatrixD alternating(int count) {
    return MatrixD::NullaryExpr(count, 1, [](Index row, Index) { return double(row % 2); });
}

std::string csvOf(const MatrixD& matrix) {
    std::string text;
    for (Index k = 0; k < matrix.size(); ++k)
        text += concat(matrix.data()[k], (k + 1) % matrix.cols() == 0 ? '\n' : ',');
    return text;
}

MatrixD pixelsOf(const Dataset& data) {
    return std::get<MatrixU8>(data.values).cast<double>();
}

} // namespace

/// Arrays, images and archives.
class TestReadArrays : public QObject {
    Q_OBJECT
private slots:
    void npyAndZipRoundTrip() {
        const MatrixD matrix = MatrixD::Random(3, 5);
        const VectorF vector = VectorF::Random(4);
        const std::vector<std::string> texts{"caf\u00e9", "", "\U0001f600"};
        const std::vector<File> files{{"m.npy", encodeNpy(matrix)},
                                      {"d/\u00e9.npy", encodeNpy(vector)},
                                      {"t.npy", encodeNpy(texts)},
                                      {"empty", ""}};
        QCOMPARE(writeZip(files), writeZip(files));
        const std::vector<File> members = readArchive(File("a.zip", writeZip(files)));
        QCOMPARE(members.size(), 4);
        QVERIFY(toMatrix<double>(decodeNpy(*findMember(members, "m.npy"))) == matrix);
        QVERIFY(toMatrix<float>(decodeNpy(*findMember(members, "d/\u00e9.npy"))) == vector);
        QCOMPARE(decodeNpy(*findMember(members, "t.npy")).texts, texts);
        QCOMPARE((files[0].size() - 15 * sizeof(double)) % 64, 0);
    }

    void npyTypesAndOrders() {
        QCOMPARE(spelt(readBytes("a.npy", npy(">i2", "2, 2", "\0\1\0\2\xff\xfd\0\4"s, true), "target=none")),
                 "column 1: 1 2 | column 2: -3 4");
        const Dataset half = readBytes("a.npy", npy("<f2", "2,", "\0\x3e\0\x7c"s));
        QCOMPARE(spelt(half), "column 1: 1.5 ?");
        QVERIFY(std::holds_alternative<MatrixF>(half.values));
        const Dataset planes = readBytes("a.npy", npy("|u1", "1, 3, 2, 2", "\1\2\3\4\5\6\7\10\11\12\13\14"));
        QCOMPARE(planes.schema.image, (ImageShape{2, 2, 3}));
        QVERIFY(pixelsOf(planes) == (MatrixD{{1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12}}));
        VERIFY_HAS(refusal([] { return readBytes("a.npy", npy("|O", "1,", "12345678")); }), "pickled");
    }

    void findsLabelsAndSplits() {
        const MatrixD inputs{{1, 2}, {3, 4}, {5, 6}};
        const MatrixD oneHot{{0, 1}, {1, 0}, {0, 1}};
        const std::string npz = writeZip({{"x_test.npy", encodeNpy(MatrixD(inputs.topRows(1)))},
                                          {"y_test.npy", encodeNpy(MatrixD(oneHot.topRows(1)))},
                                          {"x_train.npy", encodeNpy(inputs)},
                                          {"y_train.npy", encodeNpy(oneHot)}});
        QCOMPARE(spelt(readBytes("a.npz", npz)), "column 1: 1 3 5 1 | column 2: 2 4 6 2 > y_train: [1] [0] [1] [1]");
        QCOMPARE(readBytes("a.npz", npz).testRows, 1);
        QCOMPARE(readBytes("a.npz", npz, "stored-split=false").testRows, 0);

        const Scratch scratch;
        const std::string path = scratch.write("d_X.npy", encodeNpy(inputs));
        scratch.write("d_y.npy", encodeNpy(std::vector<std::string>{"b", "a", "b"}));
        QCOMPARE(spelt(readDataset(path)), "column 1: 1 3 5 | column 2: 2 4 6 > d_y: [b] [a] [b]");
        scratch.write("d_y.npy", encodeNpy(alternating(7)));
        VERIFY_HAS(refusal([&] { return readDataset(path); }), "are 7x1");
    }

    void matFiles_data() {
        QTest::addColumn<int>("version");
        QTest::newRow("5") << int(MAT_FT_MAT5);
        QTest::newRow("7.3") << int(MAT_FT_MAT73);
    }
    void matFiles() {
        QFETCH(int, version);
        const Scratch scratch;
        const std::string path = scratch.path("d.mat");
        writeMat(path, {{"A", MatrixD{{1, 2, 3}, {4, 5, 6}}}, {"gnd", MatrixD{{7, 8, 7}}}, {"testIdx", MatrixD{{1.0}}}},
                 mat_ft(version));
        QCOMPARE(spelt(readDataset(path)), "column 1: 1 2 3 | column 2: 4 5 6 > gnd: [7] [8] [7]");
        QCOMPARE(readDataset(path).testRows, 0);
        const Dataset split = readDataset(path, flags("stored-split=true"));
        QCOMPARE(spelt(split), "column 1: 2 3 1 | column 2: 5 6 4 > gnd: [8] [7] [7]");
        QCOMPARE(split.testRows, 1);
        QCOMPARE(readDataset(path, flags("labels=none;samples-in=rows")).rows(), 2);
        const std::string bytes = File::open(path).head(1 << 20);
        QCOMPARE(readBytes("d.mat.gz", gzipped(bytes)).rows(), 3);
        VERIFY_HAS(refusal([&] { return readBytes("d.mat", bytes.substr(0, bytes.size() - 20)); }), "cut short");
    }

    void largeMatricesAreReadWhole() {
        const Scratch scratch;
        const MatrixD inputs = MatrixD::NullaryExpr(
            30000, 35, [](Index row, Index column) { return std::sin(double(row * (column + 1))); });
        writeMat(scratch.path("d.mat"), {{"X", inputs}, {"y", alternating(30000)}});
        const Dataset data = readDataset(scratch.path("d.mat"));
        QVERIFY(inputsOf(data, rowRange(0, data.rows())) == inputs);
        QCOMPARE(data.schema.classes.size(), 2U);
    }

    void pixelTablesStandUpright() {
        const MatrixD images = blobs(60, 10, 14);
        const Scratch scratch;
        writeMat(scratch.path("down.mat"), {{"fea", columnMajor(images, 10, 14)}, {"gnd", alternating(60)}});
        writeMat(scratch.path("along.mat"), {{"fea", images}, {"gnd", alternating(60)}});
        scratch.write("first.csv", csvOf((MatrixD(60, 141) << alternating(60), images).finished()));
        scratch.write("last.csv", csvOf((MatrixD(60, 141) << columnMajor(images, 10, 14), alternating(60)).finished()));
        scratch.write("bare.csv", csvOf(images));
        for (const std::string name : {"down.mat", "along.mat", "first.csv", "last.csv", "bare.csv"}) {
            const Dataset data = readDataset(scratch.path(name));
            QVERIFY2(data.schema.image == (ImageShape{10, 14, 1}), name.c_str());
            QVERIFY2(pixelsOf(data) == images, name.c_str());
            QCOMPARE(data.schema.classes.size(), name == "bare.csv" ? 0 : 2);
        }
        // One row cannot show how it is stored, so it follows the model.
        const Schema schema = readDataset(scratch.path("last.csv")).schema;
        QVERIFY(
            pixelsOf(readDatasetFor(schema, scratch.write("one.csv", csvOf(columnMajor(images, 10, 14).topRows(1))))) ==
            images.topRows(1));
        QCOMPARE(readDataset(scratch.path("down.mat"), flags("image-size=5x7")).columns(), 35);
        QVERIFY(!readDataset(scratch.path("down.mat"), flags("image-size=none")).schema.image);
        QVERIFY(!readBytes("noise.csv", csvOf(MatrixD::Random(60, 144)), "target=none").schema.image);
    }

    void idxFolder() {
        const Scratch scratch;
        scratch.write("train-images-idx3-ubyte.gz", gzipped(idx({2, 2, 2}, "\1\2\3\4\5\6\7\10")));
        scratch.write("train-labels-idx1-ubyte", idx({2}, "\7\5"));
        scratch.write("t10k-images-idx3-ubyte", idx({1, 2, 2}, "\11\11\11\11"));
        scratch.write("t10k-labels-idx1-ubyte", idx({1}, "\5"));
        const Dataset data = readDataset(scratch.path());
        QCOMPARE(spelt(data), "x1 y1: 1 5 9 | x2 y1: 2 6 9 | x1 y2: 3 7 9 | x2 y2: 4 8 9 > label: [7] [5] [5]");
        QCOMPARE(data.testRows, 1);
        QVERIFY(data.groups.empty());
    }

    void cifarFolder() {
        const Scratch scratch;
        scratch.write("test_batch.bin", cifarRecord(0, 7, 8, 9));
        scratch.write("data_batch_1.bin", cifarRecord(1, 1, 2, 3) + cifarRecord(0, 4, 5, 6));
        scratch.write("batches.meta.txt", "ant\nbee\n\n");
        const Dataset data = readDataset(scratch.path());
        QVERIFY(pixelsOf(data).rightCols(3) == (MatrixD{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
        QVERIFY(data.labels == (std::vector{1, 0, 0}) && data.schema.classes[1] == "bee" && data.testRows == 1);
        scratch.write("data_batch_2.bin", "short");
        VERIFY_HAS(refusal([&] { return readDataset(scratch.path()); }), "data_batch_2.bin: is cut short");
    }

    void folderPerClass() {
        const Scratch scratch;
        const std::vector<File> files{
            {"s10/a.png", image(4, 3, QColor(9, 9, 9))},        {"s2/a.bmp", image(8, 8, QColor(50, 50, 50), "bmp")},
            {"s2/b", image(4, 3, QColor(9, 9, 9), "pgm")},      {"s2/clear.png", image(4, 3, Qt::transparent)},
            {"s2/cut.png", image(4, 3, Qt::red).substr(0, 60)}, {"notes.txt", "P1 is a person"}};
        for (const File& file : files)
            scratch.write("top/" + file.name(), file.bytes());
        for (const std::string& source : {scratch.path("top"), scratch.write("a.zip", writeZip(files)),
                                          scratch.write("a.tgz", gzipped(tarred(files)))}) {
            const Dataset data = readDataset(source);
            QCOMPARE(data.schema.image, (ImageShape{4, 3, 1}));
            QCOMPARE(data.schema.classes, (std::vector<std::string>{"s2", "s10"}));
            QVERIFY(pixelsOf(data).col(5) == (MatrixD{{50}, {9}, {255}, {9}}));
            QCOMPARE(data.groups, (std::vector{0, 1, 2, 1}));
            VERIFY_HAS(notesOf(data), "notes.txt: not an image");
            VERIFY_HAS(notesOf(data), "cut.png: damaged");
        }
        const Schema schema = readDataset(scratch.path("top"), flags("image-size=2x2")).schema;
        const Dataset one = readDatasetFor(schema, scratch.write("new.png", image(30, 20, QColor(80, 80, 80))));
        QVERIFY(one.schema == schema && one.labels == std::vector{-1} && pixelsOf(one) == MatrixD::Constant(1, 4, 80));
        QCOMPARE(readDatasetFor(schema, scratch.path("top")).labels, (std::vector{0, 0, 0, 1}));
    }

    void classesFromPaths_data() {
        QTest::addColumn<QString>("classes");
        QTest::newRow("s01.happy s01.sad s02.happy s02.sad") << "s01 s02, 0 to test";
        QTest::newRow("m-001-01.pgm m-001-02.pgm w-001-01.pgm w-001-02.pgm") << "m-001 w-001, 0 to test";
        QTest::newRow("cat1.png cat12.png dog3.png dog4.png") << "cat dog, 0 to test";
        QTest::newRow("img_1.png img_2.png img_3.png img_4.png") << ", 0 to test";
        QTest::newRow("d/test/a/1.png d/train/a/1.png d/train/b/1.png") << "a b, 1 to test";
    }
    void classesFromPaths() {
        const Scratch scratch;
        for (const std::string& name : splitList(QTest::currentDataTag(), ' '))
            scratch.write(name, image(2, 2, Qt::blue));
        const Dataset data = readDataset(scratch.path());
        QTEST(QString::fromStdString(concat(joinList(data.schema.classes, " "), ", ", data.testRows, " to test")),
              "classes");
        QCOMPARE(data.schema.image->channels, 3);
    }

    void hugeClaimsAreRefused() {
        VERIFY_HAS(refusal([] { return readBytes("a.npy", npy("<f8", "1000000000, 784", "12345678")); }),
                   "claims 1000000000x784");
        VERIFY_HAS(refusal([] { return readBytes("a-ubyte", idx({1'000'000'000, 28, 28}, "1234")); }),
                   "claims 1000000000x28x28");
        VERIFY_HAS(refusal([] { return readBytes("a.tar", tarHeader("a.csv", 1'000'000'000'000) + "1,2\n"); }),
                   "unpacks to 1 TB");
        // Gzip members may follow each other, so a stream can hold any amount without saying so.
        const std::string member = gzipped(std::string(1 << 24, '0'));
        std::string stream;
        for (int k = 0; k < 200; ++k)
            stream += member;
        VERIFY_HAS(refusal([&] { return readBytes("a.csv.gz", stream); }), "times its size");
        std::string nested = "1,2\n";
        for (int depth = 0; depth < 5; ++depth)
            nested = writeZip({{"inner", nested}});
        VERIFY_HAS(refusal([&] { return readBytes("a.zip", nested); }), "too many archives");
    }

    void dialogFilterListsEveryFormat() {
        for (const Format& format : formats())
            VERIFY_HAS(QString::fromStdString(dataFileFilter()),
                       QString::fromStdString(concat(";;", format.name, " (*.", format.suffixes[0])));
    }
};

QTEST_GUILESS_MAIN(TestReadArrays)
#include "test_read_arrays.moc"
