#pragma once

#include <QWidget>

class QFrame;
class QLabel;
class QPushButton;
class QScrollArea;
class QVBoxLayout;

namespace hebb {

class LessonPlayer;
class MarkupLabel;
class QuestionCard;

/// The open lesson's words: a step of text and its questions, the buttons that turn it, and either what has gone wrong
/// or what to try.
class TextPanel : public QWidget {
    Q_OBJECT
public:
    explicit TextPanel(LessonPlayer& player, QWidget* parent = nullptr);

signals:
    void handInRequested();

protected:
    void changeEvent(QEvent* event) override;

private:
    void showStep();
    void showProgress();
    void showNote();

    LessonPlayer& m_player;
    QLabel* m_title;
    MarkupLabel* m_text;
    QLabel* m_count;
    QPushButton* m_back;
    QPushButton* m_next;
    QFrame* m_note;
    MarkupLabel* m_noteText;
    QPushButton* m_remedy;
    QPushButton* m_run;
    QPushButton* m_handIn;
    QScrollArea* m_scroller;
    QVBoxLayout* m_flow;
    QList<QuestionCard*> m_cards;
    int m_shownStep = 0;
    bool m_hasRun = false;
    QColor m_noteColour;
};

} // namespace hebb
