#include "core/math/blas_setup.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/text.h"

#include <cblas.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>
#include <vector>

#ifdef __ELF__
// Only builds of OpenBLAS with several kernels have these.
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit(); // NOLINT(readability-identifier-naming)
extern "C" [[gnu::weak]] void gotoblas_dynamic_init(); // NOLINT(readability-identifier-naming)
// Not every build exports these.
extern "C" [[gnu::weak]] void* blas_memory_alloc(int); // NOLINT(readability-identifier-naming)
extern "C" [[gnu::weak]] void blas_memory_free(void*); // NOLINT(readability-identifier-naming)
#endif

namespace hebb {
namespace {

/// OpenBLAS's BUFFER_SIZE on x86-64, which is its largest, and a page.
constexpr double bufferBytes = (128 << 20) + 4096;
/// A thread also takes a stack of 8 MB, and glibc reserves 64 MB for its heap.
constexpr double threadBytes = bufferBytes + (72 << 20);

void leaveFallbackKernel() {
#ifdef __ELF__
    // The variable is the only way to name a kernel, and one that the user has set stands.
    if (gotoblas_dynamic_init != nullptr && std::string_view(openblas_get_corename()) == "Prescott" &&
        (hwy::SupportedTargets() & HWY_AVX2) != 0 && setenv("OPENBLAS_CORETYPE", "Haswell", 0) == 0) {
        gotoblas_dynamic_quit();
        gotoblas_dynamic_init();
    }
#endif
}

/// OpenBLAS keeps a buffer that is freed for the next call.
void mapBuffers([[maybe_unused]] int count) {
#ifdef __ELF__
    if (blas_memory_alloc == nullptr)
        return;
    std::vector<void*> buffers(count);
    std::ranges::generate(buffers, [] { return blas_memory_alloc(0); });
    std::ranges::for_each(buffers, blas_memory_free);
#endif
}

// The pool refers to this file, so every program that computes links it.
[[maybe_unused]] const bool setUp = (leaveFallbackKernel(), openblas_set_num_threads(1), true);

} // namespace

int reserveBlasBuffers(int threads) {
    static int mapped = 0; // The pool calls this under its lock.
    const double room = addressSpaceLeft();
    if (std::isinf(room) || threads <= mapped)
        return threads;
    if (mapped == 0 && room < bufferBytes)
        throw InputError(concat("The limit on memory leaves ", byteCount(room), ", and the linear algebra alone needs ",
                                byteCount(bufferBytes), "."));
    // The threads get at most a third of the room, and the data and the model the rest.
    mapped = int(
        std::clamp((room + mapped * bufferBytes) / 3 / threadBytes, std::max(1.0, double(mapped)), double(threads)));
    mapBuffers(mapped);
    return mapped;
}

} // namespace hebb
