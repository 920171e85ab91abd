#include "core/base/memory.h"
#include "core/data/summary.h"
#include "core/io/export/prediction_table.h"
#include "core/io/store/project_data.h"
#include "core/study/run.h"
#include "tests/core/io/reader_test.h"
#include "tests/support/synthetic.h"

#include <QScopeGuard>

#include <numeric>

using namespace hebb;
using namespace hebb::fixtures;
using namespace hebb::synthetic;

namespace {

constexpr int tableRows = 70'000; // More than mostShuffledRows.

/// What a function returns when there are 4 MB of memory.
template <class Read>
auto inLittleMemory(const Read& read) {
    setMemoryCap(4e6);
    allowStreaming(true);
    const auto restore = qScopeGuard([] {
        setMemoryCap(0);
        allowStreaming(false);
    });
    return read();
}

Dataset streamed(const std::string& path, std::string_view options = {}) {
    return inLittleMemory([&] { return readDataset(path, flags(options)); });
}

/// Sorted by class, with a row counter, categories, dates, gaps, one rare class and a row of totals.
std::string untidyTable() {
    Random random(5);
    std::string text = "Readings\n\n,size,colour,day,site,count,class\n";
    for (int row = 0; row < tableRows; ++row) {
        const int label = 3 * row / tableRows;
        const std::array colours{"red", "green", "blue", "Red", "red"};
        text +=
            concat(row, ",", row % 97 == 0 ? "NA" : exactNumber(label + random.normal()), ",", colours[random.below(5)],
                   ",", row < 30'000 ? 1 + random.below(12) : 25, "/0", 1 + random.below(9), "/2020,s", row / 1000, ",",
                   random.below(9), ",", row == 54'321 ? "a" : concat("c", label), "\n");
    }
    return text + "Total,1,,,,2,\n";
}

template <class Scalar>
std::string bytesOf(const Matrix<Scalar>& matrix) {
    return {reinterpret_cast<const char*>(matrix.data()), matrix.size() * sizeof(Scalar)};
}

void compareData(const Dataset& found, const Dataset& expected) {
    QVERIFY(found.stored);
    QVERIFY(!expected.stored);
    QCOMPARE(found.rows(), expected.rows());
    QCOMPARE(found.testRows, expected.testRows);
    QCOMPARE(found.schema.classes, expected.schema.classes);
    QCOMPARE(found.schema.image, expected.schema.image);
    QCOMPARE(found.labels, expected.labels);
    QCOMPARE(found.groups.empty(), expected.groups.empty());
    QCOMPARE(found.reading.settings, expected.reading.settings);
    Dataset ungrouped = found;
    ungrouped.groups = expected.groups;
    QVERIFY(checksumOf(ungrouped) == checksumOf(expected));
}

} // namespace

/// Data that is too large for memory gives what it would give in memory.
class TestStreaming : public QObject {
    Q_OBJECT
private:
    Scratch m_scratch;
    std::string m_table;

private slots:
    void initTestCase() { m_table = m_scratch.write("table.csv", untidyTable()); }

    void tablesReadTheSame() {
        for (const char* options : {"", "target=size", "target=none", "group=site"}) {
            const Dataset data = streamed(m_table, options);
            compareData(data, readDataset(m_table, flags(options)));
            VERIFY_HAS(notesOf(data), "holds totals");
            VERIFY_HAS(notesOf(data), "streamed");
        }
        const std::string packed = m_scratch.write("table.csv.gz", gzipped(untidyTable()));
        compareData(streamed(packed), readDataset(m_table));
    }

    void oneLateRowCanSettleAGuess() {
        std::string text = "day,sparse,code,size,grade\n";
        for (int row = 0; row < tableRows; ++row) {
            const bool late = row == 61'234 || row == 66'001;
            text += concat(late ? 25 : 1 + row % 7, "/0", 1 + row % 5, "/2020,", late ? "4.5" : "", ",",
                           late ? "X" : concat(row % 3), ",", row % 1009, ".5,", late ? "1.5" : concat(row % 4), "\n");
        }
        const std::string path = m_scratch.write("late.csv", text);
        const Dataset data = streamed(path);
        compareData(data, readDataset(path));
        QCOMPARE(data.schema.task, Task::Regression);
        QCOMPARE(data.columns(), 5); // With the weekday.
        QCOMPARE(data.schema.inputs[2].categories.size(), 4);
    }

    void everyColumnKeepsItsNote() {
        std::string text = "often,once,y\n";
        for (int row = 0; row < 3 * tableRows; ++row)
            text += concat(row % 100 == 7 ? "bad" : concat(row, ".5"), ",", row == 200'000 ? "odd" : concat(row, ".25"),
                           ",", row % 2, "\n");
        const QString notes = notesOf(streamed(m_scratch.write("notes.csv", text)));
        QCOMPARE(notes.count("In \"often\""), 1);
        VERIFY_HAS(notes, "later parts");
        VERIFY_HAS(notes, "\"odd\" on line 200002");
    }

    void summariesAreOfEveryRow() {
        const Summary found = summarise(streamed(m_table));
        const Summary expected = summarise(readDataset(m_table));
        QCOMPARE(found.missing, (tableRows + 96) / 97);
        QCOMPARE(found.constantInputs, 0);
        QCOMPARE(found.inputs[0].mean, expected.inputs[0].mean);
    }

    void labelsAreFoundHoweverEitherFileIsPacked() {
        const std::string inputs = npy("<f8", "40, 2", bytesOf(normalMatrix(40, 2, 1)));
        const std::string labels = npy("<f8", "40,", bytesOf(normalMatrix(40, 1, 2)));
        m_scratch.write("a/y.npy", labels);
        m_scratch.write("b/y.npy.gz", gzipped(labels));
        for (const std::string& path :
             {m_scratch.write("a/X.npy.gz", gzipped(inputs)), m_scratch.write("b/X.npy", inputs)})
            QCOMPARE(readDataset(path).columns(), 2);
    }

    void groupsSpanPieces() {
        const Dataset data = streamed(m_table, "group=site");
        for (int row = 1; row < data.rows(); ++row)
            QCOMPARE(data.groups[row] == data.groups[row - 1], row % 1000 != 0);
    }

    void testDataJoinsEitherWay() {
        const std::string small = m_scratch.write(
            "small.csv", "size,colour,day,site,count,class\n" + [] {
                std::string rows;
                for (int row = 0; row < 30; ++row)
                    rows += concat(row, ".5,red,2", row % 9, "/01/2020,s", row % 2, ",", row % 7, ",c", row % 3, "\n");
                return rows;
            }());
        compareData(streamed(m_table, "test=" + small), readDataset(m_table, flags("test=" + small)));
        const Dataset data = streamed(small, "test=" + m_table);
        QVERIFY(data.stored);
        QCOMPARE(data.testRows, tableRows);
        QCOMPARE(data.value(29, 0), 29.5);
        QCOMPARE(data.value(30 + 5, 0), readDataset(m_table).value(5, 0));
    }

    void arraysReadTheSame() {
        const MatrixD values = normalMatrix(9000, 40, 3);
        const MatrixD labels = (values.col(0).array() > 0).cast<double>();
        MatrixD oneHot(9000, 2);
        oneHot << labels, 1 - labels.array();
        m_scratch.write("rows/X.npy", npy("<f8", "9000, 40", bytesOf(values)));
        m_scratch.write("rows/y.npy", npy("<f8", "9000,", bytesOf(labels)));
        m_scratch.write("columns/X.npy",
                        npy("<f4", "9000, 40", bytesOf(MatrixF(values.transpose().cast<float>())), true));
        m_scratch.write("columns/y.npy", npy("<f8", "9000, 2", bytesOf(oneHot)));
        for (const char* folder : {"rows", "columns"}) {
            const Dataset data = streamed(m_scratch.path(folder));
            compareData(data, readDataset(m_scratch.path(folder)));
            QCOMPARE(float(data.value(8765, 39)), float(values(8765, 39)));
        }
    }

    void imagesKeepTheirSplitAndCopies() {
        MatrixU8 pixels = (normalMatrix(12'000, 144, 4).array().abs() * 40).cast<std::uint8_t>();
        pixels.row(11'000) = pixels.row(7);
        const MatrixU8 labels = (pixels.col(0).array() > 30).cast<std::uint8_t>();
        for (const auto& [name, first, count] : {std::tuple("train", 0, 11'500U), {"t10k", 11'500, 500}}) {
            m_scratch.write(concat("idx/", name, "-images-idx3-ubyte"),
                            idx({count, 12, 12}, bytesOf(MatrixU8(pixels.middleRows(first, count)))));
            m_scratch.write(concat("idx/", name, "-labels-idx1-ubyte"),
                            idx({count}, bytesOf(MatrixU8(labels.middleRows(first, count)))));
        }
        for (const char* options : {"", "image-size=10x10"}) {
            const Dataset data = streamed(m_scratch.path("idx"), options);
            compareData(data, readDataset(m_scratch.path("idx"), flags(options)));
            QCOMPARE(data.testRows, 500);
            QCOMPARE(data.groups[11'000], data.groups[7]);
        }
    }

    void runsAndPredictionsAreTheSame() {
        Settings settings;
        settings.model.nodes = 20;
        settings.protocol.holdout = 0.03;
        settings.evaluation.importance = true;
        const RunRequest request{.stages = {true, true, true}};
        const Dataset held = readDataset(m_table);
        const RunResult expected = runStages(held, settings, request);
        const RunResult found = runStages(streamed(m_table), settings, request);
        QCOMPARE_GT(expected.fitted->scores[0], 0.55);
        QCOMPARE(found.fitted->scores, expected.fitted->scores);
        QVERIFY(found.fitted->firstModel->readout.weights == expected.fitted->firstModel->readout.weights);
        QVERIFY(found.fitted->importance.value().rise == expected.fitted->importance.value().rise);
        QCOMPARE(found.sweep->cells[0].scores, expected.sweep->cells[0].scores);
        QCOMPARE(found.pruned->scores, expected.pruned->scores);

        const Model& model = *expected.fitted->firstModel;
        const PredictionTable whole(model, readDatasetFor(model.schema, m_table));
        const Dataset rows = inLittleMemory([&] { return readDatasetFor(model.schema, m_table); });
        QVERIFY(rows.stored);
        std::string csv;
        const Score score = PredictionTable::write(model, rows, true, {}, [&csv](auto bytes) { csv += bytes; });
        QVERIFY(csv == whole.csv(true));
        QCOMPARE(score.value(), whole.score().value());
    }

    void lateFaultsNameTheirLine() {
        std::string text = untidyTable();
        text.insert(text.find("\n60123,") + 1, "1,2\n");
        const std::string ragged = m_scratch.write("ragged.csv", text);
        VERIFY_HAS(refusal([&] { return streamed(ragged); }), "line 60127: found 2 fields");
        text = untidyTable();
        text.insert(text.find("\n60123,") + 7, "oops");
        VERIFY_HAS(notesOf(streamed(m_scratch.write("dirty.csv", text))), "on line 60127");
    }

    void anUnusableTemporaryFolderIsNamed() {
        const QByteArray before = qgetenv("TMPDIR");
        qputenv("TMPDIR", m_scratch.path("table.csv").c_str());
        const QString message = refusal([&] { return streamed(m_table); });
        qputenv("TMPDIR", before);
        VERIFY_HAS(message, "Set TMPDIR");
    }

    void manyRowsStartWithAFairSample() {
        Rows rows = rowRange(0, 300'000);
        shuffleForLearning(rows, Random(1));
        QVERIFY(std::is_sorted(rows.begin() + mostShuffledRows, rows.end()));
        QCOMPARE_LT(std::abs(std::accumulate(rows.begin(), rows.begin() + 5000, 0.0) / 5000 - 150'000), 5000);
        std::ranges::sort(rows);
        QCOMPARE(rows, rowRange(0, 300'000));
    }
};

QTEST_GUILESS_MAIN(TestStreaming)
#include "test_streaming.moc"
