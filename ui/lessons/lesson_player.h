#pragma once

#include "ui/charts/export/animation.h"
#include "ui/document/job_runner.h"
#include "ui/lessons/answers/answer_book.h"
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
    /// Previews a lesson that is being written, from the start of a step. Every step is then just as the file has it.
    void preview(LessonFile file, int step);
    /// Takes an edit of the previewed lesson that lets the demonstration go on.
    void revise(LessonFile file);
    [[nodiscard]] bool previewing() const { return m_previewing; }
    [[nodiscard]] const LessonFile& file() const { return m_file; }
    /// The file with the present data, and a bookmark here.
    [[nodiscard]] LessonFile bookmarked() const;
    [[nodiscard]] const LessonKind& kind() const { return *m_kind; }
    [[nodiscard]] const LessonState& state() const { return m_state; }
    [[nodiscard]] int textStep() const { return m_textStep; }
    [[nodiscard]] const LessonStep& currentStep() const { return m_file.steps[m_textStep]; }
    [[nodiscard]] AnswerBook& answers() { return m_answers; }

    /// As of the latest frame; null before the first.
    [[nodiscard]] std::shared_ptr<const Lesson> lesson() const { return m_lesson; }
    [[nodiscard]] const Scene& scene() const { return m_scene; }
    /// Whether a frame is being made or has been asked for.
    [[nodiscard]] bool busy() const { return m_stale || m_runner.state() != JobRunner::State::Idle; }
    [[nodiscard]] bool running() const { return m_playing && !ended() && !held(); }
    /// Whether it has come to its own end, or to the step's stop.
    [[nodiscard]] bool ended() const;
    /// Whether it will not run until the reader has made a prediction.
    [[nodiscard]] bool held() const { return !m_previewing && m_answers.awaitsPrediction(m_textStep); }
    /// 0 from the moment that a new start is asked for.
    [[nodiscard]] int position() const { return m_lesson && !m_restarting ? m_lesson->position() : 0; }

    void setPresenting(bool presenting);
    [[nodiscard]] bool presenting() const { return m_presenting; }
    /// Whether a knob is kept under "More": when presenting, all are but those that the step needs.
    [[nodiscard]] bool folds(const Knob& knob) const;

    void goToTextStep(int step);
    void set(const OptionValues& settings);
    void drag(const Stroke& stroke);
    void dropPaintedPoints();
    /// Whether points were painted, in any lesson, and have not been saved or sent since.
    [[nodiscard]] bool hasUnsavedPainting() const;
    void notePaintingSaved();
    void setPicture(std::shared_ptr<const Picture> picture);
    /// Whether the demonstration can show a user's table, whole or as points.
    [[nodiscard]] bool takesTable() const;
    void setTable(std::shared_ptr<const LessonTable> table);
    /// As if they had been painted.
    void setPoints(const PointList& points);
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
    /// A lesson was opened, or has come to another of its demonstrations.
    void opened();
    /// The step's words or questions may have changed.
    void stepChanged();
    void stateChanged();
    void sceneChanged();

private:
    /// Names the data that the lesson would have if nothing were painted.
    [[nodiscard]] std::string dataKey() const;
    void takePainting();
    /// Starts on the demonstration of a step.
    void begin(LessonFile file, const LessonBookmark& mark);
    /// Whether the step starts the same for every reader, whatever was changed before it.
    [[nodiscard]] bool isFixed() const;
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
    AnswerBook m_answers;

    bool m_stale = false;
    bool m_rewind = false;
    bool m_restarting = false; ///< The latest frame is from before a rewind.
    bool m_previewing = false;
    bool m_presenting = false;
    double m_pendingSteps = 0;
    bool m_playing = false;
    bool m_shown = false;
    double m_pace = 1;
    QElapsedTimer m_clock;
    QTimer m_timer;
    JobRunner m_runner;
};

/// "Sample 120".
[[nodiscard]] QString counterOf(const Lesson& lesson);

/// All the views of a scene, as the parts of one chart.
[[nodiscard]] ChartSpec chartOf(const Scene& scene);

/// A lesson from its start, to the stop if that is not 0, and otherwise for its usual length or as far as it has come.
[[nodiscard]] Animation animationOf(const Lesson& lesson, int stop = 0);

} // namespace hebb
