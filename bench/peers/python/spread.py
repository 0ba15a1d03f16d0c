"""Statistics pooling, and the log of a sum of exponentials."""

import bottleneck as bn
import numpy as np
import torch

from sums import of_column


def variance(j):
    t, uniform = j.x, torch.full((j.Count, 1, j.Len), 1 / j.Len, dtype=j.x.dtype)
    gaps = torch.empty_like(t)
    yield "torch var_mean", lambda: torch.var_mean(t, 1, correction=0)[0]
    yield "torch bmm", lambda: torch.bmm(uniform, torch.sub(t, torch.bmm(uniform, t), out=gaps).square_())
    x, y, u = t.numpy(), gaps.numpy(), uniform.numpy()
    yield "NumPy product", lambda: u @ np.square(np.subtract(x, u @ x, out=y), out=y)
    yield "bottleneck", lambda: bn.nanvar(x, 1)
    if j.Dim == 1:
        yield "NumPy vecdot", lambda: np.vecdot(np.subtract(x, u @ x, out=y), y, axis=1) / j.Len
    yield from of_column(j, "var", ddof=0)


def std_dev(j):
    for name, call in variance(j):
        yield name, lambda call=call: call() ** 0.5


def log_sum_exp(j):
    t = j.x.squeeze(2)
    x, y = t.numpy(), np.empty_like(t.numpy())
    yield "torch logsumexp", lambda: t.logsumexp(1)

    def with_numpy():
        top = x.max(1, keepdims=True)
        return np.log(np.einsum("ij->i", np.exp(np.subtract(x, top, out=y), out=y))) + top[:, 0]

    yield "NumPy", with_numpy


CONTENDERS = {"MeanVariance": variance, "MeanStdDev": std_dev, "LogSumExp": log_sum_exp}
