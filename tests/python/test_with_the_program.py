"""Data is read as files are, and models pass both ways."""

import io

import hebbench
import numpy as np
import pandas as pd
import pytest
from hebbench import DataWarning, ELMClassifier, ELMRegressor, HebbianTransformer
from sklearn.datasets import load_digits


def predictions(command, model, table):
    """The program may load another OpenBLAS than Python does, so the last digits can differ."""
    return pd.read_csv(io.StringIO(command("predict", model, table)))["prediction"].tolist()


@pytest.mark.parametrize(
    ("kind", "target", "other"), [(ELMClassifier, "kind", "amount"), (ELMRegressor, "amount", "kind")]
)
def test_frame_gives_the_model_of_its_file(frame, command, tmp_path, kind, target, other):
    table, theirs, ours = tmp_path / "table.csv", tmp_path / "theirs.hbmodel", tmp_path / "ours é.hbmodel"
    frame = frame.drop(columns=other)
    frame.to_csv(table, index=False)
    command("train", table, "--target", target, "--method", "pslelm", "--nodes", 40, "-o", theirs)
    with pytest.warns(DataWarning) as caught:
        model = kind(method="pslelm", nodes=40).fit(frame.drop(columns=target), frame[target])
    assert [word for word in ("-999", '"id"') if any(word in str(each.message) for each in caught)] == ["-999", '"id"']
    model.save(ours)
    expected = predictions(command, theirs, table)
    assert predictions(command, ours, table) == pytest.approx(expected, abs=1e-4)

    loaded = hebbench.load(theirs)
    assert type(loaded) is kind
    assert loaded.nodes == loaded.settings_["nodes"] == 40
    assert list(loaded.feature_names_in_) == list(model.feature_names_in_)
    for X in (frame, frame[frame.columns[::-1]], table, frame.drop(columns=target).to_numpy()):
        assert loaded.predict(X).tolist() == pytest.approx(expected, abs=1e-4)
    assert loaded.predict(frame.iloc[[4]])[0] == loaded.predict(frame)[4]
    with pytest.raises(ValueError, match='needs the column "size"'):
        loaded.predict(frame.drop(columns="size"))


@pytest.mark.parametrize("shape", [(8, 8), (64,)])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.int64])
def test_array_gives_the_model_of_its_file(command, tmp_path, shape, dtype):
    X, y = load_digits(return_X_y=True)
    X, y = X[:300].reshape(-1, *shape).astype(dtype), y[:300]
    np.savez(tmp_path / "digits.npz", x=X, y=y)
    command("train", tmp_path / "digits.npz", "--method", "elm", "--nodes", 50, "-o", tmp_path / "m.hbmodel")
    loaded, model = hebbench.load(tmp_path / "m.hbmodel"), ELMClassifier(method="elm", nodes=50).fit(X, y)
    assert loaded.predict_scores(X) == pytest.approx(model.predict_scores(np.asfortranarray(X)), abs=1e-4)
    assert (model.predict_scores(X[7:8]) == model.predict_scores(X)[7]).all()
    assert loaded.score(X, y) > 0.9


@pytest.mark.parametrize(
    "flags", [("--derive", "area=size*depth", "--filter", "size > 2"), ("--horizon", 2, "--time", "day")]
)
def test_loaded_model_repeats_its_steps_and_forecasts(frame, command, tmp_path, flags):
    table, model = tmp_path / "table.csv", tmp_path / "m.hbmodel"
    frame = frame[["size", "depth", "amount"]].assign(day=pd.date_range("2020-01-01", periods=len(frame)))
    frame.to_csv(table, index=False)
    command("train", table, "--target", "amount", "--method", "linear", "-o", model, *flags)
    loaded = hebbench.load(model)
    assert list(loaded.feature_names_in_) == ["size", "depth", "day"]
    assert loaded.predict(frame) == pytest.approx(predictions(command, model, table), abs=1e-4)


@pytest.mark.parametrize("form", [np.uint8, np.float64, lambda X: X.swapaxes(1, 2) / np.float32(16)])
def test_long_array_is_read_as_a_frame_is(form):
    digits = load_digits()
    noise = np.random.default_rng(0).integers(3, size=(3 * len(digits.images), 8, 8))
    X, y = form(np.tile(digits.images, (3, 1, 1)) + noise).reshape(-1, 64), np.tile(digits.target, 3)
    ours, theirs = (
        ELMClassifier(method="elm", nodes=30, image_size="8x8", pixel_order="rows").fit(each, y)
        for each in (X, pd.DataFrame(X))
    )
    assert np.abs(ours.predict_scores(X) - theirs.predict_scores(pd.DataFrame(X))).max() < 1e-3
    assert (ours.predict_scores(X)[:9] == ours.predict_scores(X[:9])).all()


def test_column_that_was_left_out_shifts_no_other():
    X = np.random.default_rng(0).normal(size=(80, 3))
    model = ELMRegressor(method="linear", ignore=[1]).fit(X, X[:, 2])
    assert model.predict(X) == pytest.approx(X[:, 2], abs=0.01)
    assert (model.predict(pd.DataFrame(X, columns=list("abc"))) == model.predict(X)).all()


def test_labels_stay_apart_however_alike():
    labels = np.array(["yes", "Yes", "NA", "1", "1.0"]).repeat([40, 2, 10, 10, 10])
    X = np.unique(labels, return_inverse=True)[1][:, None] == np.arange(5)
    assert (ELMClassifier(method="linear", C=1e6).fit(X, labels).predict(X) == labels).all()


def test_transformer_is_saved_and_exported(tmp_path):
    X = load_digits().images[:100]
    model = HebbianTransformer(method="conv", filters=3, grid=2).fit(X)
    model.save(tmp_path / "m.hbmodel")
    assert (hebbench.load(tmp_path / "m.hbmodel").transform(X) == model.transform(X)).all()
    model.export(tmp_path / "m.h")
    assert "#define HEBBENCH_OUTPUTS 12\n" in (tmp_path / "m.h").read_text()
    with pytest.raises(ValueError, match="not a Hebbench model"):
        hebbench.load(tmp_path / "m.h")
    with pytest.raises(FileNotFoundError):
        hebbench.load(tmp_path / "none.hbmodel")


def test_help_comes_from_the_options(command):
    assert "The width of the hidden layer" in command("train", "--help")
    assert "The width of the hidden layer" in ELMRegressor.__init__.__doc__
