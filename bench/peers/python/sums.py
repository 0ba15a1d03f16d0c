"""Sums and means of padded batches, packed batches and bags, in each stored type, and the conversions between types."""

import numpy as np
import pandas as pd
import polars as pl
import torch

HALVES = {"float16": torch.float16, "bfloat16": torch.bfloat16}


def stored(j):
    """The table if there is one, or else the batch, as rows of Dim values in a floating-point type."""
    if j.Type in HALVES:
        return j.halves.view(HALVES[j.Type]).view(-1, j.Dim)
    return (j.table if j.TableRows else j.x).view(-1, j.Dim)


def quantised(j):
    """The rows as FBGEMM stores them: unsigned bytes, then a float32 scale and bias."""
    q, scales = j.quants.view(-1, j.Dim), j.scales.view(-1, 1)
    return torch.cat([q.view(torch.uint8) ^ 128, scales.view(torch.uint8), (-128 * scales).view(torch.uint8)], 1)


def as_bags(j, mean):
    """Any batch can be given as bags, whose ids are its kept positions. They are listed beforehand unless a mask gives them."""
    ids = j.ids if j.TableRows else torch.arange(j.Count * j.Len, dtype=torch.int32)
    offsets = j.offsets if len(j.offsets) else torch.arange(j.Count + 1, dtype=torch.int32) * j.Len
    ids, shares = ids[:offsets[-1]], 1 / offsets.diff().view(-1, 1).to(j.out.dtype)
    if j.Type == "int8":
        table = quantised(j)
        name, total = "torch byte_rowwise", lambda: torch.ops.quantized.embedding_bag_byte_rowwise_offsets(
            table, ids, offsets, include_last_offset=True)
    else:
        table = stored(j)
        shares = shares.to(table.dtype)
        name, total = "torch embedding_bag", lambda: torch.embedding_bag(table, ids, offsets, include_last_offset=True)[0]
        if mean:
            yield name + " mean", lambda: torch.embedding_bag(table, ids, offsets, mode=1, include_last_offset=True)[0]
    yield name, (lambda: total().mul_(shares)) if mean else total


def masked_mean(j):
    keep, t = j.keep.view(j.Count, 1, j.Len), stored(j).view(j.Count, j.Len, j.Dim)
    yield "torch bmm", lambda: torch.bmm(keep.to(t.dtype), t).div_(keep.sum(2, keepdim=True))
    if j.Type not in HALVES:
        k, x = keep.numpy(), t.numpy()
        yield "NumPy", lambda: (k.astype(x.dtype) @ x) / k.sum(2, keepdims=True, dtype=x.dtype)


def of_column(j, method, **options):
    """A lone series is also a column of a data frame."""
    if j.Count == 1 and j.Dim == 1:
        x = j.x.flatten().numpy()
        in_pandas, in_polars = getattr(pd.Series(x), method), getattr(pl.Series(x), method)
        yield "pandas", lambda: in_pandas(skipna=False, **options)
        yield "polars", lambda: in_polars(**options)


def summed(j, mean):
    if j.Block:
        return  # torch has a scale only for each row
    if len(j.keep):
        if mean and not j.TableRows and j.Type != "int8":
            yield from masked_mean(j)
        return
    if j.Dim > 1 and not j.Stride:
        yield from as_bags(j, mean)
    if not len(j.offsets) and j.Type != "int8":
        t = stored(j).view(j.Count, j.Len, j.Dim) if j.Type in HALVES else j.x
        weights = torch.full((j.Count, 1, j.Len), 1 / j.Len if mean else 1, dtype=t.dtype)
        yield "torch", (lambda: t.mean(1)) if mean else (lambda: t.sum(1))
        yield "torch bmm", lambda: torch.bmm(weights, t)
        if j.Type not in HALVES:
            x, w = t.squeeze(2).numpy(), weights[0, 0].numpy()
            yield "NumPy product", (lambda: x @ w) if j.Dim == 1 else (lambda: w @ x)
            yield "NumPy", (lambda: x.mean(1)) if mean else (lambda: x.sum(1))
            yield from of_column(j, "mean" if mean else "sum")


def weighted_mean(j):
    weights = j.weights.view(j.Count, 1, j.Len)
    x, w = j.x.numpy(), weights.numpy()
    yield "torch bmm", lambda: torch.bmm(weights, j.x).div_(weights.sum(2, keepdim=True))
    yield "NumPy", lambda: (w @ x) / np.einsum("ijk->ij", w)[..., None]


def gather_mean(j):
    table, offsets = j.table.view(-1, j.Dim), torch.zeros(1, dtype=torch.int32)
    rows, ids, uniform = table.numpy(), j.ids.numpy().astype(np.intp), np.full(j.Len, 1 / j.Len, np.float32)
    yield "torch embedding_bag", lambda: torch.embedding_bag(table, j.ids, offsets, mode=1)[0]
    yield "NumPy", lambda: uniform @ rows.take(ids, 0)


def widen(j):
    if j.Type in HALVES:
        values, out = stored(j), torch.empty(j.Count * j.Len, j.Dim)
        yield "torch", lambda: out.copy_(values)


def narrow(j, dtype):
    out = torch.empty_like(j.x, dtype=dtype)
    yield "torch", lambda: out.copy_(j.x)


def to_int8(j):
    x = j.x.view(-1, j.Block or j.Dim)
    scaled, quants = torch.empty_like(x), torch.empty_like(x, dtype=torch.int8)

    def quantise():
        scales = torch.abs(x, out=scaled).amax(1, keepdim=True).div_(127)
        quants.copy_(torch.div(x, scales, out=scaled).round_())
        return scales

    yield "torch", quantise, lambda scales: x + (quants * scales - x).abs()  # as workload.Quantising


CONTENDERS = {
    "WeightedMean": weighted_mean, "ToInt8": to_int8,
    "Mean": lambda j: summed(j, mean=True), "Sum": lambda j: summed(j, mean=False), "GatherMean": gather_mean,
    "Widen": widen, "ToFloat16": lambda j: narrow(j, torch.float16), "ToBFloat16": lambda j: narrow(j, torch.bfloat16),
}
