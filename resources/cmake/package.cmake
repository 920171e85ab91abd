# A Debian package for each component of install.cmake.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Hebbench project <nobody@hebbench.invalid>" CACHE STRING "The packages' maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_documents.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME hebbench)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
"Shows Hebbian learning, intrinsic plasticity and pruning live on your own
tables or images, compares methods on the same folds, and exports figures,
reports and models. It has a window, a command line and interactive lessons.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# What the linker cannot tell: the OpenBLAS that many threads may call, the charts' typeface, and TIFF and WebP.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libopenblas0-pthread, fonts-dejavu-core, qt6-image-formats-plugins")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "ffmpeg")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "fonts-inter, qt6-wayland, shared-mime-info, hicolor-icon-theme")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libhebbench-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
"This package holds Hebbench's core as a static C++20 library, with its headers
and CMake files: data readers, training, prediction, pruning and studies.")
file(STRINGS resources/packages.txt linked REGEX "^(pkgconf|qt6-base-dev|lib.*-dev)$")
list(FILTER linked EXCLUDE REGEX "boost|cli11|fast-float|gif") # Compiled in, or no part of the core.
list(JOIN linked ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS)

include(CPack)
