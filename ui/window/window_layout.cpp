#include "ui/window/window_layout.h"

#include <QEvent>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

namespace hebb {
namespace {

constexpr int frameHeight = 40;
constexpr auto geometryKey = "window/geometry";
constexpr auto pageKey = "window/page";
constexpr auto splittersKey = "window/splitters";

/// The classes from a widget up to its window, which tell it from those on other pages.
QString ancestryOf(const QWidget* widget) {
    QString ancestry;
    for (; widget != nullptr; widget = widget->parentWidget())
        ancestry += QString(widget->metaObject()->className()).section("::", -1) + '.';
    return ancestry;
}

/// Some splitters turn with what they show, so the orientation is left alone.
bool restoreSizes(QSplitter& splitter, const QByteArray& state) {
    const Qt::Orientation orientation = splitter.orientation();
    const bool restored = splitter.restoreState(state);
    splitter.setOrientation(orientation);
    return restored;
}

} // namespace

WindowLayout::WindowLayout(QWidget& window, QTabWidget& pages) : QObject(&window), m_window(window), m_pages(pages) {
    QMap<QString, int> seen;
    for (QSplitter* splitter : window.findChildren<QSplitter*>()) {
        const QString ancestry = ancestryOf(splitter);
        const QString key = ancestry + QString::number(++seen[ancestry]);
        m_splitters[key] = splitter;
        m_firstStates[key] = splitter->saveState();
        connect(splitter, &QSplitter::splitterMoved, this, [this, key] { m_moved.insert(key); });
    }
}

void WindowLayout::restore(bool withPage) {
    const QSettings stored;
    const QSize room = m_window.screen()->availableSize();
    // On a projector there is no room for the usual size and a frame as well.
    if (!m_window.restoreGeometry(stored.value(geometryKey).toByteArray()) &&
        (room.width() < m_window.width() || room.height() < m_window.height() + frameHeight))
        m_window.setWindowState(Qt::WindowMaximized);
    const QVariantMap states = stored.value(splittersKey).toMap();
    for (const auto& [key, splitter] : m_splitters.asKeyValueRange())
        if (restoreSizes(*splitter, states[key].toByteArray()))
            m_moved.insert(key);
    if (withPage)
        m_pages.setCurrentIndex(stored.value(pageKey, m_pages.currentIndex()).toInt());
    m_window.installEventFilter(this);
}

void WindowLayout::resetSplitters() {
    for (const QString& key : std::exchange(m_moved, {}))
        restoreSizes(*m_splitters[key], m_firstStates[key]);
}

bool WindowLayout::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Hide)
        store();
    return false;
}

void WindowLayout::store() const {
    QVariantMap states;
    for (const QString& key : m_moved)
        states[key] = m_splitters[key]->saveState();
    QSettings stored;
    stored.setValue(geometryKey, m_window.saveGeometry());
    stored.setValue(splittersKey, states);
    stored.setValue(pageKey, m_pages.currentIndex());
}

} // namespace hebb
