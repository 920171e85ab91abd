#include "core/math/blas_setup.h"

#include <cblas.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

#ifdef __ELF__
// Only builds of OpenBLAS with several kernels have these.
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit(); // NOLINT(readability-identifier-naming)
extern "C" [[gnu::weak]] void gotoblas_dynamic_init(); // NOLINT(readability-identifier-naming)
#endif

namespace hebb {
namespace {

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

} // namespace

void prepareBlas() {
    [[maybe_unused]] static const bool once = (leaveFallbackKernel(), openblas_set_num_threads(1), true);
}

} // namespace hebb
