#include "ui/pages/data/data_page.h"

#include "core/explore/survey.h"
#include "ui/document/document.h"
#include "ui/pages/data/data_views.h"
#include "ui/pages/data/findings_panel.h"
#include "ui/pages/data/sample_browser.h"
#include "ui/pages/data/steps_panel.h"
#include "ui/theme/parts.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace hebb {
namespace {

QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second, int percent) {
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({100 * percent, 100 * (100 - percent)});
    return splitter;
}

QTabWidget* makeSideTabs(Document& document, StepsPanel* steps) {
    auto* findings = new FindingsPanel(document);
    auto* tabs = new QTabWidget;
    tabs->setObjectName("dataPanels");
    tabs->setDocumentMode(true);
    tabs->addTab(findings, DataPage::tr("Findings"));
    tabs->addTab(steps, steps->title());
    QObject::connect(findings, &FindingsPanel::countChanged, tabs, [tabs](int count) {
        tabs->setTabText(0, count > 0 ? DataPage::tr("Findings (%1)").arg(count) : DataPage::tr("Findings"));
    });
    QObject::connect(steps, &StepsPanel::changed, tabs,
                     [&document, tabs, steps, source = std::string()](bool added) mutable {
                         tabs->setTabText(1, steps->title());
                         // Other data starts with its findings.
                         if (std::exchange(source, document.settings().source) != document.settings().source)
                             tabs->setCurrentIndex(0);
                         else if (added)
                             tabs->setCurrentWidget(steps);
                     });
    return tabs;
}

} // namespace

DataPage::DataPage(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_tabs(new QTabBar), m_views(makeDataViews(document)),
      m_samples(new SampleBrowser) {
    setObjectName("dataPage");
    m_tabs->setAccessibleName(tr("Views of the data"));
    m_tabs->setExpanding(false);
    m_tabs->setDrawBase(false);
    m_tabs->setObjectName("dataTabs");
    m_samples->follow(document);
    auto* steps = new StepsPanel(document);

    QSplitter* below = split(Qt::Horizontal, m_samples, new Card(makeSideTabs(document, steps)), 60);
    auto* controls = new QStackedWidget;
    auto* views = new QStackedWidget;
    for (DataView* view : m_views) {
        m_tabs->setTabToolTip(m_tabs->addTab(view->title), view->tip);
        controls->addWidget(view->controls());
        views->addWidget(view);
        connect(view, &DataView::enlarged, below, &QWidget::setHidden);
        connect(view, &DataView::columnMenuOpened, steps, &StepsPanel::addColumnActions);
    }
    for (QStackedWidget* stack : {controls, views})
        connect(m_tabs, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
    controls->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    auto* heading = new QHBoxLayout;
    layout->addLayout(heading);
    heading->addWidget(m_tabs);
    heading->addWidget(controls, 1);
    layout->addWidget(split(Qt::Vertical, views, below, 66), 1);

    connect(&m_jobs, &JobRunner::failed, this, &DataPage::clear);
    connect(&document, &Document::dataChanged, this, [this] {
        // The old data is let go at once, shown or not.
        m_jobs.stop();
        m_stale = true;
        m_samples->setDataset(nullptr);
        clear({});
        if (isVisible())
            refresh();
    });
}

void DataPage::offerReading(QAction& action) {
    auto* button = new QToolButton;
    button->setObjectName("reading");
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setDefaultAction(&action);
    m_views.front()->addControl(button);
    setTabOrder(m_tabs, button);
}

void DataPage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (m_stale)
        refresh();
}

void DataPage::clear(const QString& message) {
    for (DataView* view : m_views)
        view->clear(message);
}

void DataPage::refresh() {
    m_stale = false;
    const std::shared_ptr<const Dataset>& open = m_document.data();
    clear(open ? tr("Working…") : tr("No data is open."));
    m_samples->setDataset(open);
    if (open)
        m_jobs.start([this, open](const Job& job) -> Delivery {
            return [this, survey = std::make_shared<const Survey>(open, job.control)] { showSurvey(survey); };
        });
}

void DataPage::showSurvey(const std::shared_ptr<const Survey>& survey) {
    for (int index = 0; DataView * view : m_views) {
        const bool suits = view->suits(*survey);
        if (!suits && m_tabs->currentIndex() == index)
            m_tabs->setCurrentIndex(0);
        if (m_tabs->isTabVisible(index) != suits) // Qt forgets a change of layout at a call that changes nothing.
            m_tabs->setTabVisible(index, suits);
        ++index;
        if (suits)
            view->setSurvey(survey);
    }
}

} // namespace hebb
