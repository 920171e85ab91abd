"""Seeded inputs of many shapes, in every format that has a reader."""

import gzip
import shutil
from pathlib import Path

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


def write_shapes(folder: Path) -> dict[str, Path]:
    """A folder of .npy files for each shape, with a fifth as many rows again to test on."""
    paths = {}
    for number, (name, (rows, columns, classes)) in enumerate(SHAPES.items()):
        paths[name] = folder / f"shape-{number}"
        paths[name].mkdir()
        for split, count, seed in (("train", rows, 1), ("test", rows // 5, 2)):
            inputs, targets = problem(count, columns, classes, seed)
            np.save(paths[name] / f"X_{split}.npy", inputs)
            np.save(paths[name] / f"y_{split}.npy", targets)
    return paths


def write_formats(folder: Path, rows: int) -> dict[str, Path]:
    """One table of 50 columns in each format; a tenth of it as a workbook, and a fiftieth as many images."""
    folder.mkdir()
    paths = {name: folder / f"table.{name}" for name in ("csv", "csv.gz", "arff", "libsvm", "xlsx", "npz", "mat")}
    inputs, labels = problem(rows, 50, 5)
    table = frame((inputs, labels))
    table.to_csv(paths["csv"], index=False)
    text = paths["csv"].read_bytes()
    paths["csv.gz"].write_bytes(gzip.compress(text, 1))
    attributes = "".join(f"@attribute {name} numeric\n" for name in table.columns)
    paths["arff"].write_bytes(f"@relation table\n{attributes}@data\n".encode() + text.partition(b"\n")[2])
    dump_svmlight_file(inputs, labels, str(paths["libsvm"]), zero_based=False)
    table.head(rows // 10).to_excel(paths["xlsx"], index=False)
    np.savez(paths["npz"], X=inputs, y=labels)
    savemat(paths["mat"], {"X": inputs, "y": labels})

    paths["text csv"] = folder / "mixed.csv"
    words = {f"word{k}": [f"kind {code}" for code in (inputs[:, k] * 3).astype(int)] for k in range(10)}
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(rows) % 900, unit="D")
    table.iloc[:, 40:].assign(**words, day=days).to_csv(paths["text csv"], index=False)

    paths["png"] = folder / "images"
    pixels = np.random.default_rng(1)
    for number in range(rows // 50):
        (paths["png"] / str(number % 5)).mkdir(parents=True, exist_ok=True)
        picture = Image.fromarray(pixels.integers(0, 256, (8, 8, 3), np.uint8)).resize((64, 64))
        picture.save(paths["png"] / str(number % 5) / f"{number}.png")
    return paths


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
