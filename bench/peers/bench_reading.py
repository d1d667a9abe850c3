"""pandas' read_csv, and then the numbering of ids and the sort that make it a graph."""

from argparse import Namespace
from time import perf_counter

import numpy as np
import pandas as pd

from common import Figures


def run(args: Namespace) -> Figures:
    start = perf_counter()
    table = pd.read_csv(args.dataset)
    read = perf_counter()
    ends, ids = pd.factorize(pd.concat([table.source, table.target]), sort=True)
    order = np.argsort(table.time.to_numpy(), kind="stable")
    events = ends.reshape(2, -1)[:, order]
    return {
        "seconds": perf_counter() - start,
        "readSeconds": read - start,
        "nodes": len(ids),
        "events": events.shape[1],
    }
