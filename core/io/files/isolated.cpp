#include "core/io/files/isolated.h"

#include <QScopeGuard>

#ifndef _WIN32
#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>

#include <poll.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace hebb {

std::mutex& libraryMutex() {
    static std::mutex mutex;
    return mutex;
}

#ifdef _WIN32

void runIsolated(const File&, const std::function<void(const MessageSink&)>& work, const MessageSink& receive,
                 const Control&) {
    const std::scoped_lock lock(libraryMutex());
    work(receive);
}

#else

namespace {

constexpr char finished = '.';
constexpr char failed = '!';
constexpr std::size_t longestMessage = 1 << 20; // A longer one arrives in parts.

struct Header {
    std::uint32_t kind = 0;
    std::uint32_t size = 0;
};

[[noreturn]] void runChild(int pipe, const std::function<void(const MessageSink&)>& work) {
    // A crash is an answer, so it is neither handled, printed nor dumped.
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGPROF, SIGINT, SIGTERM})
        (void)std::signal(signal, SIG_DFL);
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    close(STDERR_FILENO);
    const auto restartWatchdog = [] {
        const itimerval patience{.it_value = {.tv_sec = 5}};
        setitimer(ITIMER_PROF, &patience, nullptr);
    };
    const auto writeAll = [pipe](std::string_view bytes) {
        while (!bytes.empty()) {
            const ssize_t count = ::write(pipe, bytes.data(), bytes.size());
            if (count < 0 && errno != EINTR)
                _exit(1);
            bytes.remove_prefix(std::max<ssize_t>(0, count));
        }
    };
    const auto send = [&](char kind, std::string_view bytes) {
        do {
            const std::string_view part = bytes.substr(0, longestMessage);
            const Header header{std::uint32_t(kind), std::uint32_t(part.size())};
            restartWatchdog();
            writeAll({reinterpret_cast<const char*>(&header), sizeof header});
            writeAll(part);
            bytes.remove_prefix(part.size());
        } while (!bytes.empty());
    };
    restartWatchdog();
    try {
        work(send);
        send(finished, {});
    } catch (const InputError& error) {
        send(failed, error.what());
    } catch (...) {
        _exit(1);
    }
    _exit(0);
}

/// False if the pipe ends first.
bool readAll(int pipe, char* bytes, std::size_t size, const Control& control) {
    while (size > 0) {
        control.poll();
        if (pollfd waiting{pipe, POLLIN, 0}; poll(&waiting, 1, 50) <= 0)
            continue;
        const ssize_t count = read(pipe, bytes, size);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        bytes += std::max<ssize_t>(0, count);
        size -= std::max<ssize_t>(0, count);
    }
    return true;
}

} // namespace

void runIsolated(const File& file, const std::function<void(const MessageSink&)>& work, const MessageSink& receive,
                 const Control& control) {
    std::array<int, 2> ends{};
    std::unique_lock lock(libraryMutex());
    if (pipe(ends.data()) != 0)
        file.fail("cannot be read, since too many files are open.");
    const pid_t child = fork();
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        runChild(ends[1], work);
    lock.unlock();
    const auto endChild = qScopeGuard([&] {
        close(ends[0]);
        if (child > 0 && kill(child, SIGKILL) == 0)
            waitpid(child, nullptr, 0);
    });
    if (child < 0)
        file.fail("cannot be read, since no process could be started to read it.");
    std::string bytes;
    for (Header header; readAll(ends[0], reinterpret_cast<char*>(&header), sizeof header, control);) {
        bytes.resize(std::min<std::size_t>(header.size, longestMessage));
        if (!readAll(ends[0], bytes.data(), bytes.size(), control))
            break;
        if (header.kind == finished)
            return;
        if (header.kind == failed)
            throw InputError(bytes);
        receive(char(header.kind), bytes);
    }
    file.fail("is damaged: the library that reads it crashed or did not finish.");
}

#endif

} // namespace hebb
