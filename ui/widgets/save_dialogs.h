#pragma once

#include "core/base/control.h"

#include <QStringList>

#include <functional>

class QWidget;

// None of these blocks: each opens a dialog and returns.
namespace hebb {

/// Each filter ends as "(*.svg)" does, and the chosen one gives its suffix to a name that has none.
void askForSavePath(QWidget* parent, const QString& title, const QString& stem, const QStringList& filters,
                    const std::function<void(const QString& path)>& chosen);

void showExportError(QWidget* parent, const QString& message);

/// Runs `write`, which must own its inputs, on another thread, with progress and a way to stop.
void exportInBackground(QWidget* parent, const QString& title, const QString& activity,
                        const std::function<void(const Control&)>& write);

} // namespace hebb
