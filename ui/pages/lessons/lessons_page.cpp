#include "ui/pages/lessons/lessons_page.h"

#include "ui/pages/lessons/catalogue.h"
#include "ui/pages/lessons/files_menu.h"
#include "ui/pages/lessons/lesson_frame.h"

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
        m_frame->files().openLesson(QString::fromStdString(lessonKinds().front().name));
    m_frame->show();
    return opened;
}

void LessonsPage::showEvent(QShowEvent* /*event*/) {
    if (m_frame == nullptr)
        openLesson(QString::fromStdString(lessonKinds().front().name));
}

} // namespace hebb
