"""Seeded inputs of many shapes, in every format that has a reader."""

import gzip
import shutil
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

Problem = tuple[NDArray[np.float64], NDArray[np.int64] | NDArray[np.float64]]

# Rows, columns and classes; no classes means regression.
SHAPES = {
    "small": (500, 10, 3),
    "tall": (200_000, 20, 2),
    "tall, 10x": (2_000_000, 20, 2),
    "wide": (600, 20_000, 4),
    "many classes": (30_000, 64, 500),
    "regression": (50_000, 8, 0),
}


def problem(rows: int, columns: int, classes: int, seed: int = 1) -> Problem:
    """Inputs are noisy mixtures of a few hidden causes, and the target is a curved function of those."""
    fixed = np.random.default_rng(0)
    causes = min(columns, 8)
    mixing, centres = fixed.normal(size=(causes, columns)), fixed.normal(size=(max(classes, 2), causes))
    random = np.random.default_rng(seed)
    hidden = random.normal(size=(rows, causes))
    inputs = (hidden @ mixing + 0.3 * random.normal(size=(rows, columns))).round(5)
    scores = np.sin(hidden) @ centres.T
    return inputs, scores.argmax(1) if classes else scores[:, 0]


def frame(data: Problem) -> pd.DataFrame:
    return pd.DataFrame(data[0]).add_prefix("x").assign(label=data[1])


def write_split(folder: Path, train: Problem, test: Problem) -> Path:
    folder.mkdir()
    for split, (inputs, targets) in (("train", train), ("test", test)):
        np.save(folder / f"X_{split}.npy", inputs)
        np.save(folder / f"y_{split}.npy", targets)
    return folder


def write_shapes(folder: Path) -> dict[str, Path]:
    """A folder of .npy files for each shape, with a fifth as many rows again to test on."""
    return {
        name: write_split(
            folder / f"shape-{number}", problem(rows, width, classes), problem(rows // 5, width, classes, 2)
        )
        for number, (name, (rows, width, classes)) in enumerate(SHAPES.items())
    }


def write_formats(folder: Path, rows: int) -> dict[str, Path]:
    """One table of 50 columns in each format; less of it as JSON and in workbooks, and a fiftieth as many images."""
    folder.mkdir()
    kinds = ("csv", "csv.gz", "arff", "libsvm", "xlsx", "ods", "json", "npz", "mat", "h5")
    paths = {name: folder / f"table.{name}" for name in kinds}
    inputs, labels = problem(rows, 50, 5)
    table = frame((inputs, labels))
    table.to_csv(paths["csv"], index=False)
    text = paths["csv"].read_bytes()
    paths["csv.gz"].write_bytes(gzip.compress(text, 1))
    attributes = "".join(f"@attribute {name} numeric\n" for name in table.columns)
    paths["arff"].write_bytes(f"@relation table\n{attributes}@data\n".encode() + text.partition(b"\n")[2])
    dump_svmlight_file(inputs, labels, str(paths["libsvm"]), zero_based=False)
    table.head(rows // 10).to_excel(paths["xlsx"], index=False)
    table.head(rows // 100).to_excel(paths["ods"], index=False)
    table.head(rows // 10).to_json(paths["json"], orient="records")
    with h5py.File(paths["h5"], "w") as file:
        file.update(X=inputs, y=labels)
    np.savez(paths["npz"], X=inputs, y=labels)
    savemat(paths["mat"], {"X": inputs, "y": labels})

    paths["text csv"] = folder / "mixed.csv"
    words = {f"word{k}": [f"kind {code}" for code in (inputs[:, k] * 3).astype(int)] for k in range(10)}
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(rows) % 900, unit="D")
    table.iloc[:, 40:].assign(**words, day=days).to_csv(paths["text csv"], index=False)

    paths["png"] = write_images(folder / "images", rows // 50)
    return paths


def write_images(folder: Path, count: int) -> Path:
    """Colour blotches of 64 x 64 pixels, in five classes."""
    pixels = np.random.default_rng(1)
    for number in range(count):
        (folder / str(number % 5)).mkdir(parents=True, exist_ok=True)
        picture = Image.fromarray(pixels.integers(0, 256, (8, 8, 3), np.uint8)).resize((64, 64))
        picture.save(folder / str(number % 5) / f"{number}.png")
    return folder


def write_table(path: Path, rows: int, columns: int, classes: int) -> Path:
    frame(problem(rows, columns, classes)).to_csv(path, index=False)
    return path


def write_classes(path: Path, classes: int) -> Path:
    """Five rows around each of so many centres."""
    random = np.random.default_rng(1)
    labels = random.permutation(5 * classes) % classes
    frame((random.normal(size=(classes, 10))[labels] + 0.1 * random.normal(size=(5 * classes, 10)), labels)).to_csv(
        path, index=False
    )
    return path


def write_series(path: Path, hours: int) -> Path:
    """A daily and a weekly wave, and noise."""
    hour = np.arange(hours)
    load = np.sin(hour * np.pi / 12) + np.sin(hour * np.pi / 84) + 0.2 * np.random.default_rng(1).normal(size=hours)
    times = pd.Timestamp("2000-01-01") + pd.to_timedelta(hour, unit="h")
    pd.DataFrame({"time": times, "load": load.round(4)}).to_csv(path, index=False)
    return path


def write_long_csv(path: Path, gigabytes: float) -> None:
    """The same 100,000 rows of 50 columns, over and over."""
    once = path.with_suffix(".part")
    table = frame(problem(100_000, 50, 5))
    table.to_csv(once, index=False, header=False)
    with path.open("wb") as out:
        out.write((",".join(table.columns) + "\n").encode())
        for _ in range(round(gigabytes * 1e9 / once.stat().st_size / 10) * 10):
            with once.open("rb") as part:
                shutil.copyfileobj(part, out)
    once.unlink()
