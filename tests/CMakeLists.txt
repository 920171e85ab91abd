find_package(Qt6 REQUIRED COMPONENTS Test)

# No test sees the user's own settings, recovery files or cache.
set(home ${CMAKE_CURRENT_BINARY_DIR}/home)
set(environment QT_QPA_PLATFORM=offscreen HEBBENCH_PROGRAM=${PROJECT_BINARY_DIR}/hebbench${CMAKE_EXECUTABLE_SUFFIX}
    XDG_CONFIG_HOME=${home}/config XDG_DATA_HOME=${home}/data XDG_CACHE_HOME=${home}/cache)

if(NOT HEBBENCH_SANITIZE)
    set(quickToBuild $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
endif()

# Each test_NAME.cpp is a QtTest program. Those under core/ link no widgets. Each kind shares its precompiled
# headers.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.cpp)
if(NOT HEBBENCH_PROGRAM)
    list(FILTER sources INCLUDE REGEX "^core/")
endif()
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    if(source MATCHES "^core/")
        set(library hebbench_io)
        set(headers ${fileHeaders})
    else()
        set(library hebbench_ui)
        set(headers ${widgetHeaders})
    endif()
    target_link_libraries(${name} PRIVATE ${library} Qt6::Test)
    if(NOT TARGET ${library}_test_headers)
        add_library(${library}_test_headers OBJECT support/headers.cpp)
        target_link_libraries(${library}_test_headers PRIVATE ${library} Qt6::Test)
        target_precompile_headers(${library}_test_headers PRIVATE ${headers} <QTest>)
        target_compile_options(${library}_test_headers PRIVATE ${quickToBuild})
    endif()
    target_precompile_headers(${name} REUSE_FROM ${library}_test_headers)
    target_compile_options(${name} PRIVATE ${quickToBuild})
    if(source MATCHES "^app/")
        add_dependencies(${name} hebbench)
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()

target_link_libraries(test_read_sources PRIVATE Hebbench::formats)
target_link_libraries(test_read_formats PRIVATE Hebbench::formats)
target_link_libraries(test_model_files PRIVATE
    $<TARGET_NAME_IF_EXISTS:onnx> $<TARGET_NAME_IF_EXISTS:ONNX::onnx> Hebbench::formats)

if(NOT HEBBENCH_PROGRAM)
    return()
endif()

foreach(name bench_lessons bench_library bench_window)
    add_executable(${name} EXCLUDE_FROM_ALL bench/${name}.cpp)
    target_link_libraries(${name} PRIVATE hebbench_ui Qt6::Test)
endforeach()
target_sources(bench_library PRIVATE bench/plain_sanger.cpp)
set_source_files_properties(bench/plain_sanger.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CXX_COMPILER_ID:GNU,Clang>:-O3;-march=native;-mprefer-vector-width=512;-ffast-math>")

# The job runner's test with no more than it needs, since the thread sanitizer takes a build of its own.
add_executable(job_runner_alone EXCLUDE_FROM_ALL ui/document/test_job_runner.cpp ../ui/document/job_runner.cpp)
set_target_properties(job_runner_alone PROPERTIES AUTOMOC ON EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(job_runner_alone PRIVATE hebbench_core Qt6::Test)

add_test(NAME test_folders COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-folders)

add_test(NAME test_manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-manual)
set_tests_properties(test_manual PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")

add_test(NAME test_install_tree COMMAND ${CMAKE_COMMAND}
    -Dbuild=${PROJECT_BINARY_DIR} -Dwork=${CMAKE_CURRENT_BINARY_DIR}/installed -Dgenerator=${CMAKE_GENERATOR}
    -Dcompiler=${CMAKE_CXX_COMPILER} "-Ddependencies=${CMAKE_PREFIX_PATH}"
    -DexampleFlags=${sanitizerFlag}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install/install_tree.cmake)

# Never built: it tells clang-tidy and editors how the fuzzer's sources and the example compile.
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL fuzz/fuzz_reader.cpp fuzz/write_seeds.cpp
    ../docs/example/example.cpp)
target_compile_definitions(fuzz_sources PRIVATE SAVED_MODELS="")
target_link_libraries(fuzz_sources PRIVATE hebbench_io Hebbench::formats)
