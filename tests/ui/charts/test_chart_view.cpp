#include "tests/ui/charts/sample_charts.h"
#include "ui/charts/export/chart_export.h"
#include "ui/widgets/animation_dialog.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/export_dialog.h"
#include "ui/widgets/table_view.h"

#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>

using namespace hebb;

namespace {

struct ShownView : ChartView {
    explicit ShownView(const ChartSpec& chart) {
        setSpec(chart);
        resize(640, 400);
        show();
    }

    void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton, Qt::KeyboardModifiers keys = {}) {
        QTest::mousePress(this, button, keys, from);
        QTest::mouseMove(this, to);
        QTest::mouseRelease(this, button, keys, to);
    }
    void turnWheel(QPoint at) {
        QWheelEvent event(at, mapToGlobal(at), {}, {0, 360}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(this, &event);
    }
    void choose(const char* action, QPoint at = {320, 200}) {
        QContextMenuEvent event(QContextMenuEvent::Mouse, at, mapToGlobal(at));
        QApplication::sendEvent(this, &event);
        QMenu* menu = findChildren<QMenu*>(Qt::FindDirectChildrenOnly).last();
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->findChild<QAction*>(action)).center());
    }
    [[nodiscard]] const Plot& plot() const { return std::get<Plot>(shownSpec().panels[0].content); }
};

bool near(QPointF a, QPointF b, double tolerance) {
    return (a - b).manhattanLength() <= tolerance;
}

void saveAs(QWidget& parent, const QString& path) {
    auto* dialog = parent.findChild<QFileDialog*>();
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
}

} // namespace

class TestChartView : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { JobRunner::waitForAll(); }

    void theWheelZoomsAboutThePointerUntilReset() {
        ShownView view(samples::sweep());
        const QPoint fixed = view.pixelOf(0, {200, 88});
        const QPoint other = view.pixelOf(0, {400, 88});
        view.turnWheel(fixed);
        view.setSpec(samples::sweep());
        QVERIFY(near(view.pixelOf(0, {200, 88}), fixed, 12));
        QVERIFY(view.pixelOf(0, {400, 88}).x() - fixed.x() > 1.7 * (other.x() - fixed.x()));
        QTest::mouseDClick(&view, Qt::LeftButton, {}, fixed);
        QCOMPARE(view.pixelOf(0, {400, 88}), other);

        QTest::keyClick(&view, Qt::Key_Plus);
        QVERIFY(view.isZoomed());
        view.setSpec(samples::pruning());
        QVERIFY(!view.isZoomed());
    }

    void aFarPointHasAFarPixel() {
        const ShownView view(samples::sweep());
        QCOMPARE(view.pixelOf(0, {200, 1e300}).y(), -1'000'000);
        QCOMPARE(view.pixelOf(0, {200, -1e300}).y(), 1'000'000);
    }

    void aDragPansAndShiftZoomsToABox() {
        ShownView view(samples::pruning());
        QSignalSpy clicked(&view, &ChartView::pointClicked);
        const QPoint from = view.pixelOf(0, {50, 2.6});
        view.drag(from, from + QPoint(30, 40));
        QVERIFY(near(view.pixelOf(0, {50, 2.6}), from + QPoint(30, 40), 8));
        view.choose("resetZoom");
        view.drag(from, view.pixelOf(0, {20, 2.2}), Qt::LeftButton, Qt::ShiftModifier);
        QVERIFY(near({*view.plot().x.least, *view.plot().x.most}, {20, 50}, 2));
        QVERIFY(clicked.isEmpty());
    }

    void theLegendHidesARenamedSeries() {
        ShownView view(samples::sweep());
        view.setEdits({.names = {{samples::longNames[1], "Ours"}}});
        QSignalSpy edited(&view, &ChartView::edited);
        const auto clickEntry = [&] {
            QTest::mouseClick(&view, Qt::LeftButton, {},
                              view.chartLayout().legends[0].entries[1].box.center().toPoint());
        };
        clickEntry();
        view.setSpec(samples::sweep());
        QVERIFY(view.plot().series[1].hidden);
        QCOMPARE(edited.at(0)[1].value<ChartEdits>().hidden, QStringList(samples::longNames[1]));
        clickEntry();
        QVERIFY(!view.plot().series[1].hidden);
    }

    void aGuideFollowsADragAndReportsItsValue() {
        ShownView view(samples::pruning());
        QSignalSpy moved(&view, &ChartView::guideDragged);
        const QPoint to = view.pixelOf(0, {60, 2.6});
        QTest::mousePress(&view, Qt::LeftButton, {}, view.chartLayout().panels[0].handles[0].center().toPoint());
        QTest::mouseMove(&view, to);
        const double value = view.plot().guides[0].value;
        QVERIFY(std::abs(value - 60) <= 1 && value == std::round(value));
        QTest::mouseRelease(&view, Qt::LeftButton, {}, to);
        QCOMPARE(moved.first(), QVariantList({0, 0, value, false}));
        QCOMPARE(moved.last(), QVariantList({0, 0, value, true}));
        QVERIFY(!view.isZoomed());
    }

    void tilesZoomAndExportAlone() {
        ShownView view(samples::filters());
        const auto width = [&] { return view.chartLayout().panels[0].tiles[37].width(); };
        const double before = width();
        QVERIFY(view.chartLayout().panels[0].colourBar.isValid());
        for (int turn = 0; turn < 4; ++turn)
            view.turnWheel(view.pixelOfTile(0, 37));
        QVERIFY(width() > 3 * before);
        QSignalSpy tile(&view, &ChartView::tileClicked);
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.pixelOfTile(0, 37));
        QCOMPARE(tile.at(0), QVariantList({0, 37}));

        view.choose("exportPanel", view.pixelOfTile(0, 37));
        const ChartSpec figure = view.findChild<ExportDialog*>()->figure();
        QCOMPARE(figure.panels.size(), 1);
        QCOMPARE(chartSvg(figure).count("<image"), 4);
        view.resetZoom();
        QCOMPARE(width(), before);
    }

    void clicksNameWhatWasHit() {
        ShownView view(samples::filters());
        QSignalSpy tile(&view, &ChartView::tileClicked);
        QSignalSpy point(&view, &ChartView::pointClicked);
        QSignalSpy cell(&view, &ChartView::cellClicked);
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.pixelOfTile(0, 37));
        QCOMPARE(tile.at(0), QVariantList({0, 37}));
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.pixelOf(2, {10000, 50}));
        QCOMPARE(point.at(0)[0], 2);
        QVERIFY(near(point[0][1].toPointF(), {10000, 50}, 100));
        view.setSpec(samples::confusion(samples::hostileNames));
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.pixelOf(0, {3, 1}));
        QCOMPARE(cell.at(0), QVariantList({0, 1, 3}));
    }

    void hoveringShowsValues() {
        ShownView view(samples::confusion(samples::hostileNames));
        const auto hover = [&](QPoint at) {
            QMouseEvent event(QEvent::MouseMove, at, view.mapToGlobal(at), Qt::NoButton, {}, {});
            QApplication::sendEvent(&view, &event);
            return view.hoverText();
        };
        const QImage before = view.grab().toImage();
        QCOMPARE(hover(view.pixelOf(0, {1, 0})), QStringList({"Predicted: <img src=x>", "Actual: <=50K", "Rows: 1"}));
        QVERIFY(view.grab().toImage() != before);
        view.setSpec(samples::sweep({"ELM"}));
        QCOMPARE(hover(view.pixelOf(0, {100, 82}) + QPoint(3, 3)),
                 QStringList({"ELM", "Hidden nodes: 100", "Test accuracy (%): 82 ± 0.6"}));
    }

    void dragsSelectOrDraw() {
        ShownView view(samples::scatter(100));
        QSignalSpy selected(&view, &ChartView::regionSelected);
        QSignalSpy dragged(&view, &ChartView::dragged);
        view.setDragMode(ChartView::Select);
        view.drag(view.pixelOf(0, {2, 3}), view.pixelOf(0, {-1, 1}));
        const QRectF region = selected.at(0)[1].toRectF();
        QVERIFY(near(region.topLeft(), {-1, 1}, 0.1) && near(region.bottomRight(), {2, 3}, 0.1));
        view.setDragMode(ChartView::Draw);
        view.drag(view.pixelOf(0, {2, 3}), view.pixelOf(0, {-1, 1}), Qt::RightButton);
        QCOMPARE(dragged.size(), 2);
        QVERIFY(dragged[0][3].toBool() && !dragged[1][3].toBool() && near(dragged[1][1].toPointF(), {-1, 1}, 0.1));
        QCOMPARE(dragged[1][2].value<Qt::MouseButtons>(), Qt::RightButton);
        QVERIFY(!view.isZoomed());
    }

    void theMenuSwitchesScalesAndCopies() {
        ShownView view(samples::sweep());
        view.choose("logX");
        QVERIFY(!view.plot().x.log);
        view.choose("revertEdits");
        QVERIFY(view.plot().x.log);
        view.choose("copyImage");
        QCOMPARE(QGuiApplication::clipboard()->image().width(), 1004);
    }

    void followsThePaletteAndTheTextScale() {
        ShownView view(samples::sweep({"ELM"}));
        const double size = view.chartLayout().style.fontSize;
        QPalette palette;
        palette.setColor(QPalette::Base, Qt::black);
        view.setPalette(palette);
        QCOMPARE(view.grab().toImage().pixelColor(2, 2), QColor(Qt::black));
        view.setTextScale(2);
        QCOMPARE(view.chartLayout().style.fontSize, 2 * size);
    }

    void theDialogExportsWhatWasTypedAndHandsBackTheEdits() {
        const QTemporaryDir folder;
        ShownView view(samples::sweep());
        view.choose("export");
        auto* dialog = view.findChild<ExportDialog*>();
        QVERIFY(QSignalSpy(dialog, &ExportDialog::previewChanged).wait());
        auto* title = dialog->findChild<QLineEdit*>("title");
        title->selectAll();
        QTest::keyClicks(title, "<b>Mine");
        QTest::keyClicks(dialog->findChild<QLineEdit*>("y-least"), "80");
        auto* size = dialog->findChild<QLineEdit*>("figure-size");
        for (const char* typed : {"4in", "wide"}) {
            size->selectAll();
            QTest::keyClicks(size, typed);
            QTest::keyClick(size, Qt::Key_Return);
            QVERIFY(dialog->options().width == 4 * 25.4);
        }
        QVERIFY(dialog->findChild<QLabel*>("status")->text().startsWith("Size takes a width"));
        QTest::keyClick(size, Qt::Key_Return);
        QVERIFY(QSignalSpy(dialog, &ExportDialog::previewChanged).wait());

        QTest::mouseClick(dialog->findChild<QPushButton*>("export"), Qt::LeftButton);
        QSignalSpy exported(dialog, &ExportDialog::exported);
        saveAs(*dialog, folder.filePath("figure"));
        QVERIFY(exported.wait());
        QFile file(folder.filePath("figure.svg"));
        QVERIFY(file.open(QIODevice::ReadOnly) && file.readAll().contains("&lt;b&gt;Mine"));

        QTest::keyClick(dialog, Qt::Key_Escape);
        QCOMPARE(view.shownSpec().title, "<b>Mine");
        QVERIFY(view.plot().y.least == 80);
    }

    void theDialogCombinesOrExportsAll() {
        const QTemporaryDir folder;
        ExportDialog dialog({samples::sweep(), samples::surface(), samples::pruning()});
        dialog.show();
        auto* list = dialog.findChild<QListWidget*>("charts");
        for (const Qt::Key key : {Qt::Key_Space, Qt::Key_End, Qt::Key_Space})
            QTest::keyClick(list, key);
        QCOMPARE(dialog.figure().parts.at(1).title, "(b) Pruning trajectory");
        dialog.exportAllTo(folder.path());
        QVERIFY(QSignalSpy(&dialog, &ExportDialog::exported).wait());
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files).size(), 3);
        dialog.exportTo(folder.filePath("missing/a.svg"));
        QTRY_VERIFY(dialog.findChild<QMessageBox*>());
    }

    void anAnimationIsExportedInTheBackground() {
        const QTemporaryDir folder;
        QWidget window;
        openAnimationExport(&window, {2, [](int, const Control&) { return samples::sweep(); }}, samples::sweep());
        QTest::mouseClick(window.findChild<QWidget*>("exportAnimation"), Qt::LeftButton);
        saveAs(window, folder.filePath("run"));
        QTRY_VERIFY(QFile::exists(folder.filePath("run.gif")));
    }

    void aTableSortsNumbersByValue() {
        const TableSpec table{.id = "t", .header = {"Method", "Nodes"}, .rows = {{"a", 100}, {"=b", 9}, {"c", 20}}};
        TableView view;
        view.setSpec(table);
        view.show();
        QCOMPARE(view.shownSpec().rows[0][0].text, "a");
        QHeaderView* header = view.horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionPosition(1) + 15, 5});
        view.setSpec(table);
        QTest::keyClick(&view, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), "Method\tNodes\n'=b\t9\nc\t20\na\t100\n");
        QSignalSpy clicked(&view, &TableView::rowClicked);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(view.model()->index(0, 0)).center());
        QCOMPARE(clicked.at(0)[0], 1);
    }
};

QTEST_MAIN(TestChartView)
#include "test_chart_view.moc"
