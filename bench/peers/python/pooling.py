"""Pooling that takes more than a sum."""

import bottleneck as bn
import numpy as np
import torch

from sums import of_column


def softmax_pool(j):
    scores = j.weights.view(j.Count, 1, j.Len)
    yield "torch bmm", lambda: torch.bmm(scores.softmax(2), j.x)
    s, x = scores.numpy(), j.x.numpy()

    def with_numpy():
        w = np.exp(s - s.max(2, keepdims=True))
        return (w / w.sum(2, keepdims=True)) @ x

    yield "NumPy", with_numpy


def softmax_mean(j):
    t = j.x.squeeze(2)
    x, y = t.numpy(), np.empty_like(t.numpy())
    yield "torch", lambda: t.softmax(1).mul_(t).sum(1)
    yield "torch+NumPy", lambda: np.vecdot(t.softmax(1).numpy(), x)

    def with_numpy():
        np.exp(np.subtract(x, x.max(1, keepdims=True), out=y), out=y)
        return np.vecdot(y, x) / np.einsum("ij->i", y)

    yield "NumPy", with_numpy


def power_mean(j):
    t, p = j.x.squeeze(2), j.P
    u = torch.empty_like(t)
    x, y, uniform = t.numpy(), u.numpy(), np.full(j.Len, 1 / j.Len, t.numpy().dtype)
    if p == 0:
        yield "torch log exp", lambda: torch.log(t, out=u).mean(1).exp_()
        yield "NumPy log exp", lambda: np.exp(np.log(x, out=y) @ uniform)
        return
    if p == -1:
        yield "NumPy reciprocal", lambda: 1 / (np.reciprocal(x, out=y) @ uniform)
    if p == 0.5:
        yield "NumPy sqrt", lambda: np.square(np.sqrt(x, out=y) @ uniform)
    yield "torch pow", lambda: torch.pow(t, p, out=u).mean(1).pow_(1 / p)
    yield "torch log exp", lambda: torch.log(t, out=u).mul_(p).exp_().mean(1).pow_(1 / p)
    yield "NumPy power", lambda: (np.power(x, p, out=y) @ uniform) ** (1 / p)
    yield "NumPy log exp", lambda: (np.exp(np.multiply(np.log(x, out=y), p, out=y), out=y) @ uniform) ** (1 / p)
    if p == 3:
        yield "NumPy vecdot", lambda: np.cbrt(np.vecdot(np.square(x, out=y), x) / j.Len)


def attention_pool(j):
    w, x = j.w.view(-1, j.Dim).T.contiguous(), j.x.view(-1, j.Dim)
    hidden = torch.empty(len(x), len(j.v))

    def with_torch():
        scores = torch.addmm(j.bias, x, w, out=hidden).tanh_() @ j.v
        return torch.bmm(scores.view(j.Count, 1, j.Len).softmax(2), j.x)

    def with_numpy():
        h = np.matmul(x.numpy(), w.numpy(), out=hidden.numpy())
        h += j.bias.numpy()
        weights = np.exp(np.tanh(h, out=h) @ j.v.numpy()).reshape(j.Count, 1, j.Len)
        return (weights / weights.sum(2, keepdims=True)) @ j.x.numpy()

    yield "torch", with_torch
    yield "NumPy", with_numpy


def softmax(j):
    t = j.x.squeeze(2)
    yield "torch", lambda: t.softmax(1)


def extreme(j, name):
    """Max or Min."""
    t = j.x.squeeze(2)
    x, in_torch, in_numpy, in_bottleneck = t.numpy(), getattr(torch, "a" + name), getattr(np, name), getattr(bn, "nan" + name)
    yield "torch", lambda: in_torch(t, 1)
    yield "NumPy", lambda: in_numpy(x, 1)
    yield "bottleneck", lambda: in_bottleneck(x, 1)
    yield from of_column(j, name)


CONTENDERS = {
    "Max": lambda j: extreme(j, "max"), "Min": lambda j: extreme(j, "min"), "Softmax": softmax,
    "SoftmaxPool": softmax_pool, "SoftmaxMean": softmax_mean, "PowerMean": power_mean, "Attention.Pool": attention_pool,
}
