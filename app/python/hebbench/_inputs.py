"""Hands arrays and data frames to the core, which decides what their cells mean."""

import inspect
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array

Column = tuple[str, str, NDArray[np.float64], list[str]]

# scikit-learn 1.6 renamed this argument.
_FINITE = (
    "ensure_all_finite" if "ensure_all_finite" in inspect.signature(check_array).parameters else "force_all_finite"
)


def checked(X: Any, estimator: object, fewest_rows: int = 1) -> Any:
    """X as a pandas data frame, or else as an array. It is not empty, sparse or complex."""
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if hasattr(X, "iloc") and X.ndim == 2 and X.shape[1] > 0 and len(X) >= fewest_rows:
        return X
    return check_array(
        X, dtype=None, allow_nd=True, ensure_min_samples=fewest_rows, estimator=estimator, **{_FINITE: False}
    )


def names_of(X: Any) -> list[str] | None:
    """As in scikit-learn, columns have names only if all are strings."""
    names = list(getattr(X, "columns", [None]))
    return names if all(isinstance(name, str) for name in names) else None


def width_of(X: Any) -> int:
    return math.prod(X.shape[1:])


def for_core(X: Any, with_names: bool = True) -> NDArray[Any] | list[Column]:
    """Of what `checked` has returned."""
    if hasattr(X, "iloc"):
        names = (with_names and names_of(X)) or [""] * X.shape[1]
        return [_of_series(name, series) for name, (_, series) in zip(names, X.items(), strict=True)]
    if X.dtype.kind not in "biuf":
        return [_of_values("", values) for values in X.reshape(len(X), -1).T]
    return np.ascontiguousarray(X, X.dtype if X.dtype in (np.uint8, np.float32) else np.float64)


def _of_series(name: str, series: Any) -> Column:
    kind = series.dtype.kind
    if kind in "iuf":
        return name, "", np.ascontiguousarray(series.to_numpy(np.float64, na_value=np.nan)), []
    if kind in "Mmc":
        zoned = kind == "M" and series.dt.tz is not None
        return _of_values(name, (series.dt.tz_convert(None) if zoned else series).to_numpy())
    codes, distinct = series.factorize()
    declared = "category" if series.dtype.name == "category" else ""
    return name, declared, np.where(codes < 0, np.nan, codes), [str(value) for value in distinct]


def _of_values(name: str, values: NDArray[Any]) -> Column:
    kind = values.dtype.kind
    if kind == "c":
        raise ValueError("Complex data not supported.")
    if kind == "M":
        return name, "date", (values - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"), []
    if kind == "m":
        return name, "", values / np.timedelta64(1, "s"), []
    texts = values.astype(str) if kind == "S" else ["" if value is None else str(value) for value in values]
    distinct, codes = np.unique(texts, return_inverse=True)
    return name, "", codes.astype(np.float64), distinct.tolist()
