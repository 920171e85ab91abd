#pragma once

#include <QComboBox>

namespace hebb {

/// Where lessons that were edited but never saved are kept.
[[nodiscard]] QString draftsFolder();

/// The bundled lessons, then the user's own files, which stay for as long as they exist, and then any drafts.
class LessonPicker : public QComboBox {
    Q_OBJECT
public:
    LessonPicker();

    /// Shows a lesson as the open one, and remembers it if it is a file.
    void showOpened(const QString& nameOrPath, const QString& title);
    /// Whether the open lesson is one of the user's files.
    [[nodiscard]] bool showsOwn() const;
    /// Takes it off the list, and leaves its file alone.
    void forgetShown();
    /// The name or path of the open lesson.
    [[nodiscard]] const QString& shown() const { return m_shown; }
    void fill();

signals:
    void chosen(const QString& nameOrPath);
    void draftChosen(const QString& path);

private:
    QString m_shown;
};

} // namespace hebb
