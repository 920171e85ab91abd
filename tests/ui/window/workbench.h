#pragma once

#include "ui/document/document.h"
#include "ui/widgets/chart_card.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QListWidget>
#include <QSlider>
#include <QTest>

namespace hebb {

inline constexpr int patience = 120'000;

/// The window on some data, with small settings and at full speed.
struct Workbench {
    Document document;
    MainWindow window{document};

    explicit Workbench(const std::string& source, const ReadOptions& options = {}) {
        window.show();
        document.editOption("nodes", "40");
        document.editOption("folds", "3");
        document.openData(source, options);
        QTest::keyClick(find<QSlider>("pace"), Qt::Key_End);
        QTRY_VERIFY_WITH_TIMEOUT(document.data(), patience);
    }

    template <class Widget>
    [[nodiscard]] Widget* find(const QString& name) {
        return window.findChild<Widget*>(name);
    }
    void press(const QString& name) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        QTest::mouseClick(find<QAbstractButton>(name), Qt::LeftButton);
    }
    void waitUntilIdle() { QTRY_COMPARE_WITH_TIMEOUT(document.runner().state(), JobRunner::State::Idle, patience); }
    void run() {
        press("run");
        waitUntilIdle();
    }
    void type(const QString& option, const QString& text) {
        auto* editor = find<QWidget>(option);
        QTest::keyClick(editor, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(editor, text);
        QTest::keyClick(editor, Qt::Key_Return);
    }
    [[nodiscard]] ChartView& view(const QString& name) { return find<ChartCard>(name + "Card")->view(); }
    [[nodiscard]] const Plot& plot(const QString& name, size_t panel) {
        return std::get<Plot>(view(name).spec().panels.at(panel).content);
    }
    [[nodiscard]] std::vector<float> pixels() {
        return std::get<Tiles>(view("filters").spec().panels.at(0).content).pixels;
    }
    void clickRun(int row, Qt::KeyboardModifiers modifiers = {}) {
        auto* history = find<QListWidget>("history");
        QTest::mouseClick(history->viewport(), Qt::LeftButton, modifiers,
                          history->visualItemRect(history->item(row)).center());
    }
};

} // namespace hebb
