# The libFuzzer program for the readers. It needs Clang; tests/fuzz/run builds and runs it.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FuzzLibraries REQUIRED IMPORTED_TARGET libarchive libdeflate matio openblas)
pkg_check_modules(FuzzKernels REQUIRED IMPORTED_TARGET lapacke libhwy libhwy-contrib)

set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB sources CONFIGURE_DEPENDS ${core}/io/arrays/*.cpp ${core}/io/files/*.cpp ${core}/io/images/*.cpp
    ${core}/io/tables/*.cpp)
foreach(name base/control base/memory base/option base/text data/dataset data/duplicates io/formats io/names
        io/read_options io/value_collector math/parallel)
    list(APPEND sources ${core}/${name}.cpp)
endforeach()

# The model reader, and what it takes to predict with what was read.
foreach(name io/atomic_file io/model_file io/own_files
        io/models/model_arrays io/models/schema_json data/preprocessor data/row_source
        layers/convolution layers/convolution_kernel layers/layer layers/patches math/activation math/decompositions
        math/blas_setup math/kernels math/products math/random math/rounded_products model/model
        model/model_options model/recipe
        readout/readout)
    list(APPEND sources ${core}/${name}.cpp)
endforeach()

add_library(fuzzed_readers STATIC ${sources})
target_include_directories(fuzzed_readers PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(fuzzed_readers PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(fuzzed_readers PUBLIC -O1 -gline-tables-only -UNDEBUG -fsanitize=fuzzer-no-link,address,undefined
    -fno-sanitize-recover=all)
target_link_options(fuzzed_readers PUBLIC -fsanitize=address,undefined)
target_link_libraries(fuzzed_readers PUBLIC Eigen3::Eigen FastFloat::fast_float PkgConfig::FuzzLibraries Qt6::Gui)

target_link_libraries(fuzzed_readers PRIVATE PkgConfig::FuzzKernels)
set_source_files_properties(${core}/io/files/package.cpp PROPERTIES COMPILE_DEFINITIONS HEBBENCH_VERSION="${PROJECT_VERSION}")

add_executable(write_seeds write_seeds.cpp)
target_compile_definitions(write_seeds PRIVATE SAVED_MODELS="${PROJECT_SOURCE_DIR}/tests/core/io/saved")
target_link_libraries(write_seeds PRIVATE fuzzed_readers)
add_executable(fuzz_reader fuzz_reader.cpp)
target_link_libraries(fuzz_reader PRIVATE fuzzed_readers -fsanitize=fuzzer)
