"""Shows that an installed Python package is whole: it fits, saves and loads, and has its types."""

import tempfile
from pathlib import Path

import hebbench
from sklearn.datasets import load_iris

X, y = load_iris(return_X_y=True)
with tempfile.TemporaryDirectory() as folder:
    hebbench.ELMClassifier().fit(X, y).save(Path(folder, "iris.hbmodel"))
    assert hebbench.load(Path(folder, "iris.hbmodel")).score(X, y) > 0.9
assert all(Path(hebbench.__file__).with_name(name).exists() for name in ("py.typed", "_native.pyi"))
print("hebbench", hebbench.__version__, "works in", Path(hebbench.__file__).parent)
