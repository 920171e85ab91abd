#pragma once

#include <QWidget>

class QBoxLayout;
class QToolButton;

namespace hebb {

class LessonPlayer;
struct Knob;

/// A row of controls, made from the open lesson's knobs. Each is named "knob-NAME".
class KnobPanel : public QWidget {
    Q_OBJECT
public:
    explicit KnobPanel(LessonPlayer& player, QWidget* parent = nullptr);

private:
    void rebuild();
    [[nodiscard]] QWidget* makeCell(const Knob& knob);
    [[nodiscard]] QWidget* makeRuleEditor(const Knob& knob);
    void showState();

    LessonPlayer& m_player;
    QBoxLayout* m_row;
    QBoxLayout* m_small; ///< Of the sliders and lists.
    QToolButton* m_more;
    QList<QWidget*> m_cells; ///< One a knob.
    int m_textStep = -1;
    bool m_presenting = false;
};

} // namespace hebb
