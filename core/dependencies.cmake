# What the core links. It is a static library, so find_package(Hebbench) reads this file too.
find_package(Qt6 6.4 REQUIRED COMPONENTS Gui)
find_package(Eigen3 REQUIRED NO_MODULE) # 3.4 or 5: no range of versions is accepted by both.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HebbenchKernels REQUIRED IMPORTED_TARGET openblas libhwy libhwy-contrib muparser)
pkg_check_modules(HebbenchFiles REQUIRED IMPORTED_TARGET libarchive libdeflate zlib libpng libtiff-4)
pkg_check_modules(HebbenchLapacke QUIET IMPORTED_TARGET lapacke) # Outside Debian it is part of OpenBLAS.
find_library(MATIO_LIBRARY matio REQUIRED) # conda-forge's matio.pc needs an hdf5.pc that it lacks.
find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(HDF5_LIBRARY NAMES hdf5_serial hdf5 REQUIRED)
find_path(HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(SVM_LIBRARY svm REQUIRED)
find_path(SVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm REQUIRED)
find_library(XGBOOST_LIBRARY xgboost REQUIRED) # Its CMake package would bring OpenMP's compiler flags with it.
find_package(ONNX REQUIRED)
if(NOT TARGET protobuf::libprotobuf)
    find_package(Protobuf REQUIRED)
endif()

if(NOT TARGET Hebbench::numerics)
    add_library(Hebbench::numerics INTERFACE IMPORTED)
    target_include_directories(Hebbench::numerics INTERFACE ${SVM_INCLUDE_DIR})
    target_link_libraries(Hebbench::numerics INTERFACE ${SVM_LIBRARY} ${XGBOOST_LIBRARY}
        PkgConfig::HebbenchKernels $<TARGET_NAME_IF_EXISTS:PkgConfig::HebbenchLapacke>)
    add_library(Hebbench::formats INTERFACE IMPORTED)
    target_include_directories(Hebbench::formats INTERFACE ${MATIO_INCLUDE_DIR} ${HDF5_INCLUDE_DIR})
    # ONNX's message types alone, under their old or new name: its operator library would slow every start.
    target_link_libraries(Hebbench::formats INTERFACE PkgConfig::HebbenchFiles ${MATIO_LIBRARY} ${HDF5_LIBRARY}
        $<TARGET_NAME_IF_EXISTS:onnx_proto> $<TARGET_NAME_IF_EXISTS:ONNX::onnx_proto> protobuf::libprotobuf)
endif()
