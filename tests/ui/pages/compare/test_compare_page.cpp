#include "core/io/read_dataset.h"
#include "core/study/sweep_plan.h"
#include "ui/pages/compare/compare_page.h"
#include "ui/results/run_charts.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/table_view.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>

using namespace hebb;

class TestComparePage : public QObject {
    Q_OBJECT
private:
    static constexpr int patience = 120'000;

    template <class Widget = QWidget>
    [[nodiscard]] Widget* find(const QString& name) const {
        return m_page->findChild<Widget*>(name);
    }
    void press(const QString& name) const {
        QTest::mouseClick(find(name), Qt::LeftButton, {}, {8, find(name)->height() / 2});
    }
    void fill(const QString& name, const QString& text) const {
        QTest::keySequence(find(name), QKeySequence::SelectAll);
        QTest::keyClicks(find(name), text);
    }
    void compare() const {
        const size_t before = m_document->runs().size();
        press("compare");
        QTRY_COMPARE_WITH_TIMEOUT(m_document->runs().size(), before + 1, patience);
    }
    [[nodiscard]] const ChartSpec& chart(const QString& card) const {
        return find<ChartCard>(card + "CompareCard")->view().spec();
    }
    [[nodiscard]] TableSpec table() const { return find<TableView>("comparison")->shownSpec(); }

    std::unique_ptr<Document> m_document;
    std::unique_ptr<ComparePage> m_page;

private slots:
    void init() {
        m_document = std::make_unique<Document>();
        m_document->setSlowness(0);
        m_document->setData(std::make_shared<Dataset>(readDataset("sample:wine")), "sample:wine", {});
        m_document->editOption("method", "pslelm");
        m_document->editOption("sizes", "5,20");
        m_page = std::make_unique<ComparePage>(*m_document);
        m_page->resize(1020, 620);
        m_page->show();
    }

    void cleanup() {
        m_page.reset();
        m_document.reset();
        JobRunner::waitForAll();
    }

    void methodsAreComparedTestedAndSorted() {
        QVERIFY(chart("first").panels.empty());
        QVERIFY(find<QCheckBox>("compare-majority")->isChecked());
        press("compare-celm");
        compare();
        QCOMPARE(chart("first").id, "sweep");
        QCOMPARE(chart("second").id, "differences");
        QCOMPARE(table().rows.size(), 5U);
        QVERIFY(find<QLabel>("significance")->text().contains("against ELM"));

        QHeaderView* header = find<TableView>("comparison")->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionPosition(2) + 20, 5});
        QCOMPARE(table().cell(0, 0).text, "Majority");
        const qsizetype p = table().header.indexOf("p");
        QCOMPARE_LT(table().cell(0, p).value.value_or(1), 0.001);
        QCOMPARE_GT(table().cell(4, table().header.indexOf("Fit, all sizes (s)")).value.value_or(0), 0);

        QTest::keyClick(find("reference"), Qt::Key_End);
        QVERIFY(!table().cell(0, p).value);
        QCOMPARE(m_document->project().runs.back()->result.settings.sweep.against, "majority");
        QTest::keyClick(find("comparedSize"), Qt::Key_Home);
        QCOMPARE(table().rows.size(), 10U);
    }

    void itSaysWhichSettingsItUses() {
        m_document->editOption("activation", "tanh");
        QVERIFY(find<QLabel>("compareUses")->text().contains("Tanh"));
        compare();
        QCOMPARE(find<QLabel>("comparedRun")->text(), "Run 1");
        m_document->editOption("activation", "sigmoid");
        QCOMPARE(find<QLabel>("comparedRun")->text(), "Run 1, with other settings");
    }

    void oneSplitSaysThatItAllowsNoTest() {
        m_document->editOption("holdout", "0.3");
        compare();
        QVERIFY(find<QLabel>("significance")->text().contains("no test of significance is possible"));
        QVERIFY(!table().header.contains("p"));
        QVERIFY(find("secondCompareCard")->isHidden());
    }

    void twoOptionsGiveAHeatMap() {
        QTest::keyClicks(find("compare-option1"), "C");
        QTest::keyClicks(find("compare-option2"), "Web");
        fill("compare-values2", "0.5,2");
        QTest::keyClick(find("compare-values2"), Qt::Key_Return);
        compare();
        const RunResult& result = m_document->shown()->result;
        QCOMPARE(runCharts(result).front().id, "heat-map");
        QCOMPARE(chart("first").panels.size(), 2U);
        const Plot& plot = std::get<Plot>(chart("first").panels.back().content);
        QCOMPARE(plot.y.categories, QStringList({"0.5", "2"}));
        const size_t variant = referenceOf(result.sweep->variants, "pslelm:C=0.001:shape=2");
        QCOMPARE(plot.heatMap->values.at(4), 100 * result.sweep->spread(variant, 1).mean);

        const QSignalSpy problems(m_document.get(), &Document::problem);
        fill("compare-values2", "round");
        QTest::keyClick(find("compare-values2"), Qt::Key_Return);
        QCOMPARE(problems.size(), 1);
        QCOMPARE(find<QLineEdit>("compare-values2")->text(), "0.5,2");
    }

    void aStudyRunsFromAFolderAndResumes() {
        const QTemporaryDir folder;
        QVERIFY(QFile::copy(":/samples/segment.csv", folder.filePath("segment.csv")));
        for (const int restored : {0, 10}) {
            press("studies");
            QTest::keyClick(find("study"), Qt::Key_End);
            QVERIFY(!find("startStudy")->isEnabled());
            fill("dataFolder", folder.path());
            fill("outputFolder", folder.filePath("results"));
            fill("study-sizes", "49,52");
            fill("study-folds", "2");
            fill("study-repeats", "none");
            QTRY_VERIFY_WITH_TIMEOUT(find("startStudy")->isEnabled(), patience);
            press("startStudy");
            QVERIFY(find<QLabel>("studyProblem")->text().contains("Repeats"));
            fill("study-repeats", "1");
            press("startStudy");
            QTRY_VERIFY_WITH_TIMEOUT(find<QLabel>("studyStatus")->text().contains("is done"), patience);
            QVERIFY(find<QLabel>("studyStatus")->text().contains("DNA was not found"));
            QCOMPARE(m_document->runs().back()->result.sweep->restored, restored);
            QCOMPARE(table().cell(0, 2).text, "ELM + ips");
            QCOMPARE_GT(table().cell(0, 4).value.value_or(0), 80);
            QVERIFY(QFile::exists(folder.filePath("results/ips-table-2.svg")));
            QTRY_VERIFY(find("study") == nullptr);
        }
    }
};

QTEST_MAIN(TestComparePage)
#include "test_compare_page.moc"
