#pragma once

#include <QWidget>

#include <functional>
#include <memory>

namespace hebb {

struct Dataset;
class LessonFrame;

/// Guided, interactive demonstrations. It builds nothing until it is first shown or asked for a lesson.
class LessonsPage : public QWidget {
    Q_OBJECT
public:
    explicit LessonsPage(QWidget* parent = nullptr);

    /// Opens a bundled lesson or a lesson file. If it cannot, it shows why and returns false.
    bool openLesson(const QString& nameOrPath);
    void exportFigures();

    /// Painted points, or a lesson in the editor.
    [[nodiscard]] bool hasUnsavedWork() const;
    /// Asks first if there is any.
    void whenWorkIsSafe(const std::function<void()>& then);

signals:
    /// The user wants a lesson's points in the workbench.
    void datasetSent(std::shared_ptr<const hebb::Dataset> data);

protected:
    void showEvent(QShowEvent* event) override;

private:
    LessonFrame* m_frame = nullptr;
};

} // namespace hebb
