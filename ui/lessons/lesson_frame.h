#pragma once

#include "ui/lessons/lesson_player.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace hebb {

class FilesMenu;
class LessonStage;
class TextPanel;

/// What every lesson is shown in. To present, it leaves its page and fills the screen.
class LessonFrame : public QWidget {
    Q_OBJECT
public:
    explicit LessonFrame(QWidget* parent);

    [[nodiscard]] LessonPlayer& player() { return m_player; }
    [[nodiscard]] FilesMenu& files() { return *m_files; }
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
    void showTitle();
    void fitText();

    LessonPlayer m_player;
    FilesMenu* m_files;
    QComboBox* m_picker;
    QAction* m_present = nullptr;
    TextPanel* m_text;
    LessonStage* m_stage;
    QLabel* m_formula;
    QLabel* m_numbers;
};

} // namespace hebb
