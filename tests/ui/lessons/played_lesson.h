#pragma once

#include "core/math/matrix.h"
#include "ui/lessons/catalogue.h"

#include <QRegularExpression>
#include <QTest>

#include <cmath>

namespace hebb {

/// A line of a scene without the markup of its mathematics: "$\Delta\mathbf{w}$ = 1" reads "Deltaw = 1".
inline QString withoutMarkup(QString text) {
    return text.remove(QRegularExpression(R"(\\color\{\w+\}|\\mathbf|\\text|[${}\\])"));
}

inline double numberAfter(const QString& text, const QString& words) {
    const QRegularExpressionMatch match =
        QRegularExpression(QRegularExpression::escape(words) + R"(\s*(−?[0-9]+\.?[0-9]*))").match(withoutMarkup(text));
    return match.hasMatch() ? match.captured(1).replace(u'−', u'-').toDouble() : NAN;
}

/// A bundled lesson under the test's seed. Steps count from 1, as on the screen.
class Played {
public:
    explicit Played(const std::string& name) : m_file(loadLesson(name)) {
        QFETCH_GLOBAL(int, seed);
        const LessonKind& kind = *findLessonKind(name);
        m_lesson = kind.make(kind);
        m_state.seed = seed;
    }

    /// Plays a step from its start for so long, or else to its stop or for its own length, with some knobs changed.
    const Played& play(int step, OptionValues changes = {}, std::optional<int> length = {}) {
        changes.merge(settingsAt(m_file, step - 1));
        m_state.settings = changes;
        m_lesson->apply(m_state, {});
        m_lesson->rewind({});
        const int stop = m_file.steps[step - 1].stop;
        m_lesson->advance(length.value_or(stop > 0 ? stop : m_lesson->timing().length), {});
        m_step = step;
        m_scene = m_lesson->scene();
        return *this;
    }

    /// The words of the right choice in the step's first question.
    [[nodiscard]] QString rightChoice() const {
        const Question& question = m_file.steps[m_step - 1].questions.at(0);
        return QString::fromStdString(question.choices.at(size_t(*question.answer) - 1));
    }
    /// Whether the step's last question takes this number as right.
    [[nodiscard]] bool accepts(double number) const {
        const Question& question = m_file.steps[m_step - 1].questions.back();
        return std::abs(number - *question.answer) <= question.tolerance;
    }

    void reseed() { m_state.seed += 100; }

    [[nodiscard]] const Lesson& lesson() const { return *m_lesson; }
    [[nodiscard]] const Scene& scene() const { return m_scene; }
    [[nodiscard]] double number(const QString& words) const { return numberAfter(m_scene.numbers, words); }
    [[nodiscard]] QString warning() const { return m_scene.warning ? m_scene.warning->cause : QString(); }

    template <class Content = Plot>
    [[nodiscard]] Content panel(const QString& id, int index = 0) const {
        for (const LessonView& view : m_scene.views)
            if (view.chart.id == id)
                return std::get<Content>(view.chart.panels.at(index).content);
        qFatal("There is no view %s.", qPrintable(id));
    }

    [[nodiscard]] QList<QPointF> series(const QString& id, const QString& name, int index = 0) const {
        for (const Series& each : panel(id, index).series)
            if (each.name == name)
                return each.points;
        qFatal("There is no series %s.", qPrintable(name));
    }

    /// One tile a row, scaled to length 1.
    [[nodiscard]] MatrixF filters(const QString& id, int index = 0) const {
        const auto tiles = panel<Tiles>(id, index);
        const Index values = tiles.shape.values();
        return Eigen::Map<const MatrixF>(tiles.pixels.data(), std::ssize(tiles.pixels) / values, values)
            .rowwise()
            .normalized();
    }

private:
    LessonFile m_file;
    LessonState m_state;
    std::unique_ptr<Lesson> m_lesson;
    Scene m_scene;
    int m_step = 1;
};

} // namespace hebb
