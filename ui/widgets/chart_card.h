#pragma once

#include "ui/widgets/chart_view.h"

#include <QFrame>

class QHBoxLayout;
class QToolButton;

namespace hebb {

class Document;

/// A chart over a row of controls, with its run's edits applied and a button that exports it.
class ChartCard : public QFrame {
    Q_OBJECT
public:
    ChartCard(Document& document, const QString& name, QWidget* parent = nullptr);

    [[nodiscard]] ChartView& view() { return *m_view; }
    void setSpec(ChartSpec spec);
    /// An empty chart that says why.
    void setPlaceholder(const QString& title, const QString& reason);

    /// The charts that follow belong to this run, and not to the one on show. With 0 they belong to none, and their
    /// edits are not kept.
    void setRun(std::optional<int> number) { m_fixedRun = number; }

    /// Adds a control to the left of the buttons.
    void addControl(QWidget* control, int stretch = 0);
    /// Adds a button that asks for this card to have the page to itself.
    void offerEnlarging();
    /// Moves the buttons from under the chart to the end of its title's line, for charts whose titles are short.
    void placeButtonsByTitle();
    /// `frame` must own what it draws from. No frames takes the offer back.
    void offerAnimation(int frames, std::function<ChartSpec(int)> frame = {});

signals:
    void enlarged(bool large);

private:
    void applyEdits();

    Document& m_document;
    std::optional<int> m_fixedRun;
    int m_run = 0; ///< The number of the run whose chart is shown.
    ChartView* m_view;
    QHBoxLayout* m_controls;
    QHBoxLayout* m_buttons;
    QToolButton* m_export;
    QToolButton* m_animate;
    int m_frames = 0;
    std::function<ChartSpec(int)> m_frame;
};

} // namespace hebb
