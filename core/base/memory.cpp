#include "core/base/memory.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace hebb {

double memoryLimit() {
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

void requireMemory(double bytes, std::string_view what) {
    if (const double limit = memoryLimit(); !(bytes <= limit))
        throw InputError(
            concat(what, " would need ", byteCount(bytes), " of memory, but there is ", byteCount(limit), "."));
}

} // namespace hebb
