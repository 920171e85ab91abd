#include "ui/window/top_bar.h"

#include "ui/theme/theme.h"
#include "ui/window/run_bar.h"

#include <QHBoxLayout>
#include <QPainter>
#include <QTabBar>
#include <QTabWidget>

namespace hebb {
namespace {

class PageTabs : public QTabBar {
protected:
    [[nodiscard]] QSize tabSizeHint(int index) const override { return QTabBar::tabSizeHint(index) + QSize(0, 14); }
};

} // namespace

TopBar::TopBar(QWidget* dataButton, QTabWidget& pages, RunBar* runBar) : m_runBar(runBar) {
    auto* tabs = new PageTabs;
    tabs->setObjectName("pageTabs");
    tabs->setUsesScrollButtons(false);
    tabs->setExpanding(false);
    QFont font = fontOf(TextRole::Heading);
    font.setWeight(QFont::Medium);
    font.setPointSizeF(0.94 * font.pointSizeF());
    tabs->setFont(font);
    for (int page = 0; page < pages.count(); ++page)
        tabs->addTab(pages.tabText(page));
    tabs->setCurrentIndex(pages.currentIndex());
    connect(tabs, &QTabBar::currentChanged, &pages, &QTabWidget::setCurrentIndex);
    connect(&pages, &QTabWidget::currentChanged, tabs, &QTabBar::setCurrentIndex);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(cardPadding, 0, cardPadding, 0);
    row->setSpacing(cardGap);
    row->addWidget(dataButton);
    row->addWidget(tabs, 0, Qt::AlignBottom);
    row->addStretch(1);
    row->addWidget(runBar);
    m_fullWidth = row->sizeHint().width();
}

QSize TopBar::minimumSizeHint() const {
    constexpr int compactWidth = 58; // In lines of text: room for the tabs, the icons and a short name of the data.
    return {compactWidth * fontMetrics().height(), sizeHint().height()};
}

void TopBar::resizeEvent(QResizeEvent* /*event*/) {
    m_runBar->setCompact(width() < m_fullWidth);
}

void TopBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours().card);
    painter.fillRect(0, height() - 1, width(), 1, colours().border);
}

} // namespace hebb
