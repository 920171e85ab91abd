#include "core/base/error.h"
#include "core/io/store/project_file.h"
#include "tests/ui/window/files_by_hand.h"
#include "tests/ui/window/workbench.h"
#include "ui/charts/export/chart_export.h"
#include "ui/charts/layout/label.h"
#include "ui/charts/spec/rich_title.h"
#include "ui/results/project_edits.h"
#include "ui/results/report/figures.h"
#include "ui/results/report/references.h"
#include "ui/results/report/report.h"
#include "ui/results/table_options.h"
#include "ui/widgets/table_view.h"

#include <QAction>
#include <QClipboard>
#include <QColorDialog>
#include <QComboBox>
#include <QProcess>
#include <QStandardPaths>
#include <QTabBar>
#include <QTemporaryDir>

using namespace hebb;

namespace {

void tick(QListWidget* list, const QString& text) {
    list->setCurrentItem(list->findItems(text, Qt::MatchContains).at(0));
    QTest::keyClick(list, Qt::Key_Space);
}

void push(Workbench& bench, const QString& name) {
    QTest::keyClick(bench.find<QAbstractButton>(name), Qt::Key_Space);
}

QByteArray contents(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

TableSpec awkwardTable() {
    TableSpec table{.id = "a b", .title = "100% of δ, Σ & 中文", .header = {"Name", "p", "Score (%)"}};
    table.rows = {
        {"[a]_b $x$ \\ {", 2e-5, {91.5, 0.25}}, {"Þórr, Привет 🙂 R² °C", -0.5, {93.25, 1.0}}, {"é", NAN, 1.5e13}};
    markBest({&table.rows[0][2], &table.rows[1][2]}, false);
    return table;
}

} // namespace

class TestPaper : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { JobRunner::waitForAll(); }

    void onlyTheMarkMakesMathematics() {
        for (const char* text : {"w_1 ^2 $x$ \\eta {a}", "aftermath{eta}", "math{open"})
            QCOMPARE(withMathSet(text), text);
        const std::vector<TextRun> runs = runsOf(withMathSet("eta_1 math{Delta w_{ij}^2 = \\eta}!"));
        QCOMPARE(runs.size(), 4U);
        QCOMPARE(runs[0].text + runs[3].text, "eta_1 Δw = η!");
        QVERIFY(runs[1].text == "ij" && runs[1].level == -1 && runs[2].text == "2" && runs[2].level == 1);
        const Typeface face{"DejaVu Sans", 20};
        QCOMPARE(face.width(withMathSet("math{w_{ij}^i}")), face.width("w") + 0.7 * face.width("ij"));

        const ChartSpec chart{.title = "math{eta}",
                              .panels = {{Plot{.series = {{.name = "math{pi}", .points = {{0, 0}, {1, 1}}}}}}}};
        const ChartEdits edits =
            withOptions(chartEditOptionTable(), {{"x-title", "math{mu}"}, {"colours", "math{pi}=#123456"}});
        const QString svg = chartSvg(applyEdits(chart, edits));
        QVERIFY(svg.contains(">math{eta}<") && svg.contains(">math{pi}<") && svg.contains(">μ<") &&
                svg.contains("#123456"));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)withOptions(chartEditOptionTable(), {{"colours", "a=bluish"}}));
    }

    void tablesTakeChosenColumnsAndALabel() {
        const QString latex =
            tableLatex(withTableOptions(awkwardTable(), {.columns = {"score", "2"}, .label = "tab:x y}"}));
        QVERIFY(latex.contains("Score (\\%) & p \\\\") && latex.contains("\\label{tab:x-y-}"));
        QVERIFY(latex.contains("2$\\times10^{-5}$") && latex.contains("1.5$\\times10^{13}$"));
        QCOMPARE(latex.count("\\bfseries"), 1);
        QVERIFY(!tableMarkdown(withTableOptions(awkwardTable(), {.noBold = true})).contains("**"));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)withTableOptions(awkwardTable(), {.columns = {"4"}}));
    }

    void aWideTableCompilesWithinTheText() {
        if (QStandardPaths::findExecutable("pdflatex").isEmpty())
            QSKIP("pdflatex is not installed.");
        const QTemporaryDir folder;
        TableSpec table = awkwardTable();
        for (char16_t letter = 0x21; letter < 0xA1; ++letter)
            table.header.back() += QChar(letter);
        exportTable(table, folder.filePath("table.tex"));
        QProcess latex;
        latex.setWorkingDirectory(folder.path());
        latex.start("pdflatex", {"-halt-on-error", R"(\documentclass{article}\usepackage{booktabs,graphicx})"
                                                   R"(\begin{document}\input{table}\end{document})"});
        latex.closeWriteChannel();
        QVERIFY(latex.waitForFinished(patience));
        const QByteArray log = latex.readAllStandardOutput();
        QVERIFY2(latex.exitCode() == 0 && !log.contains("Overfull"), log);
    }

    void twoDataSetsBecomeRanksATableAndASavedFigure() {
        const QTemporaryDir folder;
        Workbench bench("sample:iris");
        bench.document.editOption("methods", "elm,knn,svm");
        bench.document.editOption("sizes", "5,20");
        auto* tabs = bench.find<QTabBar>("pageTabs");
        for (int tab = 0; tab < tabs->count(); ++tab)
            if (tabs->tabText(tab) == "&Compare")
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
        QTRY_VERIFY(bench.find<QWidget>("dataSets")->isVisible());
        push(bench, "dataSets");
        QVERIFY(!bench.find<QWidget>("startDataSets")->isEnabled());
        tick(bench.find<QListWidget>("dataSetList"), "Wine");
        push(bench, "startDataSets");
        const TableView* table = bench.find<TableView>("comparison");
        QTRY_COMPARE_WITH_TIMEOUT(table->spec().id, "ranks", patience);
        QCOMPARE(table->spec().header.join(' '), "Data ELM kNN SVM");
        QCOMPARE(table->spec().rows.size(), 3U);
        QTest::keyClicks(bench.find<QComboBox>("comparedMetric"), "ROC");
        QVERIFY(table->spec().title.startsWith("ROC area"));
        QCOMPARE_LE(table->spec().cell(0, 1).value.value_or(2), 1);

        push(bench, "exportComparison");
        tick(bench.find<QListWidget>("table-columns"), "kNN");
        bench.type("table-label", "tab:mine");
        push(bench, "copyLatex");
        const QString latex = QGuiApplication::clipboard()->text();
        QVERIFY(latex.contains("Data & ELM & SVM \\\\") && latex.contains("\\label{tab:mine}"));
        bench.find<QDialog>("tableDialog")->close();

        push(bench, "acrossDataSets");
        QCOMPARE(table->spec().header[2], "ROC area");
        bench.find<QAction>("predictions")->trigger();
        typePath(*bench.find<QFileDialog>({}), folder.filePath("out.csv"));
        QTRY_COMPARE_WITH_TIMEOUT(contents(folder.filePath("out.csv")).count('\n'),
                                  1 + 4 * bench.document.data()->rows(), patience);

        bench.find<QAction>("composeFigure")->trigger();
        auto* parts = bench.find<QListWidget>("figureParts");
        QTRY_VERIFY_WITH_TIMEOUT(parts->count() > 0, patience);
        tick(parts, "Run 1");
        tick(parts, "Run 2");
        push(bench, "exportFigure");
        bench.type("panel-title", "(a) math{alpha}");
        push(bench, "colour SVM");
        bench.find<QColorDialog>({})->setCurrentColor(Qt::magenta);
        bench.find<QColorDialog>({})->accept();
        bench.find<QDialog>("exportDialog")->close();

        const std::string path = folder.filePath("paper.hbproj").toStdString();
        saveProject(bench.document.project(), path);
        const Project project = loadProjectWithEdits(path);
        const std::vector<ChartSpec> figures = savedFigures(project);
        QCOMPARE(figures.size(), 1U);
        QCOMPARE(figures[0].parts.at(0).title, "(a) α");
        QCOMPARE(figures[0].parts.at(1).title, "(b) ROC area versus hidden nodes");
        QVERIFY(chartSvg(figures[0]).contains("#ff00ff"));
        const QByteArray report = reportHtml(buildReport(project));
        QVERIFY(report.contains("Across the data sets") && report.contains("Figures from several runs"));
        const QString bibtex = referencesBibtex(project.runs);
        QVERIFY(bibtex.contains("@article{chang2011libsvm,") && !bibtex.contains("xgboost"));
    }
};

QTEST_MAIN(TestPaper)
#include "test_paper.moc"
