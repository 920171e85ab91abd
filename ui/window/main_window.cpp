#include "ui/window/main_window.h"

#include "core/io/model_file.h"
#include "core/io/samples.h"
#include "ui/charts/builders/run_charts.h"
#include "ui/charts/export_dialog.h"
#include "ui/document/document.h"
#include "ui/pages/compare/compare_page.h"
#include "ui/pages/data/data_page.h"
#include "ui/pages/evaluate/evaluate_page.h"
#include "ui/pages/learn/learn_page.h"
#include "ui/pages/lessons/lessons_page.h"
#include "ui/report/report_dialog.h"
#include "ui/window/data_opener.h"
#include "ui/window/history_panel.h"
#include "ui/window/problem_banner.h"
#include "ui/window/project_actions.h"
#include "ui/window/run_bar.h"
#include "ui/window/setup_panel.h"

#include <QDragEnterEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

namespace hebb {

MainWindow::MainWindow(Document& document, QWidget* parent)
    : QMainWindow(parent), m_document(document), m_opener(new DataOpener(document, this)),
      m_projects(new ProjectActions(document, this)), m_pages(new QTabWidget) {
    setAcceptDrops(true);
    m_evaluate = new EvaluatePage(document);
    m_projects->protectOnClosing({std::bind_front(&ModelDesk::unsaved, &m_evaluate->desk()),
                                  std::bind_front(&ModelDesk::whenOpenedIsSafe, &m_evaluate->desk())});
    addFileMenu();
    addEditMenu();
    auto* runBar = new RunBar(document, *menuBar()->addMenu(tr("&Run")));
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Hebbench"), this, &MainWindow::showAbout);

    auto* side = new QSplitter(Qt::Vertical);
    side->addWidget(new SetupPanel(document, *m_opener));
    side->addWidget(new HistoryPanel(document));
    side->setChildrenCollapsible(false);
    side->setSizes({450, 200});
    auto* body = new QSplitter;
    body->addWidget(side);
    body->addWidget(m_pages);
    body->setStretchFactor(1, 1);
    body->setSizes({256, 1024});
    auto* banner = new ProblemBanner;
    connect(&document, &Document::problem, banner, &ProblemBanner::setMessage);

    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(banner);
    column->addWidget(body, 1);
    column->addWidget(runBar);
    addPages();
    addLessons({side, runBar});
    resize(1280, 720);
    runBar->findChild<QWidget*>("run")->setFocus();
}

void MainWindow::addPages() {
    m_pages->setObjectName("pages");
    m_pages->setDocumentMode(true);
    auto* dataPage = new DataPage;
    connect(&m_document, &Document::dataChanged, dataPage,
            [this, dataPage] { dataPage->setDataset(m_document.data()); });
    m_pages->addTab(dataPage, tr("&Data"));
    m_pages->setCurrentIndex(m_pages->addTab(new LearnPage(m_document), tr("&Learn")));
    m_pages->addTab(new ComparePage(m_document), tr("&Compare"));
    m_pages->addTab(m_evaluate, tr("E&valuate"));
    connect(&m_evaluate->desk(), &ModelDesk::arrived, this, [this] { m_pages->setCurrentWidget(m_evaluate); });
}

void MainWindow::openModel(const std::string& path) {
    m_evaluate->desk().open(path);
}

void MainWindow::addLessons(const QList<QWidget*>& workbench) {
    m_lessons = new LessonsPage;
    m_pages->addTab(m_lessons, tr("Le&ssons"));
    connect(m_pages, &QTabWidget::currentChanged, this, [this, workbench] {
        for (QWidget* part : workbench)
            part->setVisible(m_pages->currentWidget() != m_lessons);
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
    connect(m_opener, &DataOpener::projectChosen, m_projects, &ProjectActions::open);
    menu->addSeparator();
    m_evaluate->addActionsTo(*menu);
    menu->addSeparator();
    menu->addAction(tr("&Export Figures…"), Qt::CTRL | Qt::Key_E, this, &MainWindow::exportFigures);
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
    menu->addAction(tr("Reset &Settings"), this,
                    [this] { m_document.editSettings(Document::openingSettings(), tr("Reset settings")); });
}

void MainWindow::exportFigures() {
    std::vector<ChartSpec> charts =
        m_document.shown() ? runCharts(m_document.shown()->result) : std::vector<ChartSpec>();
    if (charts.empty()) {
        emit m_document.problem(tr("There are no figures yet: press Run."));
        return;
    }
    auto* dialog = new ExportDialog(std::move(charts), m_document.chartEdits(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &ExportDialog::edited, &m_document, &Document::editChart);
    dialog->open();
}

void MainWindow::showAbout() {
    QString credits;
    for (const std::vector<Sample>* list : {&samples(), &photographs()})
        for (const Sample& sample : *list)
            credits += QString::fromStdString(sample.title + ": " + sample.credit).toHtmlEscaped() + "<br>";
    QMessageBox::about(
        this, tr("About Hebbench"),
        tr("<h3>Hebbench %1</h3><p>A workbench for extreme learning machines with Hebbian learning, intrinsic "
           "plasticity and pruning by sensitivity. Free software under the GNU GPL, version 3.</p>"
           "<p><b>Samples</b><br><small>%2</small></p>")
            .arg(HEBBENCH_VERSION, credits));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().size() == 1 && event->mimeData()->urls().front().isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    const std::string path = event->mimeData()->urls().front().toLocalFile().toStdString();
    if (isModelFile(path))
        openModel(path);
    else
        m_opener->import(path);
}

} // namespace hebb
