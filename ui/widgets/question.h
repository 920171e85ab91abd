#pragma once

#include <QString>

#include <functional>
#include <vector>

class QWidget;

namespace hebb {

struct Answer {
    const char* name;
    QString text;
    std::function<void()> then; ///< The last answer does nothing, and Escape gives it.
};

/// Opens a message box and returns. A question of this name that is already open is not asked again.
void ask(QWidget* window, const char* name, const QString& title, const QString& question,
         const std::vector<Answer>& answers);

} // namespace hebb
