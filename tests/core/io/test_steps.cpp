#include "core/base/memory.h"
#include "core/data/preprocessor.h"
#include "core/data/steps.h"
#include "core/io/model_export.h"
#include "core/io/model_file.h"
#include "core/math/random.h"
#include "core/model/fit.h"
#include "tests/core/io/reader_test.h"

#include <QScopeGuard>

using namespace hebb;

namespace {

constexpr std::string_view people = "mass,height,sex,seen,score\n"
                                    "60 kg,2,F,2024-01-05,1.5\n"
                                    "80 kg,2,M,2024-02-05,2.5\n"
                                    "NA,1,F,2024-03-05,3.5\n"
                                    "50 kg,1,,2024-04-05,4.5\n";

ReadOptions withSteps(std::vector<std::string> steps, std::string_view options = {}) {
    ReadOptions read = flags(options);
    read.steps = std::move(steps);
    return read;
}

Dataset prepared(std::vector<std::string> steps, std::string_view options = "ignore=seen",
                 std::string_view text = people) {
    return readDataset(Scratch().write("people.csv", text), withSteps(std::move(steps), options));
}

QString faultOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::runtime_error& error) {
        return QString::fromStdString(withFlags(error.what()));
    }
    return "(none)";
}

/// A skewed column with a code, a category, a date and a class, after a column that numbers the rows.
std::string longTable(int rows, std::uint64_t seed) {
    Random random(seed);
    std::string text = "n,size,level,site,day,kind\n";
    for (int row = 0; row < rows; ++row)
        text += concat(row + 1, ",", row % 17 == 3 ? -200 : std::exp(random.normal()), ",", random.normal(), ",site",
                       random.below(4), ",2024-0", 1 + random.below(9), "-15,", char('a' + random.below(4)), "\n");
    return text;
}

const std::vector<std::string> manySteps{"log size",
                                         "rename level to depth",
                                         "derive ratio = depth / (1 + [log size]^2)",
                                         "derive late = day >= '2024-05-01' and site != 'site1'",
                                         "merge kind a, b into ab",
                                         "merge site site2, site3 into far",
                                         "clip depth -1 to 1",
                                         "cut ratio -0.5, 0.5"};

} // namespace

class TestSteps : public QObject {
    Q_OBJECT
private slots:
    void filtersReadCellsAsTheDataSetDoes() {
        const std::vector<std::pair<std::string, Rows>> cases{{"mass > 55", {0, 1}},
                                                              {"sex = 'F'", {0, 2}},
                                                              {"SEX != \"F\"", {1}},
                                                              {"sex is missing or sex in ('M')", {1, 3}},
                                                              {"not missing(mass)", {0, 1, 3}},
                                                              {"seen >= '2024-03-05'", {2, 3}},
                                                              {"'2024-01-31' < seen < '1 April 2024'", {1, 2}},
                                                              {"score < 2", {0}}};
        for (const auto& [condition, rows] : cases)
            QVERIFY2(prepared({"filter " + condition}).sourceRows == rows, condition.c_str());
        QCOMPARE(prepared({"filter mass > 55"}).reading.stepEffects[0], "leaves out 2 rows, 1 for a missing value");
    }

    void columnsAreMadeAndChangedInOrder() {
        QCOMPARE(spelt(prepared({"derive body index = mass / height^2", "clip mass 55 to inf",
                                 "rename sex to [the sex]", "cut height 1.5", "merge [the sex] F, M into known"})),
                 "mass: 60 80 ? 55 | height: [2: 1.5 or more] [2: 1.5 or more] [1: under 1.5] [1: under 1.5] | the "
                 "sex: [known] [known] [known] ? | body index: 15 20 ? 50 > score: 1.5 2.5 3.5 4.5");
        QCOMPARE(prepared({"derive height = height - 1", "log height + 1"}).value(0, 1), std::log(2.0));
        QVERIFY(std::isnan(prepared({"derive height = 1 / (height - 2)"}).value(0, 1)));
        VERIFY_HAS(spelt(prepared({"missing mass 2, 60"})), "mass: ? 80 ? 50 | height: 2 2");
        // A derived 0 is not the file's code, and an option follows its column through a new name.
        QCOMPARE(prepared({"derive height = height - 2"}, "missing=0").value(0, 1), 0.0);
        QCOMPARE(prepared({"rename height to tall"}, "target=height").schema.targets[0], "tall");
        QCOMPARE(prepared({"log y"}, "", "y,a\n1.5,2.5\n2,3.5\n").schema.targets[0], "log y");
        VERIFY_HAS(faultOf([] { (void)prepared({"log mass", "filter mass > 4"}); }), "this column is [log mass]");
        QCOMPARE(withoutStep(withSteps({"rename height to tall"}, "target=tall"), 0), flags("target=height"));
    }

    void faultsNameTheirCause() {
        const std::vector<std::pair<std::string, QString>> cases{
            {"filter mass > wieght", "no column \"wieght\". Its columns are mass, height, sex, seen, score.\n  filter "
                                     "mass > wieght\n                ^"},
            {"filter sex == F", "A value goes in quotes"},
            {"filter sex == 'f'", "Its values are F, M"},
            {"filter sex > 1", "should hold numbers"},
            {"filter mass > 100", "no row is left"},
            {"filter seen > '01/02/2024'", "two ways"},
            {"log height + -1", "line 4"},
            {"drop 2-5", "has 4 rows"},
            {"drop mass", "--ignore"},
            {"rename mass to sex", "already"},
            {"bin score 2", "cut score"},
            {"bin sex 2", "column of numbers"},
            {"clip mass 2 to 1", "upper limit"},
            {"cut mass 2, 1", "above the one before"},
            {"sort mass", "starts with"}};
        for (const auto& each : cases)
            VERIFY_HAS(faultOf([&each] { (void)prepared({each.first}); }), each.second);
    }

    void nothingComputedFromTheTargetIsAnInput() {
        const auto inputs = [](const Dataset& data) {
            QStringList names;
            for (const Column& input : data.schema.inputs)
                names << QString::fromStdString(input.name);
            return names.join(' ');
        };
        QCOMPARE(
            inputs(prepared({"derive a = score * mass", "derive b = a + 1", "rename score to y", "derive height = b"})),
            "mass sex");
        QCOMPARE(inputs(prepared({"derive a = score"}, "ignore=seen;numeric=a")), "mass height sex");
        const std::vector<std::string> steps{"derive near = score + 1", "derive y = score / mass"};
        QCOMPARE(inputs(prepared(steps, "ignore=seen;target=y")), "height sex");
        QCOMPARE(inputs(prepared(steps, "ignore=seen;target=y;numeric=mass")), "mass height sex");
        QCOMPARE(prepared({"derive good = score > 3"}, "target=good").schema.task, Task::Classification);
    }

    void chosenRowsStayTheSameRows() {
        const Scratch folder;
        const std::string path = folder.write("a.csv", longTable(60, 1));
        ReadOptions options = withSteps({"filter level > 0"}, "test=" + folder.write("b.csv", longTable(30, 2)));
        const Dataset shown = readDataset(path, options);
        QVERIFY(shown.testRows > 5 && shown.testRows < 25);
        QCOMPARE(shown.schema.inputs[0].name, "size"); // The counter is still known for one.
        const Rows chosen{2, 3, 9, shown.rows() - 1};
        const Dataset kept = readDataset(path, withoutStep(keepingRows(options, shown, chosen), 0));
        const Dataset others = readDataset(path, withoutStep(leavingOutRows(options, shown, chosen), 0));
        QCOMPARE(kept.testRows, 1);
        QCOMPARE(others.rows(), 86);
        for (int k = 0; k < 4; ++k) {
            QCOMPARE(sourceRow(kept, k), sourceRow(shown, chosen[k]));
            QCOMPARE(std::ranges::count(others.sourceRows, sourceRow(kept, k)), 0);
        }
    }

    void aSavedModelPreparesRawRows() {
        const Scratch folder;
        const std::string text = longTable(200, 1);
        std::vector<std::string> steps = manySteps;
        const Dataset all = readDataset(folder.write("a.csv", text), withSteps(steps));
        steps.insert(steps.end(), {"filter [log size] is not missing", "bin [log size] 3"});
        const Dataset data = readDataset(folder.path("a.csv"), withSteps(steps));
        saveModel(fit(data, Split{rowRange(0, data.rows())}, {.method = Method::Elm, .nodes = 10}),
                  folder.path("m.hbmodel"));
        const Model model = loadModel(folder.path("m.hbmodel"));
        QCOMPARE(model.schema, data.schema);
        VERIFY_HAS(QString::fromStdString(stepsNotExported(model)), "log size");
        QCOMPARE(spelt(readDatasetFor(model.schema, folder.path("a.csv"))), spelt(all));
        QCOMPARE(spelt(readDatasetFor(model.schema, folder.write("bare.csv", text.substr(text.find('\n') + 1)))),
                 spelt(all));

        // One row with the code, in another order, and without the target or the counter.
        const Dataset one =
            readDatasetFor(model.schema, folder.write("one.csv", "Day,site,level,size\n2024-06-15,site3,7,-200\n"));
        QCOMPARE(spelt(one), "log size: ? | depth: 1 | site: [far] | day: 45458 | ratio: ? | late: 1 > kind: ?");
        VERIFY_HAS(faultOf([&] {
                       (void)readDatasetFor(model.schema,
                                            folder.write("few.csv", "day,site,size\n2024-06-15,site3,2\n"));
                   }),
                   "needs the column \"level\"");
    }

    void streamingGivesTheSameRows() {
        const Scratch folder;
        std::vector<std::string> steps = manySteps;
        steps.insert(steps.end(), {"filter kind != 'd'", "drop 5, 30000-60000"});
        const std::string path = folder.write("long.csv", longTable(70'000, 1));
        const Dataset held = readDataset(path, withSteps(steps));
        setMemoryCap(4e6);
        allowStreaming(true);
        const auto restore = qScopeGuard([] {
            setMemoryCap(0);
            allowStreaming(false);
        });
        const Dataset streamed = readDataset(path, withSteps(steps));
        QVERIFY(streamed.stored);
        QCOMPARE(streamed.sourceRows, held.sourceRows);
        QCOMPARE(streamed.reading.stepEffects, held.reading.stepEffects);
        QCOMPARE(streamed.schema, held.schema);
        QCOMPARE(streamed.labels, held.labels);
        const Rows rows = rowRange(0, held.rows());
        const MatrixD a = inputsOf(streamed, rows);
        const MatrixD b = inputsOf(held, rows);
        QVERIFY((a.array() == b.array() || (a.array().isNaN() && b.array().isNaN())).all());
    }

    void aForecastRepeatsItsStepsOnNewRows() {
        std::string text = "t,heat,load\n";
        Random random(1);
        for (int row = 0; row < 120; ++row)
            text += concat(row, ",", std::exp(random.normal()), ",", 50 + row % 7 + random.normal(), "\n");
        const Scratch folder;
        const std::string path = folder.write("series.csv", text);
        const Dataset data =
            readDataset(path, withSteps({"log heat", "derive twice = 2 * load"}, "horizon=1;time=t;known-ahead=twice"));
        QVERIFY(!spelt(data).contains("twice"));
        QCOMPARE(spelt(readDatasetFor(data.schema, path)), spelt(data));
    }

    void imagesAndArraysHaveSteps() {
        const Dataset all = readDataset("sample:digits");
        const std::string label = spelledName(all.schema.targets[0]);
        const Dataset some = readDataset("sample:digits", withSteps({"drop 1-10", concat("filter ", label, " < 3"),
                                                                     concat("merge ", label, " 1, 2 into more")}));
        QCOMPARE(some.schema.classes, (std::vector<std::string>{"0", "more"}));
        QVERIFY(some.schema.image && sourceRow(some, 0) >= 10);
        QCOMPARE(inputsOf(some, rowRange(0, some.rows())), inputsOf(all, some.sourceRows));
        QCOMPARE(readDatasetFor(some.schema, "sample:digits").labels[sourceRow(some, some.rows() - 1)],
                 some.labels.back());

        const Scratch folder;
        const std::string path = folder.write("x.npy", encodeNpy(MatrixD{{1, 2.5, 0.5}, {2, 4.5, 1.5}, {4, 3.5, 2.5}}));
        const Dataset array = readDataset(path, withSteps({"derive sum = [column 1] + [column 2]"}, "target=3"));
        QCOMPARE(spelt(readDatasetFor(array.schema, folder.write("new.npy", encodeNpy(MatrixD{{1, 2}, {3, 4}})))),
                 "column 1: 1 3 | column 2: 2 4 | sum: 3 7 > column 3: ? ?");
    }

    void quantilesAreLearnedFromTrainingRowsAlone() {
        const auto table = [](double later) {
            std::string text = "a,b,y\n";
            for (int row = 0; row < 200; ++row)
                text += concat(row < 100 ? row + 0.5 : later * row, ",", row < 100 ? row + 0.5 : later * row, ",",
                               row % 7 + 0.5, "\n");
            return prepared({"bin a 4", "clip b 10%"}, "", text);
        };
        const Dataset data = table(1.5);
        const Rows training = rowRange(0, 100);
        const Preprocessor learned = Preprocessor::learn(data, training);
        QCOMPARE(learned.names(data.schema),
                 (std::vector<std::string>{"a under 25", "a 25 to 50", "a 50 to 75", "a 75 or more", "b"}));
        const MatrixF inputs = learned.apply(data, rowRange(0, 200));
        QCOMPARE(MatrixF(inputs.topRows(100)), Preprocessor::learn(table(-1e3), training).apply(data, training));
        for (int row = 0; row < 200; ++row)
            for (int bin = 0; bin < 4; ++bin)
                QCOMPARE(inputs(row, bin), bin == std::min(3, row / 25) ? 0.75F : -0.25F);
        QCOMPARE(inputs(0, 4), inputs(10, 4));
        QVERIFY(inputs(10, 4) < inputs(11, 4) && inputs(88, 4) < inputs(89, 4));
        QCOMPARE(inputs(89, 4), inputs(199, 4));
    }
};

QTEST_GUILESS_MAIN(TestSteps)
#include "test_steps.moc"
