#pragma once

#include "core/base/stopwatch.h"

#include <QWidget>

class QLabel;
class QMenu;
class QProgressBar;

namespace hebb {

class Document;

/// Run, pause, step and stop, the pace, and progress with the time left.
class RunBar : public QWidget {
    Q_OBJECT
public:
    /// Its actions are also added to the menu.
    RunBar(Document& document, QMenu& menu, QWidget* parent = nullptr);

private:
    void addActions(QMenu& menu);
    void start(bool fit, bool sweep, bool prune);
    void showState();
    void showProgress(const QString& stage, double fraction);

    Document& m_document;
    QAction* m_run = nullptr;
    QAction* m_pause = nullptr;
    QAction* m_step = nullptr;
    QAction* m_stop = nullptr;
    QProgressBar* m_progress;
    QLabel* m_status;
    Stopwatch m_watch;          ///< Since the job started or resumed.
    double m_startFraction = 0; ///< How far it was then.
};

} // namespace hebb
