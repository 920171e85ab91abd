#include "core/data/summary.h"
#include "core/data/timeline.h"
#include "core/io/export/prediction_table.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/model_file.h"
#include "core/io/store/project_data.h"
#include "core/study/run.h"
#include "core/study/statistics.h"
#include "tests/core/io/reader_test.h"

#include <QDate>

#include <numbers>
#include <random>

using namespace hebb;

namespace {

constexpr double newYear2024 = 45292; // A Monday.

std::string tableOf(const std::string& header, int rows, const std::function<std::string(int)>& line) {
    std::string text = header + '\n';
    for (int row = 0; row < rows; ++row)
        if (const std::string cells = line(row); !cells.empty())
            text += cells + '\n';
    return text;
}

std::vector<double> noise(int count, unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    std::vector<double> values(count);
    std::ranges::generate(values, [&] { return normal(random); });
    return values;
}

double wave(double step, double period) {
    return std::sin(2 * std::numbers::pi * step / period);
}

std::string hourText(int hour) {
    return dateText(newYear2024 + hour / 24.0) + (hour % 24 == 0 ? " 00:00:00" : "");
}

Assessment scored(const Dataset& data, Protocol protocol = {}, Method method = Method::Linear) {
    Settings settings{.model = {.method = method}, .protocol = protocol};
    if (method != Method::Linear)
        settings.model.nodes = 40;
    return *runStages(data, settings, {.stages = {.fit = true}, .keepModel = true}).fitted;
}

double mean(const std::vector<double>& values) {
    return spreadOf(values).mean;
}

} // namespace

class TestForecasts : public QObject {
    Q_OBJECT
private slots:
    void theFutureNeverChangesAForecast_data() {
        QTest::addColumn<int>("horizon");
        QTest::addColumn<int>("folds");
        QTest::addColumn<int>("now");
        for (const auto& [horizon, folds, now] :
             {std::tuple(1, 5, 400), {9, 5, 217}, {9, 5, 505}, {3, 30, 170}, {3, 30, 60}})
            QTest::addRow("%d ahead, %d folds, from %d", horizon, folds, now) << horizon << folds << now;
    }
    void theFutureNeverChangesAForecast() {
        QFETCH(int, horizon);
        QFETCH(int, folds);
        QFETCH(int, now);
        const std::vector<double> jitter = noise(1500, 1);
        // In the other future, the series takes another season and a trend.
        const auto forecastsUpToNow = [&](bool changed) {
            const auto line = [&](int row) {
                const int t = row / 2;
                const bool other = changed && t > now;
                const double y = other ? t + 9 * wave(t, 5) : 5 * wave(t + row % 2, 11) + jitter[row];
                return concat(t, ",", row % 2 == 0 ? "a" : "b", ",", other ? -0.5 * t : jitter[row + 9], ",", y);
            };
            const Dataset data = readBytes("s.csv", tableOf("t,shop,x,y", 1400, line), concat("horizon=", horizon));
            const Predictions predictions = scored(data, {.folds = folds}, Method::Elm).predictions;
            std::vector<std::tuple<double, int, double>> made;
            for (size_t place = 0; place < predictions.rows.size(); ++place)
                if (predictions.times[place] - horizon <= now)
                    made.emplace_back(predictions.times[place], predictions.series[place],
                                      predictions.outputs(Index(place), 0));
            return made;
        };
        const auto before = forecastsUpToNow(false);
        // So early, the lags have not been chosen yet, and nothing may be scored.
        QCOMPARE(before.empty(), now < 100);
        QVERIFY(before == forecastsUpToNow(true));
    }

    void trainingTargetsAreKnownInTime() {
        const std::string csv = tableOf("when,y", 300, [](int t) { return concat(hourText(t), ",", wave(t, 7.3)); });
        const Dataset data = readBytes("s.csv", csv, "horizon=10");
        for (const Protocol& protocol : {Protocol(), {.folds = 12}, {.holdout = 0.3}, {.holdout = 0.75}})
            for (const PackedSplit& packed : makeSplits(data, protocol, 1)) {
                const Split split = packed.unpacked();
                QCOMPARE(std::lround(24 * (data.times[split.test.front()] - data.times[split.train.back()])), 10);
                QVERIFY(data.timeline->origins[split.test.front()] >= data.timeline->designedUntil);
            }
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)makeSplits(data, {.timeOrder = false}, 1));
    }

    void aRandomWalkIsNoBetterForecastThanByItsLastValue() {
        for (const int horizon : {1, 6})
            for (const Method method : {Method::Linear, Method::Elm}) {
                std::vector<double> ratios;
                for (const unsigned seed : {1, 2, 3}) {
                    std::vector<double> walk = noise(1500, seed);
                    std::partial_sum(walk.begin(), walk.end(), walk.begin());
                    const Assessment result =
                        scored(readBytes("s.csv", tableOf("y", 1500, [&](int t) { return concat(walk[t]); }),
                                         concat("horizon=", horizon)),
                               {}, method);
                    QVERIFY(std::abs(mean(result.baselines) / std::sqrt(horizon) - 1) < 0.15);
                    ratios.push_back(mean(result.scores) / mean(result.baselines));
                }
                QCOMPARE_GT(mean(ratios), 0.99);
                QCOMPARE_LT(mean(ratios), 1.1);
            }
    }

    void trendsGoOnPastTheTrainingRange() {
        const std::vector<double> jitter = noise(400, 4);
        const std::vector<std::function<double(int)>> trends{[](int t) { return 3.0 * t + 40 * wave(t, 12); },
                                                             [](int t) { return 0.5 * t * t; },
                                                             [](int t) { return 1e9 - 20.0 * t; }};
        for (const auto& trend : trends) {
            const std::string csv =
                tableOf("t,y", 400, [&](int t) { return concat(t, ",", exactNumber(trend(t) + 0.1 * jitter[t])); });
            const Assessment result = scored(readBytes("s.csv", csv, "horizon=3"), {}, Method::Elm);
            QCOMPARE_LT(mean(result.scores), 0.05 * mean(result.baselines));

            // A saved model goes on from a level that it has never seen.
            const Model model = decodeModel(encodeModel(*result.keptModel), "m");
            const std::string later =
                tableOf("t,y", 80, [&](int t) { return concat(t + 2000, ",", exactNumber(trend(t + 2000))); });
            const PredictionTable table(model, readDatasetFor(model.schema, Scratch().write("new.csv", later)));
            for (int ahead = 1; ahead <= 3; ++ahead) {
                const Index row = table.rows() - 4 + ahead;
                QCOMPARE(std::get<std::string>(table.cell(row, 1)), concat(2079 + ahead));
                QCOMPARE_LT(std::abs(std::get<double>(table.cell(row, 0)) - trend(2079 + ahead)), 2);
            }
        }
    }

    void calendarsAreContinued_data() {
        QTest::addColumn<QString>("csv");
        QTest::addColumn<QString>("next");
        QTest::addColumn<int>("season");
        QTest::addColumn<QString>("note");
        const auto row = [](const char* name, const char* header, const std::function<std::string(int)>& time,
                            const char* next, int season, const char* note) {
            const auto line = [&time](int t) {
                return time(t).empty() ? "" : concat(time(t), ",", 0.5 + t % 5 + std::floor(t / 9.0));
            };
            QTest::newRow(name) << QString::fromStdString(tableOf(header, 120, line)) << next << season << note;
        };
        const auto iso = [](QDate date) { return date.toString(Qt::ISODate).toStdString(); };
        const QDate start(2024, 1, 1);
        row("hours", "d,y", hourText, "2024-01-06 01:00:00", 24, "2 hours ahead");
        row("newest first", "d,y", [](int t) { return hourText(119 - t); }, "2024-01-06 01:00:00", 24, "2 hours ahead");
        row("shuffled", "d,y", [](int t) { return hourText(t * 7 % 120); }, "2024-01-06 01:00:00", 24, "2 hours ahead");
        row(
            "gaps", "d,y", [](int t) { return t % 10 == 3 ? "" : hourText(t); }, "2024-01-06 01:00:00", 24,
            "12 steps have no value");
        row(
            "clocks go back", "d,y", [](int t) { return hourText(t - (t > 50)); }, "2024-01-06", 24,
            "as when clocks go back");
        row(
            "a date and a clock", "d,at,y",
            [&](int t) { return concat(iso(start.addDays(t / 24)), ",", t % 24, ":00"); }, "2024-01-06 01:00:00", 24,
            "by \"d, at\"");
        row(
            "a late logger", "d,y", [](int t) { return dateText(newYear2024 + (600 * t + 5 + t * t % 7) / 86400.0); },
            "2024-01-01 20:10:05", 5, "20 minutes ahead");
        row(
            "summer time", "d,y",
            [&](int t) { return iso(start.addDays(t)) + (t < 90 ? "T00:00+01:00" : "T00:00+02:00"); },
            "2024-04-30 22:00:00", 7, "2 days ahead");
        row(
            "business days", "d,y", [&](int t) { return iso(start.addDays(t / 5 * 7 + t % 5)); }, "2024-06-18", 5,
            "2 business days ahead");
        row(
            "ends of months", "d,y", [&](int t) { return iso(start.addMonths(t + 1).addDays(-1)); }, "2034-02-28", 12,
            "2 months ahead");
        row(
            "quarters", "d,y", [](int t) { return concat(1990 + t / 4, "-Q", t % 4 + 1); }, "2020-04-01", 4,
            "6 months ahead");
        row(
            "years and months", "year,month,y", [](int t) { return concat(2000 + t / 12, ",", t % 12 + 1); },
            "2010-02-01", 12, "2 months ahead");
        row(
            "dates as numbers", "date,y", [&](int t) { return start.addDays(t).toString(u"yyyyMMdd").toStdString(); },
            "2024-05-01", 7, "2 days ahead");
        row(
            "named months", "Year,Month,y",
            [&](int t) { return start.addMonths(t).toString(u"yyyy,MMM").toStdString(); }, "2034-02-01", 12,
            "2 months ahead");
        row(
            "named quarters", "year,quarter,y", [](int t) { return concat(1990 + t / 4, ",Q", t % 4 + 1); },
            "2020-04-01", 4, "6 months ahead");
        row(
            "weeks", "week,y", [&](int t) { return concat(2024 + t / 52, "-W", t % 52 + 1); }, "2026-04-27", 5,
            "14 days ahead");
        row("years", "Year,y", [](int t) { return concat(2019 - t); }, "2021", 5, "2 years ahead, by \"Year\"");
        row("uneven", "t,y", [](int t) { return concat(t * t); }, "14399", 5, "whose steps are uneven");
    }
    void calendarsAreContinued() {
        QFETCH(QString, csv);
        const Dataset data = readBytes("s.csv", csv.toStdString(), "horizon=2");
        QFETCH(QString, note);
        VERIFY_HAS(notesOf(data), note);
        QCOMPARE(data.timeline->futureRows, 2);
        QTEST(QString::fromStdString(data.rowNames.back()), "next");
        QTEST(data.schema.forecast->season, "season");
        QVERIFY(std::ranges::is_sorted(data.times));
        const Dataset again = readDatasetFor(data.schema, Scratch().write("new.csv", csv.toStdString()));
        QCOMPARE(spelt(again), spelt(data));
    }

    void lagsCountStepsAndNotRows() {
        const auto line = [](int t) { return t == 10 ? "" : concat(t, ",", t * t); };
        const Dataset data = readBytes("s.csv", tableOf("t,y", 14, line), "horizon=2;lags=1,3");
        const auto at = [&data](double time) { return std::ranges::find(data.times, time) - data.times.begin(); };
        const int lag3 =
            int(std::ranges::find(data.schema.inputs, "y (lag 3 - last)", &Column::name) - data.schema.inputs.begin());
        QCOMPARE(data.timeline->lastValues(at(13), 0), 121);
        QCOMPARE(data.value(at(13), lag3), 81 - 121);
        QCOMPARE(data.timeline->lastValues(at(12), 0), 81); // The gap at 10 has the value of 9.
        QCOMPARE(actualTarget(data, at(12), 0), 144);
    }

    void otherColumnsCountOnlyOnceKnown() {
        const std::vector<double> price = noise(600, 5);
        const auto line = [&](int t) { return concat(t, ",", price[t], ",", t < 598 ? concat(10 * price[t]) : ""); };
        const std::string csv = tableOf("t,price,y", 600, line);
        QCOMPARE_GT(mean(scored(readBytes("s.csv", csv, "horizon=2")).scores), 9);
        const Dataset ahead = readBytes("s.csv", csv, "horizon=2;known-ahead=price");
        const Assessment result = scored(ahead);
        QCOMPARE_LT(mean(result.scores), 1);
        const PredictionTable table(*result.keptModel, ahead);
        QCOMPARE_LT(std::abs(std::get<double>(table.cell(table.rows() - 1, 0)) - 10 * price[599]), 1);
        VERIFY_HAS(notesOf(readDatasetFor(ahead.schema, Scratch().write("new.csv", tableOf("t,price,y", 598, line)))),
                   "add rows that give the time and price");
    }

    void seriesKeepTheirOwnPast() {
        const auto line = [](int row) {
            return concat(dateText(newYear2024 + row % 100), ",", row / 100 + 1, ",",
                          1000 * (row / 100) + row % 100 % 7);
        };
        const std::string csv = tableOf("day,site,y", 300, line);
        VERIFY_HAS(refusal([&] { return readBytes("s.csv", csv, "horizon=1"); }), "--group names the columns");
        const Dataset data = readBytes("s.csv", csv, "horizon=1;group=site");
        const Assessment result = scored(data);
        QCOMPARE(mean(result.seasonalBaselines), 0);
        QCOMPARE_LT(mean(result.scores), 0.01);
        const QString text = QString::fromStdString(PredictionTable(*result.keptModel, data).csv(false));
        QVERIFY(text.startsWith("prediction,time,series"));
        VERIFY_HAS(text, "2002,2024-04-10,3");
        std::string next;
        PredictionTable::write(
            *result.keptModel, data, false, {}, [&next](auto bytes) { next += bytes; }, false, 0.9,
            data.rows() - data.timeline->futureRows);
        const QStringList lines = QString::fromStdString(next).trimmed().split('\n');
        QCOMPARE(lines.size(), 4);
        QCOMPARE(lines[0].trimmed(), "prediction,time,series,actual");
        QVERIFY(lines[3].trimmed().endsWith(",2024-04-10,3,"));
        VERIFY_HAS(text, ",2024-04-09,3,2001");
        QCOMPARE(summarise(data).rowsWithoutTarget, 0);
    }

    void aLoggedTargetIsPredictedInItsOwnUnits() {
        const std::vector<double> jitter = noise(200, 6);
        const auto sales = [&](int t) { return std::exp(3 + 0.02 * t + 0.01 * jitter[t]) - 5; };
        const Scratch folder;
        const std::string path = folder.write(
            "s.csv", tableOf("t,x,y", 199, [&](int t) { return concat(t, ",", t + jitter[t] / 99, ",", sales(t)); }));
        for (const char* options : {"target=z;horizon=1", "target=z;ignore=t"}) {
            ReadOptions read = flags(options);
            read.steps = {"log y + 5", "rename [log(y + 5)] to z", "clip x 1%"};
            const Model model = decodeModel(encodeModel(*scored(readDataset(path, read)).keptModel), "m");
            QCOMPARE(OwnUnits(model.schema, 0).name(), "y");
            const PredictionTable table(model, readDatasetFor(model.schema, path));
            const int t = model.schema.forecast ? 199 : 100;
            const Index row = model.schema.forecast ? table.rows() - 1 : t;
            const Index lower = model.schema.forecast ? 2 : 1;
            const auto number = [&](Index column) { return std::get<double>(table.cell(row, column, true)); };
            QCOMPARE_LT(std::abs(number(0) / sales(t) - 1), 0.05);
            QVERIFY(number(lower) < number(0) && number(0) < number(lower + 1) && number(lower + 1) < 1.2 * number(0));
            for (const Column& input : model.schema.inputs)
                QCOMPARE(input.clippedShare > 0, input.name.starts_with('x'));
        }
    }

    void largeScoresAreWrittenInFull() {
        QCOMPARE(roundedNumber(52193.4), "52193");
        QCOMPARE(roundedNumber(-99.7, 2), "-100");
        QCOMPARE(roundedNumber(999.44), "999.4");
        QCOMPARE(roundedNumber(2.5e12), "2.5e+12");
    }

    void testDataFollowsTheTrainingData() {
        const Scratch folder;
        const auto part = [&](const char* name, int from, int rows) {
            return folder.write(
                name, tableOf("t,y", rows, [from](int t) { return concat(from + t, ",", wave(from + t, 9.5)); }));
        };
        const std::string training = part("a.csv", 0, 200);
        const Dataset data = readDataset(training, flags("horizon=4;test=" + part("b.csv", 200, 30)));
        QCOMPARE(data.testRows, 30);
        QCOMPARE(data.times[makeSplits(data, {}, 1)[0].unpacked().train.back()], 196);
        VERIFY_HAS(refusal([&] { return readDataset(training, flags("horizon=4;test=" + part("c.csv", 150, 30))); }),
                   "must come after");
    }

    void shortSeriesAreForecastOrRefused() {
        for (int rows = 2; rows < 40; ++rows)
            for (const int horizon : {1, 3, 9}) {
                const std::string csv = tableOf("t,y", rows, [](int t) { return concat(t, ",", wave(t, 5.5)); });
                try {
                    const Dataset data = readBytes("s.csv", csv, concat("target=y;horizon=", horizon).c_str());
                    QCOMPARE_LT(data.schema.forecast->season, rows / 2);
                } catch (const InputError& error) {
                    VERIFY_HAS(QString(error.what()), "s.csv");
                }
            }
    }

    void refusalsNameTheCause() {
        const std::string csv = tableOf(
            "d,k,y", 200, [](int t) { return concat(hourText(t), ",", t % 2 == 0 ? "p," : "q,", wave(t, 5.5)); });
        const auto read = [&csv](const char* options) {
            return refusal([&] { return readBytes("s.csv", csv, options); });
        };
        VERIFY_HAS(read("horizon=500"), "too few rows");
        VERIFY_HAS(read("horizon=1;target=k"), "should hold numbers");
        VERIFY_HAS(read("horizon=1;time=k"), "neither dates nor numbers");
        VERIFY_HAS(read("horizon=1;known-ahead=y"), "the target");
        for (const char* options :
             {"lags=1", "horizon=1;lags=0", "horizon=1;lags=5-2", "horizon=1;task=classification"})
            QVERIFY_THROWS_EXCEPTION(UsageError, readBytes("s.csv", csv, options));
        const Schema schema = readBytes("s.csv", csv, "horizon=1").schema;
        const auto predict = [&schema](const std::string& rows) {
            return refusal([&] { return readDatasetFor(schema, Scratch().write("new.csv", rows)); });
        };
        VERIFY_HAS(predict(tableOf("d,k,y", 5, [](int t) { return hourText(t) + ",p,1"; })), "steps of history");
        VERIFY_HAS(predict(tableOf("d,k,y", 90, [](int t) { return hourText(24 * t) + ",p,1"; })), "lie 1 day apart");
        VERIFY_HAS(predict(tableOf("d,k", 90, [](int t) { return hourText(t) + ",p"; })), "needs the past of y");
    }

    void datesGiveTheirPartsInAnyTable() {
        const auto line = [](int row) {
            const int hour = row * 7919 % (24 * 730);
            return concat(hourText(hour), ",", 5 * (hour / 24 % 7 == 6) + wave(hour, 24) + wave(hour, 24 * 365.25));
        };
        const Scratch folder;
        const std::string path = folder.write("t.csv", tableOf("d,y", 500, line));
        const Dataset data = readDataset(path);
        QCOMPARE(data.columns(), 6);
        QCOMPARE(data.schema.inputs[3].categories[int(data.value(0, 3))], "Mon");
        const Assessment result = scored(data);
        QCOMPARE_LT(mean(result.scores), 0.02);
        const Model model = decodeModel(encodeModel(*result.keptModel), "m");
        QCOMPARE(spelt(readDatasetFor(model.schema, path)), spelt(data));

        // Models and projects from before there were parts go on without them.
        const Dataset plain = readDataset(path, flags("date-parts=false"));
        QCOMPARE(readDatasetFor(plain.schema, path).columns(), 1);
        Project project{.settings = {.source = path}, .checksum = checksumOf(plain)};
        QVERIFY(findData(project, {}).empty());
        QCOMPARE(project.data->columns(), 1);
    }
};

QTEST_GUILESS_MAIN(TestForecasts)
#include "test_forecasts.moc"
