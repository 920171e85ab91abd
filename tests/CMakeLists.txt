find_package(Qt6 REQUIRED COMPONENTS Test)

# Each test_NAME.cpp is a QtTest program. Those under core/ link the core alone.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.cpp)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
    if(source MATCHES "^core/")
        target_link_libraries(${name} PRIVATE hebbench_core Qt6::Test)
    else()
        target_link_libraries(${name} PRIVATE hebbench_ui Qt6::Test)
    endif()
    if(source MATCHES "^app/")
        add_dependencies(${name} hebbench)
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
        ENVIRONMENT "QT_QPA_PLATFORM=offscreen;HEBBENCH_PROGRAM=$<TARGET_FILE:hebbench>")
endforeach()

add_executable(bench_lessons EXCLUDE_FROM_ALL bench/bench_lessons.cpp)
target_link_libraries(bench_lessons PRIVATE hebbench_ui Qt6::Test)

find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
target_link_libraries(test_model_files PRIVATE onnx)

# Never built: it tells clang-tidy and editors how the fuzzer's sources compile.
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL fuzz/fuzz_reader.cpp fuzz/small_memory.cpp fuzz/write_seeds.cpp)
target_compile_definitions(fuzz_sources PRIVATE SAVED_MODELS="")
target_link_libraries(fuzz_sources PRIVATE hebbench_core)
