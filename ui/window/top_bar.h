#pragma once

#include <QWidget>

class QTabBar;
class QTabWidget;

namespace hebb {

class RunBar;

/// The strip across the top of the window: the data, a tab for each page, and the controls of a run.
class TopBar : public QWidget {
    Q_OBJECT
public:
    /// Its tabs choose among `pages`, which is complete.
    TopBar(QWidget* dataButton, QTabWidget& pages, RunBar* runBar);

    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    RunBar* m_runBar;
    int m_fullWidth = 0; ///< With the words on the run's buttons.
};

} // namespace hebb
