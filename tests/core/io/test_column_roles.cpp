#include "core/math/random.h"
#include "tests/core/io/reader_test.h"

#include <set>

using namespace hebb;

namespace {

using Line = std::function<std::string(int row)>;

std::string tableOf(const std::string& header, int rows, const Line& line) {
    std::string text = header + "\n";
    for (int row = 0; row < rows; ++row)
        text += concat(line(row), "\n");
    return text;
}

/// A measurement from 0 to 1 that is never whole.
double noise(int row) {
    return (row * 37 % 101 + 0.5) / 101;
}

QString inputsOf(const Dataset& data) {
    QStringList names;
    for (const Column& input : data.schema.inputs)
        names << QString::fromStdString(input.name);
    return names.join(' ');
}

const Finding* findingOf(const Dataset& data, Finding::Kind kind) {
    const auto found = std::ranges::find(data.findings, kind, &Finding::kind);
    return found == data.findings.end() ? nullptr : &*found;
}

Dataset undone(const std::string& text, const Finding& finding) {
    return readDataset(Scratch().write("t.csv", text), withOptions(readOptionTable(), finding.undo));
}

} // namespace

/// Which columns are inputs, targets and groups, and which numbers are codes.
class TestColumnRoles : public QObject {
    Q_OBJECT
private slots:
    void missingCodes_data() {
        QTest::addColumn<double>("least");
        QTest::addColumn<double>("most");
        QTest::addColumn<double>("suspect");
        QTest::addColumn<bool>("code");
        QTest::newRow("-999") << -3.0 << 3.0 << -999.0 << true;
        QTest::newRow("-99.9") << -10.0 << 12.0 << -99.9 << true;
        QTest::newRow("-999.25") << -10.0 << 12.0 << -999.25 << true;
        QTest::newRow("-999 just below the rest") << -800.0 << 900.0 << -999.0 << true;
        QTest::newRow("9999") << 0.0 << 500.0 << 9999.0 << true;
        QTest::newRow("-200 among concentrations") << 2.0 << 1500.0 << -200.0 << true;
        QTest::newRow("-200 among balances") << -150.0 << 1500.0 << -200.0 << false;
        QTest::newRow("an age of 99") << 18.0 << 80.0 << 99.0 << false;
        QTest::newRow("a cap") << 0.0 << 42'000.0 << 99'999.0 << false;
        QTest::newRow("a bound of -1") << 0.0 << 1.0 << -1.0 << false;
        QTest::newRow("an outlier") << 0.0 << 1.0 << 4321.0 << false;
    }
    void missingCodes() {
        QFETCH(double, least);
        QFETCH(double, most);
        QFETCH(double, suspect);
        QFETCH(bool, code);
        const auto value = [&](int row) { return row % 10 == 0 ? suspect : least + (most - least) * noise(row); };
        const std::string text = tableOf("a,y", 100, [&](int row) { return concat(value(row), ",", value(row + 1)); });
        const Dataset data = readBytes("t.csv", text);
        QCOMPARE(std::isnan(data.value(0, 0)), code);
        QCOMPARE(data.hasTarget(9), !code);
        const Finding* finding = findingOf(data, Finding::Kind::MissingCode);
        QCOMPARE(finding != nullptr, code);
        if (finding)
            QCOMPARE(undone(text, *finding).value(0, 0), suspect);
    }

    void pricesAndLevelsAreNoCodes() {
        const std::array prices{199, 249, 299, 999};
        const Dataset data = readBytes("t.csv", tableOf("price,level,flag,y", 100, [&](int row) {
                                           return concat(prices[row % 4], ",", 200 * (row % 17 - 1), ",", row % 2 * 999,
                                                         ",", noise(row));
                                       }));
        QVERIFY(!findingOf(data, Finding::Kind::MissingCode));
    }

    void aRowCounterIsNoInput() {
        for (const auto& count : std::vector<std::function<int(int)>>{
                 [](int row) { return 1001 + row; }, [](int row) { return row * 7 % 50; },
                 [](int row) { return row + row / 20; }, [](int row) { return row + row / 3 + row / 25 * 900; }}) {
            const std::string text =
                tableOf("a,n,y", 50, [&](int row) { return concat(noise(row), ",", count(row), ",", row / 25); });
            const Dataset data = readBytes("t.csv", text);
            QCOMPARE(inputsOf(data), "a");
            QVERIFY(findingOf(data, Finding::Kind::RowCounter));
            QCOMPARE(inputsOf(undone(text, *findingOf(data, Finding::Kind::RowCounter))), "a n");
        }
        QCOMPARE(inputsOf(readBytes("t.csv", tableOf("x,y", 50, [](int row) { return concat(row, ",", noise(row)); }))),
                 "x");
    }

    void aRepeatedIdIsTheGroup_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("prefix");
        QTest::addColumn<int>("ids");
        QTest::addColumn<bool>("group");
        QTest::newRow("numbers") << "patient_id" << "" << 20 << true;
        QTest::newRow("very many words") << "Subject" << "S" << 1500 << true;
        QTest::newRow("another language") << "Patienten-Nr" << "" << 20 << true;
        QTest::newRow("named by its values") << "code" << "patient" << 20 << true;
        QTest::newRow("a category") << "shop" << "shop" << 60 << false;
        QTest::newRow("a category's id") << "shop_id" << "" << 60 << false;
    }
    void aRepeatedIdIsTheGroup() {
        QFETCH(QString, name);
        QFETCH(QString, prefix);
        QFETCH(int, ids);
        QFETCH(bool, group);
        const std::string text = tableOf(name.toStdString() + ",a,y", 4 * ids, [&](int row) {
            return concat(prefix.toStdString(), row % ids, ",", row, ".5,", noise(row));
        });
        const Dataset data = readBytes("t.csv", text);
        QCOMPARE(inputsOf(data), group ? QStringLiteral("a") : QString(name + " a"));
        QCOMPARE(!data.groups.empty(), group);
        if (!group)
            return;
        QCOMPARE(std::ssize(std::set(data.groups.begin(), data.groups.end())), ids);
        QCOMPARE(data.groups[1], data.groups[1 + ids]);
        QVERIFY(undone(text, *findingOf(data, Finding::Kind::RepeatedId)).groups.empty());
    }

    void groupsOfSeveralColumnsReachTheTestRows() {
        const Scratch scratch;
        const Dataset data = readDataset(
            scratch.write("t.csv", "site,bed,a,y\nA,1,1,0.5\nB,1,2,1\nA,1,3,2\nA,2,4,3\n"),
            {.group = {"bed", "site"}, .test = scratch.write("test.csv", "bed,site,a,y\n1,B,5,1\n2,B,6,1\n")});
        QCOMPARE(inputsOf(data), "a");
        QCOMPARE(data.groups, (std::vector{0, 1, 0, 2, 1, 3}));
    }

    void theTargetHasSomethingToPredict() {
        const std::string text = tableOf("a,grade,remark,version", 50, [](int row) {
            return concat(noise(row), ",", row % 3, ",", row % 20 == 0 ? concat("late", row / 30) : "", ",2");
        });
        QCOMPARE(readBytes("t.csv", text).schema.targets, std::vector<std::string>{"grade"});
    }

    void aLoneTextColumnBesideASpectrumIsTheTarget() {
        Random random(1);
        std::string header = "variety";
        for (int band = 0; band < 100; ++band)
            header += concat(",", 900 + 2.13 * band + band % 2 * 0.1);
        const Dataset data = readBytes("t.csv", tableOf(header, 30, [&random](int row) {
                                           std::string line = row % 2 ? "plain" : "sweet";
                                           for (int band = 0; band < 100; ++band)
                                               line += concat(",", random.normal());
                                           return line;
                                       }));
        QCOMPARE(data.rows(), 30);
        QCOMPARE(data.schema.targets, std::vector<std::string>{"variety"});
    }

    void classesMayOutnumberCategories() {
        const std::string text = tableOf("a,kind", 3600, [](int row) { return concat(noise(row), ",c", row % 1200); });
        QCOMPARE(readBytes("t.csv", text).schema.classes.size(), 1200);
    }

    void spellingsWithAFairShareDiffer() {
        const std::string text = tableOf("a,vowel", 41, [](int row) {
            return concat(noise(row), ",", row == 40 ? "HID" : row % 2 ? "hid" : "hId");
        });
        QCOMPARE(readBytes("t.csv", text).schema.classes.size(), 2);
    }

    void labelsComeFromASecondTable() {
        const Scratch scratch;
        const std::string inputs = scratch.write("x.csv", "id,a\n7,0.5\n3,1.5\n5,2.5\n");
        const auto with = [&](const char* labels) {
            return readDataset(inputs, {.ignore = {"id"}, .labels = scratch.write("y.csv", labels)});
        };
        QCOMPARE(spelt(with("cat\ndog\nowl\n")), "a: 0.5 1.5 2.5 > label: [cat] [dog] [owl]");
        QCOMPARE(spelt(with("pet\ncat\n\ncat\n")), "a: 0.5 1.5 2.5 > pet: [cat] ? [cat]");
        QCOMPARE(spelt(with("id,pet\n3,dog\n7,cat\n")), "a: 0.5 1.5 2.5 > pet: [cat] [dog] ?");
        VERIFY_HAS(refusal([&] { return with("1\n2\n"); }), "2 rows of labels");
    }

    void labelsThatNameTheirRowsServeTheTestDataToo() {
        const Scratch scratch;
        const std::string inputs = scratch.write("x.csv", "Code,a\nq,0.5\np,1.5\nq,2.5\n");
        const auto with = [&](const char* labels, const char* test) {
            return readDataset(inputs,
                               {.test = scratch.write("test.csv", test), .labels = scratch.write("y.csv", labels)});
        };
        const char* byCode = "code,pet\np,dog\nr,cat\nq,cat\n";
        QCOMPARE(spelt(with(byCode, "a,Code\n7,r\n8,s\n")), "a: 0.5 1.5 2.5 7 8 > pet: [cat] [dog] [cat] [cat] ?");
        QCOMPARE(spelt(with(byCode, "a,pet\n7,dog\n")), "a: 0.5 1.5 2.5 7 > pet: [cat] [dog] [cat] [dog]");
        VERIFY_HAS(refusal([&] { return with("code,pet\nx,dog\ny,cat\n", "a\n7\n"); }), "none of its ids");
        VERIFY_HAS(refusal([&] { return with("cat\ndog\ncat\n", "Code,a\np,7\np,8\nq,9\n"); }), "no labels to test");
    }

    void aNamedArrayIsTheTestDatasToo() {
        const Scratch scratch;
        const auto write = [&](const char* name, double first) {
            const MatrixD values = Eigen::VectorXd::LinSpaced(3, first, first + 2);
            fixtures::writeMat(scratch.path(name),
                               {{"X", values.replicate(1, 2)}, {"y", values}, {"cost", 2 * values}});
            return scratch.path(name);
        };
        const Dataset data = readDataset(write("a.mat", 0.25), {.test = write("b.mat", 5.25), .labels = "cost"});
        QCOMPARE(data.targets(3, 0), 10.5);
    }

    void aTargetWithNoTaskIsRefused() {
        VERIFY_HAS(refusal([] { return readBytes("t.csv", "a,y\n1,2\n", "target=y;task=none"); }),
                   "--target has no effect");
    }
};

QTEST_GUILESS_MAIN(TestColumnRoles)
#include "test_column_roles.moc"
