#pragma once

#include "ui/lessons/material/lesson_file.h"
#include "ui/theme/parts.h"

#include <QTimer>

class QComboBox;
class QToolButton;

namespace hebb {

class LessonForms;
class LessonPlayer;

/// Edits a lesson beside its preview, which is the player itself: what the player's controls change goes into the step.
/// Until the lesson is saved, a draft of it is kept in a file.
class LessonEditor : public Card {
    Q_OBJECT
public:
    /// The folder is made when it is first needed.
    LessonEditor(LessonPlayer& player, QString draftsFolder);
    ~LessonEditor() override;

    /// `path` is the file that it came from, if any.
    void edit(LessonFile lesson, int step, const QString& path);
    /// Throws InputError.
    void resumeDraft(const QString& path);

    [[nodiscard]] bool isOpen() const { return m_open; }
    [[nodiscard]] bool isModified() const { return m_open && m_modified; }
    /// Asks first what to do with changes, if there are any. The editor is closed by then.
    void whenClosed(const std::function<void()>& then);

signals:
    void openChanged();
    void saved(const QString& path, const QString& title);
    /// The user has closed it, and the player still shows the preview.
    void finished();
    void fileWanted(const QString& action);

protected:
    bool event(QEvent* event) override;

private:
    struct Version {
        LessonFile lesson;
        int step = 0;
    };

    [[nodiscard]] QLayout* makeStepRow();
    [[nodiscard]] QLayout* makeFileRow();
    void follow();
    void noteEdit(const QObject* field, bool restarts);
    void showLesson(bool restarts);
    void save(bool askForName, const std::function<void()>& then = {});
    void writeDraft();
    void dropDraft();
    void finish();

    LessonPlayer& m_player;
    QString m_draftsFolder;
    LessonFile m_lesson;
    int m_step = 0;
    std::vector<Version> m_history; ///< The last is the present one.
    const QObject* m_lastField = nullptr;
    QString m_path;
    QString m_draftPath;
    bool m_open = false;
    bool m_modified = false;
    bool m_showing = false;
    QTimer m_draftTimer;
    LessonForms* m_forms;
    QComboBox* m_steps;
    QLabel* m_status;
    std::vector<std::pair<QToolButton*, std::function<bool()>>> m_buttons; ///< Each with when it is enabled.
};

} // namespace hebb
