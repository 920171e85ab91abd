#include "ui/lessons/lesson_player.h"

#include "ui/lessons/catalogue.h"

namespace hebb {
namespace {

constexpr int tickMilliseconds = 25;
constexpr int pollMilliseconds = 3;
constexpr double longestTick = 0.1; ///< A slow machine plays slowly rather than in jumps.
constexpr double headStart = 0.6;   ///< Of the first step, so that a slow lesson answers Play promptly.
constexpr int mostLengthsReplayed = 10;
constexpr int mostAnimationStrides = 90;

} // namespace

LessonPlayer::LessonPlayer(QObject* parent) : QObject(parent) {
    m_runner.setFrameInterval(pollMilliseconds);
    m_timer.setInterval(tickMilliseconds);
    m_timer.setTimerType(Qt::PreciseTimer);
    m_clock.start();
    connect(&m_timer, &QTimer::timeout, this, &LessonPlayer::tick);
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message) {
        m_playing = false;
        m_scene.warning = {message, tr("Back to this step's settings"), settingsAt(m_file, m_textStep)};
        makeFrame();
        emit sceneChanged();
    });
}

void LessonPlayer::open(LessonFile file) {
    m_runner.stop();
    m_file = std::move(file);
    m_kind = findLessonKind(m_file.kind);
    m_lesson.reset();
    m_scene = {};
    LessonBookmark mark = m_file.bookmark.value_or(LessonBookmark());
    m_textStep = mark.step;
    m_state = m_file.start;
    mark.settings.merge(settingsAt(m_file, mark.step));
    m_state.settings = mark.settings;
    takePainting();
    m_pendingSteps = mark.position;
    m_rewind = false;
    m_playing = true;
    emit opened();
    refresh();
    emit sceneChanged();
}

LessonFile LessonPlayer::bookmarked() const {
    LessonFile file = m_file;
    file.start = m_state;
    file.start.settings = m_file.start.settings;
    file.bookmark = {m_textStep, m_lesson ? m_lesson->position() : 0, m_state.settings};
    return file;
}

void LessonPlayer::goToTextStep(int step) {
    if (step < 0 || step >= int(m_file.steps.size()))
        return;
    m_textStep = step;
    OptionValues settings = settingsAt(m_file, step);
    // The data stays as it is, painted points and all, unless the step asks for its own.
    const auto makesData = [this](const auto& setting) { return m_kind->knob(setting.first).makesData; };
    if (std::ranges::none_of(m_file.steps[step].settings, makesData))
        std::erase_if(settings, makesData);
    replay();
    set(settings);
}

void LessonPlayer::set(const OptionValues& settings) {
    const std::string before = dataKey();
    for (const auto& [name, value] : settings)
        m_state.settings[name] = value;
    if (dataKey() != before) {
        m_state.points.reset();
        takePainting();
    }
    refresh();
}

std::string LessonPlayer::dataKey() const {
    std::string key = concat(m_file.kind, " ", m_file.title);
    for (const auto& [name, value] : m_state.settings)
        if (m_kind->knob(name).makesData)
            key += concat(" ", name, "=", value);
    return key;
}

/// Brings back what was painted on this data, unless that is saved and the file has points of its own.
void LessonPlayer::takePainting() {
    if (const auto found = m_paintings.find(dataKey());
        found != m_paintings.end() && !(found->second.saved && m_state.points))
        m_state.points = found->second.points;
}

void LessonPlayer::drag(const Stroke& stroke) {
    if (!m_lesson)
        return;
    const std::optional<PointList> before = m_state.points;
    m_lesson->drag(stroke, m_state);
    if (m_state.points && m_state.points != before)
        m_paintings[dataKey()] = {*m_state.points};
    refresh();
}

void LessonPlayer::dropPaintedPoints() {
    m_paintings.erase(dataKey());
    m_state.points.reset();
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
    if (playing && m_lesson && m_lesson->ended())
        replay();
    m_playing = playing;
    refresh();
}

void LessonPlayer::step(int steps) {
    m_playing = false;
    m_pendingSteps = std::floor(m_pendingSteps) + steps;
    refresh();
}

void LessonPlayer::rewind() {
    m_rewind = true;
    m_pendingSteps = 0;
    refresh();
}

void LessonPlayer::setShown(bool shown) {
    m_shown = shown;
    tick();
}

void LessonPlayer::replay() {
    m_rewind = m_playing = true;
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
    const double perSecond = m_pace * m_lesson->timing().perSecond;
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
    m_runner.start([this, kind = m_kind, before = m_lesson, state = m_state, steps,
                    fromStart = std::exchange(m_rewind, false)](const Job& job) -> Delivery {
        const std::shared_ptr<Lesson> next = before ? before->clone() : kind->make(*kind);
        next->apply(state, job.control);
        if (fromStart)
            next->rewind(job.control);
        next->advance(std::min(steps, mostLengthsReplayed * next->timing().length), job.control);
        return [this, next, scene = next->scene()]() mutable {
            m_lesson = next;
            m_scene = std::move(scene);
            if (!m_timer.isActive())
                tick();
            makeFrame();
            emit sceneChanged();
        };
    });
}

LessonAnimation animationOf(const Lesson& lesson, int view) {
    const int length = lesson.timing().length;
    const int strides = std::clamp(length, 1, mostAnimationStrides);
    return {strides + 1, [copy = std::shared_ptr<Lesson>(lesson.clone()), view, length, strides](int frame) {
                if (frame == 0)
                    copy->rewind({});
                copy->advance(int(std::int64_t(length) * frame / strides) - copy->position(), {});
                return copy->scene().views.at(view).chart;
            }};
}

} // namespace hebb
