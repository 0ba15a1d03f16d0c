"""Pooling by learned queries."""

import numpy as np
import torch


def multihead_attention(j, queries, pooled):
    """The module that QueryPool replaces, with keys that score as the queries do, and projections that change nothing.

    Each head then gives its own channels of its pooled vector. Those are checked, and the others are taken from pooled.
    """
    size = j.Dim // j.Heads
    module = torch.nn.MultiheadAttention(j.Dim, j.Heads, batch_first=True).eval()
    w_query, w_key, w_value = module.in_proj_weight.chunk(3)
    for projection in w_query, w_value, module.out_proj.weight:
        projection.copy_(torch.eye(j.Dim))
    w_key[::size] = queries * size ** 0.5
    probe = torch.zeros(j.Count, 1, j.Dim)
    probe[:, :, ::size] = 1

    def arrange(result):
        whole = pooled().view(j.Count, j.Heads, j.Heads, size)
        whole[:, range(j.Heads), range(j.Heads)] = result.view(j.Count, j.Heads, size)
        return whole

    return "MultiheadAttention", lambda: module(probe, j.x, j.x, need_weights=False)[0], arrange


def query_pool(j):
    queries = j.queries.view(j.Heads, j.Dim)
    turned, each_item, items = queries.T.contiguous(), queries.expand(j.Count, -1, -1).contiguous(), list(j.x)
    keys = j.x.unsqueeze(1)

    def by_bmm():
        return torch.bmm(torch.bmm(each_item, j.x.mT).softmax(2), j.x)

    def with_numpy():
        scores = queries.numpy() @ j.x.numpy().mT
        weights = np.exp(scores - scores.max(2, keepdims=True))
        return (weights / weights.sum(2, keepdims=True)) @ j.x.numpy()

    yield "torch bmm", by_bmm
    yield "torch mm, bmm", lambda: torch.bmm((j.x @ turned).mT.softmax(2), j.x)
    yield "torch by item", lambda: [(queries @ x.T).softmax(1) @ x for x in items]  # each stays in cache for its second pass
    yield "torch sdpa", lambda: torch.nn.functional.scaled_dot_product_attention(each_item.unsqueeze(1), keys, keys, scale=1.0)
    yield "NumPy", with_numpy
    yield multihead_attention(j, queries, by_bmm)


CONTENDERS = {"QueryPool": query_pool}
