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

/// Results go to standard output, and messages to standard error. Each adds the line's end, and words the options that
/// it mentions as flags. In a result, which may hold a user's text, only the names given to addFlagName count.
void addFlagName(const std::string& name);
void printResult(std::string_view text);
void printMessage(std::string_view text);
void printJson(const QJsonObject& object);

/// Starts the application object that fonts and painting need, without a display.
void startHeadlessGraphics();

/// A file that a command is to write.
struct Output {
    std::string flag;
    std::string path; ///< Empty: none.
    std::string kind; ///< "model" or "project": it may replace an input of that kind.
};

/// Throws now, and not after long work, if an output cannot be written, is another's too, or would replace a file
/// that has been read so far.
void checkOutputs(const std::vector<Output>& outputs);

} // namespace hebb
