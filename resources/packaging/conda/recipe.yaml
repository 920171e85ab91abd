# The program and the Python package. CMAKE_EXTRA adds arguments for CMake.
package:
  name: hebbench
  version: 0.3.0

source:
  path: ../../..

build:
  script:
    env:
      CMAKE_EXTRA: ${{ env.get("CMAKE_EXTRA", default="") }}
    content:
      - cmake -G Ninja -B build $CMAKE_ARGS -DHEBBENCH_TESTS=OFF -DHEBBENCH_WERROR=OFF $CMAKE_EXTRA
      - cmake --build build --parallel $CPU_COUNT
      - cmake --install build --component program
      - HEBBENCH_BUILD=$PWD/build CMAKE_ARGS= $PYTHON -m pip install --no-deps --no-build-isolation app/python

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - pkg-config
  host:
    - cli11
    - eigen
    - fast_float
    - giflib
    - hdf5
    - libabseil
    - libarchive
    - libboost-headers
    - libdeflate
    - libgl-devel
    - libhwy
    - libimagequant
    - libmatio
    - libonnx
    - libpng
    - libprotobuf
    - libsvm
    - libtiff
    - libxgboost * cpu*
    - muparser
    - openblas * pthreads*
    - pip
    - pybind11
    - python
    - qt6-charts
    - qt6-main
    - setuptools
    - wheel
    - zlib
  run:
    - ${{ pin_compatible("libonnx", upper_bound="x.x") }}
    - libopenblas * pthreads*
    - ${{ pin_compatible("libsvm") }}
    - libxgboost * cpu*
    - font-ttf-dejavu-sans-mono
    - numpy
    - python
    - scikit-learn >=1.2

tests:
  - script:
      - hebbench train sample:iris --chart chart.png -o iris.hbmodel
      - hebbench export iris.hbmodel -o iris.onnx
      - python tests/install/try_python.py
    files:
      source:
        - tests/install/try_python.py

about:
  summary: Workbench for extreme learning machines, with scikit-learn estimators
  license: GPL-3.0-only
  license_file: LICENSE
