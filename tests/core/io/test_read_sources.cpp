#include "core/base/memory.h"
#include "core/io/import/images/image_decoder.h"
#include "tests/core/io/reader_test.h"

#include <QRandomGenerator>

#include <sys/stat.h>
#include <tiffio.h>

#include <filesystem>
#include <fstream>
#include <thread>

using namespace hebb;
using namespace hebb::fixtures;
using namespace std::string_literals;

namespace {

MatrixD column(std::initializer_list<double> values) {
    return Eigen::Map<const MatrixD>(values.begin(), std::ssize(values), 1);
}

std::string grey(int value) {
    return image(2, 2, QColor(value, value, value));
}

std::string encoded(const QImage& picture, const char* format) {
    QBuffer buffer;
    picture.save(&buffer, format);
    return buffer.data().toStdString();
}

std::string words(quint16 value, const char* format) {
    QImage picture(2, 2, QImage::Format_Grayscale16);
    picture.fill(uint(value));
    return encoded(picture, format);
}

/// A TIFF of floats, in strips of one row, with the same image on each page.
std::string floatTiff(MatrixF values, int pages = 1) {
    const Scratch scratch;
    TIFF* const tiff = TIFFOpen(scratch.path("a.tif").c_str(), "w");
    for (int page = 0; page < pages; ++page) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, int(values.cols()));
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, int(values.rows()));
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 1);
        for (int y = 0; y < values.rows(); ++y)
            TIFFWriteScanline(tiff, &values(y, 0), y, 0);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return File::open(scratch.path("a.tif")).head(1 << 20);
}

QString labelsOf(const Dataset& data) {
    return spelt(data).section(QStringLiteral(" > "), 1);
}

std::string withStyle(const std::string& rows, const std::string& styles) {
    std::vector<File> parts = workbookParts({{"s", rows}});
    parts.back() = File("xl/styles.xml", styles);
    return writeZip(parts);
}

} // namespace

/// Sources as users really save them.
class TestReadSources : public QObject {
    Q_OBJECT
private slots:
    void init() { QTest::failOnWarning(QRegularExpression(QStringLiteral(".*"))); }

    void pipesHoldAnyFormat() {
        const std::string csv = "a,class\n1,x\n2,y\n3,x\n";
        const std::string npz = writeZip({{"X.npy", encodeNpy(column({1, 2, 3}))},
                                          {"class.npy", encodeNpy(std::vector<std::string>{"x", "y", "x"})}});
        for (const std::string& bytes : {csv, gzipped(csv), npz, writeZip(workbookParts({{"s", sheetRows(csv)}}))}) {
            const Scratch scratch;
            const std::string path = scratch.path("pipe");
            QCOMPARE(mkfifo(path.c_str(), 0600), 0);
            const std::jthread writer([&] { std::ofstream(path, std::ios::binary) << bytes; });
            VERIFY_HAS(spelt(readDataset(path)), ": 1 2 3 > class: [x] [y] [x]");
        }
    }

    void wrongChecksumsAreRefused() {
        const std::string sound = gzipped("a,b\n1,2\n") + gzipped("3,4\n");
        QCOMPARE(readBytes("a.csv.gz", sound + "\0\0\0"s).rows(), 2);
        std::string bytes = sound;
        bytes[bytes.size() - 6] ^= 1;
        VERIFY_HAS(refusal([&] { return readBytes("a.csv.gz", bytes); }), "damaged");
        VERIFY_HAS(refusal([&] { return readBytes("a.csv.gz", sound.substr(0, sound.size() - 3)); }), "cut short");
        const Scratch scratch;
        writeMat(scratch.path("a.mat"), {{"X", MatrixD::Random(4, 3)}});
        bytes = File::open(scratch.path("a.mat")).head(1 << 20);
        bytes.back() ^= 1;
        VERIFY_HAS(refusal([&] { return readBytes("a.mat", bytes); }), "damaged");
    }

    void newArraysAreReadAsTheTrainingOnes() {
        const Schema schema = readBytes("a.npy", npy("|u1", "1, 2, 3", "abcdef")).schema;
        const Scratch scratch;
        const auto read = [&](const std::string& bytes) {
            return readDatasetFor(schema, scratch.write("n.npy", bytes));
        };
        const QString byRows = spelt(read(npy("|u1", "2, 2, 3", "abcdefghijkl")));
        QCOMPARE(spelt(read(npy("|u1", "2, 2, 3", "agdjbhekcifl", true))), byRows);
        QCOMPARE(spelt(readBytes("a.npy", npy("|u1", "2, 2, 3", "agdjbhekcifl", true))), byRows);
        QCOMPARE(spelt(read(npy("|u1", "2, 3", "abcdef"))), spelt(read(npy("|u1", "1, 2, 3", "abcdef"))));
        VERIFY_HAS(refusal([&] { return read(npy("|u1", "1, 3, 2", "abcdef")); }), "swapped");
    }

    void validationArrays() {
        std::vector<File> files{{"X.npy", encodeNpy(column({1, 2}))},
                                {"y.npy", encodeNpy(column({0, 1}))},
                                {"Xval.npy", encodeNpy(column({3, 4, 5}))},
                                {"yval.npy", encodeNpy(column({1, 0, 1}))}};
        QCOMPARE(readBytes("a.npz", writeZip(files)).testRows, 3);
        files.emplace_back("Xtest.npy", encodeNpy(column({6, 7})));
        files.emplace_back("ytest.npy", encodeNpy(column({0, 0})));
        const Dataset data = readBytes("a.npz", writeZip(files));
        QCOMPARE(spelt(data), "column 1: 1 2 3 4 5 6 7 > y: [0] [1] [1] [0] [1] [0] [0]");
        QCOMPARE(data.testRows, 2);
    }

    void unreadableArraysAreNamed() {
        const File inputs("X.npy", encodeNpy(column({1, 2})));
        const std::string times = npy("<M8[D]", "2,", "1234567812345678");
        VERIFY_HAS(notesOf(readBytes("a.npz", writeZip({inputs, {"when.npy", times}}))), "Skipped when");
        VERIFY_HAS(refusal([&] { return readBytes("a.npz", writeZip({inputs, {"y.npy", times}})); }), "\"y\"");
    }

    void matlabObjectsAndCells() {
        const Scratch scratch;
        const std::string path = scratch.path("a.mat");
        writeMat(path, {{"X", MatrixD{{1, 2, 3}, {4, 5, 6}}}}, MAT_FT_MAT5, MAT_COMPRESSION_NONE);
        const std::array<quint32, 10> object{MAT_T_MATRIX, 32,  MAT_T_UINT32, 8, MAT_C_OPAQUE, 0,
                                             0x10001,      'y', 0x40001,      0};
        const std::string bytes =
            File::open(path).head(1 << 20).append(reinterpret_cast<const char*>(object.data()), 40);
        VERIFY_HAS(refusal([&] { return readBytes("a.mat", bytes); }), "\"y\", but MATLAB objects");
        VERIFY_HAS(notesOf(readBytes("a.mat", bytes, "labels=none")), "Skipped y");

        std::array<std::size_t, 2> one{1, 1};
        std::array<std::size_t, 2> two{1, 2};
        matvar_t* const cells = Mat_VarCreate("y", MAT_C_CELL, MAT_T_CELL, 2, two.data(), nullptr, 0);
        for (double label : {0.0, 1.0})
            Mat_VarSetCell(cells, int(label),
                           Mat_VarCreate(nullptr, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, one.data(), &label, 0));
        mat_t* const mat = Mat_Open(path.c_str(), MAT_ACC_RDWR);
        Mat_VarWrite(mat, cells, MAT_COMPRESSION_NONE);
        Mat_VarFree(cells);
        Mat_Close(mat);
        QCOMPARE(labelsOf(readDataset(path)), "y: [0] [1]");
    }

    void sparseMatrices() {
        const auto read = [](const std::string& format, std::vector<File> files) {
            files.emplace_back("format.npy", npy("|S3", "", format));
            files.emplace_back("shape.npy", npy("|u1", "2,", "\3\2"));
            files.emplace_back("data.npy", npy("|u1", "2,", "\5\7"));
            return spelt(readBytes("a.npz", writeZip(files), "target=none"));
        };
        const auto part = [](const char* name, const std::string& bytes) {
            return File(concat(name, ".npy"), npy("|u1", concat(bytes.size(), ","), bytes));
        };
        const QString dense = "column 1: 5 0 0 | column 2: 0 0 7";
        QCOMPARE(read("csr", {part("indices", "\0\1"s), part("indptr", "\0\1\1\2"s)}), dense);
        QCOMPARE(read("csc", {part("indices", "\0\2"s), part("indptr", "\0\1\2"s)}), dense);
        QCOMPARE(read("coo", {part("row", "\0\2"s), part("col", "\0\1"s)}), dense);
        VERIFY_HAS(refusal([&] { return read("coo", {part("row", "\0\3"s), part("col", "\0\1"s)}); }), "damaged");
    }

    void labelsOfArraysInAnotherFile() {
        const Scratch scratch;
        const MatrixD inputs{{1, 2}, {3, 4}, {5, 6}};
        const std::string table = scratch.write("answers.csv", "kind\ncat\ndog\ncat\n");
        const std::string array =
            scratch.write("answers.npy", encodeNpy(std::vector<std::string>{"cat", "dog", "cat"}));
        writeMat(scratch.path("turned.mat"), {{"X", inputs.transpose()}});
        for (const std::string& source : {scratch.write("a.npy", encodeNpy(inputs)), scratch.path("turned.mat"),
                                          scratch.write("a.npz", writeZip({{"X.npy", encodeNpy(inputs)}}))})
            for (const std::string& labels : {table, array}) {
                const Dataset data = readDataset(source, {.labels = labels});
                VERIFY_HAS(spelt(data), "column 1: 1 3 5 | column 2: 2 4 6 >");
                VERIFY_HAS(spelt(data), ": [cat] [dog] [cat]");
            }
        VERIFY_HAS(refusal([&] {
                       return readDataset(scratch.path("a.npy"), {.labels = scratch.write("b.csv", "0\n1\n0\n1\n")});
                   }),
                   "4 rows of labels");
        scratch.write("ytrain_1.npy", encodeNpy(column({0, 1, 0})));
        QCOMPARE(labelsOf(readDataset(scratch.write("xtrain_1.npy", encodeNpy(inputs)))), "ytrain_1: [0] [1] [0]");
    }

    void labelsOfAnArrayReadInPieces() {
        const Scratch scratch;
        constexpr int rows = 3000;
        const MatrixD inputs = MatrixD::NullaryExpr(rows, 20, [](Index row, Index) { return double(row % 7) + 0.5; });
        std::string labels;
        for (int row = 0; row < rows; ++row)
            labels += concat("c", row % 7, "\n");
        const auto uncap = qScopeGuard([] { setMemoryCap(0); });
        setMemoryCap(8e6);
        const Dataset data =
            readDataset(scratch.write("a.npy", encodeNpy(inputs)), {.labels = scratch.write("b.csv", labels)});
        QCOMPARE(data.rows(), rows);
        for (int row = 0; row < rows; ++row)
            QCOMPARE(data.labels[row], int(data.value(row, 3)));
    }

    void labelsOfImages_data() {
        QTest::addColumn<QString>("expected");
        QTest::newRow("file,label,by\n03.png,b,k\n01.png,a,k\n02.png,b,m\n") << "label: [a] [b] [b]";
        QTest::newRow("kind,id\nb,3\na,1\nb,2\n") << "kind: [a] [b] [b]";
        QTest::newRow("path,age\nC:\\top\\03.PNG,1.5\nx/top/01.png,2.5\n") << "age: 2.5 ? 1.5";
        QTest::newRow("id,by,kind\n1,k,a\n2,m,b\n3,k,b\n") << "kind: [a] [b] [b]";
        QTest::newRow("image,a,b\n01,1,0\n02,0,1\n03,0,1\n") << "class: [a] [b] [b]";
        QTest::newRow("0\n1\n1\n") << "label: [0] [1] [1]";
        QTest::newRow("file,label\n01.png,a\n02.png,a\n01.png,b\n") << "line 4: gives 01.png another label";
    }
    void labelsOfImages() {
        QFETCH(QString, expected);
        const Scratch scratch;
        const std::vector<File> files{
            {"01.png", grey(1)}, {"02.png", grey(2)}, {"03.png", grey(3)}, {"l.csv", QTest::currentDataTag()}};
        for (const File& file : files)
            scratch.write("top/" + file.name(), file.bytes());
        const auto read = [](const std::string& source, const std::string& labels) {
            QString text;
            const QString error = refusal([&] { return text = labelsOf(readDataset(source, {.labels = labels})); });
            return text + error;
        };
        VERIFY_HAS(read(scratch.path("top"), scratch.path("top/l.csv")), expected);
        VERIFY_HAS(read(scratch.write("a.zip", writeZip(files)), "l.csv"), expected);
    }

    void annotationsAndLinks() {
        const Scratch scratch;
        for (int k = 0; k < 4; ++k) {
            scratch.write(concat(k < 2 ? "a/" : "b/", k, ".png"), grey(k));
            scratch.write(concat("boxes/", k, ".txt"), "0 0.5 0.5 1 1\n");
        }
        std::filesystem::create_symlink("gone", scratch.path("a/lost.png"));
        std::filesystem::create_directory_symlink("..", scratch.path("a/up"));
        const Dataset data = readDataset(scratch.path());
        QCOMPARE(labelsOf(data), "class: [a] [a] [b] [b]");
        for (const char* name : {"boxes/0.txt", "a/lost.png", "a/up"})
            VERIFY_HAS(notesOf(data), name);

        std::string link = tarHeader("b/2.png", 0).replace(156, 8, "1a/1.png").replace(148, 8, 8, ' ');
        int sum = 0;
        for (const unsigned char byte : link)
            sum += byte;
        link.replace(148, 6, QByteArray::number(sum, 8).rightJustified(6, '0').toStdString());
        const std::string tar = tarred({{"a/1.png", grey(1)}});
        QCOMPARE(labelsOf(readBytes("a.tar", std::string(tar).insert(tar.size() - 1024, link))), "class: [a] [b]");
    }

    void namesThatAreNotUtf8() {
        const Scratch scratch;
        const auto removeAll = qScopeGuard([&] { std::filesystem::remove_all(scratch.path("top")); }); // Qt cannot.
        const std::vector<File> files{{"caf\xe8/1.png", grey(1)}, {"caf\xe9/1.png", grey(2)}};
        for (const File& file : files) {
            std::filesystem::create_directories(
                std::filesystem::path(scratch.path("top/") + file.name()).parent_path());
            std::ofstream(scratch.path("top/") + file.name(), std::ios::binary) << file.bytes();
        }
        for (const std::string& source : {scratch.path("top"), scratch.write("a.tar", tarred(files))}) {
            QCOMPARE(labelsOf(readDataset(source)), "class: [caf%E8] [caf%E9]");
            QCOMPARE(labelsOf(readDataset(source, flags("encoding=latin1"))), "class: [caf\u00e8] [caf\u00e9]");
        }
    }

    void cutImagesAreSkipped() {
        QImage noise(40, 40, QImage::Format_RGB32);
        QRandomGenerator(1).fillRange(reinterpret_cast<quint32*>(noise.bits()), 1600);
        for (const char* format : {"jpg", "png", "bmp", "ppm", "tif", "webp"}) {
            const std::string sound = encoded(noise, format);
            const Dataset data = readBytes(
                "a.zip", writeZip({{"a/1", sound}, {"b/1", sound}, {"b/cut", sound.substr(0, sound.size() * 3 / 4)}}));
            QVERIFY2(data.rows() == 2, format);
            VERIFY_HAS(notesOf(data), "b/cut: damaged");
        }
    }

    void everyKindOfPngReadsAsQtReadsIt() {
        QImage noise(9, 7, QImage::Format_ARGB32);
        QRandomGenerator(1).fillRange(reinterpret_cast<quint32*>(noise.bits()), 63);
        for (const QImage::Format format :
             {QImage::Format_Mono, QImage::Format_Indexed8, QImage::Format_Grayscale8, QImage::Format_RGB32,
              QImage::Format_ARGB32, QImage::Format_Grayscale16, QImage::Format_RGBA64}) {
            const std::string png = encoded(noise.convertToFormat(format), "png");
            QCOMPARE(decodeImage({"a.png", png}).convertToFormat(QImage::Format_RGBA64),
                     QImage::fromData(QByteArrayView(png)).convertToFormat(QImage::Format_RGBA64));
        }
    }

    void sixteenBitsKeepTheirPrecision() {
        const Dataset data = readBytes("a.zip", writeZip({{"a/1.png", words(7400, "png")},
                                                          {"a/2.tif", words(7401, "tif")},
                                                          {"b/1.pgm", "P5 1 1 65535\n\x1c\xea"},
                                                          {"b/2.png", grey(30)}}));
        QCOMPARE(data.schema.image, (ImageShape{2, 2, 1}));
        for (int row = 0; row < 4; ++row)
            QCOMPARE(std::round(257 * data.value(row, 3)), row < 3 ? 7400 + row : 30 * 257);
        const Scratch scratch;
        QCOMPARE(readDatasetFor(data.schema, scratch.write("new.png", grey(29))).value(0, 0), 29);
    }

    void floatImages() {
        const std::string first = floatTiff(MatrixF{{-1.5, 1000}, {0.25, NAN}}, 2);
        const Dataset data =
            readBytes("a.zip", writeZip({{"a/1.tif", first}, {"b/1.tif", floatTiff(MatrixF::Constant(4, 4, 0.5))}}),
                      "image-size=2x2");
        QCOMPARE(spelt(data),
                 "column 1: -1.5 0.5 | column 2: 1000 0.5 | column 3: 0.25 0.5 | column 4: ? 0.5 > class: [a] [b]");
        VERIFY_HAS(notesOf(data), "first page or frame of a/1.tif");
        VERIFY_HAS(refusal([&] { return readBytes("a.zip", writeZip({{"a/1.tif", first}, {"b/1.png", grey(1)}})); }),
                   "share no scale");
        const Scratch scratch;
        const std::string bytes = scratch.write("new.png", grey(9));
        VERIFY_HAS(refusal([&] { return readDatasetFor(data.schema, bytes); }), "training images had real");
        QCOMPARE(readDatasetFor(data.schema, bytes, flags("pixel-type=float")).value(0, 0), 9);
        VERIFY_HAS(refusal([&] { return readDatasetFor(readDataset(bytes).schema, scratch.write("new.tif", first)); }),
                   "training images had 8");
    }

    void workbookFormats_data() {
        QTest::addColumn<int>("id");
        QTest::addColumn<bool>("date");
        QTest::newRow(R"(_-* #,##0.00\ _D_M_-)") << 164 << false;
        QTest::newRow(R"([Red]0.0 "days")") << 164 << false;
        QTest::newRow("[h]:mm") << 164 << false;
        QTest::newRow("0.0") << 31 << false;
        QTest::newRow(R"([$-411]ggge"/"m)") << 164 << true;
        QTest::newRow("") << 57 << true;
    }
    void workbookFormats() {
        QFETCH(int, id);
        const std::string code = QTest::currentDataTag();
        const std::string styles =
            concat("<s>", code.empty() ? "" : concat("<numFmt numFmtId='", id, "' formatCode='", code, "'/>"),
                   "<cellXfs><xf numFmtId='", id, "'/></cellXfs></s>");
        const Dataset data = readBytes("a.xlsx", withStyle(sheetRows("a,class\n45000.5,x\n45003,y"), styles));
        QTEST(data.reading.columns[0].type == ColumnType::Date, "date");
    }

    void mergedCellsFillTheirRows() {
        const std::string rows = sheetRows("class,a\nx,1.5\n,2.5\ny,3.5\n,4.5") + "<mergeCell ref='A2:A3'/>";
        QCOMPARE(labelsOf(readBytes("a.xlsx", writeZip(workbookParts({{"s", rows}})))), "class: [x] [x] [y] ?");
    }

    void arffDates() {
        const auto day = [](const std::string& pattern, const std::string& text) {
            return readBytes("a.arff",
                             concat("@relation r\n@attribute d date \"", pattern, "\"\n@data\n\"", text, "\"\n"))
                .value(0, 0);
        };
        QCOMPARE(day("MM/dd/yyyy", "2/1/2020"), 43862);
        QCOMPARE(day("dd.MM.yy", "1.02.20"), 43862);
        QCOMPARE(day("yyyyMMdd", "20200201"), 43862);
        QCOMPARE(day("EEE, d MMM yyyy 'at' hh:mm a", "Sat, 1 Feb 2020 at 6:00 PM"), 43862.75);
    }

    void largeArffDeclarationsAreLeftOut() {
        std::vector<std::string> names;
        std::string rows;
        for (int k = 0; k < 1100; ++k)
            rows += concat(names.emplace_back(concat("name", k)), ",", k % 7, ".5,", k % 2, "\n");
        const Dataset data = readBytes("a.arff", concat("@relation r\n@attribute who {", joinList(names),
                                                        "}\n@attribute a real\n@attribute c {0,1}\n@data\n", rows));
        QCOMPARE(data.columns(), 1);
        VERIFY_HAS(notesOf(data), "Left out who");
    }
};

QTEST_GUILESS_MAIN(TestReadSources)
#include "test_read_sources.moc"
