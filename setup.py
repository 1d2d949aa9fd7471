"""Build the Cython kernels. ENTITY_SEARCH_CHECKS=1 compiles them with bounds checks."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

checks = os.environ.get("ENTITY_SEARCH_CHECKS") == "1"
extensions = [
    Extension(".".join(path.with_suffix("").parts), [path.as_posix()], language="c++")
    for path in sorted(Path("entity_search").rglob("*.pyx"))
]

setup(
    packages=[*find_packages(include=["entity_search*"]), "entity_search.models"],
    package_dir={"entity_search.models": "models"},
    package_data={
        "": ["*.pyi", "*.html", "*.css", "*.js", "py.typed"],
        "entity_search.models": ["**/*"],
    },
    exclude_package_data={"entity_search.models": ["fast/encoder/pieces.onnx"]},  # accurate's
    include_package_data=False,
    options={"build_ext": {"parallel": 2}},
    ext_modules=cythonize(
        extensions,
        compiler_directives={
            "language_level": 3,
            "boundscheck": checks,
            "initializedcheck": checks,
            "wraparound": False,
            "cdivision": True,
        },
    ),
)
