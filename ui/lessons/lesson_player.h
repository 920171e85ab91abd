#pragma once

#include "ui/document/job_runner.h"
#include "ui/lessons/kinds/lesson.h"
#include "ui/lessons/material/lesson_file.h"

#include <QElapsedTimer>

namespace hebb {

/// Plays a lesson. Every call answers at once: frames are made one at a time in the background, each from the latest
/// state, so changes that come faster than frames are merged.
class LessonPlayer : public QObject {
    Q_OBJECT
public:
    explicit LessonPlayer(QObject* parent = nullptr);

    /// Takes what loadLesson gave. Nothing else may be called before this.
    void open(LessonFile file);
    [[nodiscard]] const LessonFile& file() const { return m_file; }
    /// The file with the present data, and a bookmark here.
    [[nodiscard]] LessonFile bookmarked() const;
    [[nodiscard]] const LessonKind& kind() const { return *m_kind; }
    [[nodiscard]] const LessonState& state() const { return m_state; }
    [[nodiscard]] int textStep() const { return m_textStep; }

    /// As of the latest frame; null before the first.
    [[nodiscard]] std::shared_ptr<const Lesson> lesson() const { return m_lesson; }
    [[nodiscard]] const Scene& scene() const { return m_scene; }
    /// Whether a frame is being made or has been asked for.
    [[nodiscard]] bool busy() const { return m_stale || m_runner.state() != JobRunner::State::Idle; }
    [[nodiscard]] bool running() const { return m_playing && !(m_lesson && m_lesson->ended()); }

    void goToTextStep(int step);
    void set(const OptionValues& settings);
    void drag(const Stroke& stroke);
    void dropPaintedPoints();
    /// Whether points were painted, in any lesson, and have not been saved or sent since.
    [[nodiscard]] bool hasUnsavedPainting() const;
    void notePaintingSaved();
    void setPicture(std::shared_ptr<const Picture> picture);
    void newSeed();
    /// Applies the remedy that the scene's warning offers.
    void applyRemedy();

    /// Playing a lesson that has ended starts it again.
    void setPlaying(bool playing);
    /// Pauses, and takes so many steps.
    void step(int steps);
    void rewind();
    /// A multiple of the lesson's own speed.
    void setPace(double pace) { m_pace = pace; }
    /// A hidden lesson does not advance.
    void setShown(bool shown);

signals:
    void opened();
    void stateChanged();
    void sceneChanged();

private:
    /// Names the data that the lesson would have if nothing were painted.
    [[nodiscard]] std::string dataKey() const;
    void takePainting();
    void replay();
    void refresh();
    void tick();
    void makeFrame();

    LessonFile m_file;
    const LessonKind* m_kind = nullptr;
    LessonState m_state;
    struct Painting {
        PointList points;
        bool saved = false;
    };
    std::map<std::string, Painting> m_paintings; ///< By dataKey, so that going back to that data brings it back.
    int m_textStep = 0;
    std::shared_ptr<const Lesson> m_lesson;
    Scene m_scene;

    bool m_stale = false;
    bool m_rewind = false;
    double m_pendingSteps = 0;
    bool m_playing = false;
    bool m_shown = false;
    double m_pace = 1;
    QElapsedTimer m_clock;
    QTimer m_timer;
    JobRunner m_runner;
};

/// Frames for openAnimationExport: one view of a lesson, from its start, by so many equal strides.
struct LessonAnimation {
    int frames = 0;
    std::function<ChartSpec(int)> frame;
};
[[nodiscard]] LessonAnimation animationOf(const Lesson& lesson, int view);

} // namespace hebb
