#include "ui/lessons/kinds/lesson.h"

#include "core/base/error.h"
#include "core/layers/typed_rule.h"

#include <algorithm>

namespace hebb {

void Knob::check(const std::string& value) const {
    if (kind != OptionKind::Text)
        (void)(choices.empty() ? number(value) : choice(value));
    else if (!value.empty() || !automatic)
        (void)parseRule(value);
}

const Knob& LessonKind::knob(std::string_view knobName) const {
    std::vector<std::string> names;
    for (const Knob& each : knobs) {
        if (each.name == knobName)
            return each;
        names.push_back(each.name);
    }
    throw UsageError(concat("there is no setting \"", knobName, "\"; the kind ", name, " has ", joinList(names), "."));
}

void Lesson::apply(LessonState state, const Control& control) {
    const bool first = m_state.settings.empty();
    const bool wasAtEnd = !first && ended();
    const LessonState before = std::exchange(m_state, std::move(state));
    m_changes = {first || before.seed != m_state.seed, first || before.points != m_state.points,
                 first || before.picture != m_state.picture, first || before.table != m_state.table};
    bool restarts = m_changes.seed || m_changes.picture || m_changes.table;
    if (!restarts && !m_changes.points && before.settings == m_state.settings)
        return;
    for (const Knob& knob : m_kind->knobs)
        if (!first && before.settings.at(knob.name) != m_state.settings.at(knob.name)) {
            restarts |= knob.restarts;
            m_changes.points |= knob.makesData;
        }
    readSettings();
    if (m_changes.points)
        m_points = m_state.points ? *m_state.points : generate();
    configure(control);
    if (restarts || m_halted)
        rewind(control);
    else if (const Timing now = timing(); now.ends) // One that was over shows the new outcome at once.
        m_position = wasAtEnd ? now.length : std::min(m_position, now.length);
}

void Lesson::rewind(const Control& control) {
    m_position = 0;
    m_halted = false;
    restart(control);
}

void Lesson::advance(int steps, const Control& control) {
    const Timing now = timing();
    steps = std::min(steps, (now.ends ? now.length : std::numeric_limits<int>::max() / 2) - m_position);
    if (m_halted || steps <= 0)
        return;
    const int taken = learn(steps, control);
    m_position += taken;
    m_halted = taken < steps;
}

PointList& Lesson::paintedPoints(LessonState& edited) const {
    if (!edited.points)
        edited.points = m_points;
    return *edited.points;
}

} // namespace hebb
