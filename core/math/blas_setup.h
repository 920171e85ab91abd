#pragma once

namespace hebb {

/// Call it before any routine of BLAS. It keeps BLAS on the calling thread, so that it never competes with the pool,
/// and off the slow kernel that older OpenBLAS takes on a processor that it does not know.
void prepareBlas();

} // namespace hebb
