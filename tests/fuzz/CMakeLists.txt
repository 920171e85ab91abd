# The libFuzzer program for the readers. It needs Clang; tests/fuzz/run builds and runs it.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FuzzLibraries REQUIRED IMPORTED_TARGET libarchive libdeflate matio openblas)

set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB sources CONFIGURE_DEPENDS ${core}/io/arrays/*.cpp ${core}/io/files/*.cpp ${core}/io/images/*.cpp
    ${core}/io/tables/*.cpp)
foreach(name base/control base/option base/text data/dataset data/duplicates io/formats io/names io/read_options
        math/parallel)
    list(APPEND sources ${core}/${name}.cpp)
endforeach()

add_library(fuzzed_readers STATIC ${sources} small_memory.cpp)
target_include_directories(fuzzed_readers PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(fuzzed_readers PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(fuzzed_readers PUBLIC -O1 -gline-tables-only -UNDEBUG -fsanitize=fuzzer-no-link,address,undefined
    -fno-sanitize-recover=all)
target_link_options(fuzzed_readers PUBLIC -fsanitize=address,undefined)
target_link_libraries(fuzzed_readers PUBLIC Eigen3::Eigen FastFloat::fast_float PkgConfig::FuzzLibraries Qt6::Gui)

add_executable(write_seeds write_seeds.cpp)
target_link_libraries(write_seeds PRIVATE fuzzed_readers)
add_executable(fuzz_reader fuzz_reader.cpp)
target_link_libraries(fuzz_reader PRIVATE fuzzed_readers -fsanitize=fuzzer)
