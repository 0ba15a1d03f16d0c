"""Writes pooling.json: what torch, SciPy and mpmath answer on one small masked batch. Run it in this folder."""
import json

import mpmath
import numpy as np
import scipy
import torch
from scipy import special, stats

mpmath.mp.dps = 50
rng = np.random.default_rng(1)
COUNT, LEN, DIM = 2, 9, 3
# Multiples of 1/64 are exact in float32 and short in JSON.
data = rng.integers(1, 512, (COUNT, LEN, DIM)) / 64
side = rng.integers(1, 256, (COUNT, LEN)) / 64
keep = np.array([[1, 1, 1, 1, 1, 1, 0, 0, 0], [0, 0, 1, 1, 0, 1, 1, 1, 1]])
answers = []


def record(func, source, p, answer):
    """answer maps an item's kept rows, their side values and their positions to its result."""
    items = [answer(x[k > 0], s[k > 0], np.flatnonzero(k)) for x, s, k in zip(data, side, keep)]
    answers.append({"Func": func, "P": p, "Source": source, "Want": [float(v) for item in items for v in np.ravel(item)]})


def by_column(formula):
    return lambda x, s, _: [formula([mpmath.mpf(v) for v in column], [mpmath.mpf(w) for w in s]) for column in x.T]


def softmax(x, at, temperature):
    padded = torch.full((LEN, DIM), -torch.inf, dtype=torch.float64)
    padded[at] = torch.tensor(x)
    return torch.softmax(padded / temperature, 0).numpy()


def top_singular(x):
    u = torch.linalg.svd(torch.tensor(x)).U[:, 0].numpy()
    return u * np.sign(u.sum()) / np.abs(u).sum()


for func, reduce in {"Sum": torch.sum, "Mean": torch.mean, "Max": torch.amax, "Min": torch.amin}.items():
    record(func, "torch", 0, lambda x, *_: reduce(torch.tensor(x), 0).numpy())
record("WeightedMean", "scipy", 0, lambda x, s, _: stats.pmean(x, 1, weights=s[:, None]))
record("PositionMean", "scipy", 0, lambda x, *_: stats.pmean(x, 1, weights=np.arange(1.0, len(x) + 1)[:, None]))
record("InverseVarianceMean", "scipy", 0, lambda x, s, _: stats.pmean(x, 1, weights=1 / s[:, None]))
record("InverseVariancePool", "torch", 0, lambda x, *_: np.average(x, 0, 1 / torch.tensor(x).var(1).numpy()))
record("MinErrorPool", "torch", 0, lambda x, *_: top_singular(x) @ x)
for p in -2.5, -1, 0, 0.5, 2, 3, 7.25:
    record("PowerMean", "scipy", p, lambda x, *_: stats.pmean(x, p))
    record("WeightedPowerMean", "scipy", p, lambda x, s, _: stats.pmean(x, p, weights=s[:, None]))
for p in -300, -1e-5, 1e-9, 0.999, 400.5:
    record("WeightedPowerMean", "mpmath", p, by_column(lambda x, w: (mpmath.fdot(w, [v**p for v in x]) / sum(w)) ** (1 / mpmath.mpf(p))))
for p in -200, -1.5, 0, 0.25, 1, 1.001, 2, 4.5, 200:
    record("LehmerMean", "mpmath", p, by_column(lambda x, _: sum(v**p for v in x) / sum(v**p / v for v in x)))
for p in 3, 4.5:
    record("GeM", "torch", p, lambda x, *_: torch.tensor(x).clamp(min=1e-6).pow(p).mean(0).pow(1 / p).numpy())
for t in 0.07, 1, 30:
    record("Softmax", "torch", t, lambda x, _, at: softmax(x, at, t))
    record("SoftArgmax", "torch", t, lambda x, _, at: np.arange(LEN) @ softmax(x, at, t))
    record("SoftmaxMean", "scipy", t, lambda x, *_: (special.softmax(x / t, 0) * x).sum(0))
    record("SoftmaxPool", "scipy", t, lambda x, s, _: special.softmax(s / t) @ x)

table, ids = torch.tensor(data.reshape(-1, DIM)), [4, 17, 0, 4, 9]
head = {
    "Versions": {m.__name__: m.__version__ for m in (torch, scipy, mpmath)},
    "Count": COUNT, "Len": LEN, "Dim": DIM,
    "Data": data.ravel().tolist(), "Side": side.ravel().tolist(), "Keep": keep.ravel().tolist(), "IDs": ids,
    "Gathered": torch.nn.functional.embedding_bag(torch.tensor([ids]), table, mode="mean").ravel().tolist(),
    "Normalized": torch.nn.functional.normalize(table).ravel().tolist(),
}
with open("pooling.json", "w") as out:
    fields = "".join(f"{json.dumps(k)}: {json.dumps(v)},\n" for k, v in head.items())
    out.write("{\n" + fields + '"Answers": [\n' + ",\n".join(map(json.dumps, answers)) + "\n]}\n")
