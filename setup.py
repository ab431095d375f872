"""Compiles the core: each module that has a .pxd file of C types beside it."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

DIRECTIVES = {
    "language_level": 3,
    # The annotations are for mypy. C types come from the .pxd files, and by inference from those.
    "annotation_typing": False,
    "infer_types": True,
    "auto_pickle": False,
    "cdivision": True,
    "binding": False,
}

# Debug information triples the build time and the size of a wheel.
flags = [] if os.name == "nt" else ["-O3", "-g0"]
sources = [path.with_suffix(".py") for path in sorted(Path("modelcc").rglob("*.pxd"))]
# pip compiles from scratch on every install. The Makefile leaves that to its `build` target.
if os.environ.get("MODELCC_COMPILE") == "no":
    sources = []
extensions = [
    Extension(".".join(path.with_suffix("").parts), [str(path)], extra_compile_args=flags)
    for path in sources
]
setup(
    ext_modules=cythonize(extensions, build_dir="build", compiler_directives=DIRECTIVES),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
