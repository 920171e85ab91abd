file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(hebbench_ui STATIC ${sources})
# Without the explicit dependency, moc overlooks a header that the glob has just found.
set_target_properties(hebbench_ui PROPERTIES AUTOMOC ON AUTOGEN_TARGET_DEPENDS "${sources}")
target_link_libraries(hebbench_ui PUBLIC hebbench_io Qt6::Widgets Qt6::Svg PRIVATE Qt6::Charts)
target_precompile_headers(hebbench_ui PRIVATE ${widgetHeaders})
compile_by_folder(hebbench_ui)

find_package(GIF 5 REQUIRED)
pkg_check_modules(ImageQuant REQUIRED IMPORTED_TARGET imagequant)
target_link_libraries(hebbench_ui PRIVATE GIF::GIF PkgConfig::ImageQuant)

qt6_add_resources(lessons ${PROJECT_SOURCE_DIR}/resources/lessons/lessons.qrc)
target_sources(hebbench_ui PRIVATE ${lessons})
qt6_add_resources(hebbench_ui manual PREFIX manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
qt6_add_resources(hebbench_ui icon PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources/desktop
    FILES ${PROJECT_SOURCE_DIR}/resources/desktop/hebbench.svg)
