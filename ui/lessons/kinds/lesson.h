#pragma once

#include "core/base/control.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/lessons/kinds/knob.h"
#include "ui/lessons/material/lesson_state.h"

#include <QCoreApplication>

namespace hebb {

struct Dataset;
struct NodeSubject;

struct LessonView {
    ChartSpec chart;
    QRectF place;           ///< As fractions of the stage.
    bool paintable = false; ///< Drags in it go to Lesson::drag.
};

/// What has gone wrong, and what puts it right.
struct Warning {
    QString cause;
    QString remedy;                       ///< On a button, which sets these and starts again.
    std::optional<OptionValues> settings; ///< Without them, painted points are dropped instead.
};

/// One frame of a lesson.
struct Scene {
    std::vector<LessonView> views;
    QString formula; ///< A line of Markdown with $mathematics$, as is `numbers`: see ui/lessons/text/markup.h.
    QString numbers;
    std::optional<Warning> warning;
    // If the tiles of the view with the id `nodesView` are the nodes of a model, they can be inspected.
    QString nodesView;
    std::function<NodeSubject()> nodes;
};

/// What a lesson counts, and how fast.
struct Timing {
    QString step; ///< "Sample"
    QString jump; ///< "Epoch"
    int jumpSteps = 1;
    double perSecond = 1;
    int length = 1; ///< In steps: the whole lesson if it ends, and otherwise enough to see its point.
    bool ends = false;
    int atStart = 0; ///< How many of the things that it counts are there before the first step.
};

/// A piece of a drag, in a plot's own units.
struct Stroke {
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
    OptionValues ownTable;   ///< Likewise for LessonState::table. Other lessons get a user's table as points.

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

    [[nodiscard]] virtual std::unique_ptr<Lesson> clone() const = 0;

    /// Takes a state that has a valid value for every knob. Learning goes on from where it was, if it can.
    void apply(LessonState state, const Control& control);
    void rewind(const Control& control);
    void advance(int steps, const Control& control);

    [[nodiscard]] int position() const { return m_position; }
    [[nodiscard]] bool ended() const { return m_halted || (timing().ends && m_position >= timing().length); }
    [[nodiscard]] const PointList& points() const { return m_points; }

    [[nodiscard]] virtual Timing timing() const = 0;
    [[nodiscard]] virtual Scene scene() const = 0;
    /// Turns a drag into a change of state. It runs on the window's thread, so it must be quick.
    virtual void drag(const Stroke& /*stroke*/, LessonState& /*state*/) const {}
    /// The lesson's points, for the workbench; null if it has none.
    [[nodiscard]] virtual std::shared_ptr<const Dataset> dataset() const { return nullptr; }

protected:
    /// Converts the text of state().settings, once for each change.
    virtual void readSettings() = 0;
    /// The points to use while none are painted.
    [[nodiscard]] virtual PointList generate() const { return {}; }
    /// Rebuilds whatever depends on the parts of the state that have changed.
    virtual void configure(const Control& /*control*/) {}
    virtual void restart(const Control& /*control*/) {}
    /// Takes so many steps from position(), and returns how many: fewer if it broke down and cannot go on.
    virtual int learn(int steps, const Control& /*control*/) { return steps; }

    /// Which parts of the state, other than its settings, the latest apply() changed.
    struct Changes {
        bool seed = false;
        bool points = false;
        bool picture = false;
        bool table = false;
    };
    [[nodiscard]] const Changes& changes() const { return m_changes; }
    [[nodiscard]] const LessonState& state() const { return m_state; }
    [[nodiscard]] bool halted() const { return m_halted; }
    /// The state's points, to paint on: at first a copy of the generated ones.
    [[nodiscard]] PointList& paintedPoints(LessonState& edited) const;

private:
    const LessonKind* m_kind;

    LessonState m_state;
    PointList m_points;
    Changes m_changes;
    int m_position = 0;
    bool m_halted = false;
};

/// A lesson whose knobs are the fields of Settings, as `static BoundKnobs<Settings> Settings::declare()` lists them.
template <class Derived, class Settings>
class LessonOf : public Lesson { // NOLINT(bugprone-crtp-constructor-accessibility): it has no default constructor.
public:
    using Lesson::Lesson;

    [[nodiscard]] static LessonKind kind(const std::string& name, const OptionValues& ownPicture = {},
                                         const OptionValues& ownTable = {}) {
        std::vector<Knob> knobs;
        for (const auto& [bound, traits] : Settings::declare())
            knobs.push_back({bound, traits, bound.get({})});
        return {name, knobs, [](const LessonKind& its) { return std::make_unique<Derived>(its); }, ownPicture,
                ownTable};
    }

    [[nodiscard]] std::unique_ptr<Lesson> clone() const override {
        return std::make_unique<Derived>(static_cast<const Derived&>(*this));
    }

protected:
    [[nodiscard]] const Settings& settings() const { return *m_settings; }

    /// Whether the latest apply() changed any of these fields. The first changes them all.
    [[nodiscard]] bool changed(auto... fields) const {
        return !m_before || (((*m_before).*fields != settings().*fields) || ...);
    }

    /// The knobs to set so as to reach other settings: any at all, one new value, or these fields' defaults.
    [[nodiscard]] OptionValues changesTo(const Settings& wanted) const {
        return changedOptions(table(), wanted, settings());
    }
    template <class Value>
    [[nodiscard]] OptionValues with(Value Settings::* field, Value value) const {
        Settings wanted = settings();
        wanted.*field = value;
        return changesTo(wanted);
    }
    [[nodiscard]] OptionValues defaultsOf(auto... fields) const {
        Settings wanted = settings();
        ((wanted.*fields = Settings().*fields), ...);
        return changesTo(wanted);
    }

private:
    static const Options<Settings>& table() {
        static const Options<Settings> options = [] {
            Options<Settings> all;
            std::ranges::transform(Settings::declare(), std::back_inserter(all), &BoundKnob<Settings>::first);
            return all;
        }();
        return options;
    }

    void readSettings() override { m_before = std::exchange(m_settings, withOptions(table(), state().settings)); }

    std::optional<Settings> m_settings;
    std::optional<Settings> m_before;
};

} // namespace hebb
