cmake_minimum_required(VERSION 3.22)
project(Hebbench VERSION 0.2.0 DESCRIPTION "Workbench for extreme learning machines" LANGUAGES C CXX)
include(GNUInstallDirs)

option(HEBBENCH_TESTS "Build the tests" ON)
option(HEBBENCH_FUZZ "Build the fuzzers, which need Clang" OFF)
option(HEBBENCH_WERROR "Treat compiler warnings as errors" $ENV{CI})
set(HEBBENCH_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(WIN32)
    add_compile_definitions(NOMINMAX)
endif()
if(MSVC)
    add_compile_options(/utf-8 /bigobj /Zc:preprocessor)
else()
    # The hot loops are in OpenBLAS and Highway, so -O3 would only slow the build.
    string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
    add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-sign-compare)
    if(HEBBENCH_WERROR)
        add_compile_options(-Werror)
    endif()
endif()
if(HEBBENCH_SANITIZE)
    set(sanitizerFlag -fsanitize=${HEBBENCH_SANITIZE})
    add_compile_options(${sanitizerFlag} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(${sanitizerFlag})
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Svg Charts)
include(core/dependencies.cmake)
# The moc of Qt 6.4 cannot parse libstdc++'s <concepts>, so it is told that it has read it already.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

# Parsing these once halves the time of a build.
set(commonHeaders <Eigen/Core> <functional> <map> <memory> <mutex> <numeric> <optional> <ranges> <set> <span>
    <stop_token> <variant>)
set(fileHeaders ${commonHeaders} <QDir> <QImage> <QJsonArray> <QJsonDocument> <QJsonObject> <QRegularExpression>)
set(widgetHeaders ${fileHeaders} <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QFormLayout> <QLabel> <QMenu>
    <QPainter> <QPainterPath> <QPushButton> <QTimer> <QUndoStack>)

# The window shows these as its help, and they are installed for reading elsewhere.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS docs/*)
file(GLOB frontMatter README.md CHANGELOG.md LICENSE resources/samples/README.md)
list(APPEND manual ${frontMatter})

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(resources/cmake/install.cmake)
include(resources/cmake/package.cmake)
if(HEBBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(HEBBENCH_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
