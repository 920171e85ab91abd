#pragma once

#include "core/base/stopwatch.h"

#include <QWidget>

class QLabel;
class QProgressBar;

namespace hebb {

class Document;

/// What the window is doing, how far it is, and the time left.
class RunStatus : public QWidget {
    Q_OBJECT
public:
    explicit RunStatus(Document& document, QWidget* parent = nullptr);

private:
    void showState();
    void showProgress(const QString& stage, double fraction);

    Document& m_document;
    QProgressBar* m_progress;
    QLabel* m_status;
    Stopwatch m_watch;          ///< Since the job started or resumed.
    double m_startFraction = 0; ///< How far it was then.
};

} // namespace hebb
