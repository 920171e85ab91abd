find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET openblas lapacke)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy libhwy-contrib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hebbench_core STATIC ${sources})
target_include_directories(hebbench_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(hebbench_core PUBLIC EIGEN_DONT_PARALLELIZE HEBBENCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(hebbench_core PUBLIC Eigen3::Eigen Threads::Threads PRIVATE PkgConfig::OpenBLAS PkgConfig::Highway)
target_precompile_headers(hebbench_core PRIVATE ${commonHeaders})

# Files: the only part of the core that uses Qt.
target_link_libraries(hebbench_core PUBLIC Qt6::Gui)
find_package(FastFloat REQUIRED)
pkg_check_modules(FileFormats REQUIRED IMPORTED_TARGET libarchive libdeflate matio)
qt6_add_resources(samples ${PROJECT_SOURCE_DIR}/resources/samples/samples.qrc OPTIONS --no-compress)
qt6_add_resources(studies ${PROJECT_SOURCE_DIR}/resources/studies/studies.qrc)
target_sources(hebbench_core PRIVATE ${samples} ${studies})
target_link_libraries(hebbench_core PRIVATE FastFloat::fast_float PkgConfig::FileFormats)

# ONNX's message types alone: its operator library would slow every start of the program.
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
target_link_libraries(hebbench_core PRIVATE onnx_proto)
