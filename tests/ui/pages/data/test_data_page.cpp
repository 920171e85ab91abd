#include "tests/core/io/reader_test.h"
#include "ui/pages/data/data_page.h"
#include "ui/pages/data/import_dialog.h"
#include "ui/widgets/chart_view.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTableView>

using namespace hebb;

namespace {

template <class Widget>
Widget* child(const QWidget& parent, const char* name) {
    auto* found = parent.findChild<Widget*>(name);
    if (!found)
        qFatal("There is no widget %s.", name);
    return found;
}

std::shared_ptr<const Dataset> sample(const std::string& name) {
    return std::make_shared<const Dataset>(readDataset("sample:" + name));
}

const Plot& plotOf(const ChartView* view) {
    return std::get<Plot>(view->spec().panels.at(0).content);
}

/// Chooses an item as a user does, from the open menu.
void choose(QComboBox* menu, const QString& text) {
    menu->showPopup();
    menu->view()->setCurrentIndex(menu->model()->index(menu->findText(text), 0));
    QTest::keyClick(menu->view(), Qt::Key_Return);
}

} // namespace

class TestDataPage : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { JobRunner::waitForAll(); }

    void showsATableOnceVisible() {
        DataPage page;
        auto* samples = child<QTableView>(page, "sampleTable");
        auto* columns = child<QTableView>(page, "columnTable");
        const QAbstractItemModelTester sampleTester(samples->model());
        const QAbstractItemModelTester columnTester(columns->model());
        page.setDataset(sample("iris"));
        QCOMPARE(samples->model()->rowCount(), 0);
        page.show();
        QCOMPARE(samples->model()->rowCount(), 150);
        QCOMPARE(samples->model()->index(0, 0).data(), "setosa");
        QCOMPARE(samples->model()->index(0, 1).data(), "5.1");
        QTRY_COMPARE(columns->model()->rowCount(), 5);
        VERIFY_HAS(child<QLabel>(page, "dataFacts")->text(), "Duplicate rows: 1.");
        QCOMPARE(columns->model()->index(1, 3).data(), "5.843");
        QTest::keyClick(columns, Qt::Key_Down);
        QCOMPARE(plotOf(child<ChartView>(page, "distribution")).x.title, "sepal length (cm)");
        page.setDataset(nullptr);
        QCOMPARE(samples->model()->rowCount() + columns->model()->rowCount(), 0);
    }

    void showsTheFindings() {
        Dataset data = *sample("iris");
        data.notes.clear();
        data.findings = {{.kind = Finding::Kind::CopiedRows, .message = "Three rows are copies."}};
        DataPage page;
        page.show();
        page.setDataset(std::make_shared<const Dataset>(data));
        const auto* notes = page.findChild<QPlainTextEdit*>();
        QVERIFY(notes->isVisible());
        QCOMPARE(notes->toPlainText(), "Three rows are copies.");
    }

    void selectingPointsShowsTheirSamples() {
        DataPage page;
        page.resize(1000, 600);
        page.setDataset(sample("iris"));
        page.show();
        child<QTabWidget>(page, "dataTabs")->setCurrentIndex(2);
        auto* scatter = child<ChartView>(page, "scatter");
        QTRY_VERIFY(!scatter->spec().panels.empty());
        // The correlation matrix of iris has a first eigenvalue of 2.918.
        QVERIFY(std::abs(plotOf(child<ChartView>(page, "scree")).series[0].points[0].y() - 100 * 2.918 / 4) < 0.1);

        choose(child<QComboBox>(page, "scatterX"), "petal length (cm)");
        choose(child<QComboBox>(page, "scatterY"), "petal width (cm)");
        const QPoint end = scatter->pixelOf(0, {0.9, 0.05});
        QTest::mousePress(scatter, Qt::LeftButton, {}, scatter->pixelOf(0, {2.5, 0.8}));
        QTest::mouseMove(scatter, end);
        QTest::mouseRelease(scatter, Qt::LeftButton, {}, end);
        const QAbstractItemModel* model = child<QTableView>(page, "sampleTable")->model();
        QCOMPARE(model->rowCount(), 50);
        QCOMPARE(model->index(49, 0).data(), "setosa");
        QTest::mouseClick(scatter, Qt::LeftButton, {}, scatter->pixelOf(0, {6.9, 2.3}));
        QCOMPARE(model->headerData(0, Qt::Vertical), 119);
        QTest::mouseClick(child<QPushButton>(page, "showAll"), Qt::LeftButton);
        QCOMPARE(model->rowCount(), 150);
    }

    void clickingAMeanImageShowsItsClass() {
        DataPage page;
        page.resize(1000, 600);
        page.show();
        page.setDataset(sample("mnist"));
        page.setDataset(sample("digits"));
        child<QTabWidget>(page, "dataTabs")->setCurrentIndex(1);
        auto* classes = child<ChartView>(page, "classes");
        QTRY_COMPARE(classes->spec().panels.size(), 2);
        QTest::mouseClick(classes, Qt::LeftButton, {}, classes->pixelOfTile(1, 3));
        const auto* thumbnails = child<QListView>(page, "thumbnails");
        QVERIFY(thumbnails->isVisible());
        QCOMPARE(thumbnails->model()->rowCount(), 183);
        const QModelIndex first = thumbnails->model()->index(0, 0);
        QCOMPARE(first.data(), "3");
        QCOMPARE(first.data(Qt::DecorationRole).value<QImage>().size(), QSize(64, 64));
    }

    void saysWhenThereAreNoComponents() {
        DataPage page;
        page.setDataset(std::make_shared<const Dataset>(readBytes("t.csv", "a,<b>y\n1,0.5\n1,1.5\n")));
        page.show();
        child<QTabWidget>(page, "dataTabs")->setCurrentIndex(3);
        QTRY_VERIFY(!child<ChartView>(page, "scatter")->spec().panels.empty());
        QVERIFY(child<ChartView>(page, "scree")->spec().panels.empty());
        VERIFY_HAS(
            child<QTableView>(page, "sampleTable")->model()->headerData(0, Qt::Horizontal, Qt::ToolTipRole).toString(),
            "&lt;b&gt;y");
    }

    void changingAGuessKeepsTheOtherChoices() {
        const Scratch scratch;
        ImportDialog dialog(scratch.write("t.csv", "kind;a;b;c\nx;1;5;2\ny;2;7;9\nx;4;1;3\ny;3;2;8\n"), {});
        dialog.show();
        const auto change = [&dialog](const char* menu, const char* text) {
            choose(child<QComboBox>(dialog, menu), text);
            QTRY_VERIFY(child<QLabel>(dialog, "importShape")->text() != "Reading...");
        };
        const auto uses = [&dialog] {
            QStringList texts;
            for (const char* menu : {"use1", "use2", "use3", "use4"})
                texts << child<QComboBox>(dialog, menu)->currentText();
            return texts;
        };
        QTRY_VERIFY(dialog.dataset());
        change("use2", "Target");
        change("use3", "Left out");
        change("use4", "Categories");
        const QStringList chosen{"Categories", "Target", "Left out", "Categories"};
        change("separatorMenu", "Semicolon");
        QCOMPARE(uses(), chosen);
        change("separatorMenu", "Tab"); // One column, so none of the chosen ones.
        change("separatorMenu", "Semicolon");
        QCOMPARE(uses(), chosen);
        change("headerMenu", "No"); // The same columns under other names.
        QCOMPARE(uses(), chosen);
        QCOMPARE(dialog.options().target, std::vector<std::string>{"column 2"});
    }

    void importDialogTakesCorrections() {
        const Scratch scratch;
        ImportDialog dialog(scratch.write("t.csv", "kind;when;code;size\na;01/02/2024;1;1,5\nb;03/04/2024;2;2,5\n"),
                            {});
        dialog.show();
        auto* open = child<QPushButton>(dialog, "importOpen");
        QTRY_VERIFY(child<QLabel>(dialog, "importShape")->text().contains("two ways"));
        QVERIFY(!open->isEnabled());
        choose(child<QComboBox>(dialog, "datesMenu"), "Day first");
        QTRY_VERIFY(open->isEnabled());
        QCOMPARE(child<QComboBox>(dialog, "separatorMenu")->currentText(), "Semicolon (guessed)");
        QVERIFY(!child<QComboBox>(dialog, "samples-inMenu")->isVisible());

        for (const auto& [menu, use] : {std::pair("use1", "Target"), {"use3", "Categories"}, {"use2", "Left out"}}) {
            choose(child<QComboBox>(dialog, menu), use);
            QTRY_VERIFY(open->isEnabled());
        }
        auto* group = child<QLineEdit>(dialog, "groupText");
        QTest::keyClicks(group, "nothing\r");
        QTRY_VERIFY(child<QLabel>(dialog, "importShape")->text().contains("no column"));
        group->selectAll();
        QTest::keyClicks(group, "\b\r");
        QTRY_VERIFY(open->isEnabled());
        QTest::mouseClick(open, Qt::LeftButton);
        QCOMPARE(dialog.result(), QDialog::Accepted);
        QCOMPARE(spelt(*dialog.dataset()), "code: [1] [2] | size: 1.5 2.5 > kind: [a] [b]");
        QCOMPARE(spelt(readDataset(dialog.source(), dialog.options())), spelt(*dialog.dataset()));
    }
};

QTEST_MAIN(TestDataPage)
#include "test_data_page.moc"
