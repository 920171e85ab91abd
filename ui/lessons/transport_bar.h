#pragma once

#include <QWidget>

class QComboBox;
class QLabel;

namespace hebb {

class LessonPlayer;

/// Rewind, play, step, pace and seed, each with a key.
class TransportBar : public QWidget {
    Q_OBJECT
public:
    explicit TransportBar(LessonPlayer& player, QWidget* parent = nullptr);

private:
    QAction* addKey(const char* name, const QString& text, const QString& help, const QKeySequence& key,
                    const std::function<void()>& act);
    void showState();

    LessonPlayer& m_player;
    QAction* m_play;
    QAction* m_step;
    QAction* m_jump;
    QComboBox* m_pace;
    QLabel* m_status;
};

} // namespace hebb
