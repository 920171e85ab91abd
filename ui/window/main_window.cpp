#include "ui/window/main_window.h"

#include "core/io/model_file.h"
#include "core/io/store/project_file.h"
#include "ui/document/document.h"
#include "ui/help/about.h"
#include "ui/help/help_window.h"
#include "ui/lessons/lessons_page.h"
#include "ui/lessons/material/lesson_file.h"
#include "ui/pages/compare/compare_page.h"
#include "ui/pages/data/data_page.h"
#include "ui/pages/evaluate/evaluate_page.h"
#include "ui/pages/learn/learn_page.h"
#include "ui/results/run_charts.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"
#include "ui/widgets/export_dialog.h"
#include "ui/window/data_button.h"
#include "ui/window/data_opener.h"
#include "ui/window/figure_dialog.h"
#include "ui/window/history_panel.h"
#include "ui/window/problem_banner.h"
#include "ui/window/project_actions.h"
#include "ui/window/report_dialog.h"
#include "ui/window/run_bar.h"
#include "ui/window/run_status.h"
#include "ui/window/setup_panel.h"
#include "ui/window/top_bar.h"
#include "ui/window/window_layout.h"

#include <QActionGroup>
#include <QDragEnterEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace hebb {
namespace {

constexpr QSize usualSize(1280, 720);
constexpr auto manualPageProperty = "manualPage";
constexpr auto appearanceKey = "window/appearance";

/// Without tabs of its own, since the top bar has them.
class Pages : public QTabWidget {
public:
    Pages() {
        setDocumentMode(true);
        tabBar()->hide();
        setFocusProxy(nullptr); // Tab would be caught in the hidden bar.
        setFocusPolicy(Qt::NoFocus);
    }

    [[nodiscard]] QSize minimumSizeHint() const override {
        return findChild<QStackedWidget*>(QString(), Qt::FindDirectChildrenOnly)->minimumSizeHint();
    }
};

Appearance storedAppearance() {
    return Appearance(std::clamp(QSettings().value(appearanceKey).toInt(), 0, int(Appearance::Dark)));
}

} // namespace

MainWindow::MainWindow(Document& document, QWidget* parent)
    : QMainWindow(parent), m_document(document), m_opener(new DataOpener(document, this)),
      m_projects(new ProjectActions(document, this)), m_pages(new Pages) {
    applyTheme(storedAppearance());
    setWindowIcon(QIcon(":/hebbench.svg"));
    setAcceptDrops(true);
    m_evaluate = new EvaluatePage(document);
    m_projects->protectOnClosing({std::bind_front(&ModelSession::unsaved, &m_evaluate->models()),
                                  std::bind_front(&ModelSession::whenOpenedIsSafe, &m_evaluate->models())});
    addFileMenu();
    addEditMenu();
    auto* runBar = new RunBar(document, *menuBar()->addMenu(tr("&Run")));
    addHelpMenu();

    QWidget* side = makeSidebar();
    auto* body = new QSplitter;
    body->addWidget(side);
    body->addWidget(m_pages);
    body->setStretchFactor(1, 1);
    body->setCollapsible(1, false);
    auto* banner = new ProblemBanner;
    connect(&document, &Document::problem, banner, &ProblemBanner::setMessage);
    addPages();
    addLessons({side, runBar});
    auto* dataButton = new DataButton(document);
    m_opener->addActionsTo(*dataButton->menu());
    const int sideWidth = dataButton->sizeHint().width();
    body->setSizes({sideWidth, usualSize.width() - sideWidth - 2 * cardPadding - cardGap});

    auto* below = new QVBoxLayout;
    below->setContentsMargins(cardPadding, cardGap, cardPadding, cardGap);
    below->setSpacing(cardGap);
    below->addWidget(banner);
    below->addWidget(body, 1);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(new TopBar(dataButton, *m_pages, runBar));
    column->addLayout(below, 1);
    resize(usualSize);
    m_layout = new WindowLayout(*this, *m_pages);
    runBar->findChild<QWidget*>("run")->setFocus();
}

MainWindow::~MainWindow() = default;

QWidget* MainWindow::makeSidebar() {
    auto* side = new QWidget;
    side->setMinimumWidth(14 * fontMetrics().height());
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->setSpacing(cardGap);
    column->addWidget(m_setup = new SetupPanel(m_document));
    column->addWidget(new HistoryPanel(m_document), 1);
    column->addWidget(new RunStatus(m_document));
    return side;
}

void MainWindow::addPages() {
    m_pages->setObjectName("pages");
    auto* dataPage = new DataPage(m_document);
    dataPage->offerReading(m_opener->rereadAction());
    addPage(dataPage, tr("&Data"), "docs/data.md");
    auto* learn = new LearnPage(m_document);
    connect(learn, &LearnPage::optionsWanted, m_setup, &SetupPanel::goToOption);
    m_learn = learn;
    m_pages->setCurrentIndex(addPage(m_learn, tr("&Learn"), "docs/window.md"));
    addPage(new ComparePage(m_document), tr("&Compare"), "docs/comparing.md");
    addPage(m_evaluate, tr("E&valuate"), "docs/evaluating.md");
    connect(&m_evaluate->models(), &ModelSession::arrived, this, [this] { m_pages->setCurrentWidget(m_evaluate); });
}

int MainWindow::addPage(QWidget* page, const QString& title, const char* manualPage) {
    page->setProperty(manualPageProperty, manualPage);
    return m_pages->addTab(page, title);
}

void MainWindow::openModel(const std::string& path) {
    m_evaluate->models().open(path);
}

bool MainWindow::openOwnFile(const std::string& path) {
    if (isModelFile(path))
        openModel(path);
    else if (isProjectFile(path))
        m_projects->open(QString::fromStdString(path));
    else if (isLessonFile(path))
        showLesson(QString::fromStdString(path));
    else
        return false;
    return true;
}

void MainWindow::rememberLayout(bool withPage) {
    m_layout->restore(withPage);
}

void MainWindow::addLessons(const QList<QWidget*>& workbench) {
    m_lessons = new LessonsPage;
    addPage(m_lessons, tr("Le&ssons"), "docs/lessons.md");
    connect(m_pages, &QTabWidget::currentChanged, this, [this, workbench] {
        for (QWidget* part : workbench)
            part->setVisible(m_pages->currentWidget() != m_lessons);
        // Nor may its width count beside the sidebar's.
        m_lessons->setSizePolicy(m_pages->currentWidget() == m_lessons ? QSizePolicy::Preferred : QSizePolicy::Ignored,
                                 QSizePolicy::Preferred);
    });
    m_projects->protectOnClosing({std::bind_front(&LessonsPage::hasUnsavedWork, m_lessons),
                                  std::bind_front(&LessonsPage::whenWorkIsSafe, m_lessons)});
    // A run started by its key is not to go unseen.
    connect(&m_document.runner(), &JobRunner::stateChanged, this, [this, idle = true](JobRunner::State state) mutable {
        const bool started = std::exchange(idle, state == JobRunner::State::Idle) && !idle;
        if (started && m_pages->currentWidget() == m_lessons)
            m_pages->setCurrentWidget(m_learn);
    });
    connect(m_lessons, &LessonsPage::datasetSent, this, [this](std::shared_ptr<const Dataset> points) {
        m_document.setData(std::move(points), {}, {});
        m_pages->setCurrentIndex(0);
    });
}

void MainWindow::showLesson(const QString& nameOrPath) {
    m_lessons->openLesson(nameOrPath);
    m_pages->setCurrentWidget(m_lessons);
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    m_projects->addActionsTo(*menu);
    menu->addSeparator();
    m_opener->addActionsTo(*menu);
    connect(m_opener, &DataOpener::ownFileChosen, this,
            [this](const QString& path) { openOwnFile(path.toStdString()); });
    menu->addSeparator();
    m_evaluate->addActionsTo(*menu);
    menu->addSeparator();
    menu->addAction(iconOf(Icon::Export), tr("&Export Figures…"), Qt::CTRL | Qt::Key_E, this,
                    &MainWindow::exportFigures);
    menu->addAction(tr("Fig&ures from Several Runs…"), this,
                    [this] {
                        auto* dialog = new FigureDialog(m_document, this);
                        dialog->setAttribute(Qt::WA_DeleteOnClose);
                        dialog->open();
                    })
        ->setObjectName("composeFigure");
    menu->addAction(tr("Notes an&d Report…"), QKeySequence::Print, this, [this] {
        auto* dialog = new ReportDialog(m_document, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = m_document.undoStack().createUndoAction(this, tr("&Undo"));
    QAction* redo = m_document.undoStack().createRedoAction(this, tr("&Redo"));
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    menu->addActions({undo, redo});
    menu->addSeparator();
    menu->addAction(tr("&Find an Option"), QKeySequence::Find, this, [this] { m_setup->startSearch(); });
    menu->addAction(tr("Reset &Settings"), this,
                    [this] { m_document.editSettings(Document::openingSettings(), tr("Reset settings")); });
    menu->addAction(tr("Reset &Panels"), this, [this] { m_layout->resetSplitters(); });
    addAppearanceMenu(*menu);
}

void MainWindow::addAppearanceMenu(QMenu& parent) {
    QMenu* menu = parent.addMenu(tr("&Appearance"));
    auto* group = new QActionGroup(menu);
    for (const auto& [value, text] : {std::pair(Appearance::System, tr("As the &Desktop")),
                                      {Appearance::Light, tr("&Light")},
                                      {Appearance::Dark, tr("Dar&k")}}) {
        QAction* action = group->addAction(menu->addAction(text, this, [appearance = value] {
            QSettings().setValue(appearanceKey, int(appearance));
            applyTheme(appearance);
        }));
        action->setCheckable(true);
        action->setChecked(value == storedAppearance());
    }
}

void MainWindow::exportFigures() {
    if (m_pages->currentWidget() == m_lessons)
        return m_lessons->exportFigures();
    std::vector<ChartSpec> charts =
        m_document.shown() ? runCharts(m_document.shown()->result) : std::vector<ChartSpec>();
    if (charts.empty()) {
        emit m_document.problem(tr("There are no figures yet: press Run."));
        return;
    }
    const int run = m_document.shownNumber();
    auto* dialog = new ExportDialog(std::move(charts), m_document.chartEdits(run), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &ExportDialog::edited, &m_document,
            [this, run](const QString& id, const ChartEdits& edits) { m_document.editChart(run, id, edits); });
    dialog->open();
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("Help on This &Page"), Qt::Key_F1, this,
                    [this] { showHelp(m_pages->currentWidget()->property(manualPageProperty).toString()); })
        ->setShortcutContext(Qt::ApplicationShortcut); // A lesson that is presented is a window of its own.
    menu->addAction(tr("&Getting Started"), this, [this] { showHelp("docs/getting-started.md"); });
    menu->addAction(tr("&Manual"), this, [this] { showHelp("README.md"); });
    menu->addSeparator();
    menu->addAction(tr("&About Hebbench"), this, [this] { showAbout(this); });
}

void MainWindow::showHelp(const QString& manualPage) {
    if (!m_help) {
        m_help = std::make_unique<HelpWindow>();
        m_help->setWindowIcon(windowIcon());
    }
    m_help->showPage(manualPage);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().size() == 1 && event->mimeData()->urls().front().isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    m_opener->import(event->mimeData()->urls().front().toLocalFile().toStdString());
}

} // namespace hebb
