#pragma once

#include "core/base/control.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/lessons/knob.h"
#include "ui/lessons/material/lesson_file.h"

#include <QCoreApplication>

#include <set>

namespace hebb {

struct Dataset;
struct NodeSubject;

struct LessonView {
    ChartSpec chart;
    QRectF place;           ///< As fractions of the stage.
    bool paintable = false; ///< Drags in it go to Lesson::touch.
};

/// What has gone wrong, and the way back.
struct Trouble {
    QString cause;
    QString remedy;        ///< On a button, which sets these and starts again.
    OptionValues settings; ///< None: painted points are dropped instead.
};

/// One frame of a lesson.
struct Scene {
    std::vector<LessonView> views;
    QString formula; ///< Rich text, as is `numbers`: never put a user's text in them.
    QString numbers;
    std::optional<Trouble> trouble;
    // If the tiles of the view with the id `nodesView` are the nodes of a model, they can be inspected.
    QString nodesView;
    std::function<NodeSubject()> nodes;
};

/// What a lesson counts, and how fast.
struct Tempo {
    QString step; ///< "Sample"
    QString leap; ///< "Epoch"
    int leapSteps = 1;
    double perSecond = 1;
    int length = 1; ///< In steps: the whole lesson if it ends, and otherwise enough to see its point.
    bool ends = false;
};

/// A piece of a drag, in a plot's own units.
struct Touch {
    QPointF from;
    QPointF to;
    bool first = false;
    bool secondary = false; ///< With the right button.
};

class Lesson;

struct LessonKind {
    std::string name;
    std::vector<Knob> knobs;
    std::function<std::unique_ptr<Lesson>(const LessonKind&)> make;
    OptionValues ownPicture; ///< The settings that show LessonState::picture, if the lesson takes one.

    /// Throws UsageError if there is none.
    [[nodiscard]] const Knob& knob(std::string_view knobName) const;
};

/// A demonstration that runs the real core. It is a value that is cheap to copy: each frame is made from a copy, on
/// another thread. The same state and position give the same scene, however the steps were grouped.
class Lesson {
    Q_DECLARE_TR_FUNCTIONS(Lesson)
public:
    explicit Lesson(const LessonKind& kind) : m_kind(&kind) {}
    virtual ~Lesson() = default;

    /// The way to make one, so that it can be cloned.
    template <class Derived>
    [[nodiscard]] static std::unique_ptr<Lesson> make(const LessonKind& kind) {
        std::unique_ptr<Lesson> lesson = std::make_unique<Derived>(kind);
        lesson->m_copy = [](const Lesson& other) -> std::unique_ptr<Lesson> {
            return std::make_unique<Derived>(static_cast<const Derived&>(other));
        };
        return lesson;
    }
    [[nodiscard]] std::unique_ptr<Lesson> clone() const { return m_copy(*this); }

    /// Takes a state that has a valid value for every knob. Learning goes on from where it was, if it can.
    void apply(LessonState state, const Control& control);
    void rewind(const Control& control);
    void advance(int steps, const Control& control);

    [[nodiscard]] int position() const { return m_position; }
    [[nodiscard]] bool ended() const { return m_halted || (tempo().ends && m_position >= tempo().length); }
    [[nodiscard]] const PointList& points() const { return m_points; }

    [[nodiscard]] virtual Tempo tempo() const = 0;
    [[nodiscard]] virtual Scene scene() const = 0;
    /// Turns a drag into a change of state. It runs on the window's thread, so it must be quick.
    virtual void touch(const Touch& /*touch*/, LessonState& /*state*/) const {}
    /// The lesson's points, for the workbench; null if it has none.
    [[nodiscard]] virtual std::shared_ptr<const Dataset> dataset() const { return nullptr; }

protected:
    /// The points to use while none are painted.
    [[nodiscard]] virtual PointList generate() const { return {}; }
    /// Rebuilds whatever depends on the parts of the state that have `changed`.
    virtual void configure(const Control& /*control*/) {}
    virtual void restart(const Control& /*control*/) {}
    /// Takes so many steps from position(), and returns how many: fewer if it broke down and cannot go on.
    virtual int learn(int steps, const Control& /*control*/) { return steps; }

    /// Names of knobs, "seed", "points" or "picture".
    [[nodiscard]] bool changed(std::initializer_list<const char*> names) const;
    [[nodiscard]] const LessonState& state() const { return m_state; }
    [[nodiscard]] const std::string& setting(const char* name) const { return m_state.settings.at(name); }
    [[nodiscard]] double number(const char* name) const { return m_kind->knob(name).number(setting(name)); }
    [[nodiscard]] int count(const char* name) const { return int(number(name)); }
    [[nodiscard]] int choice(const char* name) const { return m_kind->knob(name).choice(setting(name)); }
    /// The setting that puts a knob back as it was declared.
    [[nodiscard]] OptionValues initial(const char* name) const { return {{name, m_kind->knob(name).initial}}; }
    [[nodiscard]] bool halted() const { return m_halted; }
    /// The state's points, to paint on: at first a copy of the generated ones.
    [[nodiscard]] PointList& paintedPoints(LessonState& edited) const;

private:
    const LessonKind* m_kind;
    std::unique_ptr<Lesson> (*m_copy)(const Lesson&) = nullptr;
    LessonState m_state;
    PointList m_points;
    std::set<std::string> m_changed;
    int m_position = 0;
    bool m_halted = false;
};

} // namespace hebb
