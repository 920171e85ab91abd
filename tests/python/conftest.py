import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def command():
    """Runs the program, and returns what it prints."""
    program = os.environ.get("HEBBENCH_PROGRAM", Path(__file__).parents[2] / "build" / "hebbench")
    return lambda *words: subprocess.run([program, *map(str, words)], capture_output=True, text=True, check=True).stdout


@pytest.fixture
def frame():
    """Every kind of column that pandas has, with gaps, slips of typing, an id and a code for missing values."""
    random = np.random.default_rng(1)
    rows = 240
    size = random.normal(5, 2, rows).round(3)
    colour = random.choice(["red", "green", "NA", "blue"], rows)
    days = random.integers(400, size=rows)
    amount = (size + 3 * (colour == "red") + days / 100 + random.normal(0, 0.2, rows)).round(3)
    table = pd.DataFrame(
        {
            "id": [f"case-{k}" for k in range(rows)],
            "size": np.where(random.random(rows) < 0.1, np.nan, size),
            "colour": colour,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"),
            "price": [f"${value:,.2f}" for value in random.uniform(500, 9000, rows)],
            "count": pd.array(np.where(random.random(rows) < 0.1, None, random.integers(40, size=rows)), dtype="Int64"),
            "flag": random.random(rows) < 0.5,
            "shape": pd.Categorical(random.choice(["round", "square"], rows)),
            "depth": np.where(random.random(rows) < 0.05, -999, random.uniform(1, 9, rows).round(2)),
            "amount": amount,
            "kind": np.array(["low", "middle", "high"])[np.digitize(amount, [6.5, 9])],
        }
    )
    table.loc[3, "colour"] = " Red"
    table.loc[4, ["colour", "day"]] = None
    return table
