#include "ui/lessons/lessons_page.h"

#include "ui/lessons/catalogue.h"
#include "ui/lessons/files_menu.h"
#include "ui/lessons/lesson_editor.h"
#include "ui/lessons/lesson_frame.h"
#include "ui/widgets/question.h"

#include <QBoxLayout>

namespace hebb {

LessonsPage::LessonsPage(QWidget* parent) : QWidget(parent) {
    setObjectName("lessonsPage");
    (new QVBoxLayout(this))->setContentsMargins({});
}

bool LessonsPage::openLesson(const QString& nameOrPath) {
    if (m_frame != nullptr)
        return m_frame->files().openLesson(nameOrPath);
    m_frame = new LessonFrame(this);
    layout()->addWidget(m_frame);
    connect(&m_frame->files(), &FilesMenu::datasetSent, this, &LessonsPage::datasetSent);
    const bool opened = m_frame->files().openLesson(nameOrPath);
    if (!opened)
        m_frame->files().openLesson(QString::fromStdString(bundledLessons().front()));
    m_frame->show();
    return opened;
}

void LessonsPage::exportFigures() {
    if (m_frame != nullptr)
        m_frame->files().exportFigures();
}

bool LessonsPage::hasUnsavedWork() const {
    return m_frame != nullptr && (m_frame->player().hasUnsavedPainting() || m_frame->hasUnsavedEdits());
}

void LessonsPage::whenWorkIsSafe(const std::function<void()>& then) {
    if (!hasUnsavedWork())
        return then();
    if (m_frame->hasUnsavedEdits())
        return m_frame->editor().whenClosed([this, then] { whenWorkIsSafe(then); });
    ask(window(), "unsavedPainting", tr("Unsaved points"),
        tr("Points that you painted or moved in a lesson are no part of the project. That lesson's Files menu saves "
           "them."),
        {{"discard", tr("&Discard"), then}, {"cancel", tr("Cancel")}});
}

void LessonsPage::showEvent(QShowEvent* /*event*/) {
    if (m_frame == nullptr)
        openLesson(QString::fromStdString(bundledLessons().front()));
}

} // namespace hebb
