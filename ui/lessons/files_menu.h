#pragma once

#include "ui/document/job_runner.h"

#include <QMenu>

namespace hebb {

struct Dataset;
class LessonPlayer;

/// All that goes into or out of a lesson: lesson files, answers, data, figures and animations.
class FilesMenu : public QMenu {
    Q_OBJECT
public:
    FilesMenu(LessonPlayer& player, QWidget* parent);

    /// Each shows a message if it fails, and leaves the open lesson as it was.
    bool openLesson(const QString& nameOrPath);
    void saveLesson(const QString& path);
    void usePhotograph(const QString& path);
    void useTable(const QString& path);
    void exportFigures();
    void askToSaveAnswers();

signals:
    void lessonOpened(const QString& nameOrPath, const QString& title);
    void lessonSaved(const QString& path, const QString& title);
    void datasetSent(std::shared_ptr<const hebb::Dataset> data);

private:
    void fill();
    void askToOpen(const QString& title, const QString& filter, const std::function<void(const QString&)>& chosen);
    void showError(const QString& message);

    LessonPlayer& m_player;
    JobRunner m_readingJob;
};

} // namespace hebb
