#include "ui/lessons/files_menu.h"

#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "ui/charts/export/chart_export.h"
#include "ui/lessons/answers/answer_dialogs.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/columns_dialog.h"
#include "ui/lessons/lesson_picker.h"
#include "ui/lessons/lesson_player.h"
#include "ui/lessons/material/own_data.h"
#include "ui/lessons/web_page.h"
#include "ui/widgets/animation_dialog.h"
#include "ui/widgets/export_dialog.h"
#include "ui/widgets/question.h"
#include "ui/widgets/save_dialogs.h"

#include <QFileDialog>
#include <QMessageBox>

namespace hebb {
namespace {

std::vector<ChartSpec> chartsOf(const Scene& scene) {
    std::vector<ChartSpec> charts;
    charts.reserve(scene.views.size());
    for (const LessonView& view : scene.views)
        charts.push_back(view.chart);
    return charts;
}

} // namespace

FilesMenu::FilesMenu(LessonPlayer& player, LessonPicker& picker, QWidget* parent)
    : QMenu(parent), m_player(player), m_picker(picker) {
    setObjectName("lessonFiles");
    connect(this, &QMenu::aboutToShow, this, &FilesMenu::fill);
    connect(&m_readingJob, &JobRunner::failed, this, &FilesMenu::showError);
    connect(&player, &LessonPlayer::opened, &m_readingJob, &JobRunner::stop);
}

bool FilesMenu::openLesson(const QString& nameOrPath) {
    try {
        m_player.open(loadLesson(nameOrPath.toStdString()));
        m_picker.showOpened(nameOrPath, QString::fromStdString(m_player.file().title));
        return true;
    } catch (const InputError& error) {
        showError(error.what());
        return false;
    }
}

void FilesMenu::saveLesson(const QString& path) {
    try {
        writeLessonFile(path.toStdString(), m_player.bookmarked());
        m_player.notePaintingSaved();
        m_picker.showOpened(path, QString::fromStdString(m_player.file().title));
    } catch (const InputError& error) {
        showError(error.what());
    }
}

void FilesMenu::usePhotograph(const QString& path) {
    m_readingJob.start([this, path](const Job& /*job*/) -> Delivery {
        return [this, picture = std::make_shared<const Picture>(readPicture(path.toStdString()))] {
            m_player.setPicture(picture);
        };
    });
}

void FilesMenu::useTable(const QString& path) {
    m_readingJob.start([this, path, whole = !m_player.kind().ownTable.empty()](const Job& job) -> Delivery {
        const OwnTable table = readOwnTable(path.toStdString(), job.control);
        if (whole)
            return
                [this, scaled = std::make_shared<const LessonTable>(scaledTable(table))] { m_player.setTable(scaled); };
        return [this, table] {
            askForPoints(parentWidget(), table, [this](const PointList& points) { m_player.setPoints(points); });
        };
    });
}

void FilesMenu::askToSaveAnswers() {
    openHandIn(parentWidget(), m_player.file(), m_player.answers().answers());
}

void FilesMenu::exportFigures() {
    if (m_player.scene().views.empty())
        return;
    auto* dialog = new ExportDialog(chartsOf(m_player.scene()), {}, parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void FilesMenu::run(const QString& action) {
    fill();
    findChild<QAction*>(action)->trigger();
}

void FilesMenu::fill() {
    clear();
    const auto add = [this](const QString& name, const QString& text, bool enabled, const std::function<void()>& act) {
        QAction* action = addAction(text, this, act);
        action->setObjectName(name);
        action->setEnabled(enabled);
    };
    const std::shared_ptr<const Lesson> lesson = m_player.lesson();
    const QString lessonFilter = tr("Hebbench lesson (*.json *.%1)").arg(QString::fromUtf8(lessonSuffix));
    const bool reading = !m_player.previewing();
    add("newLesson", tr("Write a new &lesson"), reading, [this] { emit newLessonRequested(); });
    add("openLesson", tr("&Open a lesson…"), reading, [this, lessonFilter] {
        askToOpen(tr("Open a lesson"), lessonFilter, [this](const QString& path) { openLesson(path); });
    });
    add("saveLesson", tr("&Save this lesson as it stands…"), reading, [this, lessonFilter] {
        askForSavePath(parentWidget(), tr("Save the lesson"), fileStem(QString::fromStdString(m_player.file().title)),
                       {lessonFilter}, [this](const QString& path) { saveLesson(path); });
    });
    add("restartLesson", tr("Start this lesson &afresh"), reading, [this] {
        m_player.dropPaintedPoints();
        m_player.open(m_player.file());
    });
    add("forgetLesson", tr("&Remove it from the list"), reading && m_picker.showsOwn(),
        [this] { m_picker.forgetShown(); });

    addSeparator();
    const bool asks = !m_player.answers().questions().empty();
    add("saveAnswers", tr("Save my a&nswers…"), asks, [this] { askToSaveAnswers(); });
    add("clearAnswers", tr("&Clear my answers…"), m_player.answers().answered() > 0, [this] {
        ask(parentWidget(), "clearAnswers", tr("Clear the answers"),
            tr("Clear your answers to this lesson? A file that you saved them in stays as it is."),
            {{"clear", tr("&Clear"), [this] { m_player.answers().clear(); }}, {"cancel", tr("Cancel")}});
    });
    add("markClass", tr("&Mark a folder of answers…"), asks, [this] { openMarking(parentWidget(), m_player.file()); });

    addSeparator();
    const std::shared_ptr<const Dataset> points = lesson && !lesson->points().empty() ? lesson->dataset() : nullptr;
    add("useTable", tr("Use your &table…"), m_player.takesTable(), [this] {
        askToOpen(tr("Open a table"), tr("Tables (*.csv *.tsv *.txt *.xlsx);;All files (*)"),
                  [this](const QString& path) { useTable(path); });
    });
    add("usePhotograph", tr("Use your &photograph…"), !m_player.kind().ownPicture.empty(), [this] {
        askToOpen(tr("Open a photograph"), tr("Images (*.jpg *.jpeg *.png *.bmp *.gif *.pgm *.ppm);;All files (*)"),
                  [this](const QString& path) { usePhotograph(path); });
    });
    add("dropPoints", tr("&Undo all painting"), m_player.state().points.has_value(),
        [this] { m_player.dropPaintedPoints(); });
    add("sendPoints", tr("Send the points to the &workbench"), points != nullptr, [this, points] {
        m_player.notePaintingSaved();
        emit datasetSent(points);
    });

    addSeparator();
    add("exportFigures", tr("Export &figures…"), lesson != nullptr, [this] { exportFigures(); });
    add("exportAnimation", tr("Export an an&imation…"), lesson && !m_player.held(), [this, lesson] {
        openAnimationExport(parentWidget(), animationOf(*lesson, m_player.currentStep().stop),
                            chartOf(m_player.scene()));
    });
    add("exportPage", tr("Export the lesson as a we&b page…"), true, [this, file = m_player.file()] {
        const QString title = tr("Export as a web page");
        askForSavePath(parentWidget(), title, fileStem(QString::fromStdString(file.title)), {tr("Web page (*.html)")},
                       [this, title, file](const QString& path) {
                           exportInBackground(parentWidget(), title, tr("Recording the steps…"),
                                              [path, file](const Control& control) {
                                                  checkLesson(file);
                                                  writeFileAtomically(path, webPageOf(file, control));
                                              });
                       });
    });
}

void FilesMenu::askToOpen(const QString& title, const QString& filter,
                          const std::function<void(const QString&)>& chosen) {
    auto* dialog = new QFileDialog(parentWidget(), title, {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, chosen);
    dialog->open();
}

void FilesMenu::showError(const QString& message) {
    auto* box = new QMessageBox(QMessageBox::Warning, tr("Lessons"), message, QMessageBox::Ok, parentWidget());
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace hebb
