#!/usr/bin/env python3
"""Measure the probabilities and the 90% intervals on a folder of tables.

    confidence.py FOLDER [-- OPTIONS FOR train]

Each *.csv.gz has a column `target`. It is cut into four seeded folds, which are scored until 2000 rows have been
tested. The figures are worked out here, from what `predict` writes for the folds' rows together. Where one of two
classes has under a tenth of the rows, the balanced accuracy stands beside that of scikit-learn's boosting. The last
line is a summary as JSON. Needs numpy, pandas and scikit-learn.
"""

import argparse
import io
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import balanced_accuracy_score


def folds_of(rows: int) -> list[Any]:
    fold = np.random.default_rng(0).permutation(rows) % 4
    return [fold == index for index in range(min(4, -(-8000 // rows)))]


def predicted(args: argparse.Namespace, table: pd.DataFrame, test: Any, classes: bool) -> pd.DataFrame:
    def run(*words: str) -> str:
        return subprocess.run([args.program, *words], capture_output=True, text=True, check=True).stdout

    with tempfile.TemporaryDirectory() as folder:
        fit, score, model = (f"{folder}/{name}" for name in ("fit.csv", "score.csv", "model.hbmodel"))
        table[~test].to_csv(fit, index=False)
        table[test].to_csv(score, index=False)
        task = "classification" if classes else "regression"
        run("train", fit, "--test", score, "--task", task, "-o", model, *args.options)
        text = run("predict", model, score, *(["--probabilities", "--scores"] if classes else ["--interval", "0.9"]))
    found = pd.read_csv(io.StringIO(text), dtype={"prediction": str} if classes else None, keep_default_na=False)
    return found.assign(target=table["target"][test].to_numpy())


def boosted(table: pd.DataFrame, test: Any) -> Any:
    inputs = pd.get_dummies(table.drop(columns="target").dropna(axis=1, how="all"))
    model = HistGradientBoostingClassifier(l2_regularization=1, random_state=0)
    return model.fit(inputs[~test], table["target"][~test]).predict(inputs[test])


def class_figures(rows: pd.DataFrame) -> dict[str, float]:
    def best(prefix: str) -> pd.Series:
        return rows.filter(regex=f"^{prefix}").idxmax(axis=1).str.removeprefix(prefix).str.lstrip("'")

    target = rows["target"].astype(str)
    stated = rows.filter(regex="^probability_").max(axis=1)
    right = best("probability_") == target
    gaps = (stated - right).groupby(np.minimum(9, (10 * stated).astype(int))).sum()
    return {
        "ece": gaps.abs().sum() / len(rows),
        "accuracy": right.mean(),
        "accuracy_by_scores": (best("score_") == target).mean(),
        "balanced": right.groupby(target).mean().mean(),
    }


def interval_figures(rows: pd.DataFrame) -> dict[str, float]:
    width = rows["upper"] - rows["lower"]
    inside = rows["target"].between(rows["lower"], rows["upper"])
    wide = width > width.median()
    return {
        "coverage": inside.mean(),
        "of_narrow_half": inside[~wide].mean(),
        "of_wide_half": inside[wide].mean(),
        "width_over_constant": width.mean() / (2 * (rows["target"] - rows["prediction"]).abs().quantile(inside.mean())),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("options", nargs="*", help="for `hebbench train`, after --")
    parser.add_argument("--program", type=Path, default=Path("build/hebbench"))
    args = parser.parse_intermixed_args()

    results = []
    for path in sorted(args.folder.glob("*.csv.gz")):
        table = pd.read_csv(path)
        classes = not pd.api.types.is_numeric_dtype(table["target"])
        folds = folds_of(len(table))
        rows = pd.concat([predicted(args, table, test, classes) for test in folds], ignore_index=True).fillna(0)
        figures = class_figures(rows) if classes else interval_figures(rows)
        shares = table["target"].value_counts(normalize=True)
        if classes and len(shares) == 2 and shares.min() < 0.1:
            peer = np.concatenate([boosted(table, test) for test in folds])
            figures["balanced_of_boosting"] = balanced_accuracy_score(rows["target"], peer)
        results.append(figures)
        print(f"{path.name.removesuffix('.csv.gz'):16}", *(f"{k} {v:.4f}" for k, v in figures.items()), flush=True)
    print(pd.DataFrame(results).agg(["mean", "min", "max"]).to_json(double_precision=4))


if __name__ == "__main__":
    main()
