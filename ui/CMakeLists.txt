file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(hebbench_ui STATIC ${sources})
set_target_properties(hebbench_ui PROPERTIES AUTOMOC ON)
target_link_libraries(hebbench_ui PUBLIC hebbench_core Qt6::Widgets Qt6::Svg)
