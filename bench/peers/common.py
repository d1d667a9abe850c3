"""Readers for the data sets in the folder that DRIFTGRAPH_DATA names."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(os.environ.get("DRIFTGRAPH_DATA", "data"))

Figures = dict[str, float | int | str]


def read_events(name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return sources, targets and times, in time order."""
    files = [
        path for path in sorted((DATA / name).glob("*"))
        if path.name.lower().startswith(f"{name}.")
    ]
    if not files:
        raise FileNotFoundError(f"no event list for {name!r} in {DATA}")
    if ".csv" in files[0].suffixes:
        table = pd.read_csv(files[0])
    else:
        table = pd.read_csv(files[0], sep=r"\s+", header=None)
    source, target, times = (table.iloc[:, i].to_numpy() for i in range(3))
    order = np.argsort(times, kind="stable")
    return source[order], target[order], times[order]


def count_classes(name: str) -> int:
    labels = np.loadtxt(DATA / name / "node2label.txt", usecols=1)
    return len(np.unique(labels))
