"""Builds the package with the project's CMake files. It needs the whole checkout, and the libraries of the core.

CMAKE_ARGS adds arguments. HEBBENCH_BUILD names a build folder to use, so that a core built there is not compiled again.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parents[2]


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        folder = os.environ.get("HEBBENCH_BUILD")
        arguments = [] if folder else ["-GNinja", "-DHEBBENCH_PROGRAM=OFF"]
        arguments += ["-DHEBBENCH_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"]
        folder = folder or self.build_temp
        arguments += shlex.split(os.environ.get("CMAKE_ARGS", ""))
        subprocess.run(["cmake", "-S", ROOT, "-B", folder, *arguments], check=True)
        subprocess.run(["cmake", "--build", folder, "--target", "python"], check=True)
        module = Path(self.get_ext_fullpath("hebbench._native"))
        for name in (module.name, "_parameters.py"):
            shutil.copy(Path(folder, "python", "hebbench", name), module.parent)


setup(
    version=re.findall(r"Hebbench VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    packages=["hebbench"],
    package_data={"hebbench": ["*.pyi", "py.typed"]},
    ext_modules=[Extension("hebbench._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
)
