#include "tests/core/io/reader_test.h"
#include "tests/ui/window/workbench.h"
#include "ui/pages/data/import_dialog.h"
#include "ui/pages/evaluate/evaluate_page.h"
#include "ui/widgets/table_view.h"

#include <QDate>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>

using namespace hebb;

class TestForecastWindow : public QObject {
    Q_OBJECT
private slots:
    void aSeriesIsForecastAndContinued() {
        std::string csv = "day,sales\n";
        const auto sales = [](int day) { return 100.5 + day + (day % 7 > 4 ? 50 : 0); };
        for (int day = 0; day < 210; ++day)
            csv += concat(QDate(2024, 1, 1).addDays(day).toString(Qt::ISODate).toStdString(), ",", sales(day), "\n");
        const Scratch folder;
        Workbench bench(folder.write("sales.csv", csv));
        auto* pages = bench.find<QTabWidget>("pages");
        bench.press("reading");
        auto* dialog = bench.window.findChild<ImportDialog*>();
        QTRY_VERIFY(bench.find<QPushButton>("importOpen")->isEnabled());
        QVERIFY(!bench.find<QLineEdit>("lagsText")->isVisible());
        bench.type("horizonText", "3");
        QTRY_VERIFY(bench.find<QLineEdit>("lagsText")->isVisible());
        VERIFY_HAS(bench.find<QLabel>("importShape")->text(), "Forecast of sales, 3 days ahead.");
        QTest::mouseClick(dialog->findChild<QPushButton*>("importOpen"), Qt::LeftButton);
        QTRY_VERIFY(bench.document.data()->schema.forecast);
        bench.run();

        QStringList rivals;
        for (const QLabel* label : bench.find<QWidget>("scorePanel")->findChildren<QLabel*>())
            rivals << label->text();
        QVERIFY(rivals.contains("Last known value") && rivals.contains("Same as 7 days ago"));
        QVERIFY(!rivals.contains("Always the mean"));

        pages->setCurrentWidget(bench.window.findChild<EvaluatePage*>());
        QTRY_COMPARE(bench.view("main").spec().id.left(8), "forecast");
        const std::vector<Series>& curves = bench.plot("main", 0).series;
        QCOMPARE(curves.size(), 3);
        QCOMPARE(curves[1].points.back().y(), sales(209));
        QCOMPARE(curves[2].points.size(), 3);
        QCOMPARE_LT(std::abs(curves[2].points.back().y() - sales(212)), 1);
        const auto* next = bench.find<TableView>("continuationTable");
        QVERIFY(next->isVisible());
        QCOMPARE(next->model()->index(2, 0).data().toString(), "2024-07-31");
    }
};

QTEST_MAIN(TestForecastWindow)
#include "test_forecast_window.moc"
