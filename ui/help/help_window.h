#pragma once

#include "ui/help/manual.h"

#include <QWidget>

class QListWidget;

namespace hebb {

class ManualView;

/// The manual in a window of its own: its contents or a search's findings, beside a page.
class HelpWindow : public QWidget {
    Q_OBJECT
public:
    HelpWindow();

    /// Comes to the front on a page such as "docs/data.md".
    void showPage(const QString& path);

private:
    void search(const QString& text);
    void selectPlace(const QUrl& source);

    QListWidget* m_list;
    ManualView* m_view;
    std::vector<ManualPlace> m_places; ///< The list's rows.
};

} // namespace hebb
