"""Writes gradients.json: the answers of torch's autograd, in float64, for the backward functions.

Run it in this folder: python gradients.py
"""

import json

import torch

torch.manual_seed(1)
torch.set_default_dtype(torch.float64)


def normal(*shape, scale=1.0):
    """Multiples of scale/32 that fit in a byte, so that every stored type holds them exactly."""
    return (torch.randn(*shape) * 32).round().clamp(-127, 127) * (scale / 32)


def flat(tensor):
    return [float(f"{x:.11g}") for x in tensor.flatten().tolist()]


def case(kernel, name, shape, pool, coefficient=0.0, x=None, side=None, params=(), masked=True):
    """pool(x, side, *params) takes the kept positions of one item. With a mask, the last item keeps nothing."""
    count, length, dim = shape
    x, dy = normal(*shape) if x is None else x, normal(count, dim)
    keep = torch.rand(count, length) < (0.75 if masked else 1)
    keep[-1] &= not masked
    inputs = [t.clone().requires_grad_() for t in (x, torch.zeros(count, length) if side is None else side, *params)]
    loss = sum(pool(inputs[0][i, keep[i]], inputs[1][i, keep[i]], *inputs[2:]) @ dy[i] for i in range(count) if keep[i].any())
    grads = torch.autograd.grad(loss, inputs, allow_unused=True)
    return {
        "Kernel": kernel, "Name": name, "Count": count, "Len": length, "Dim": dim, "Coefficient": coefficient,
        "Keep": keep.int().flatten().tolist(), "X": flat(x), "Side": None if side is None else flat(side),
        "Params": [flat(p) for p in params], "Dy": flat(dy), "Gradients": [flat(g) for g in grads if g is not None],
    }


def weighted(name, shape, weights):
    return case("WeightedMean", name, shape, lambda x, w: w @ x / w.sum(), side=weights)


def softmax(name, shape, temperature):
    return case("SoftmaxPool", name, shape, lambda x, s: (s / temperature).softmax(0) @ x, temperature, side=normal(*shape[:2]))


def gem(name, shape, p, least=0.0, masked=True):
    def pool(x, _, p):
        floored = x.clamp(min=1e-6)
        pivot = (floored.amax(0) if p > 0 else floored.amin(0)).detach()  # keeps float64 in range at a large p
        return pivot * (floored / pivot).pow(p).mean(0).pow(1 / p)

    x = normal(*shape)
    x = x.abs().clamp(min=least) if least else x.relu()
    return case("GeM", name, shape, pool, p, x=x, params=[torch.tensor(p)], masked=masked)


def attention(name, shape, hidden, bias):
    def pool(x, _, w, bias, v):
        return (torch.nn.functional.linear(x, w, bias).tanh() @ v).softmax(0) @ x

    return case("Attention", name, shape, pool, params=[normal(hidden, shape[2], scale=0.25), bias, normal(hidden, scale=0.5)])


def normalize(rows, dim):
    return case("Normalize", f"dim {dim}", (rows, 1, dim), lambda x, _: torch.nn.functional.normalize(x[0], dim=0), masked=False)


cases = [
    weighted("wide", (3, 9, 19), normal(3, 9).abs() + 1 / 32),
    weighted("one channel, some weights 0", (4, 49, 1), normal(4, 49).relu()),
    softmax("wide", (3, 9, 19), 0.5),
    softmax("one channel", (4, 49, 1), 2.0),
    softmax("peaked", (3, 9, 3), 0.05),
    gem("rows of 49 after a ReLU", (17, 49, 1), 2.9, masked=False),
    gem("wide after a ReLU", (3, 9, 19), 3.0),
    gem("long", (2, 200, 2), 1.0),
    gem("p 20", (3, 12, 3), 20.0),
    gem("p 200", (3, 40, 3), 200.0, least=1.0),
    gem("p 0.01", (3, 12, 3), 0.01, least=1 / 32),
    gem("p -3", (3, 12, 3), -3.0, least=1 / 32),
    attention("ordinary", (3, 9, 19), 21, normal(21)),
    attention("many units", (4, 30, 3), 70, normal(70)),
    attention("saturated", (3, 9, 5), 7, 6.0 * (-1) ** torch.arange(7)),
    normalize(3, 37),
    normalize(20, 3),
]
with open("gradients.json", "w") as out:
    json.dump({"Torch": torch.__version__, "Cases": cases}, out, separators=(",", ":"))
    out.write("\n")
