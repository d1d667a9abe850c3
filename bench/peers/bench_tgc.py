"""TGC's full loss, trained by autograd and SGD."""

from argparse import Namespace
from itertools import cycle
from time import perf_counter
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from common import Figures, count_classes, read_events

WIDTH, HISTORY, NEGATIVES, BATCH = 128, 3, 5, 1024
RATE, WARM_UP, SECONDS = 0.01, 10, 8.0


class Batch(NamedTuple):
    """Samples run along the last axis of each field."""

    source: Tensor
    history: Tensor
    others: Tensor  # the target, then the negatives
    gaps: Tensor  # age of each history entry, as a share of the time span
    real: Tensor  # 1 for a history entry, 0 for padding


def build_batches(name: str) -> tuple[list[Batch], int]:
    """Return one shuffled epoch and the number of nodes."""
    left, right, times = read_events(name)
    source, target = np.r_[left, right], np.r_[right, left]
    times = np.tile((times - times[0]) / (times[-1] - times[0]), 2)
    order = np.lexsort((times, source))
    source, target, times = source[order], target[order], times[order]

    # A history ends just before the source's first sample at that time.
    fresh = np.r_[True, (np.diff(source) != 0) | (np.diff(times) != 0)]
    first = np.maximum.accumulate(fresh * np.arange(len(source)))
    past = first[:, None] - np.arange(1, HISTORY + 1)
    real = past >= np.searchsorted(source, source)[:, None]
    past = np.where(real, past, first[:, None])

    rng = np.random.default_rng(0)
    weight = np.bincount(source) ** 0.75
    negatives = rng.choice(
        len(weight), (len(source), NEGATIVES), p=weight / weight.sum()
    )
    fields = (
        source, target[past], np.c_[target, negatives],
        (times[:, None] - times[past]).astype("f4"), real.astype("f4"),
    )
    order = rng.permutation(len(source))
    return [
        Batch(*(torch.from_numpy(f[part].T.copy()) for f in fields))
        for part in np.split(order, range(BATCH, len(order), BATCH))
    ], len(weight)


class Tgc:
    def __init__(self, start: Tensor, centres: Tensor, sparse: bool) -> None:
        self.start, self.sparse = start, sparse
        self.z = start.clone().requires_grad_(not sparse)
        self.delta = start.new_ones(len(start), requires_grad=True)
        self.centres = centres.clone().requires_grad_()
        self.optimiser = torch.optim.SGD(
            [self.z, self.delta, self.centres], RATE
        )
        self.refresh()

    def assign(self, points: Tensor) -> Tensor:
        lengths = points.square().sum(1, True) + self.centres.square().sum(1)
        kernel = 1 / (1 + lengths - 2 * (points @ self.centres.T))
        return kernel / kernel.sum(1, True)

    @torch.no_grad()
    def refresh(self) -> None:
        self.totals = self.assign(self.start).sum(0)

    def loss(self, batch: Batch, x: Tensor, h: Tensor, v: Tensor) -> Tensor:
        """x, h and v are the rows of the source, history and others."""
        # Distances and cosines share their dot products.
        xx, xh, xv, hh, vv = (
            torch.linalg.vecdot(a, b)
            for a, b in ((x, x), (x, h), (x, v), (h, h), (v, v))
        )
        real = batch.real
        w = (2 * xh - xx - hh - 1e9 * (1 - real)).softmax(0) * real
        w = w * torch.exp(-self.delta[batch.source] * batch.gaps)
        pull = x + (w[..., None] * h).sum(0)
        rate = (
            2 * torch.linalg.vecdot(pull, v)
            - xx - (w * hh).sum(0) - (1 + w.sum(0)) * vv
        )
        temporal = F.softplus(-rate[0]).sum() + F.softplus(rate[1:] - 1).sum()

        with torch.no_grad():
            p = self.assign(self.start[batch.source]).square() / self.totals
            p /= p.sum(1, True)
        node = F.kl_div(self.assign(x).log(), p, reduction="sum")

        cos_h, cos_v = xh * (xx * hh).rsqrt(), xv * (xx * vv).rsqrt()
        pairs = (
            (1 - cos_v[0]).abs()
            + ((1 - cos_h).abs() * real).sum(0) / real.sum(0).clamp(min=1)
            + cos_v[1:].abs().mean(0)
        )
        return temporal + node + pairs.sum()

    def step(self, batch: Batch) -> float:
        self.optimiser.zero_grad()
        ids = torch.cat([batch.source[None], batch.history, batch.others])
        rows = self.z.index_select(0, ids.flatten()).requires_grad_()
        x, h, v = rows.view(*ids.shape, -1).split([1, HISTORY, 1 + NEGATIVES])
        loss = self.loss(batch, x.squeeze(0), h, v)
        loss.backward()
        self.optimiser.step()
        if self.sparse:
            # Autograd stopped at the gathered rows: update only those.
            self.z.index_add_(0, ids.flatten(), rows.grad.mul_(-RATE))
        return loss.item()


def run(args: Namespace) -> Figures:
    batches, nodes = build_batches(args.dataset)
    clusters = count_classes(args.dataset)
    start = torch.randn(nodes, WIDTH) / WIDTH**0.5
    model = Tgc(start, start[torch.randperm(nodes)[:clusters]], args.sparse)
    for batch in batches[:WARM_UP]:
        model.step(batch)

    samples, loss, began = 0, 0.0, perf_counter()
    for batch in cycle(batches):
        if batch is batches[0]:
            model.refresh()
        loss += model.step(batch)
        samples += len(batch.source)
        if (seconds := perf_counter() - began) >= SECONDS:
            break

    epoch = sum(len(batch.source) for batch in batches)
    return {
        "gradients": "sparse" if args.sparse else "dense",
        "samplesPerSecond": samples / seconds,
        "secondsPerEpoch": epoch * seconds / samples,
        "samplesPerEpoch": epoch,
        "seconds": seconds,
        "meanLoss": loss / samples,
    }
