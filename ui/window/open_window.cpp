#include "ui/window/open_window.h"

#include "core/base/error.h"
#include "ui/document/document.h"
#include "ui/lessons/catalogue.h"
#include "ui/window/main_window.h"
#include "ui/window/project_actions.h"

#include <QApplication>
#include <QStandardPaths>

#include <array>
#include <clocale>

namespace hebb {

void openWindow(const std::string& source, const ReadOptions& read, const std::string& lesson) {
    if (!lesson.empty())
        (void)loadLesson(lesson); // A wrong name or file is reported here, where it was typed.
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    // Qt would abort.
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw InputError("There is no display to open the window on. The commands need none: see --help.");
#endif
    int count = 1;
    std::array<char, 9> name{"hebbench"};
    std::array<char*, 2> arguments{name.data(), nullptr};
    const QApplication application(count, arguments.data());
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("Hebbench");
    QApplication::setApplicationName("Hebbench");
    QApplication::setDesktopFileName("hebbench");

    Document document;
    MainWindow window(document);
    const Settings opening = Document::openingSettings();
    const std::string& first = source.empty() ? opening.source : source;
    window.rememberLayout(/*withPage=*/first == opening.source);
    const bool lessonFile = isLessonFile(first);
    if (lessonFile) // The other pages then have their usual sample.
        document.openData(opening.source);
    if (!window.openOwnFile(first))
        document.openData(first, read);
    if (!lesson.empty())
        window.showLesson(QString::fromStdString(lesson));
    window.show();
    window.projects().startAutosave(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) +
                                        "/recovery",
                                    lesson.empty() && !lessonFile);
    QApplication::exec();
}

} // namespace hebb
