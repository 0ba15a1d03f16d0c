"""The Python contenders, on one thread. python.go starts this and describes the protocol.

Each function takes a job and yields (name, call). A call returns its result; buffers are allocated beforehand.
"""

import json
import sys
import time
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import talib
import torch

torch.set_num_threads(1)
torch.set_grad_enabled(False)


def ema_update(j):
    avg, x, rate = j.out.clone(), j.x.flatten(), 1 - j.Decay
    yield "torch lerp_", lambda: avg.lerp_(x, rate)


def ema_update_batch(j):
    avg, x = [t.clone() for t in j.out.chunk(j.Count)], list(j.x.flatten(1))

    def update():
        torch._foreach_lerp_(avg, x, 1 - j.Decay)
        return avg

    yield "torch _foreach_lerp_", update


def adam_step(j):
    param, cfg = j.out.clone(), j.Adam
    lists = [param], [j.x.flatten()], [torch.zeros_like(param)], [torch.zeros_like(param)], [], [torch.tensor(float(j.Step))]

    def step():  # what AdamW(fused=True).step() calls
        torch._fused_adamw_(*lists, lr=cfg["LearningRate"], beta1=cfg["Beta1"], beta2=cfg["Beta2"],
                            weight_decay=cfg["WeightDecay"], eps=cfg["Eps"], amsgrad=False, maximize=False)
        return param

    yield "torch fused", step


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
    x, y, uniform = t.numpy(), u.numpy(), np.full(j.Len, 1 / j.Len, np.float32)
    yield "torch pow", lambda: torch.pow(t, p, out=u).mean(1).pow_(1 / p)
    yield "torch log exp", lambda: torch.log(t, out=u).mul_(p).exp_().mean(1).pow_(1 / p)
    yield "NumPy power", lambda: (np.power(x, p, out=y) @ uniform) ** (1 / p)
    yield "NumPy log exp", lambda: (np.exp(np.multiply(np.log(x, out=y), p, out=y), out=y) @ uniform) ** (1 / p)
    if p == 3:
        yield "NumPy vecdot", lambda: np.cbrt(np.vecdot(np.square(x, out=y), x) / j.Len)


def masked_mean(j):
    if not len(j.keep):
        return
    keep = j.keep.view(j.Count, 1, j.Len)
    k, x = keep.numpy(), j.x.numpy()
    yield "torch bmm", lambda: torch.bmm(keep.float(), j.x).div_(keep.sum(2, keepdim=True))
    yield "NumPy", lambda: (k.astype(np.float32) @ x) / k.sum(2, keepdims=True, dtype=np.float32)


def gather_mean(j):
    table, offsets = j.table.view(-1, j.Dim), torch.zeros(1, dtype=torch.int32)
    rows, ids, uniform = table.numpy(), j.ids.numpy().astype(np.intp), np.full(j.Len, 1 / j.Len, np.float32)
    yield "torch embedding_bag", lambda: torch.embedding_bag(table, j.ids, offsets, mode=1)[0]
    yield "NumPy", lambda: uniform @ rows.take(ids, 0)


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


def series(j):
    """The series in each library's own type. TA-Lib and pandas compute in float64, and are given it."""
    x = j.x.flatten().numpy()
    return x, x.astype(np.float64), pd.Series(x.astype(np.float64)), pl.Series(x)


def ema(j):
    _, wide, in_pandas, in_polars = series(j)
    alpha = 1 - j.SeriesDecay
    span = round(2 / alpha - 1)
    seeded = np.concatenate([np.full(span - 1, wide[0]), wide])  # TA-Lib starts from the mean of the first span
    yield "TA-Lib", lambda: talib.EMA(seeded, span)[span - 1:]
    yield "pandas", lambda: in_pandas.ewm(alpha=alpha, adjust=False).mean()
    yield "polars", lambda: in_polars.ewm_mean(alpha=alpha, adjust=False)


def with_start(j, weights, full_windows):
    """Fills in the outputs before the first full window, which are computed beforehand."""
    x = j.x.flatten().numpy()[:j.Window - 1]
    start = np.cumsum(x * weights[:-1]) / np.cumsum(weights[:-1])

    def call():
        result = full_windows()
        result[:len(start)] = start
        return result

    return call


def moving(j, weights, in_talib):
    x, wide, _, _ = series(j)
    taps = (weights / weights.sum()).astype(np.float32)
    yield "TA-Lib", with_start(j, weights, lambda: in_talib(wide, j.Window))
    yield "NumPy", with_start(j, weights, lambda: np.correlate(x, taps, "full")[:len(x)])


def sma(j):
    yield from moving(j, np.ones(j.Window), talib.SMA)
    _, _, in_pandas, in_polars = series(j)
    yield "pandas", lambda: in_pandas.rolling(j.Window, min_periods=1).mean()
    yield "polars", lambda: in_polars.rolling_mean(j.Window, min_samples=1)


def wma(j):
    yield from moving(j, np.arange(1.0, j.Window + 1), talib.WMA)


CONTENDERS = {
    "EMAUpdate": ema_update, "EMAUpdateBatch": ema_update_batch, "AdamStep": adam_step,
    "SoftmaxPool": softmax_pool, "SoftmaxMean": softmax_mean, "PowerMean": power_mean,
    "Mean": masked_mean, "GatherMean": gather_mean, "Attention.Pool": attention_pool,
    "EMA": ema, "SMA": sma, "WMA": wma,
}
ARRAYS = dict.fromkeys(["x", "out", "weights", "table", "w", "bias", "v"], np.float32) | {"keep": np.int64, "ids": np.int32}


def reply(value, arrays=()):
    sys.stdout.buffer.write(json.dumps(value).encode() + b"\n")
    for array in arrays:
        sys.stdout.buffer.write(array)
    sys.stdout.buffer.flush()


def as_bytes(result):
    if isinstance(result, list):
        result = torch.cat(result)
    return np.asarray(result).astype(np.float32).tobytes()


def enter(request):
    job = SimpleNamespace(**request)
    for (name, dtype), size in zip(ARRAYS.items(), job.Bytes):
        setattr(job, name, torch.tensor(np.frombuffer(sys.stdin.buffer.read(size), dtype)))
    job.x = job.x.view(job.Count, job.Len, job.Dim)
    calls = dict(CONTENDERS[job.Name](job)) if job.Name in CONTENDERS else {}
    reply(list(calls), (as_bytes(call()) for call in calls.values()))
    return list(calls.values())


def nanoseconds(call, n):
    call()
    start = time.perf_counter_ns()
    for _ in range(n):
        call()
    return time.perf_counter_ns() - start


reply(", ".join(f"{m.__name__} {m.__version__}" for m in (torch, np, pd, pl, talib)))
for line in sys.stdin.buffer:
    request = json.loads(line)
    if isinstance(request, dict):
        entered = enter(request)
    else:
        reply(nanoseconds(entered[request[0]], request[1]))
