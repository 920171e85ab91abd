#pragma once

#include <QMap>
#include <QObject>
#include <QSet>

class QSplitter;
class QTabWidget;

namespace hebb {

/// Keeps a window's geometry, splitters and page from one start to the next.
class WindowLayout : public QObject {
    Q_OBJECT
public:
    /// The window is complete, and as it should be on a first start.
    WindowLayout(QWidget& window, QTabWidget& pages);

    /// Takes up the stored layout, and stores it whenever the window is hidden. Until then no settings are touched.
    void restore(bool withPage);
    /// Puts the splitters back as on a first start.
    void resetSplitters();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void store() const;

    QWidget& m_window;
    QTabWidget& m_pages;
    QMap<QString, QSplitter*> m_splitters;
    QMap<QString, QByteArray> m_firstStates;
    QSet<QString> m_moved; ///< Only these are stored, so the others follow the defaults of a later version.
};

} // namespace hebb
