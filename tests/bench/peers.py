"""What a Python user would run to read the generated inputs, and to fit an ELM to them."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from inputs import Problem
from numpy.typing import NDArray
from PIL import Image
from scipy.io import arff, loadmat
from scipy.linalg import solve
from sklearn.datasets import load_svmlight_file

READERS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "csv": ("pandas", pd.read_csv),
    "text csv": ("pandas", lambda path: pd.read_csv(path, parse_dates=["day"])),
    "csv.gz": ("pandas", pd.read_csv),
    "xlsx": ("pandas", pd.read_excel),
    "ods": ("pandas", pd.read_excel),
    "json": ("pandas", pd.read_json),
    "h5": ("h5py", lambda path: [array[()] for array in h5py.File(path).values()]),
    "arff": ("SciPy", arff.loadarff),
    "libsvm": ("scikit-learn", lambda path: load_svmlight_file(str(path))),
    "npz": ("NumPy", lambda path: dict(np.load(path))),
    "mat": ("SciPy", loadmat),
    "png": ("Pillow", lambda path: np.stack([np.asarray(Image.open(file)) for file in path.glob("*/*")])),
}


def seconds_of(job: Callable[[], object], runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def fit_and_predict(estimator: Any, train: Problem, test: Problem) -> object:
    return estimator.fit(*train).predict(test[0])


def elm_seconds(folder: Path, nodes: int, runs: int) -> float:
    """To fit and predict in float32 with C = 1, by whichever of the primal and dual systems is smaller."""
    train, test, wanted = (np.load(folder / f"{name}.npy") for name in ("X_train", "X_test", "y_train"))

    def job() -> object:
        mean, spread = train.mean(0), train.std(0)
        random = np.random.default_rng(0)
        weights = random.standard_normal((train.shape[1], nodes), np.float32) / np.float32(train.shape[1] ** 0.5)
        bias = random.standard_normal(nodes, np.float32)

        def layer(inputs: NDArray[np.float64]) -> NDArray[np.float32]:
            outputs: NDArray[np.float32] = ((inputs - mean) / spread).astype(np.float32) @ weights
            outputs += bias
            return outputs.clip(0, None, out=outputs)

        classes = wanted.dtype.kind == "i"
        targets = (wanted[:, None] == np.unique(wanted) if classes else wanted[:, None]).astype(np.float32)
        hidden = layer(train)
        if len(hidden) < nodes:
            beta = hidden.T @ solve(hidden @ hidden.T + np.eye(len(hidden)), targets, assume_a="sym")
        else:
            beta = solve(hidden.T @ hidden + np.eye(nodes), hidden.T @ targets, assume_a="sym")
        return (layer(test) @ beta.astype(np.float32)).argmax(1)

    return seconds_of(job, runs)
