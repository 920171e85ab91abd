#include "ui/pages/learn/learn_page.h"

#include "ui/pages/learn/first_screen.h"
#include "ui/pages/learn/live_plots.h"
#include "ui/pages/learn/network_panel.h"
#include "ui/pages/learn/network_view.h"
#include "ui/pages/learn/score_panel.h"
#include "ui/theme/parts.h"

#include <QBoxLayout>
#include <QStackedWidget>

namespace hebb {

LearnPage::LearnPage(Document& document, QWidget* parent) : QWidget(parent) {
    auto* network = new NetworkPanel(document);
    auto* score = new ScorePanel(document);
    score->setFixedWidth(20 * QFontInfo(fontOf(TextRole::Body)).pixelSize());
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
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(cardGap);
    column->addWidget(top, 2);
    column->addWidget(below, 7);

    const auto showRun = [&document, top, plots, below] {
        // The page stays as it is until a run that has begun has something to draw.
        const RunPointer& run = document.shown();
        if (!run || run != document.live() || !run->result.trace.empty() || run->result.fitted || run->result.sweep)
            below->setCurrentIndex(run ? 1 : 0);
        top->setHidden(below->currentWidget() == plots && plots->isEnlarged());
    };
    connect(&document, &Document::shownChanged, this, showRun);
    connect(first, &FirstScreen::untrainedChanged, network, &NetworkPanel::setUntrained);
    connect(plots, &LivePlots::sizeDragged, network, &NetworkPanel::setKept);
    connect(plots, &LivePlots::enlargedChanged, this, showRun);
    connect(&network->view(), &NetworkView::nodeClicked, plots, &LivePlots::inspect);
    connect(&network->view(), &NetworkView::optionsWanted, this, &LearnPage::optionsWanted);
    showRun();
}

} // namespace hebb
