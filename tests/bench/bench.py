"""Time Hebbench and its peers in one run, and print the tables of docs/performance.md as Markdown."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import hebbench as package
import inputs
import numpy as np
import peers
from sklearn.ensemble import HistGradientBoostingClassifier

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
DISPLAY = ("env", "-u", "QT_QPA_PLATFORM", "xvfb-run", "-a", "-s", "-screen 0 1920x1080x24")
Row = Sequence[str | float]
# CELM needs classes; a linear readout of 20,000 inputs is no ELM job; HFMELM would take minutes to score.
UNSUITED = {
    ("--method celm", "regression"),
    ("--method linear", "wide"),
    ("--method hfmelm --train-rows 30000", "tall, 10x"),
}


@dataclass
class Outcome:
    output: str
    wall: float
    megabytes: float

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    @property
    def seconds(self) -> float:
        """To fit and predict, as the program itself timed it."""
        seconds = self.json["seconds"]
        return float(seconds["fit"] + seconds["predict"] if isinstance(seconds, dict) else seconds)


def execute(*command: object) -> Outcome:
    """GNU time measures the memory: a child of this process would be charged for Python's."""
    start = time.perf_counter()
    words = ["/usr/bin/time", "-f", "%M", *map(str, command)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)}\n{done.stderr}")
    return Outcome(done.stdout, time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6)


def hebbench(command: str, source: object, flags: str = "") -> Outcome:
    return execute(BUILD / "hebbench", command, source, *flags.split(), "--json")


def quickest(job: Callable[[], Outcome], runs: int) -> Outcome:
    """Jobs of over five seconds run once."""
    first = job()
    return min([first, *(job() for _ in range(runs - 1 if first.wall < 5 else 0))], key=lambda each: each.wall)


def figure(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


class Bench:
    """Each section yields a table's header, and then its rows."""

    def __init__(self, mnist: Path, baselines: Path, runs: int, folder: Path) -> None:
        self.mnist, self.baselines, self.runs, self.folder = mnist, baselines, runs, folder

    def targets(self) -> Iterator[Row]:
        yield "Job", "Seconds", "Accuracy", "Peak MB", "Peer", "Seconds", "Accuracy", "Ratio"
        sizes = "50,80,100,200,300,400,500,1000"
        for job, command, flags, peer in (
            ("Reach 96%", "train", "--method conv --nodes 200 --stride 2", "elm --nodes 2500"),
            ("Reach 98%", "train", "--method conv --filters 16 --grid 6", "mlp"),
            ("8 sizes", "sweep", f"--methods elm --nodes {sizes} --train-rows 30000", "sweep --train-rows 30000"),
            ("The same work", "train", "--method elm --nodes 1000 --C 1", "elm"),
        ):
            ours, theirs = [], []
            name, *options = peer.split()
            for seed in (1, 2, 3):
                ours.append(hebbench(command, self.mnist, f"{flags} --seed {seed}"))
                theirs.append(execute(sys.executable, self.baselines, name, self.mnist, *options))
            scores = [each.json.get("accuracy") or each.json["points"][-1]["mean"] for each in ours]
            seconds, peer_seconds = (min(each.seconds for each in side) for side in (ours, theirs))
            yield (
                *(job, seconds, f"{sum(scores) / 3:.4f}", max(each.megabytes for each in ours)),
                *(f"`{peer}`", peer_seconds, f"{theirs[0].json['accuracy']:.4f}", peer_seconds / seconds),
            )
        sanger = execute(BUILD / "tests/bench_library", self.mnist, "sanger").json["sanger"]
        ours_seconds, plain = sanger["seconds"], sanger["peer_seconds"]
        yield (
            "A Sanger epoch",
            ours_seconds,
            "",
            "",
            f"plain loop, gap {sanger['gap']:.0e}",
            plain,
            "",
            plain / ours_seconds,
        )

    def methods(self) -> Iterator[Row]:
        sources: dict[str, object] = {"MNIST": self.mnist, **inputs.write_shapes(self.folder)}
        yield "1000 nodes", *sources

        def run(command: str, name: str, flags: str) -> Outcome:
            task = "regression" if name == "regression" else "classification"
            return hebbench(command, sources[name], f"{flags} --task {task}")

        same = [quickest(partial(run, "train", name, "--method elm --nodes 1000 --C 1"), self.runs) for name in sources]
        folders = [Path(str(each)) for each in islice(sources.values(), 1, None)]
        theirs = [peers.elm_seconds(folder, 1000, self.runs) for folder in folders]
        yield "`elm --C 1`", *(each.seconds for each in same)
        yield "Its whole command", *(each.wall for each in same)
        yield "Its peak MB", *(each.megabytes for each in same)
        yield "Times as fast as NumPy", "", *(peer / each.seconds for peer, each in zip(theirs, same[1:], strict=True))
        # NumPy is timed in a process that has already run the job, and only here is Hebbench too.
        python = [self.python_seconds(folder) for folder in folders]
        yield "From Python", "", *(peer / ours for peer, ours in zip(theirs, python, strict=True))
        for command, flags in (
            *(("train", f"--method {method}") for method in ("linear", "elm", "iplelm", "celm", "pslelm")),
            ("train", "--method pslelm --solver sanger --epochs 1"),
            ("train", "--method hfmelm --train-rows 30000"),
            ("sweep", "--methods elm,pslelm"),
            ("prune", "--method pslelm --train-rows 200000"),
        ):
            nodes = "50,100,200,500,1000" if command == "sweep" else "1000"
            row: list[str | float] = [f"`{command} {flags}`"]
            sized = flags if "linear" in flags else f"{flags} --nodes {nodes}"
            row += ("" if (flags, name) in UNSUITED else run(command, name, sized).seconds for name in sources)
            yield row

    def python_seconds(self, folder: Path) -> float:
        train, test = (
            (np.load(folder / f"X_{part}.npy"), np.load(folder / f"y_{part}.npy")) for part in ("train", "test")
        )
        kind = package.ELMClassifier if train[1].dtype.kind == "i" else package.ELMRegressor
        return peers.seconds_of(
            partial(peers.fit_and_predict, kind(method="elm", nodes=1000, C=1), train, test), self.runs
        )

    def interfaces(self) -> Iterator[Row]:
        yield "`auto`: fit and predict", "Library", "Whole command", "Python", "Window", "scikit-learn's boosting"
        for rows in (500, 5000, 50_000):
            train, test = inputs.problem(rows, 20, 3), inputs.problem(rows // 5, 20, 3, seed=2)
            folder = inputs.write_split(self.folder / f"auto-{rows}", train, test)
            ours = quickest(partial(hebbench, "train", folder), self.runs)
            python, boosting = (
                peers.seconds_of(partial(peers.fit_and_predict, kind(), train, test), self.runs)
                for kind in (package.ELMClassifier, HistGradientBoostingClassifier)
            )
            window = execute(*DISPLAY, BUILD / "tests/bench_window", folder, "default").json["default_run_s"]
            yield f"{rows} rows of 20", ours.seconds, ours.wall, python, window, boosting

    def growth(self) -> Iterator[Row]:
        yield "Whole command", "Size", "Seconds", "Peak MB", "Ten times the size: seconds", "Peak MB"
        path = self.folder / "table.csv"
        makers: dict[str, Callable[[int], Path]] = {
            "rows": lambda size: inputs.write_table(path, size, 20, 3),
            "columns": lambda size: inputs.write_table(path, 500, size, 3),
            "classes": lambda size: inputs.write_classes(path, size),
            "images": lambda size: inputs.write_images(self.folder / f"images-{size}", size),
            "hours": lambda size: inputs.write_series(path, size),
        }
        for command, flags, size, unit in (
            ("train", "--holdout 0.2", 2000, "rows"),
            ("train", "--holdout 0.2 --dependence x0,x1", 2000, "rows"),
            ("train", "--method pslelm --derive z=x0*x1 --filter x2>-9", 20_000, "rows"),
            ("sweep", "--holdout 0.2 --methods knn,forest,boosting", 2000, "rows"),
            ("sweep", "--holdout 0.2 --methods svm", 2000, "rows"),
            ("info", f"--figures {self.folder / 'figures'}", 20_000, "rows"),
            ("train", "--target load --horizon 24", 2000, "hours"),
            ("train", "--method pslelm --importance", 800, "columns"),
            ("train", "--method pslelm --holdout 0.2 --task classification", 999, "classes"),
            ("train", "--method pslelm", 400, "images"),
            ("train", "--holdout 0.2", 400, "images"),
        ):
            small, large = (hebbench(command, makers[unit](count), flags) for count in (size, 10 * size))
            job = f"`{command} {flags.replace(f'{self.folder}/', '')}`"
            yield job, f"{size} {unit}", small.wall, small.megabytes, large.wall, large.megabytes

    def readers(self) -> Iterator[Row]:
        yield "Format", "MB", "Seconds", "Peak MB", "Peer", "Seconds", "Ratio", "A hundredth of it, whole command"
        small = inputs.write_formats(self.folder / "small", 2000)
        for name, path in inputs.write_formats(self.folder / "large", 200_000).items():
            peer, read = peers.READERS[name]
            # The majority class takes no time to learn, and `train` says how long the reading took.
            flags = "--method majority --holdout 0.01 --train-rows 100"
            runs = [hebbench("train", path, flags) for _ in range(self.runs)]
            seconds = min(each.json["seconds"]["load"] for each in runs)
            theirs = peers.seconds_of(partial(read, path), self.runs)
            size = sum(file.stat().st_size for file in (path, *path.glob("*/*"))) / 1e6
            wall = quickest(partial(hebbench, "info", small[name]), self.runs).wall
            yield name, size, seconds, runs[0].megabytes, peer, theirs, theirs / seconds, wall

    def outputs(self) -> Iterator[Row]:
        yield "Job", "Auto-MPG", "MNIST"
        figures = execute(BUILD / "tests/bench_library", self.mnist).json
        for job, seconds in figures["small"].items():
            yield job, seconds, figures["large"][job]
        model, project, out = (self.folder / name for name in ("m.hbmodel", "p.hbproj", "out"))
        for job, words in (
            ("train -o --project", ("train", "DATA", "--method", "pslelm", "-o", model, "--project", project)),
            ("train --figures", ("train", "DATA", "--method", "pslelm", "--figures", out)),
            ("predict", ("predict", model, "DATA", "-o", f"{out}.csv")),
            ("export", ("export", model, "-o", f"{out}.onnx")),
            ("export to C", ("export", model, "-o", f"{out}.h")),
            ("run --report", ("run", project, "--report", f"{out}.pdf")),
        ):
            walls = []
            for source in ("sample:auto-mpg", self.mnist):
                execute(BUILD / "hebbench", "train", source, "--method", "pslelm", "-o", model, "--project", project)
                command = (source if word == "DATA" else word for word in words)
                walls.append(execute(BUILD / "hebbench", *command).wall)
            yield f"`{job}`, whole command", *walls

    def streaming(self) -> Iterator[Row]:
        yield "CSV, under `ulimit -v` of 1 GB", "`train -o`, seconds", "Peak MB", "`predict`, seconds", "Peak MB"
        capped = ("prlimit", "--as=1000000000", BUILD / "hebbench")
        path, model = self.folder / "long.csv", self.folder / "long.hbmodel"
        for gigabytes in (0.43, 4.3):
            inputs.write_long_csv(path, gigabytes)
            # The file repeats its rows only so that it is quick to write.
            train = execute(*capped, "train", path, "--method", "pslelm", "--group-copies", "false", "-o", model)
            predict = execute(*capped, "predict", model, path, "-o", self.folder / "predictions.csv")
            yield f"{path.stat().st_size / 1e9:.2f} GB", train.wall, train.megabytes, predict.wall, predict.megabytes
        path.unlink()

    def window(self) -> Iterator[Row]:
        yield "The window", "Figure"
        figures = execute(*DISPLAY, BUILD / "tests/bench_window", self.mnist).json
        for name, pattern in (
            ("Longest pause of the event loop, ms", r".*_pause_ms"),
            ("Slowest brush of a million rows, ms", r"brush_.*_worst_ms"),
            ("Slowest Stop, ms", r"stop_[a-z]+_ms"),
            ("Longest that its workers linger, ms", r"stop_.*_workers_ms"),
            ("Slowest Quit, ms", r"quit_.*"),
        ):
            yield name, max(value for key, value in figures.items() if re.fullmatch(pattern, key))
        yield from ((key, value) for key, value in figures.items() if not key.endswith("_ms"))
        for line in execute(BUILD / "tests/bench_lessons").output.splitlines():
            lesson, figures = line.split(maxsplit=1)
            yield f"Lesson `{lesson}`", figures


def blas_kernel(*command: object) -> str:
    environment = os.environ | {"OPENBLAS_VERBOSE": "2"}
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, check=True)
    return ", ".join(sorted(set(re.findall(r"Core: (\w+)", done.stderr)))) or "not OpenBLAS"


def main() -> None:
    sections = ("targets", "methods", "interfaces", "growth", "readers", "outputs", "streaming", "window")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"some of {', '.join(sections)}; all unless given")
    parser.add_argument("--mnist", type=Path, default=ROOT.parent / "shared/data/mnist", help="its four IDX files")
    parser.add_argument("--baselines", type=Path, default=ROOT.parent / "shared/peers/baselines.py")
    parser.add_argument("--runs", type=int, default=3, help="the quickest of so many counts")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(sections):
        parser.error(f"there is no section {unknown.pop()}")

    ours, theirs = blas_kernel(BUILD / "hebbench", "--version"), blas_kernel(sys.executable, "-c", "import numpy")
    print(f"{os.cpu_count()} cores. OpenBLAS kernel: {ours} for Hebbench, {theirs} for NumPy.")
    for section in arguments.sections or sections:
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {"QT_QPA_PLATFORM": "offscreen", "XDG_CACHE_HOME": folder, "XDG_CONFIG_HOME": folder}
            print(f"\n## {section}\n")
            bench = Bench(arguments.mnist, arguments.baselines, arguments.runs, Path(folder))
            for number, row in enumerate(getattr(bench, section)()):
                print("|", " | ".join(map(figure, row)), "|", flush=True)
                if number == 0:
                    print("|---" + "|--:" * (len(row) - 1) + "|")


if __name__ == "__main__":
    main()
