#include "app/console.h"

#include "core/base/error.h"
#include "core/base/option.h"
#include "core/io/files/atomic_file.h"
#include "core/io/store/package.h"

#include <QApplication>
#include <QJsonDocument>

#include <array>
#include <clocale>
#include <cmath>
#include <iostream>
#include <set>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace hebb {
namespace {

constexpr std::string_view clearLine = "\r\x1b[K";

std::set<std::string, std::less<>>& flagNames() {
    static std::set<std::string, std::less<>> names;
    return names;
}

} // namespace

ProgressBar::ProgressBar() {
    if (isatty(fileno(stderr)) != 0)
        m_control.onProgress = [this](std::string_view stage, double fraction) { draw(stage, fraction); };
}

ProgressBar::~ProgressBar() {
    if (m_drawnAt > 0)
        std::cerr << clearLine;
}

void ProgressBar::draw(std::string_view stage, double fraction) {
    constexpr int width = 24;
    const std::scoped_lock lock(m_mutex);
    const double now = m_watch.seconds();
    if (now < m_drawnAt + 0.1)
        return;
    m_drawnAt = now;
    const int filled = std::clamp(int(fraction * width), 0, width);
    std::cerr << concat(
        clearLine, "[", std::string(filled, '#'), std::string(width - filled, '.'), "] ", int(100 * fraction), "% ",
        stage, now > 2 && fraction > 0.02 ? concat(", about ", std::lround(now / fraction - now), " s left") : "");
}

void addFlagName(const std::string& name) {
    flagNames().insert(name);
}

void printResult(std::string_view text) {
    const std::string worded = withOptionsWorded(text, [](std::string_view option, std::string_view value) {
        return flagNames().contains(option) ? withFlags(mention(option, value)) : mention(option, value);
    });
    if (!(std::cout << worded << '\n' << std::flush))
        throw InputError("Cannot write to standard output.");
}

void printMessage(std::string_view text) {
    std::cerr << withFlags(text) << '\n';
}

void printJson(const QJsonObject& object) {
    printResult(QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString());
}

void startHeadlessGraphics() {
    static int count = 1;
    static std::array<char, 9> name{"hebbench"};
    static std::array<char*, 2> arguments{name.data(), nullptr};
    if (qGuiApp != nullptr)
        return;
#ifndef Q_OS_WIN // There the offscreen platform finds no fonts, and the usual one needs no display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
#endif
    new QApplication(count, arguments.data()); // Lives until the program ends.
    std::setlocale(LC_NUMERIC, "C");
}

void checkOutputs(const std::vector<Output>& outputs) {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        const auto& [flag, path, kind] = *output;
        if (path.empty())
            continue;
        if (isInput(path) && (kind.empty() || !holdsPackage(path, kind)))
            throw UsageError(concat(path, " is one of this command's inputs; give ", mention(flag), " another name."));
        requireWritable(path);
        for (auto earlier = outputs.begin(); earlier != output; ++earlier)
            if (!earlier->path.empty() && areSameOutput(earlier->path, path))
                throw UsageError(concat(mention(earlier->flag), " and ", mention(flag), " would both write ", path,
                                        "; give one of them another name."));
    }
}

} // namespace hebb
