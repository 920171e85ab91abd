#include "core/base/error.h"
#include "core/base/memory.h"

// In place of core/base/memory.cpp: on a machine this small, an allocation that no limit guards shows as a finding.
namespace hebb {

double memoryLimit() {
    return 32e6;
}

void requireMemory(double bytes, std::string_view what) {
    if (!(bytes <= memoryLimit()))
        throw InputError(std::string(what));
}

} // namespace hebb
