#pragma once

#include <QWidget>

class QLabel;
class QMenu;
class QSlider;

namespace hebb {

class Document;

/// Run, pause, step and stop, and the pace.
class RunBar : public QWidget {
    Q_OBJECT
public:
    /// Its actions are also added to the menu.
    RunBar(Document& document, QMenu& menu, QWidget* parent = nullptr);

    /// Leaves out the words that icons can stand for.
    void setCompact(bool compact);

private:
    void addActions(QMenu& menu);
    void start(bool fit, bool sweep, bool prune);
    void showState();

    Document& m_document;
    QAction* m_run = nullptr;
    QAction* m_pause = nullptr;
    QAction* m_step = nullptr;
    QAction* m_stop = nullptr;
    QLabel* m_paceLabel;
    QSlider* m_pace;
};

} // namespace hebb
