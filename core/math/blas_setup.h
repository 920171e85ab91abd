#pragma once

// OpenBLAS is set up as the program is loaded, before main. It is kept on the calling thread, so that it never competes
// with the pool, and off the slow kernel that older releases take on a processor that they do not know.
namespace hebb {

/// OpenBLAS maps a buffer for each thread that is inside it, and retries for ever if it cannot. So under a limit on the
/// address space the buffers are mapped now, and this returns for how many of the threads there is room beside the
/// work. Throws InputError if there is none for one.
[[nodiscard]] int reserveBlasBuffers(int threads);

} // namespace hebb
