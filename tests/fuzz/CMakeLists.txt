# The libFuzzer program for the readers. It needs Clang; tests/fuzz/run builds and runs it.
foreach(target hebbench_core hebbench_io)
    target_compile_definitions(${target} PUBLIC _GLIBCXX_ASSERTIONS)
    target_compile_options(${target} PUBLIC -O1 -gline-tables-only -UNDEBUG
        -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
endforeach()

add_executable(write_seeds write_seeds.cpp)
target_compile_definitions(write_seeds PRIVATE SAVED_MODELS="${PROJECT_SOURCE_DIR}/tests/core/io/saved")
target_link_libraries(write_seeds PRIVATE hebbench_io Hebbench::formats)
add_executable(fuzz_reader fuzz_reader.cpp)
target_link_libraries(fuzz_reader PRIVATE hebbench_io Hebbench::formats -fsanitize=fuzzer)
