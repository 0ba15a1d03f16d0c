"""Statistics pooling, and the log of a sum of exponentials."""

import numpy as np
import torch


def std_dev(j):
    t, uniform = j.x, torch.full((j.Count, 1, j.Len), 1 / j.Len)
    gaps = torch.empty_like(t)
    yield "torch std_mean", lambda: torch.std_mean(t, 1, correction=0)[0]
    yield "torch bmm", lambda: torch.bmm(uniform, torch.sub(t, torch.bmm(uniform, t), out=gaps).square_()).sqrt_()
    x, y, u = t.numpy(), gaps.numpy(), uniform.numpy()
    yield "NumPy", lambda: np.sqrt(u @ np.square(np.subtract(x, u @ x, out=y), out=y))


def log_sum_exp(j):
    t = j.x.squeeze(2)
    x, y = t.numpy(), np.empty_like(t.numpy())
    yield "torch logsumexp", lambda: t.logsumexp(1)

    def with_numpy():
        top = x.max(1, keepdims=True)
        return np.log(np.einsum("ij->i", np.exp(np.subtract(x, top, out=y), out=y))) + top[:, 0]

    yield "NumPy", with_numpy


CONTENDERS = {"MeanStdDev": std_dev, "LogSumExp": log_sum_exp}
