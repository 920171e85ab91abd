"""The estimators. They speak scikit-learn's protocol, and leave all reading and learning to the core."""

import numbers
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted

from . import _inputs, _native
from ._parameters import ClassifierParameters, RegressorParameters, TransformerParameters

Path = str | os.PathLike[str]
Classifier = TypeVar("Classifier", bound="ELMClassifier")
Regressor = TypeVar("Regressor", bound="ELMRegressor")
Transformer = TypeVar("Transformer", bound="HebbianTransformer")

_NOTHING = np.empty(0)


class DataWarning(UserWarning):
    """Some of X was not learned from as it was given, or gives the target away."""


def _text_of(value: object) -> str:
    """A parameter as the command line would spell it."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Mapping):
        return ",".join(f"{key}={each}" for key, each in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    return str(value)


def _values_of(texts: Mapping[str, str]) -> dict[str, Any]:
    """The inverse of _text_of."""
    readers: dict[str, Any] = {"int": int, "float": float, "bool": "true".__eq__, "str": str}
    types = {each["name"]: each["type"] for each in _native.parameters()}
    return {name: readers[types[name]](text) for name, text in texts.items() if name == "method" or text != "auto"}


class _Estimator(BaseEstimator):  # type: ignore[misc]
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    _model: _native.Model

    @property
    def settings_(self) -> dict[str, Any]:
        """The parameters that bear on the model, with the automatic ones as they came out."""
        return _values_of(self._fitted().resolved)

    @property
    def notes_(self) -> list[str]:
        """How X was read, what the check of the data found, and what the method auto chose."""
        return self._fitted().notes

    def save(self, path: Path) -> None:
        """Writes a .hbmodel file, which the window, the commands and `load` open."""
        self._fitted().save(os.fsencode(path))

    def export(self, path: Path) -> None:
        """Writes the model as .onnx, .npz or .h, as the name's ending says."""
        self._fitted().export(os.fsencode(path))

    def _fitted(self) -> _native.Model:
        check_is_fitted(self)
        return self._model

    def _fit(self, X: Any, answers: _native.Answers, keep_sums: bool = False) -> None:
        parameters = self.get_params()
        if (state := parameters.pop("random_state")) is not None:
            parameters["seed"] = (
                state if isinstance(state, numbers.Integral) else check_random_state(state).randint(2**31)
            )
        texts = {name: _text_of(value) for name, value in parameters.items() if value is not None}
        self._model = _native.fit(_inputs.for_core(X), answers, texts, keep_sums)
        self._set_features(_inputs.width_of(X), _inputs.names_of(X))
        self._widths = {self.n_features_in_}
        for message in self._model.warnings:
            warnings.warn(message, DataWarning, stacklevel=4)

    def _set_features(self, count: int, names: list[str] | None) -> None:
        self.n_features_in_ = count
        self.__dict__.pop("feature_names_in_", None)
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _adopt(self, model: _native.Model) -> None:
        self._model = model
        names = model.columns
        self._set_features(
            len(names) or model.inputs, None if all(name.startswith("column ") for name in names) else names
        )
        self._widths = {self.n_features_in_, model.inputs}

    def _new_rows(self, X: Any) -> Any:
        """Named columns are matched by name, and images are resized, so only the others must be as many as before."""
        check_is_fitted(self)
        if isinstance(X, str | os.PathLike):
            return os.fsencode(X)
        X = _inputs.checked(X, self)
        by_name = bool(_inputs.names_of(X)) and hasattr(self, "feature_names_in_")
        if X.ndim == 2 and not by_name and X.shape[1] not in self._widths:
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting {self.n_features_in_} features "
                "as input."
            )
        return _inputs.for_core(X, by_name)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"allow_nan": True, "X_types": ["2darray", "string"]}


class _Predictor(_Estimator):
    keep_sums: bool
    _weight_unit = 1.0

    def _learn(
        self, X: Any, y: NDArray[Any], names: list[str], classes: list[str], sample_weight: Any, partial: bool
    ) -> None:
        """Weights count in proportion: the first batch's are scaled to a mean of 1. Rows of weight 0 go."""
        adding = partial and hasattr(self, "_model")
        X = _inputs.checked(X, self, 1 if adding else 2)
        check_consistent_length(X, y)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=np.float64)
        if weights.shape != (len(y),) or not np.isfinite(weights).all() or (weights < 0).any() or not weights.any():
            raise ValueError(
                "sample_weight takes a finite weight for each row. None is negative, and not all are zero."
            )
        if not weights.all():
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        unit = self._weight_unit if adding else float(weights.mean())
        weights = weights / unit
        answers = _native.Answers(
            names, classes, np.ascontiguousarray(y, np.float64), _NOTHING if (weights == 1).all() else weights
        )
        if adding:
            rows = self._new_rows(X)
            self._model = self._model.with_rows(rows, answers)
        else:
            self._fit(X, answers, self.keep_sums or partial)
        self._weight_unit = unit

    def _require_target(self, y: object) -> None:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")


def _target_name(y: object) -> str:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) else "target"


class ELMClassifier(ClassifierParameters, ClassifierMixin, _Predictor):  # type: ignore[misc]
    """An extreme learning machine that predicts classes.

    X is a data frame, an array of rows, or an array of images. It is read as a file is, so categories, gaps and dates
    need no encoding. A fitted model also takes the path of a file.
    """

    classes_: NDArray[Any]

    def fit(self: Classifier, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Classifier:
        """Learns afresh. The weights bear on the readout."""
        return self._learn_classes(X, y, None, sample_weight, partial=False)

    def partial_fit(
        self: Classifier, X: Any, y: ArrayLike, classes: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Classifier:
        """The first call learns everything. Later ones keep the layers, and refit the readout to all rows so far."""
        return self._learn_classes(X, y, classes, sample_weight, partial=True)

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class, or the one that `threshold`, `costs` or `class_weights` call for."""
        return self._labels_at(self._fitted().decided(self._new_rows(X)))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Calibrated probabilities, a column for each of `classes_`."""
        return self._by_class(self._fitted().probabilities(self._new_rows(X)))

    def predict_scores(self, X: Any) -> NDArray[np.float64]:
        """The readout's own outputs, a column for each of `classes_`."""
        return self._by_class(self._fitted().outputs(self._new_rows(X)))

    def _labels_at(self, places: list[int]) -> NDArray[Any]:
        return self._labels.take(places)

    def _by_class(self, matrix: _native.MatrixD) -> NDArray[np.float64]:
        return np.asarray(matrix).take(np.argsort(self._labels), axis=1)

    def _set_labels(self, labels: NDArray[Any]) -> None:
        self._labels = labels  # In the core's order, in which new ones come last.
        self.classes_ = np.sort(labels)

    def _learn_classes(self: Classifier, X: Any, y: Any, classes: Any, sample_weight: Any, partial: bool) -> Classifier:
        self._require_target(y)
        name = _target_name(y)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_classification_targets(y)
        labels = np.unique(y) if classes is None else unique_labels(y, classes)
        names = [str(label) for label in labels]
        if partial and hasattr(self, "_model"):
            new = np.setdiff1d(unique_labels(labels, self._labels), self._labels)
            labels, names = np.concatenate([self._labels, new]), self._model.classes + [str(label) for label in new]
        order = np.argsort(labels)
        self._learn(X, order[np.searchsorted(labels, y, sorter=order)], [name], names, sample_weight, partial)
        self._set_labels(labels)
        return self

    def _adopt(self, model: _native.Model) -> None:
        """A file keeps labels as text. They become what pandas would make of them, if that keeps them apart."""
        super()._adopt(model)
        self._set_labels(np.array(model.classes, dtype=object))
        for read in (int, float, {"False": False, "True": True}.__getitem__):
            try:
                labels = np.array([read(name) for name in model.classes])
            except (ValueError, KeyError):
                continue
            if len(set(labels)) == len(labels) and (labels == labels // 1).all():
                self._set_labels(labels)
            break


class ELMRegressor(RegressorParameters, RegressorMixin, _Predictor):  # type: ignore[misc]
    """An extreme learning machine that predicts one quantity or several.

    X is a data frame, an array of rows, or an array of images. It is read as a file is, so categories, gaps and dates
    need no encoding. A fitted model also takes the path of a file.
    """

    def fit(self: Regressor, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Regressor:
        """Learns afresh. The weights bear on the readout."""
        return self._learn_quantities(X, y, sample_weight, partial=False)

    def partial_fit(self: Regressor, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Regressor:
        """The first call learns everything. Later ones keep the layers, and refit the readout to all rows so far."""
        return self._learn_quantities(X, y, sample_weight, partial=True)

    def predict(self, X: Any) -> NDArray[np.float64]:
        """A value for each row, or a row of values if y had two dimensions."""
        return self._shaped(self._fitted().outputs(self._new_rows(X)))

    def predict_interval(self, X: Any, level: float = 0.9) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The lower and upper ends of conformal intervals, which hold the truth for this share of new rows."""
        if not 0 < level < 1:
            raise ValueError(f"level lies between 0 and 1; found {level}.")
        lower, upper = self._fitted().intervals(self._new_rows(X), level)
        return self._shaped(lower), self._shaped(upper)

    def _shaped(self, matrix: _native.MatrixD) -> NDArray[np.float64]:
        return np.asarray(matrix).ravel() if self._flat else np.asarray(matrix)

    def _learn_quantities(self: Regressor, X: Any, y: Any, sample_weight: Any, partial: bool) -> Regressor:
        self._require_target(y)
        values = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        flat = values.ndim == 1
        names = (
            [_target_name(y)] if flat else _inputs.names_of(y) or [f"target {k + 1}" for k in range(values.shape[1])]
        )
        self._learn(X, values, names, [], sample_weight, partial)
        self._flat = flat
        return self

    def _adopt(self, model: _native.Model) -> None:
        super()._adopt(model)
        self._flat = len(model.targets) == 1

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"multioutput": True}


class HebbianTransformer(TransformerParameters, ClassNamePrefixFeaturesOutMixin, TransformerMixin, _Estimator):  # type: ignore[misc]
    """Hidden layers that are learned from X alone. Their outputs are features for any other model.

    X is read as for `ELMClassifier`.
    """

    def fit(self: Transformer, X: Any, y: object = None) -> Transformer:
        """y is ignored."""
        self._fit(_inputs.checked(X, self, 2), _native.Answers([], [], _NOTHING, _NOTHING))
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        """The outputs of the last layer, in the single precision that it works in."""
        return np.asarray(self._fitted().features(self._new_rows(X)))

    @property
    def _n_features_out(self) -> int:
        return self._model.nodes

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"preserves_dtype": [np.float32]}


def load(path: Path) -> ELMClassifier | ELMRegressor | HebbianTransformer:
    """Opens a .hbmodel file as a fitted estimator: a transformer if it was learned without a target."""
    os.stat(path)  # For Python's own error if there is none.
    model = _native.load(os.fsencode(path))
    estimator: ELMClassifier | ELMRegressor | HebbianTransformer
    estimator = {"classification": ELMClassifier, "regression": ELMRegressor}.get(model.task, HebbianTransformer)()
    given = _values_of(model.asked) | {"keep_sums": model.has_sums}
    estimator.set_params(**{name: given[name] for name in given.keys() & estimator.get_params()})
    estimator._adopt(model)
    return estimator
