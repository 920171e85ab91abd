"""Hebbench's extreme learning machines, as scikit-learn estimators."""

import os

# NumPy comes first, so that the core shares its OpenBLAS. Two releases of that library in one process crash.
import numpy  # noqa: F401

from . import _native
from ._estimators import DataWarning, ELMClassifier, ELMRegressor, HebbianTransformer, load

__all__ = ["DataWarning", "ELMClassifier", "ELMRegressor", "HebbianTransformer", "load", "set_threads"]
__version__ = _native.version()


def set_threads(count: int) -> None:
    """Sets how many threads Hebbench uses in this process. 0 means one for each core. No result depends on it."""
    _native.set_threads(count)


# joblib tells its workers their share of the cores in this way.
if os.environ.get("OMP_NUM_THREADS", "").isdecimal():
    set_threads(int(os.environ["OMP_NUM_THREADS"]))
