"""The estimators keep scikit-learn's protocol."""

import pickle

import numpy as np
import pytest
from hebbench import ELMClassifier, ELMRegressor, HebbianTransformer
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

WEIGHTS = {
    "check_sample_weight_equivalence_on_dense_data": "Weights bear on the readout. Repeated rows would also change "
    "the preprocessing, the layers that are learned and the rows that are held out to choose C."
}


@pytest.mark.parametrize(
    ("estimator", "expected"), [(ELMClassifier(), WEIGHTS), (ELMRegressor(), WEIGHTS), (HebbianTransformer(), {})]
)
def test_check_estimator(estimator, expected):
    results = check_estimator(estimator, expected_failed_checks=expected, on_fail=None, on_skip=None)
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}
    assert {each["check_name"] for each in results if each["status"] == "xfail"} == set(expected)


def test_searches_in_parallel_as_alone():
    X, y = load_wine(return_X_y=True)
    pipeline = make_pipeline(HebbianTransformer(nodes=30), ELMClassifier(method="elm"))
    grid = {"elmclassifier__nodes": np.array([2, 40])}
    alone, together = (
        GridSearchCV(pipeline, grid, cv=3, n_jobs=jobs, error_score="raise").fit(X, y) for jobs in (1, 2)
    )
    assert together.best_params_ == {"elmclassifier__nodes": 40}
    assert together.best_score_ > 0.9
    assert (together.cv_results_["mean_test_score"] == alone.cv_results_["mean_test_score"]).all()
    assert cross_val_score(ELMRegressor(), *load_diabetes(return_X_y=True), cv=3, n_jobs=2).mean() > 0.4


def test_features_serve_another_model():
    X, y = load_wine(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(HebbianTransformer(nodes=20), LogisticRegression()).set_output(transform="pandas")
    assert pipeline.fit(X, y).score(X, y) > 0.9
    assert list(pipeline[0].transform(X).columns[-1:]) == ["hebbiantransformer19"]


def test_method_gives_way_as_in_the_command():
    X, y = load_wine(return_X_y=True)
    models = [
        ELMClassifier(),
        ELMClassifier(layers="random:9"),
        HebbianTransformer(),
        HebbianTransformer(layers="psl:9"),
    ]
    assert [each.fit(X, y).settings_["method"] for each in models] == ["auto", "stack", "pslelm", "stack"]


def test_probabilities_and_intervals_are_calibrated():
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 3))
    chance = 1 / (1 + np.exp(-2 * X[:, 0]))
    labels = np.where(random.random(3000) < chance, "b", "a")
    found = ELMClassifier().fit(X[:1000], labels[:1000]).predict_proba(X[1000:])
    assert log_loss(labels[1000:], found) < log_loss(labels[1000:], chance[1000:]) + 0.03
    y = X[:, 0] + random.normal(size=3000)
    lower, upper = ELMRegressor().fit(X[:1000], y[:1000]).predict_interval(X[1000:], 0.8)
    assert np.mean((lower <= y[1000:]) & (y[1000:] <= upper)) == pytest.approx(0.8, abs=0.04)


def test_weights_give_weighted_least_squares():
    random = np.random.default_rng(0)
    X, weights = random.uniform(size=(200, 2)), random.uniform(0, 1e-3, 200) * (np.arange(200) % 5 > 0)
    y = np.sin(5 * X[:, 0]) + X[:, 1]
    design = np.column_stack([X, np.ones(200)])
    exact = design @ np.linalg.lstsq(design * np.sqrt(weights)[:, None], y * np.sqrt(weights), rcond=None)[0]
    model = ELMRegressor(method="linear", C=1e9)
    assert model.fit(X, y, weights).predict(X) == pytest.approx(exact, abs=1e-5)
    model.fit(X[:90], y[:90], weights[:90]).partial_fit(X[90:], y[90:], weights[90:])
    assert model.predict(X) == pytest.approx(exact, abs=1e-5)


def test_later_batches_bring_classes_in_any_order():
    X, y = load_wine(return_X_y=True)
    X, unseen, y, truth = train_test_split(X, np.array(["c", "b", "a"])[y], random_state=0)
    model = ELMClassifier(method="elm", nodes=40).partial_fit(X[y != "a"], y[y != "a"])
    model = pickle.loads(pickle.dumps(model)).partial_fit(X[y == "a"], y[y == "a"])
    assert list(model.classes_) == ["a", "b", "c"]
    assert model.score(unseen, truth) > 0.85
    assert np.mean(model.classes_[model.predict_scores(unseen).argmax(axis=1)] == truth) > 0.85


def test_pickles_hold_sums_only_on_request():
    X, y = load_wine(return_X_y=True)
    with pytest.raises(ValueError, match="keep_sums"):
        pickle.loads(pickle.dumps(ELMClassifier().fit(X, y))).partial_fit(X, y)
    assert pickle.loads(pickle.dumps(ELMClassifier(keep_sums=True).fit(X, y))).partial_fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"nodes": 0}, "`nodes` takes a whole number"),
        ({"method": "net"}, "one of"),
        ({"method": "conv"}, "`image_size"),
    ],
)
def test_faults_name_the_parameter(parameters, message):
    with pytest.raises(ValueError, match=message):
        ELMClassifier(**parameters).fit(*load_wine(return_X_y=True))
