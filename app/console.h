#pragma once

#include "core/base/control.h"
#include "core/base/stopwatch.h"

#include <QJsonObject>

#include <mutex>

namespace hebb {

/// A bar on standard error, if that is a terminal, for as long as this lives.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    [[nodiscard]] const Control& control() const { return m_control; }

private:
    void draw(std::string_view stage, double fraction);

    Control m_control;
    std::mutex m_mutex;
    Stopwatch m_watch;
    double m_drawnAt = 0;
};

/// Results go to standard output, and messages to standard error. Each adds the line's end.
void printResult(std::string_view text);
void printMessage(std::string_view text);
void printJson(const QJsonObject& object);

/// Starts the application object that fonts and painting need, without a display.
void startHeadlessGraphics();

/// Throws InputError now if the path's folder is missing or read-only, and not after long work.
void requireWritable(const std::string& path);

} // namespace hebb
