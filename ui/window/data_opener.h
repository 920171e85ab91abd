#pragma once

#include "core/data/read_options.h"

#include <QObject>

class QAction;
class QMenu;

namespace hebb {

class Document;

/// The ways to data: files, folders, samples and recent ones, through the import dialog where there is anything to
/// check.
class DataOpener : public QObject {
    Q_OBJECT
public:
    DataOpener(Document& document, QWidget* window);

    void addActionsTo(QMenu& menu);
    /// Imports the data that is open again, to be read in another way.
    [[nodiscard]] QAction& rereadAction() { return *m_reread; }
    /// Shows how the source is read, for the user to correct and accept.
    void import(const std::string& source, const ReadOptions& options = {});

signals:
    void ownFileChosen(const QString& path); ///< A project, a model or a lesson.

private:
    void browse(bool folder);

    Document& m_document;
    QWidget* m_window;
    QAction* m_reread = nullptr;
    QList<QAction*> m_actions;
};

} // namespace hebb
