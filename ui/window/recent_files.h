#pragma once

#include <QString>

#include <functional>

class QMenu;

// Lists of recent paths, each kept in the user's settings under a key.
namespace hebb {

/// Passes over a path that does not exist.
void rememberRecent(const char* key, const QString& path);
/// That of the latest.
[[nodiscard]] QString recentFolder(const char* key);
void addRecentMenu(QMenu& parent, const QString& title, const char* key,
                   const std::function<void(const QString&)>& chosen);

} // namespace hebb
