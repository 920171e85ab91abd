#include "core/base/memory.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <limits>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace hebb {
namespace {

std::atomic<double> askedCap = 0;
std::atomic<bool> streaming = false;

/// The lowest cap of this process's control groups, which containers and schedulers set. Other systems have none.
double controlGroupCap() {
    double least = std::numeric_limits<double>::infinity();
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool unified = line.starts_with("0::");
        if (!unified && line.find(":memory:") == std::string::npos)
            continue;
        const std::filesystem::path top = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        std::filesystem::path folder;
        for (const auto& part : std::filesystem::path(line.substr(line.find('/')))) {
            folder = folder.empty() ? top : folder / part;
            if (double cap = 0; std::ifstream(folder / (unified ? "memory.max" : "memory.limit_in_bytes")) >> cap)
                least = std::min(least, cap);
        }
    }
    return least;
}

double systemLimit() {
#ifdef _WIN32
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return double(status.ullTotalPhys);
#else
    double bytes = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGE_SIZE));
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
        if (rlimit cap{}; getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
            bytes = std::min(bytes, double(cap.rlim_cur));
    return bytes;
#endif
}

} // namespace

double memoryLimit() {
    static const double groupCap = controlGroupCap();
    const double limit = std::min(systemLimit(), groupCap);
    return askedCap > 0 ? std::min(limit, askedCap.load()) : limit;
}

void setMemoryCap(double bytes) {
    askedCap = bytes;
}

void requireMemory(double bytes, std::string_view what) {
    if (const double limit = memoryLimit(); !(bytes <= limit))
        throw InputError(
            concat(what, " would need ", byteCount(bytes), " of memory, but there is ", byteCount(limit), "."));
}

void allowStreaming(bool allowed) {
    streaming = allowed;
}

bool shouldStream(double bytes) {
    return streaming && bytes > memoryLimit() / 4;
}

} // namespace hebb
