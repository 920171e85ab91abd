#pragma once

#include <QWidget>

class QFrame;
class QLabel;
class QPushButton;

namespace hebb {

class LessonPlayer;

/// The open lesson's words: a step of text, the buttons that turn it, and either what has gone wrong or what to try.
class TextPanel : public QWidget {
    Q_OBJECT
public:
    explicit TextPanel(LessonPlayer& player, QWidget* parent = nullptr);

protected:
    void changeEvent(QEvent* event) override;

private:
    void showStep();
    void showNote();

    LessonPlayer& m_player;
    QLabel* m_title;
    QLabel* m_text;
    QLabel* m_count;
    QPushButton* m_back;
    QPushButton* m_next;
    QFrame* m_note;
    QLabel* m_noteText;
    QPushButton* m_remedy;
    QColor m_noteColour;
};

} // namespace hebb
