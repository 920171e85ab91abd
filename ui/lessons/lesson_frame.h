#pragma once

#include "ui/lessons/lesson_player.h"

#include <QWidget>

class QHBoxLayout;
class QToolButton;

namespace hebb {

class FilesMenu;
class LessonEditor;
class LessonPicker;
class LessonStage;
class MarkupLabel;
class TextPanel;

/// What every lesson is shown in. To present, it leaves its page and fills the screen.
class LessonFrame : public QWidget {
    Q_OBJECT
public:
    explicit LessonFrame(QWidget* parent);
    ~LessonFrame() override;

    [[nodiscard]] LessonPlayer& player() { return m_player; }
    [[nodiscard]] FilesMenu& files() { return *m_files; }
    [[nodiscard]] LessonEditor& editor();
    [[nodiscard]] bool hasUnsavedEdits() const;
    void setPresenting(bool presenting);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] QLayout* makeTopRow();
    [[nodiscard]] QWidget* makeEquation();
    void showControls();
    void fitText();

    LessonPlayer m_player;
    LessonPicker* m_picker;
    FilesMenu* m_files;
    std::unique_ptr<LessonEditor> m_editor; ///< Made when it is first needed.
    QHBoxLayout* m_body;
    QToolButton* m_editButton = nullptr;
    QToolButton* m_filesButton = nullptr;
    QAction* m_present = nullptr;
    TextPanel* m_text;
    LessonStage* m_stage;
    MarkupLabel* m_formula;
    MarkupLabel* m_numbers;
};

} // namespace hebb
