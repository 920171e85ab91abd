find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hebbench ${sources})
set_target_properties(hebbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(hebbench PRIVATE hebbench_ui CLI11::CLI11)
target_precompile_headers(hebbench PRIVATE ${commonHeaders} <QJsonObject> <QImage>)
