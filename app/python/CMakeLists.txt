# Builds the package into python/hebbench in the build folder.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/hebbench)
Python_add_library(hebbench_python MODULE WITH_SOABI input.cpp module.cpp)
set_target_properties(hebbench_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
    CXX_VISIBILITY_PRESET hidden)
target_link_libraries(hebbench_python PRIVATE hebbench_io Hebbench::numerics pybind11::headers)
# Other modules in the process may hold other releases of Eigen.
target_link_options(hebbench_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

file(GLOB sources CONFIGURE_DEPENDS hebbench/*.py hebbench/*.pyi hebbench/py.typed)
add_custom_command(OUTPUT ${package}/_parameters.py DEPENDS hebbench_python write_parameters.py ${sources} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
    COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/write_parameters.py ${package})
add_custom_target(python ALL DEPENDS ${package}/_parameters.py)
