#pragma once

#include "ui/lessons/material/lesson_file.h"

#include <QTabWidget>

class QFormLayout;

namespace hebb {

/// The fields of a step, of its questions and of the whole lesson, which they change in place.
class LessonForms : public QTabWidget {
    Q_OBJECT
public:
    explicit LessonForms(LessonFile& lesson);

    void showStep(int index);

signals:
    /// `field` is the control whose run of edits is undone as one, or null.
    void edited(const QObject* field, bool restarts);
    /// The name of an action of the Files menu.
    void fileWanted(const QString& action);

private:
    using Text = std::function<std::string&()>;

    [[nodiscard]] LessonStep& step() { return m_lesson.steps[m_step]; }
    /// A blank while the step has none.
    [[nodiscard]] Question& question();

    [[nodiscard]] QFormLayout* addPage(const QString& title, const QString& help);
    void addStepPage();
    void addPlayPage();
    void addQuestionPage();
    void addAnswerFields(QFormLayout& form);
    [[nodiscard]] QWidget* makeDemonstrations();
    [[nodiscard]] QWidget* makeControls();
    [[nodiscard]] QWidget* makeLine(const char* name, const Text& text);
    [[nodiscard]] QWidget* makeBox(const char* name, int lines, const Text& text);
    [[nodiscard]] QWidget* makeCheck(const char* name, const QString& label, const std::function<bool&()>& flag,
                                     bool restarts);
    /// Shows the lesson in every field, and says that it has changed.
    void note(const QObject* field, bool restarts = false);

    LessonFile& m_lesson;
    int m_step = 0;
    int m_question = 0;
    Question m_blank;
    std::string m_choices; ///< As typed: one a line.
    bool m_showing = false;
    std::vector<std::function<void()>> m_shows;
};

} // namespace hebb
