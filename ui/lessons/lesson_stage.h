#pragma once

#include <QWidget>

namespace hebb {

class ChartView;
class LessonPlayer;

/// Shows the views of the player's scene, each a ChartView named by its chart's id, and passes drags back.
class LessonStage : public QWidget {
    Q_OBJECT
public:
    explicit LessonStage(LessonPlayer& player, QWidget* parent = nullptr);

    void setTextScale(double scale);

protected:
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* shown, QEvent* event) override;

private:
    void addView();
    void showScene();

    LessonPlayer& m_player;
    QList<ChartView*> m_views;
    QPointF m_lastPoint;
    double m_textScale = 1;
};

} // namespace hebb
