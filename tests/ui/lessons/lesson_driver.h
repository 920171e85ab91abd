#pragma once

#include "ui/lessons/lesson_frame.h"
#include "ui/lessons/lessons_page.h"
#include "ui/widgets/chart_view.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QTest>

namespace hebb {

/// A lessons page, worked through real events as a student would work it.
struct LessonDriver {
    LessonsPage page;

    explicit LessonDriver(const QString& lesson, QSize size = {1280, 660}) {
        page.resize(size);
        page.openLesson(lesson);
        player().answers().clear();
        page.show();
        (void)QTest::qWaitForWindowActive(&page);
    }
    ~LessonDriver() { QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete); }

    template <class Widget>
    [[nodiscard]] Widget* find(const QString& name = {}) const {
        auto* found = page.findChild<Widget*>(name);
        if (found == nullptr)
            qFatal("There is no %s.", qPrintable(name));
        return found;
    }
    [[nodiscard]] LessonFrame& frame() const { return *find<LessonFrame>(); }
    [[nodiscard]] LessonPlayer& player() const { return frame().player(); }
    [[nodiscard]] int position() const { return player().lesson()->position(); }
    [[nodiscard]] QString text(const QString& label) const { return find<QLabel>(label)->text(); }

    /// Waits for the frame that shows all that has been done.
    void settle() const { QTRY_VERIFY_WITH_TIMEOUT(!player().busy(), 120'000); }

    void press(Qt::Key key, int times = 1) const {
        for (int time = 0; time < times; ++time) {
            QTest::keyClick(&frame(), key);
            // A button's key is an animated click.
            QTRY_VERIFY(std::ranges::none_of(page.findChildren<QAbstractButton*>(), &QAbstractButton::isDown));
            if (!player().running())
                settle();
        }
    }

    /// Commits to any prediction that the step waits for.
    void predict() const {
        AnswerBook& book = player().answers();
        for (size_t index = 0; index < book.questions().size(); ++index)
            if (book.questions()[index].step == player().textStep() && book.questions()[index].question.predict)
                book.set(index, {"1", true});
    }

    /// Pauses at the start.
    void rewind() const {
        predict();
        QTRY_VERIFY_WITH_TIMEOUT(player().lesson(), 120'000);
        press(Qt::Key_R);
        player().setPlaying(false);
        press(Qt::Key_R);
    }

    void choose(const QString& knob, const QString& choice) const {
        auto* list = find<QComboBox>("knob-" + knob);
        QVERIFY(list->findText(choice) >= 0);
        while (list->currentText() != choice)
            QTest::keyClick(list, list->findText(choice) < list->currentIndex() ? Qt::Key_Up : Qt::Key_Down);
        if (!player().running())
            settle();
    }

    /// Home, End, or a key that moves a slider by a step.
    void slide(const QString& knob, Qt::Key key, int times = 1) const {
        for (int time = 0; time < times; ++time)
            QTest::keyClick(find<QSlider>("knob-" + knob), key);
        if (!player().running())
            settle();
    }

    void drag(const QString& viewName, const QList<QPointF>& path, Qt::MouseButton button = Qt::LeftButton) const {
        auto* view = find<ChartView>(viewName);
        QList<QPoint> pixels;
        for (const QPointF& place : path)
            pixels.append(view->pixelOf(0, place));
        QTest::mousePress(view, button, {}, pixels.first());
        for (const QPoint& pixel : pixels.mid(1))
            QTest::mouseMove(view, pixel);
        QTest::mouseRelease(view, button, {}, pixels.last());
        if (!player().running())
            settle();
    }

    template <class Content = Plot>
    [[nodiscard]] Content panel(const QString& viewName, int index = 0) const {
        return std::get<Content>(find<ChartView>(viewName)->spec().panels.at(index).content);
    }

    [[nodiscard]] QList<QPointF> series(const QString& viewName, const QString& name, int index = 0) const {
        for (const Series& each : panel(viewName, index).series)
            if (each.name == name)
                return each.points;
        qFatal("There is no series %s.", qPrintable(name));
    }
};

} // namespace hebb
