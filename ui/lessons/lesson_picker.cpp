#include "ui/lessons/lesson_picker.h"

#include "ui/lessons/catalogue.h"
#include "ui/theme/parts.h"

#include <QAbstractItemView>
#include <QDateTime>
#include <QDir>
#include <QJsonDocument>
#include <QSettings>
#include <QStandardPaths>

#include <algorithm>

namespace hebb {
namespace {

constexpr auto ownKey = "lessons/own"; ///< Titles by path.

QString titleOfDraft(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll())["title"].toString() : QString();
}

} // namespace

QString draftsFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/lesson-drafts";
}

LessonPicker::LessonPicker() {
    for (const std::string& name : bundledLessons()) {
        const LessonFile lesson = loadLesson(name);
        addItem(QString::fromStdString(concat(count() + 1, ". ", lesson.title)), QString::fromStdString(name));
        setItemData(count() - 1, plainToolTip(QString::fromStdString(lesson.summary)), Qt::ToolTipRole);
    }
    setObjectName("lessonPicker");
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(21);
    setMaxVisibleItems(25);
    setAccessibleName(tr("Lesson"));
    setToolTip(tr("Choose a lesson (L)"));
    connect(this, &QComboBox::activated, this, [this](int index) {
        const QString source = itemData(index).toString();
        setCurrentIndex(findData(m_shown)); // Until the other one has opened.
        emit(source.startsWith(draftsFolder()) ? draftChosen(source) : chosen(source));
    });
    fill();
}

void LessonPicker::showOpened(const QString& nameOrPath, const QString& title) {
    m_shown = nameOrPath;
    if (std::ranges::count(bundledLessons(), nameOrPath.toStdString()) == 0) {
        const QFileInfo file(nameOrPath);
        m_shown = file.absoluteFilePath();
        QVariantMap own = QSettings().value(ownKey).toMap();
        own[m_shown] = title.trimmed().isEmpty() ? file.fileName() : title.simplified();
        QSettings().setValue(ownKey, own);
    }
    setPlaceholderText(title.simplified().left(minimumContentsLength()));
    fill();
}

bool LessonPicker::showsOwn() const {
    return QSettings().value(ownKey).toMap().contains(m_shown);
}

void LessonPicker::forgetShown() {
    QVariantMap own = QSettings().value(ownKey).toMap();
    own.remove(m_shown);
    QSettings().setValue(ownKey, own);
    fill();
}

void LessonPicker::fill() {
    const int bundled = int(bundledLessons().size());
    model()->removeRows(bundled, count() - bundled);
    const auto add = [&](const QString& text, const QString& path) {
        if (count() == bundled)
            insertSeparator(bundled);
        addItem(text, path);
        setItemData(count() - 1, plainToolTip(path), Qt::ToolTipRole);
    };
    const QVariantMap own = QSettings().value(ownKey).toMap();
    const QVariantList titles = own.values();
    for (const auto& [path, title] : own.asKeyValueRange())
        if (const QFileInfo file(path); file.exists())
            add(titles.count(title) > 1 ? QString("%1 (%2)").arg(title.toString(), file.fileName()) : title.toString(),
                path);
    for (const QFileInfo& draft : QDir(draftsFolder()).entryInfoList({"*.hblesson"}, QDir::Files, QDir::Time))
        add(tr("Draft: %1 (%2)").arg(titleOfDraft(draft.filePath()), draft.lastModified().toString("d MMM, hh:mm")),
            draft.filePath());
    view()->setMinimumWidth(std::min(500, view()->sizeHintForColumn(0) + 24));
    setCurrentIndex(findData(m_shown));
}

} // namespace hebb
