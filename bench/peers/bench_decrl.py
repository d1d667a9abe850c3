"""Training steps of DECRL, with all its exact savings."""

from argparse import Namespace
from time import perf_counter
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans
from torch import Tensor, nn
from torch.nn import functional as F

from common import DATA, Figures

WIDTH, CLUSTERS, WINDOW, LAYERS, KERNELS = 200, 14, 7, 2, 50
SMOOTHNESS, BETA, FUZZINESS, DROPOUT = 0.2, 0.5, 1.1, 0.2
WARM_UP, STEPS = 2, 30


class Snapshot(NamedTuple):
    """One step of a window. Entities are given by their row in the plan."""

    rows: int  # the leading rows that are still needed
    active: Tensor
    messages: Tensor  # subject, relation, place of the object in `active`
    degree: Tensor
    members: Tensor  # the distinct (relation, entity) pairs
    sizes: Tensor  # 1 + the number of entities of each relation


class Plan(NamedTuple):
    """Everything about one target snapshot that no weight affects."""

    entities: Tensor  # queried ones first, then by latest activity
    queried: int
    window: list[Snapshot]
    pairs: Tensor
    truth: Tensor


def build_plan(past: list[Tensor], target: Tensor, relations: int) -> Plan:
    """Order entities so that each snapshot needs only a prefix of them."""
    row: dict[int, int] = {}

    def renumber(triples: Tensor) -> Tensor:
        return torch.tensor([
            (row.setdefault(s, len(row)), r, row.setdefault(o, len(row)))
            for s, r, o in triples.tolist()
        ])

    target = renumber(target)
    queried = len(row)
    pairs, pair = target[:, [0, 2]].unique(dim=0, return_inverse=True)
    truth = torch.zeros(len(pairs), relations)
    truth[pair, target[:, 1]] = 1

    window = []
    for triples in map(renumber, reversed(past)):
        active, place, degree = triples[:, 2].unique(
            return_inverse=True, return_counts=True
        )
        members = torch.cat([triples[:, [1, 0]], triples[:, 1:]]).unique(dim=0)
        sizes = 1 + members[:, 0].bincount(minlength=relations)
        window.append(Snapshot(
            len(row), active, torch.stack([*triples.T[:2], place]),
            degree[:, None].float(), members.T.contiguous(),
            sizes[:, None].float(),
        ))
    return Plan(torch.tensor(list(row)), queried, window[::-1], pairs, truth)


def global_clusters(events: np.ndarray, entities: int) -> Tensor:
    """Return spectral labels, with -1 for entities that have no event."""
    ends = events[:, 0], events[:, 2]
    counts = csr_array((np.ones(len(events)), ends), (entities, entities))
    degree = counts.sum(1)
    scale = diags_array((degree + degree.mean()) ** -0.5)
    _, vectors = eigsh(
        scale @ counts @ scale, CLUSTERS, which="LA", v0=np.ones(entities)
    )
    seen = F.normalize(torch.from_numpy(vectors[degree > 0])).numpy()
    labels = np.full(entities, -1)
    labels[degree > 0] = KMeans(CLUSTERS, random_state=0).fit_predict(seen)
    return torch.from_numpy(labels)


def match(left: Tensor, right: Tensor) -> Tensor:
    cosines = F.normalize(left.detach()) @ F.normalize(right.detach()).T
    _, order = linear_sum_assignment(cosines.numpy(), maximize=True)
    return torch.from_numpy(order)


def memberships(x: Tensor, centroids: Tensor) -> Tensor:
    distance = (1 - x @ centroids.T).clamp(min=1e-6)
    return (distance.log() / (1 - FUZZINESS)).softmax(1)


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.key = nn.Linear(2 * WIDTH, WIDTH, bias=False)

    def forward(self, states: list[Tensor], code: Tensor) -> Tensor:
        last = torch.cat([states[-1], code[-1].expand_as(states[-1])], 1)
        probe = self.query(last) @ self.key.weight / WIDTH**0.5
        for_state, for_time = probe.chunk(2, 1)
        h = torch.stack(states)
        scores = (h * for_state).sum(2) + code @ for_time.T
        return (scores.softmax(0)[..., None] * h).sum(0)


class Decrl(nn.Module):
    def __init__(self, degree: Tensor, counts: Tensor, labels: Tensor) -> None:
        super().__init__()
        d = WIDTH
        self.average = (labels == torch.arange(CLUSTERS)[:, None]).float()
        by_degree = torch.randn(int(degree.max()) + 1, d) / d**0.5
        self.e0 = nn.Parameter(by_degree[degree])
        self.r0 = nn.Parameter(torch.randn(len(counts), d) / d**0.5)
        self.w1, self.w2 = (
            nn.ModuleList(nn.Linear(d, d, bias=False) for _ in range(LAYERS))
            for _ in range(2)
        )
        self.wa, self.wb = nn.Linear(2 * d, d), nn.Linear(d, d)
        self.strength = nn.Conv1d(1, 1, 3, padding=1)
        self.wu = nn.Linear(2 * d, d)
        self.entity_gate, self.relation_gate = nn.Linear(d, d), nn.Linear(d, d)
        self.omega = nn.Parameter(torch.logspace(0, -3, d // 2))
        self.entity_attention = Attention()
        self.relation_attention = Attention()
        self.decoder = nn.Sequential(
            nn.BatchNorm1d(2), nn.Dropout(DROPOUT),
            nn.Conv1d(2, KERNELS, 3, padding=1), nn.BatchNorm1d(KERNELS),
            nn.ReLU(inplace=True), nn.Dropout(DROPOUT), nn.Flatten(),
            nn.Linear(KERNELS * d, d), nn.Dropout(DROPOUT),
            nn.BatchNorm1d(d), nn.ReLU(),
        )
        self.bias = nn.Parameter(((counts + 1) / (counts + 1).sum()).log())

    def convolve(self, x: Tensor, q: Tensor, now: Snapshot) -> Tensor:
        subject, relation, place = now.messages
        edges = q.index_select(0, relation)
        for w1, w2 in zip(self.w1, self.w2):
            total = x.new_zeros(len(now.active), WIDTH)
            total.index_add_(0, place, x.index_select(0, subject) + edges)
            x = w2(x).index_add_(0, now.active, w1(total / now.degree))
            x = F.leaky_relu(x, 11 / 48, inplace=True)
        return F.normalize(x)

    def correlate(self, c: Tensor, g: Tensor) -> Tensor:
        left, right = self.wa.weight.chunk(2, 1)
        hidden = F.linear(c, left, self.wa.bias)[:, None] + F.linear(c, right)
        s = self.wb(hidden.relu()).relu()
        q = self.strength(s.view(-1, 1, WIDTH)).mean((1, 2)).sigmoid()
        g = g[match(c, g)]
        q = q.view(CLUSTERS, -1) * (1 + g @ g.T) / 2
        q = q * (1 - torch.eye(CLUSTERS))
        v = (q[..., None] * s).sum(1) / (CLUSTERS - 1)
        return c + self.wu(torch.cat([c, v], 1))

    def forward(self, plan: Plan) -> Tensor:
        base = F.normalize(self.e0)
        g = F.normalize(self.average @ base)
        h, q = base.index_select(0, plan.entities), F.normalize(self.r0)
        mu, previous = g.detach(), None
        hs, qs, changes = [], [], []
        for now in plan.window:
            h = h[:now.rows]
            x = self.convolve(h, q, now)
            relation, entity = now.members
            pooled = q.index_add(0, relation, x.index_select(0, entity))

            fit = x.index_select(0, now.active)
            with torch.no_grad():
                for _ in range(5):
                    weights = memberships(fit, mu) ** FUZZINESS
                    mu = F.normalize(weights.T @ fit + 1e-6 * mu)
            u = memberships(x, mu)
            weights = u.index_select(0, now.active).T
            c = weights @ fit / (weights.sum(1, True) + 1e-6)
            if previous is not None:
                order = match(previous, c)
                c, mu, u = c[order], mu[order], u[:, order]
                changes.append(1 - F.cosine_similarity(previous, c).mean())
                c = c.lerp(previous, BETA)
            previous = c

            update = u @ self.correlate(c, g)
            h = F.normalize(update.lerp(h, self.entity_gate(h).sigmoid()))
            update = pooled / now.sizes
            q = F.normalize(update.lerp(q, self.relation_gate(q).sigmoid()))
            hs.append(h[:plan.queried])
            qs.append(q)

        angle = torch.arange(len(hs), 0, -1)[:, None] * self.omega
        code = torch.cat([angle.cos(), angle.sin()], 1) / WIDTH**0.5
        h = self.entity_attention(hs, code)
        y = self.decoder(F.embedding(plan.pairs, h))
        logits = F.linear(y, self.relation_attention(qs, code), self.bias)
        event = F.binary_cross_entropy_with_logits(
            logits, plan.truth, reduction="sum"
        ) / len(logits)
        change = sum(changes) / max(len(changes), 1)
        return (1 - SMOOTHNESS) * event + SMOOTHNESS * change


def run(args: Namespace) -> Figures:
    folder = DATA / args.dataset
    sizes = (folder / "stat.txt").read_text().split()
    entities, relations = int(sizes[0]), int(sizes[1])
    file = next(folder.glob("train.txt*"), folder / "train.txt")
    events = np.unique(np.loadtxt(file, np.int64, usecols=range(4)), axis=0)
    events = np.r_[events, events[:, [2, 1, 0, 3]] + [0, relations, 0, 0]]
    table = torch.from_numpy(events)
    days = [table[table[:, 3] == t, :3] for t in table[:, 3].unique()]

    targets = np.random.default_rng(0).permutation(np.arange(1, len(days)))
    plans = [
        build_plan(days[max(t - WINDOW, 0):t], days[t], 2 * relations)
        for t in targets[:WARM_UP + STEPS]
    ]
    model = Decrl(
        table[:, 2].bincount(minlength=entities),
        table[:, 1].bincount(minlength=2 * relations),
        global_clusters(events, entities),
    )
    optimiser = torch.optim.Adam(
        model.parameters(), 1e-3, weight_decay=1e-5, fused=True
    )

    def step(plan: Plan) -> float:
        optimiser.zero_grad()
        loss = model(plan)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        return loss.item()

    for plan in plans[:WARM_UP]:
        step(plan)
    start = perf_counter()
    losses = [step(plan) for plan in plans[WARM_UP:]]
    seconds = perf_counter() - start
    return {
        "secondsPerStep": seconds / len(losses),
        "secondsPerEpoch": seconds / len(losses) * len(targets),
        "stepsPerEpoch": len(targets),
        "seconds": seconds,
        "meanLoss": sum(losses) / len(losses),
    }
