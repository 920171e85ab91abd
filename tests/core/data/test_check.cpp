#include "core/data/check.h"
#include "core/study/metrics.h"
#include "core/study/run.h"
#include "tests/core/io/reader_test.h"

#include <QDate>

#include <set>

using namespace hebb;

namespace {

using Kind = Finding::Kind;
using Lines = std::vector<std::string>;

constexpr int seeds = 4;

Dataset read(const std::string& header, const Lines& lines, std::string_view options = {}) {
    return readBytes("table.csv", concat(header, "\n", joinList(lines, "\n"), "\n"), options);
}

/// Calls line(row) for each row in turn.
Lines linesOf(int rows, const std::function<std::string(int)>& line) {
    Lines lines(rows);
    for (int row = 0; row < rows; ++row)
        lines[row] = line(row);
    return lines;
}

/// So many normal numbers, each with a comma after it.
std::string noise(Random& random, int columns) {
    std::string text;
    for (int column = 0; column < columns; ++column)
        text += concat(random.normal(), ",");
    return text;
}

std::string coin(Random& random) {
    return random.below(2) == 0 ? "p" : "q";
}

std::string day(int number) {
    return QDate(2020, 1, 1).addDays(number).toString(Qt::ISODate).toStdString();
}

const Finding* find(const std::vector<Finding>& findings, Kind kind) {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? nullptr : &*found;
}

bool has(const Dataset& data, Kind kind) {
    return find(data.findings, kind) != nullptr;
}

Assessment assessed(const Dataset& data, const Protocol& protocol = {}) {
    const Settings settings{.model = {.method = Method::Elm, .nodes = 150}, .protocol = protocol};
    return *runStages(data, settings, {.stages = {.fit = true}}).fitted;
}

double score(const Dataset& data) {
    return spreadOf(assessed(data).scores).mean;
}

double r2(const Dataset& data, const Protocol& protocol = {}) {
    return metricsOf(assessed(data, protocol).predictions).r2.value_or(NAN);
}

/// Three standard deviations above one half, for so many independent rows.
double chance(int rows) {
    return 0.5 + 1.5 / std::sqrt(rows);
}

/// A time, two random walks as inputs, and a third as the target.
Lines walks(Random& random, int rows, const std::function<std::string(int)>& time) {
    return linesOf(rows, [&, levels = std::array<double, 3>()](int row) mutable {
        std::string line = time(row);
        for (double& level : levels)
            line += concat(",", level += random.normal());
        return line;
    });
}

} // namespace

class TestCheck : public QObject {
    Q_OBJECT

private slots:
    void copiedNoiseScoresAtChance() {
        for (int seed = 0; seed < seeds; ++seed) {
            Random random(seed);
            const Lines distinct = linesOf(100, [&](int) {
                std::string inputs = noise(random, 8);
                if (seed % 2 == 1) // Small whole numbers, of which there are too many combinations to meet by chance.
                    inputs = joinList(linesOf(8, [&](int) { return concat(random.below(3), ","); }), "");
                return inputs + coin(random);
            });
            Lines lines = linesOf(400, [&](int row) { return concat("r", row, ",", distinct[row % 100]); });
            random.shuffle(lines);
            const Dataset data = read("id,a,b,c,d,e,f,g,h,label", lines);
            QVERIFY(has(data, Kind::CopiedRows));
            QCOMPARE_LT(score(data), chance(100));
            const Dataset apart = read("id,a,b,c,d,e,f,g,h,label", lines, "group-copies=false");
            QVERIFY(apart.groups.empty());
            QCOMPARE_GT(score(apart), 0.8);
        }
    }

    void inputsThatRepeatByNatureAreNoCopies() {
        for (int seed = 0; seed < seeds; ++seed) {
            Random random(seed);
            const auto label = [&](bool truth, double wrong) {
                return truth != (random.uniform() < wrong) ? "p" : "q";
            };
            const Dataset shops = read("shop,town,label", linesOf(600, [&](int) {
                                           const int shop = random.below(40);
                                           return concat("s", shop, ",t", shop / 5, ",", label(shop % 2 == 0, 0.1));
                                       }));
            const Dataset grid = read("a,b,c,label", linesOf(600, [&](int) {
                                          const std::array values{random.below(4), random.below(4), random.below(4)};
                                          return concat(values[0], ",", values[1], ",", values[2], ",",
                                                        label(values[0] == values[1], 0));
                                      }));
            const Dataset kinds = read("a,b,c,label", linesOf(300, [&](int) {
                                           Random kind(random.below(6));
                                           return noise(kind, 3) + coin(kind);
                                       }));
            const Dataset traits =
                read("a,b,c,d,e,f,g,h,i,j,k,l,label", linesOf(200, [&](int) {
                         const bool kind =
                             random.below(2) == 0; // Every trait follows it, so the columns are far from independent.
                         const auto trait = [&](int) { return concat(int(kind != (random.below(12) == 0)), ","); };
                         return joinList(linesOf(12, trait), "") + label(kind, 0);
                     }));
            for (const Dataset* data : {&shops, &grid, &kinds, &traits}) {
                QVERIFY2(!has(*data, Kind::CopiedRows), joinList(data->schema.fileColumns).c_str());
                QCOMPARE_GT(score(*data), 0.82);
            }
        }
    }

    void copiesJoinTheirGroups() {
        Random random(1);
        Lines lines = linesOf(60, [&](int) { return noise(random, 4) + coin(random); });
        lines[59] = lines[0];
        const Dataset data =
            read("site,a,b,c,d,label", linesOf(60, [&](int row) { return concat("s", row / 6, ",", lines[row]); }),
                 "group=site");
        QCOMPARE(data.groups[1], data.groups[58]);
        QCOMPARE(std::set(data.groups.begin(), data.groups.end()).size(), 9U);
    }

    void testRowsThatCopyTrainingRowsAreScoredApart() {
        Random random(1);
        const Lines lines = linesOf(200, [&](int) { return noise(random, 8) + coin(random); });
        const std::string header = "a,b,c,d,e,f,g,h,label";
        const Scratch scratch;
        const auto withTest = [&](int first) {
            const std::string test = concat(header, "\n", joinList({lines.begin() + first, lines.end()}, "\n"));
            return read(header, {lines.begin(), lines.begin() + 100}, "test=" + scratch.write("test.csv", test));
        };
        const Dataset mixed = withTest(40);
        QVERIFY(has(mixed, Kind::TestOverlap) && !has(mixed, Kind::CopiedRows));
        QCOMPARE(find(mixed.findings, Kind::TestOverlap)->rows, rowRange(100, 160));
        const Assessment both = assessed(mixed);
        const Assessment clean = assessed(withTest(100));
        QCOMPARE(both.overlap.rows, 60);
        QCOMPARE(both.overlap.scoresWithout, clean.scores);
        QCOMPARE(clean.overlap.rows, 0);
    }

    void randomWalksExplainNothing_data() {
        QTest::addColumn<QString>("column");
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("step");
        QTest::newRow("dates") << "when" << "" << 1;
        QTest::newRow("newest first") << "when" << "" << -1;
        QTest::newRow("dates left out") << "when" << "ignore=when" << -1;
        QTest::newRow("years") << "year" << "" << 1;
        QTest::newRow("seconds") << "timestamp" << "" << 60;
        QTest::newRow("a unit") << "Time (s)" << "" << 5;
        QTest::newRow("dates as digits") << "fecha" << "" << 1;
        QTest::newRow("Unix times") << "created" << "" << 600;
    }
    void randomWalksExplainNothing() {
        QFETCH(const QString, column);
        QFETCH(const QString, options);
        QFETCH(const int, step);
        const auto time = [&](int row) {
            if (column == "fecha")
                return QDate(2020, 1, 1).addDays(row).toString("yyyyMMdd").toStdString();
            if (column == "created")
                return concat(1'600'000'000 + step * row);
            return column == "when" ? day(step * row) : concat(column == "year" ? 1950 + row / 4 : step * row);
        };
        for (int seed = 0; seed < seeds; ++seed) {
            Random random(seed);
            const Dataset data = read(column.toStdString() + ",a,b,y", walks(random, 240, time), options.toStdString());
            QVERIFY(has(data, Kind::TimeOrder));
            QCOMPARE_LT(r2(data), 0.1);
            QCOMPARE_GT(r2(data, {.timeOrder = false}), 0.3);
            QVERIFY(!find(findingsUnder(data, {.timeOrder = false}), Kind::TimeOrder));
            for (const PackedSplit& packed : makeSplits(data, {}, 1)) {
                const Split split = packed.unpacked();
                QVERIFY(step > 0 ? split.train.back() < split.test.front() : split.test.back() < split.train.front());
                QVERIFY(data.times[split.train.back()] != data.times[split.test.front()]);
            }
        }
    }

    void monthsFollowOneAnotherAcrossYears() {
        Random random(1);
        const Dataset data =
            read("year,month,a,b,y",
                 walks(random, 240, [](int row) { return concat(2020 + row / 120, ",", 1 + row / 10 % 12); }));
        QVERIFY(has(data, Kind::TimeOrder));
        QVERIFY(std::ranges::is_sorted(data.times));
    }

    void aCurveOverAClockIsNoForecast() {
        const Lines lines = linesOf(200, [](int row) { return concat(row / 20.0, ",", std::sin(row / 20.0)); });
        QVERIFY(!has(read("time,y", lines), Kind::TimeOrder));
        QVERIFY(has(read("day,y", lines), Kind::TimeOrder));
    }

    void subjectsAreFoundUnderAnyName() {
        for (int seed = 0; seed < seeds; ++seed) {
            Random random(seed);
            const auto table = [&](bool measured, bool quantity) {
                return read("koe,a,b,c,y", linesOf(240, [&](int row) {
                                Random own(100 * seed + row % 40);
                                std::string line = concat(seed % 2 == 0 && !quantity ? "k" : "", 3 * (row % 40), ",");
                                for (int column = 0; column < 3; ++column)
                                    line += concat((quantity   ? row % 40
                                                    : measured ? own.normal()
                                                               : 0) +
                                                       0.1 * random.normal(),
                                                   ",");
                                return line + (seed < 2 ? coin(own) : concat(own.normal() + 0.05 * random.normal()));
                            }));
            };
            const Dataset subjects = table(true, false);
            QVERIFY(has(subjects, Kind::RepeatedId));
            if (seed < 2)
                QCOMPARE_LT(score(subjects), chance(40));
            else
                QCOMPARE_LT(r2(subjects), 0.2);
            QVERIFY(!has(table(false, false), Kind::RepeatedId)); // A category that decides the target.
            QVERIFY(!has(table(true, true), Kind::RepeatedId));   // An age, which the measurements follow.
        }
    }

    void signalStillScoresInTimeOrder() {
        Random random(1);
        double level = 0;
        const Dataset data = read("when,x,y", linesOf(600, [&](int row) {
                                      level = 0.8 * level + random.normal();
                                      return concat(day(row), ",", level, ",", 2 * level + random.normal());
                                  }));
        QVERIFY(has(data, Kind::TimeOrder));
        QCOMPARE_GT(r2(data), 0.7);
    }

    void seriesOfSeveralGroupsShareNeitherDatesNorGroups() {
        Random random(1);
        const Dataset data = read("site,when,x,y",
                                  linesOf(600,
                                          [&](int row) {
                                              return concat("s", row / 60, ",", day(row % 60), ",", noise(random, 1),
                                                            row % 60 + 5 * random.normal());
                                          }),
                                  "group=site");
        const std::vector<PackedSplit> splits = makeSplits(data, {}, 1);
        QCOMPARE(splits.size(), 5U);
        for (const PackedSplit& packed : splits) {
            const Split split = packed.unpacked();
            QCOMPARE(independentTestRows(data, split), split.test);
            QCOMPARE_LT(split.train.back() % 60, split.test.front() % 60);
        }
    }

    void independentAndSortedRowsAreNotInTimeOrder() {
        for (int seed = 0; seed < 10 * seeds; ++seed) {
            Random random(seed);
            const int rows = 30 + 20 * seed;
            const auto dated = [&](const std::function<std::string(int)>& target) {
                return read("when,x,y", linesOf(rows, [&](int row) {
                                const std::string input = noise(random, 1);
                                return concat(day(row / (1 + seed % 3)), ",", input, target(row));
                            }));
            };
            QVERIFY(!has(dated([&](int) { return concat(std::exp(3 * random.normal())); }), Kind::TimeOrder));
            QVERIFY(!has(dated([&](int) { return random.below(30) == 0 ? "p" : "q"; }), Kind::TimeOrder));
            QVERIFY(!has(dated([&](int row) { return concat("c", 3 * row / rows); }), Kind::TimeOrder));
            const Dataset byTarget =
                read("when,x,y", linesOf(rows, [&](int row) {
                         return concat(day(random.below(999)), ",", std::sqrt(row), ",", row + 0.5);
                     }));
            QVERIFY(!has(byTarget, Kind::TimeOrder));
        }
    }

    void theTargetInDisguiseIsNamed() {
        Random random(1);
        const Dataset prices = read("close,euros,logarithm,rare,price", linesOf(200, [&](int row) {
                                        const double price = row == 7 ? 1e7 : std::exp(3 + random.normal());
                                        return concat(price + 5 * random.normal(), ",", std::round(90 * price) / 100,
                                                      ",", -std::log(price), ",", int(row == 7), ",", price);
                                    }));
        QVERIFY(has(prices, Kind::TargetInDisguise));
        QCOMPARE(find(prices.findings, Kind::TargetInDisguise)->columns, (Lines{"euros", "logarithm"}));
        const Dataset classes =
            read("code,word,hint,label", linesOf(200, [&](int) {
                     const int label = random.below(3);
                     return concat(label * 5 % 3, ",w", label, ",", random.below(5) == 0 ? 0 : label, ",c", label);
                 }));
        QVERIFY(has(classes, Kind::TargetInDisguise));
        QCOMPARE(find(classes.findings, Kind::TargetInDisguise)->columns, (Lines{"code", "word"}));
    }

    void anInputThatWasCutIntoTheClassesIsNamed() {
        Random random(1);
        const Dataset data =
            read("marks,apart,grade", linesOf(200, [&](int) {
                     const double marks = 100 * random.uniform();
                     return concat(marks, ",", random.normal() + (marks > 60 ? 20 : 0), marks > 60 ? ",pass" : ",fail");
                 }));
        QVERIFY(has(data, Kind::TargetInDisguise));
        QCOMPARE(find(data.findings, Kind::TargetInDisguise)->columns, Lines{"marks"});
    }

    void classesSmallerThanTheFoldsAreNamed() {
        Random random(1);
        const Dataset data = read("a,b,label", linesOf(50, [&](int row) {
                                      return noise(random, 2) + (row < 2 ? "pair" : row < 9 ? "seven" : "many");
                                  }));
        const auto message = [&data](const Protocol& protocol) {
            const std::vector<Finding> findings = findingsUnder(data, protocol);
            return findings.empty() ? QString() : QString::fromStdString(findings.back().message);
        };
        QVERIFY(message({}).contains("pair") && !message({}).contains("seven"));
        VERIFY_HAS(message({.folds = 10}), "\"seven\" (7 rows)");
        QCOMPARE(message({.folds = 2}), "");
    }

    void baselinesAreTheMajoritysScores() {
        Random random(1);
        const Dataset classes =
            read("a,b,label", linesOf(90, [&](int row) { return noise(random, 2) + (row < 3 ? "p" : "q"); }));
        const Dataset numbers =
            read("a,b,y", linesOf(90, [&](int) { return noise(random, 2) + concat(random.normal()); }));
        for (const Dataset* data : {&classes, &numbers}) {
            Settings settings{.model = {.method = Method::Elm, .nodes = 10}, .protocol = {.repeats = 2}};
            settings.sweep = {.methods = {Method::Majority, Method::Elm}, .sizes = {10}};
            settings.model.classWeights = data == &classes ? "p=1000" : "equal";
            const RunResult run = runStages(*data, settings, {.stages = {.fit = true, .sweep = true}});
            QCOMPARE(run.fitted->baselines, run.sweep->baselines);
            for (size_t split = 0; split < 10; ++split)
                QCOMPARE_LT(std::abs(run.sweep->scores(0, 0)[split] - run.fitted->baselines[split]), 1e-6);
            QCOMPARE(run.sweep->balancedAccuracy(0, 0), data == &classes ? std::optional(0.5) : std::nullopt);
            QCOMPARE(run.sweep->balancedAccuracy(1, 0).value_or(-1),
                     metricsOf(run.fitted->predictions).balancedAccuracy.value_or(-1));
        }
    }

    void tinyFoldsAndConstantTargetsHaveScores() {
        Random random(1);
        const Dataset constant = read("a,b,y", linesOf(9, [&](int) { return noise(random, 2) + "0.1"; }), "target=y");
        const Dataset lonely =
            read("a,b,label", linesOf(9, [&](int row) { return noise(random, 2) + (row == 8 ? "p" : "q"); }));
        for (const Dataset* data : {&constant, &lonely})
            for (const Protocol& protocol :
                 {Protocol{.folds = 9}, {.holdout = 0.01}, {.folds = 3, .timeOrder = true}}) {
                const Assessment result = assessed(*data, protocol);
                const Metrics metrics = metricsOf(result.predictions);
                for (const auto& values : {result.scores, result.baselines})
                    QVERIFY(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }));
                QVERIFY(std::isfinite((data == &lonely ? metrics.balancedAccuracy : metrics.mae).value_or(NAN)));
                QVERIFY(!metrics.r2);
            }
    }

    void eachPrunedSplitHasItsOwnSize() {
        const Dataset data = readDataset("sample:auto-mpg");
        const Settings settings{.model = {.method = Method::Elm, .nodes = 60}};
        const RunResult run = runStages(data, settings, {.stages = {.prune = true}});
        const std::vector<int>& sizes = run.pruned->nodes;
        QCOMPARE_GT(std::set(sizes.begin(), sizes.end()).size(), 1U);
        const RunResult fixed = pruneTo(data, run, sizes.back());
        QCOMPARE(fixed.pruned->nodes, std::vector(5, sizes.back()));
        QCOMPARE(fixed.pruned->scores.back(), run.pruned->scores.back());
    }

    void fewerTrainingRowsDoNotWidenTheTest() {
        Settings settings{.protocol = {.trainRows = 10}, .sweep = {.methods = {Method::Linear}, .sizes = {1}}};
        QCOMPARE(runStages(readDataset("sample:iris"), settings, {.stages = {.sweep = true}}).sweep->testToTrain, 0.25);
    }
};

QTEST_GUILESS_MAIN(TestCheck)
#include "test_check.moc"
