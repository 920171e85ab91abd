#include "ui/pages/learn/learn_page.h"

#include "ui/pages/learn/first_screen.h"
#include "ui/pages/learn/live_plots.h"
#include "ui/pages/learn/network_panel.h"
#include "ui/pages/learn/network_view.h"
#include "ui/pages/learn/score_panel.h"
#include "ui/theme/parts.h"

#include <QBoxLayout>
#include <QStackedWidget>

#include <utility>

namespace hebb {

LearnPage::LearnPage(Document& document, QWidget* parent) : QScrollArea(parent) {
    auto* network = new NetworkPanel(document);
    auto* score = new ScorePanel(document);
    auto* divider = new QFrame;
    divider->setFrameStyle(int(QFrame::VLine) | QFrame::Plain);
    divider->setForegroundRole(QPalette::Mid);
    auto* row = new QHBoxLayout;
    row->setSpacing(cardPadding);
    row->addWidget(network, 1);
    row->addWidget(divider);
    row->addWidget(score);
    auto* top = new Card;
    top->column().addLayout(row);

    auto* first = new FirstScreen(document);
    auto* plots = new LivePlots(document);
    auto* below = new QStackedWidget;
    below->addWidget(first);
    below->addWidget(plots);
    setWidget(new QWidget);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    auto* column = new QVBoxLayout(widget());
    column->setContentsMargins({});
    column->setSpacing(cardGap);
    column->addWidget(top, 2);
    column->addWidget(below, 7);

    m_arrange = [this, network, score, divider, row, plots, below] {
        const int em = QFontInfo(fontOf(TextRole::Body)).pixelSize();
        const bool narrow = width() < 64 * em; // Two plots side by side could not hold their titles and buttons.
        row->setDirection(narrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
        divider->setHidden(narrow);
        score->setMinimumWidth(20 * em);
        score->setMaximumWidth(narrow ? QWIDGETSIZE_MAX : 20 * em);
        network->setMinimumHeight(narrow ? 11 * em : 0);
        plots->setColumns(narrow ? 1 : 2);
        below->setMinimumHeight(em * (!narrow                                                   ? 28
                                      : below->currentWidget() == plots && !plots->isEnlarged() ? 84
                                                                                                : 30));
    };
    const auto showRun = [this, &document, top, plots, below] {
        // The page stays as it is until a run that has begun has something to draw.
        const RunPointer& run = document.shown();
        if (!run || run != document.live() || !run->result.trace.empty() || run->result.fitted || run->result.sweep)
            below->setCurrentIndex(run ? 1 : 0);
        top->setHidden(below->currentWidget() == plots && plots->isEnlarged());
        if (const int state = 2 * below->currentIndex() + int(plots->isEnlarged());
            std::exchange(m_state, state) != state)
            m_arrange();
    };
    connect(&document, &Document::shownChanged, this, showRun);
    connect(first, &FirstScreen::untrainedChanged, network, &NetworkPanel::setUntrained);
    connect(plots, &LivePlots::sizeDragged, network, &NetworkPanel::setKept);
    connect(plots, &LivePlots::enlargedChanged, this, showRun);
    connect(&network->view(), &NetworkView::nodeClicked, plots, &LivePlots::inspect);
    connect(&network->view(), &NetworkView::optionsWanted, this, &LearnPage::optionsWanted);
    showRun();
}

void LearnPage::resizeEvent(QResizeEvent* event) {
    m_arrange();
    QScrollArea::resizeEvent(event);
}

} // namespace hebb
