#include "core/base/memory.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <utility>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace hebb {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

thread_local double share = unlimited;
std::atomic<double> askedCap = 0;
std::atomic<bool> streaming = false;

/// The lowest cap of this process's control groups, which containers and schedulers set. Other systems have none.
double controlGroupCap() {
    double least = unlimited;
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

/// In bytes. Only Linux tells, and elsewhere they are 0.
struct Usage {
    double mapped = 0;
    double resident = 0;
    double data = 0;
};

struct Limits {
    double physical = 0;
    double mapped = unlimited;
    double data = unlimited;
};

#ifdef _WIN32
Usage usage() {
    return {};
}

Limits systemLimits() {
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return {double(status.ullTotalPhys)};
}
#else
Usage usage() {
    Usage pages;
    double other = 0;
    std::ifstream("/proc/self/statm") >> pages.mapped >> pages.resident >> other >> other >> other >> pages.data;
    const auto page = double(sysconf(_SC_PAGE_SIZE));
    return {pages.mapped * page, pages.resident * page, pages.data * page};
}

Limits systemLimits() {
    const auto limitOf = [](auto resource) {
        rlimit cap{};
        return getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY ? double(cap.rlim_cur) : unlimited;
    };
    return {double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGE_SIZE)), limitOf(RLIMIT_AS), limitOf(RLIMIT_DATA)};
}
#endif

} // namespace

double memoryLimit() {
    static const double groupCap = controlGroupCap();
    const Limits system = systemLimits();
    const double limit = std::min({system.physical, system.mapped, system.data, groupCap});
    return askedCap > 0 ? std::min(limit, askedCap.load()) : limit;
}

void setMemoryCap(double bytes) {
    askedCap = bytes;
}

double addressSpaceLeft() {
    const Limits limits = systemLimits();
    const Usage used = usage();
    return std::max(0.0, std::min(limits.mapped - used.mapped, limits.data - used.data));
}

double memoryLeft() {
    return std::clamp(memoryLimit() - usage().resident, 0.0, addressSpaceLeft());
}

MemoryShare::MemoryShare(double bytes) : m_before(std::exchange(share, bytes)) {}

MemoryShare::~MemoryShare() {
    share = m_before;
}

void requireMemory(double bytes, std::string_view what) {
    if (const double limit = memoryLimit(); !(bytes <= limit))
        throw InputError(
            concat(what, " would need ", byteCount(bytes), " of memory, but there is ", byteCount(limit), "."));
    if (bytes > share)
        throw ShareExceeded{bytes};
}

void preferLargePages([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = 2 << 20;
    if (void* first = const_cast<void*>(start); std::align(page, page, first, bytes) != nullptr)
        madvise(first, bytes / page * page, MADV_HUGEPAGE);
#endif
}

std::string reservedBytes(std::size_t count) {
    std::string bytes;
    bytes.reserve(count);
    preferLargePages(bytes.data(), count);
    return bytes;
}

void allowStreaming(bool allowed) {
    streaming = allowed;
}

bool shouldStream(double bytes) {
    return streaming && bytes > memoryLimit() / 4;
}

} // namespace hebb
