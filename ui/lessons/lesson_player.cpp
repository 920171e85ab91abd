#include "ui/lessons/lesson_player.h"

#include "ui/lessons/catalogue.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace hebb {
namespace {

constexpr int tickMilliseconds = 25;
constexpr int pollMilliseconds = 3;
constexpr double longestTick = 0.1; ///< A slow machine plays slowly rather than in jumps.
constexpr double headStart = 0.6;   ///< Of the first step, so that a slow lesson answers Play promptly.
constexpr int mostLengthsReplayed = 10;

} // namespace

LessonPlayer::LessonPlayer(QObject* parent) : QObject(parent) {
    m_runner.setFrameInterval(pollMilliseconds);
    m_timer.setInterval(tickMilliseconds);
    m_timer.setTimerType(Qt::PreciseTimer);
    m_clock.start();
    connect(&m_timer, &QTimer::timeout, this, &LessonPlayer::tick);
    connect(&m_answers, &AnswerBook::changed, this, &LessonPlayer::tick);
    connect(&m_answers, &AnswerBook::changed, this, &LessonPlayer::stateChanged);
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message) {
        m_playing = false;
        m_scene.warning = {message, tr("Back to this step's settings"), settingsAt(m_file, m_textStep)};
        makeFrame();
        emit sceneChanged();
    });
}

void LessonPlayer::open(LessonFile file) {
    const LessonBookmark mark = file.bookmark.value_or(LessonBookmark());
    m_previewing = false;
    m_answers.open(file, false);
    begin(std::move(file), mark);
}

void LessonPlayer::preview(LessonFile file, int step) {
    m_previewing = true;
    m_answers.open(file, true);
    begin(std::move(file), {step});
}

void LessonPlayer::revise(LessonFile file) {
    m_file = std::move(file);
    m_answers.open(m_file, true);
    m_state.hints = currentStep().hints;
    emit stepChanged();
    refresh();
}

void LessonPlayer::begin(LessonFile file, const LessonBookmark& mark) {
    m_runner.stop();
    m_file = std::move(file);
    m_textStep = mark.step;
    m_kind = &kindAt(m_file, m_textStep);
    m_lesson.reset();
    m_scene = {};
    m_state = stateAt(m_file, m_textStep);
    for (const auto& [name, value] : mark.settings)
        m_state.settings[name] = value;
    m_state.points = pointsAt(m_file, m_textStep, m_state.settings);
    if (!isFixed())
        takePainting();
    m_pendingSteps = held() ? 0 : mark.position;
    m_rewind = m_restarting = false;
    m_playing = !currentStep().paused;
    emit opened();
    emit stepChanged();
    refresh();
    emit sceneChanged();
}

bool LessonPlayer::isFixed() const {
    return m_previewing || currentStep().stop > 0 || !currentStep().questions.empty();
}

LessonFile LessonPlayer::bookmarked() const {
    LessonFile file = m_file;
    LessonState& start = file.demonstrations[currentStep().demonstration].start;
    start = {start.settings, m_state.seed, m_state.points, m_state.picture, m_state.table};
    file.bookmark = {m_textStep, position(), m_state.settings};
    return file;
}

bool LessonPlayer::ended() const {
    return m_lesson && !m_restarting &&
           (m_lesson->ended() || (currentStep().stop > 0 && position() >= currentStep().stop));
}

void LessonPlayer::setPresenting(bool presenting) {
    m_presenting = presenting;
    emit stateChanged();
}

bool LessonPlayer::folds(const Knob& knob) const {
    const auto& controls = currentStep().controls;
    return m_presenting && controls ? std::ranges::count(*controls, knob.name) == 0 : knob.folded;
}

void LessonPlayer::goToTextStep(int step) {
    if (step < 0 || step >= int(m_file.steps.size()))
        return;
    if (m_file.steps[step].demonstration != currentStep().demonstration)
        return begin(m_file, {step});
    const LessonState given = stateAt(m_file, m_textStep);
    const LessonState left = std::exchange(m_state, stateAt(m_file, step));
    m_textStep = step;
    if (!isFixed()) {
        // The reader's seed and files stay. So does data that they chose or painted, unless the step asks for its own.
        m_state = {m_state.settings, left.seed, m_state.points, left.picture, left.table, m_state.hints};
        const OptionValues data = dataSettings(*m_kind, left.settings);
        if ((data != dataSettings(*m_kind, given.settings) || left.points != given.points) &&
            dataSettings(*m_kind, currentStep().settings).empty()) {
            for (const auto& [name, value] : data)
                m_state.settings[name] = value;
            m_state.points = pointsAt(m_file, step, m_state.settings);
        }
        takePainting();
    }
    replay();
    m_playing = !currentStep().paused;
    emit stepChanged();
    refresh();
}

void LessonPlayer::set(const OptionValues& settings) {
    const std::string before = dataKey();
    for (const auto& [name, value] : settings)
        m_state.settings[name] = value;
    if (dataKey() != before) {
        m_state.points = pointsAt(m_file, m_textStep, m_state.settings);
        takePainting();
    }
    refresh();
}

std::string LessonPlayer::dataKey() const {
    std::string key = concat(m_kind->name, " ", currentStep().demonstration, " ", m_file.title);
    for (const auto& [name, value] : dataSettings(*m_kind, m_state.settings))
        key += concat(" ", name, "=", value);
    return key;
}

/// Brings back what was painted on this data, unless that is saved and the file has points of its own.
void LessonPlayer::takePainting() {
    if (const auto found = m_paintings.find(dataKey());
        !m_previewing && found != m_paintings.end() && (!found->second.saved || !m_state.points))
        m_state.points = found->second.points;
}

void LessonPlayer::drag(const Stroke& stroke) {
    if (!m_lesson)
        return;
    const std::optional<PointList> before = m_state.points;
    m_lesson->drag(stroke, m_state);
    if (m_state.points && m_state.points != before && !m_previewing)
        m_paintings[dataKey()] = {*m_state.points};
    refresh();
}

void LessonPlayer::dropPaintedPoints() {
    m_paintings.erase(dataKey());
    // Back to the file's own points, and from those to the generated ones.
    const std::optional<PointList> given = pointsAt(m_file, m_textStep, m_state.settings);
    m_state.points = m_state.points == given ? std::nullopt : given;
    refresh();
}

bool LessonPlayer::hasUnsavedPainting() const {
    return std::ranges::any_of(m_paintings, [](const auto& entry) { return !entry.second.saved; });
}

void LessonPlayer::notePaintingSaved() {
    if (const auto found = m_paintings.find(dataKey()); found != m_paintings.end())
        found->second.saved = true;
}

void LessonPlayer::setPicture(std::shared_ptr<const Picture> picture) {
    m_state.picture = std::move(picture);
    replay();
    set(m_kind->ownPicture);
}

bool LessonPlayer::takesTable() const {
    return !m_kind->ownTable.empty() || (m_lesson && !m_lesson->points().empty() && m_lesson->dataset());
}

void LessonPlayer::setTable(std::shared_ptr<const LessonTable> table) {
    m_state.table = std::move(table);
    replay();
    set(m_kind->ownTable);
}

void LessonPlayer::setPoints(const PointList& points) {
    m_state.points = points;
    if (!m_previewing)
        m_paintings[dataKey()] = {points};
    rewind();
}

void LessonPlayer::newSeed() {
    m_state.seed = m_state.seed % mostLessonSeed + 1;
    rewind();
}

void LessonPlayer::applyRemedy() {
    if (!m_scene.warning)
        return;
    const std::optional<OptionValues> settings = m_scene.warning->settings;
    if (!settings)
        dropPaintedPoints();
    // One that has an end shows the mended outcome, and does not start over.
    if (m_lesson && m_lesson->timing().ends)
        m_playing = true;
    else
        replay();
    set(settings.value_or(OptionValues()));
}

void LessonPlayer::setPlaying(bool playing) {
    if (playing && held())
        return;
    if (playing && ended())
        replay();
    m_playing = playing;
    refresh();
}

void LessonPlayer::step(int steps) {
    if (held())
        return;
    m_playing = false;
    m_pendingSteps = std::floor(m_pendingSteps) + steps;
    refresh();
}

void LessonPlayer::rewind() {
    if (ended() && currentStep().paused)
        m_playing = false;
    m_rewind = m_restarting = true;
    m_pendingSteps = 0;
    refresh();
}

void LessonPlayer::setShown(bool shown) {
    m_shown = shown;
    tick();
}

void LessonPlayer::replay() {
    m_rewind = m_restarting = m_playing = true;
    m_pendingSteps = 0;
}

void LessonPlayer::refresh() {
    m_stale = true;
    makeFrame();
    emit stateChanged();
}

void LessonPlayer::tick() {
    const double seconds = std::min(longestTick, double(m_clock.restart()) / 1000);
    if (!m_lesson || !running() || !m_shown)
        return m_timer.stop();
    if (!m_timer.isActive()) {
        m_pendingSteps = std::max(m_pendingSteps, headStart);
        return m_timer.start();
    }
    if (m_restarting) // The latest frame's speed is that of the end of a run.
        return;
    const double perSecond = m_pace * currentStep().pace * m_lesson->timing().perSecond;
    m_pendingSteps =
        std::min(m_pendingSteps + seconds * perSecond, std::max(m_pendingSteps, 1 + longestTick * perSecond));
    makeFrame();
}

void LessonPlayer::makeFrame() {
    if (m_runner.state() != JobRunner::State::Idle || (!m_stale && m_pendingSteps < 1))
        return;
    const int steps = int(m_pendingSteps);
    m_pendingSteps -= steps;
    m_stale = false;
    m_runner.start([this, kind = m_kind, before = m_lesson, state = m_state, steps, stop = currentStep().stop,
                    fromStart = std::exchange(m_rewind, false)](const Job& job) -> Delivery {
        const std::shared_ptr<Lesson> next = before ? before->clone() : kind->make(*kind);
        next->apply(state, job.control);
        if (fromStart)
            next->rewind(job.control);
        const int taken = std::min(steps, mostLengthsReplayed * next->timing().length);
        next->advance(stop > 0 ? std::min(taken, stop - next->position()) : taken, job.control);
        return [this, next, scene = next->scene()]() mutable {
            m_lesson = next;
            m_scene = std::move(scene);
            m_restarting = m_rewind;
            if (!m_state.hints)
                m_scene.warning.reset();
            if (!m_timer.isActive())
                tick();
            makeFrame();
            emit sceneChanged();
        };
    });
}

QString counterOf(const Lesson& lesson) {
    const Timing timing = lesson.timing();
    return QString("%1 %2").arg(timing.step).arg(timing.atStart + lesson.position());
}

ChartSpec chartOf(const Scene& scene) {
    ChartSpec whole{.id = "lesson"};
    for (const LessonView& view : scene.views) {
        for (const Panel& panel : view.chart.panels)
            whole.panels.push_back({panel.content, panel.place, int(whole.parts.size())});
        whole.parts.push_back({view.chart.title, view.chart.columns});
    }
    return whole;
}

Animation animationOf(const Lesson& lesson, int stop) {
    const Timing timing = lesson.timing();
    const int length = timing.ends ? std::min(timing.length, stop > 0 ? stop : timing.length)
                       : stop > 0  ? stop
                                   : std::max(timing.length, lesson.position());
    const auto frame = [copy = std::shared_ptr<Lesson>(lesson.clone())](int moment, const Control& control) {
        if (moment == 0)
            copy->rewind(control);
        copy->advance(moment - copy->position(), control);
        ChartSpec chart = chartOf(copy->scene());
        chart.title = counterOf(*copy);
        return chart;
    };
    Animation animation{length + 1, frame, !timing.ends};
    std::ranges::transform(lesson.scene().views, std::back_inserter(animation.places), &LessonView::place);
    return animation;
}

} // namespace hebb
