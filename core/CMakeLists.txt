find_package(FastFloat REQUIRED)

# The mathematics and the learning, with no Qt.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/* math/* data/* layers/* readout/* model/* explore/* study/*)
list(FILTER sources INCLUDE REGEX "\\.(cpp|h)$")
add_custom_command(OUTPUT version.cpp DEPENDS version.cmake ${sources} VERBATIM
    COMMAND ${CMAKE_COMMAND} -Doutput=version.cpp -Dversion=${PROJECT_VERSION} "-Dfiles=${sources}"
        "-Dbuild=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS} ${Eigen3_VERSION}"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake)
add_library(hebbench_core STATIC ${sources} version.cpp)
set_target_properties(hebbench_core PROPERTIES EXPORT_NAME learning)
target_include_directories(hebbench_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(hebbench_core PUBLIC cxx_std_20)
# Left to itself Eigen allocates by the compiler's flags, and a program built for AVX could not free our matrices.
target_compile_definitions(hebbench_core PUBLIC EIGEN_MAX_ALIGN_BYTES=64 EIGEN_DONT_PARALLELIZE)
target_link_libraries(hebbench_core
    PUBLIC Eigen3::Eigen Threads::Threads
    PRIVATE Hebbench::numerics $<BUILD_INTERFACE:FastFloat::fast_float>)
target_precompile_headers(hebbench_core PRIVATE ${commonHeaders})
compile_by_folder(hebbench_core)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    # The kernels keep vectors in arrays, which SVE's have no size for. They use NEON.
    target_compile_definitions(hebbench_core PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
# With this pass GCC copies every integer accumulator in each step of the inner loop.
set_source_files_properties(math/rounded_products.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-pre>)

# Files. It brings the learning with it, so it is the target that other programs know as Hebbench::core.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS io/*.cpp)
qt6_add_resources(sources ${PROJECT_SOURCE_DIR}/resources/samples/samples.qrc OPTIONS --no-compress)
qt6_add_resources(sources ${PROJECT_SOURCE_DIR}/resources/studies/studies.qrc)
add_library(hebbench_io STATIC ${sources})
set_target_properties(hebbench_io PROPERTIES EXPORT_NAME core)
target_link_libraries(hebbench_io
    PUBLIC hebbench_core Qt6::Gui
    PRIVATE Hebbench::formats $<BUILD_INTERFACE:FastFloat::fast_float>)
target_precompile_headers(hebbench_io PRIVATE ${fileHeaders})
compile_by_folder(hebbench_io)
