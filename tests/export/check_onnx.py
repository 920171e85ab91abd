"""Runs exported models in onnxruntime, and compares their numbers with those of `hebbench predict`.

Usage: check_onnx.py PROGRAM [WORD...]. With words, only the cases whose description holds one are run.
"""

import csv
import io
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

# A share of the outputs' spread. The layers work in float32 on both sides, and a large C magnifies their rounding.
TOLERANCE = 1e-3

COLOURS = ["red", "green", "blue", "grey"]
DENSE_MODELS = [
    *(f"train --method {method} --nodes 30" for method in ("elm", "iplelm", "pslelm")),
    *(f"train --method elm --nodes 30 --activation {name}" for name in ("sigmoid", "tanh", "sine", "rbf")),
    *(f"train --method pslelm --nodes 30 --activation {name}" for name in ("sigmoid", "tanh")),
    "train --method pslelm --nodes 4 --preset paper",
    "train --layers psl:40:spread:direct",
    "train --effort 0.1",
    "train --layers grown:30:direct",
    "prune --method auto --nodes 60 --keep 14",
    "train --method linear",
    "train --method majority",
    "train --method hfmelm --nodes 20 --middle-nodes 50",
    "train --layers psl:12,random:30,psl:20,ipl:25,psl:16 --merge join",
    "prune --method elm --nodes 40 --keep 12",
    "prune --method pslelm --nodes 40 --keep 12",
    "prune --method hfmelm --nodes 20 --middle-nodes 50 --keep 8",
    "prune --layers psl:12,psl:12 --merge join --keep 9",
]
CLASS_MODELS = ["train --method celm --nodes 30", "prune --method celm --nodes 30 --keep 10"]
IMAGE_MODELS = [
    "train --method elm --nodes 30",
    "train --method pslelm --nodes 30",
    "train --method conv --nodes 30 --epochs 1",
    "train --method conv --filters 4 --patch 3 --stride 2 --grid 2 --mirror --activation sigmoid --epochs 1",
    "train --layers conv:filters=4:patch=3:grid=4,conv:filters=3:patch=2:grid=2,psl:10 --epochs 1",
    "prune --method conv --nodes 36 --keep 10 --epochs 1",
    "prune --method conv --filters 6 --grid 2 --keep 12 --whole-filters --epochs 1",
]


def write_table(path: Path, rows: int, new: bool) -> None:
    """Numbers of several kinds, with gaps and outliers. New rows also have values that training never saw."""
    random = np.random.default_rng(int(new))
    plain, gappy, spiky = random.normal(size=(3, rows))
    skewed = random.lognormal(0, 2, rows)
    colour = random.integers(len(COLOURS), size=rows)
    amount = 3 * np.sin(plain) + gappy + spiky + np.log(skewed) / 2 + colour + random.normal(0, 0.1, rows)
    spiky[::53] = 4000
    columns = {
        "plain": plain.astype(str),
        "gappy": np.where(random.random(rows) < 0.15, "", gappy.astype(str)),
        "spiky": spiky.astype(str),
        "skewed": skewed.astype(str),
        "offset": (1e6 + random.normal(size=rows)).astype(str),
        "colour": np.where(random.random(rows) < 0.1, "", np.array(COLOURS, dtype="U8")[colour]),
        "amount": amount.astype(str),
        "other": (plain * gappy).astype(str),
        "kind": np.array(["low", "middle", "high"])[np.digitize(amount, [0, 3])],
    }
    if new:
        columns["colour"][1] = "violet"
        columns["plain"][2:5] = ["", "1e5", "-300"]
        columns["skewed"][5:7] = ["-40", "1e9"]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def write_images(path: Path, rows: int, channels: int, new: bool) -> None:
    """Noise with a bright row, a bright column or neither. Width and height differ, so a transposition shows."""
    random = np.random.default_rng(int(new))
    labels = np.arange(rows) % 3
    images = random.integers(90, size=(rows, 10, 12, channels), dtype=np.uint8)
    for image, label in zip(images, labels, strict=True):
        if label < 2:
            image.swapaxes(0, label)[random.integers(10)] += 150
    if new:
        images[0] = 0
    np.savez(path, x=images if channels > 1 else images[..., 0], y=labels)


def cases(folder: Path) -> Iterator[tuple[str, Path, Path]]:
    """The command that makes a model, its training data, and new data."""
    old, new = folder / "table.csv", folder / "table-new.csv"
    write_table(old, 300, new=False)
    write_table(new, 60, new=True)
    for model in DENSE_MODELS + CLASS_MODELS:
        yield f"{model} --target kind --ignore amount,other", old, new
    for model in DENSE_MODELS:
        yield f"{model} --target amount --ignore kind,other", old, new
    for decision in ("--threshold low=0.1", "--costs high=20", "--class-weights low=9"):
        yield f"train --method elm --nodes 30 --target kind --ignore amount,other {decision}", old, new
    yield "train --nodes 30 --target amount,other --ignore kind", old, new
    for name, channels in (("grey", 1), ("colour", 3)):
        old, new = folder / f"{name}.npz", folder / f"{name}-new.npz"
        write_images(old, 90, channels, new=False)
        write_images(new, 12, channels, new=True)
        for model in IMAGE_MODELS:
            yield model, old, new


def inputs_of(path: Path, session: onnxruntime.InferenceSession) -> NDArray[np.float32 | np.float64]:
    """As docs/models.md says to pass them."""
    if path.suffix == ".npz":
        images = np.load(path)["x"]
        return np.asarray(images.reshape(len(images), -1), dtype=np.float32)
    schema = json.loads(session.get_modelmeta().custom_metadata_map["schema"])

    def value(text: str, categories: list[str] | None) -> float:
        if categories is None:
            return float(text or "nan")
        return categories.index(text) if text in categories else np.nan

    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    return np.array([[value(row[each["name"]], each.get("categories")) for each in schema["inputs"]] for row in rows])


def difference(program: str, command: str, old: Path, new: Path) -> float:
    """The largest between the two, as a share of the outputs' spread. A clear class that differs is infinitely far."""

    def hebbench(*arguments: object) -> str:
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr.strip())
        return done.stdout

    model, graph = old.with_name("model.hbmodel"), old.with_name("model.onnx")
    hebbench(*command.split(), old, "--holdout", 0.2, "-o", model)
    hebbench("export", model, "-o", graph)
    if len(onnxruntime.InferenceSession(graph).get_outputs()) == 2:  # Scores and labels.
        graph = graph.with_suffix(".proba.onnx")
        hebbench("export", model, "-o", graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)
    results = session.run(None, {"input": inputs_of(new, session)})
    outputs = dict(zip((each.name for each in session.get_outputs()), results, strict=True))
    classes = "scores" in outputs
    flags = ["--scores", "--probabilities"] if classes else []
    rows = list(csv.DictReader(io.StringIO(hebbench("predict", model, new, *flags))))
    prefix = "score_" if classes else "prediction"
    expected = np.array([[float(text) for name, text in row.items() if name.startswith(prefix)] for row in rows])
    found = outputs["scores" if classes else "prediction"]
    if found.shape != expected.shape:
        raise RuntimeError(f"ONNX gives {found.shape}, and predict {expected.shape}")
    if classes:
        chances = np.array([[float(text) for name, text in row.items() if name.startswith("prob")] for row in rows])
        clear = np.diff(np.sort(chances)[:, -2:])[:, 0] > 2 * TOLERANCE
        differs = outputs["prediction"] != [row["prediction"] for row in rows]
        if differs[clear].any() or np.abs(outputs["probabilities"] - chances).max() > 10 * TOLERANCE:
            return np.inf
    # A far row may have a large output, which is then rounded in proportion.
    centred = np.abs(expected - np.median(expected))
    return float((np.abs(found - expected) / np.maximum(centred, max(1, np.median(centred)))).max())


def main(program: str, *words: str) -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for command, old, new in cases(Path(folder)):
            description = f"{old.name}: {command}"
            if words and not any(word in description for word in words):
                continue
            try:
                gap = difference(program, command, old, new)
                agrees, outcome = gap <= TOLERANCE, f"{gap:.0e}"
            except RuntimeError as error:
                agrees, outcome = False, str(error)
            failures += not agrees
            print("ok  " if agrees else "FAIL", description, outcome, flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
