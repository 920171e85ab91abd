#pragma once

#include "ui/document/job_runner.h"

#include <QMenu>

namespace hebb {

struct Dataset;
class LessonPicker;
class LessonPlayer;

/// All that goes into or out of a lesson: lesson files, answers, data, figures and animations.
class FilesMenu : public QMenu {
    Q_OBJECT
public:
    FilesMenu(LessonPlayer& player, LessonPicker& picker, QWidget* parent);

    /// Each shows a message if it fails, and leaves the open lesson as it was.
    bool openLesson(const QString& nameOrPath);
    void saveLesson(const QString& path);
    void usePhotograph(const QString& path);
    void useTable(const QString& path);
    void exportFigures();
    void askToSaveAnswers();
    /// Does what the action of this name does.
    void run(const QString& action);
    void showError(const QString& message);

signals:
    void newLessonRequested();
    void datasetSent(std::shared_ptr<const hebb::Dataset> data);

private:
    void fill();
    void askToOpen(const QString& title, const QString& filter, const std::function<void(const QString&)>& chosen);

    LessonPlayer& m_player;
    LessonPicker& m_picker;
    JobRunner m_readingJob;
};

} // namespace hebb
