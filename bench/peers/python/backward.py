"""Gradients. Each call runs the forward pass and takes every gradient by autograd; it returns that by the values."""

import torch


def autograd(forward, dy, *inputs):
    inputs = [tensor.clone().requires_grad_() for tensor in inputs]

    def call():
        with torch.enable_grad():
            y = forward(*inputs)
            return torch.autograd.grad(y, inputs, dy.view_as(y))[0]

    return call


def weighted_sums(j):
    """The two usual ways to write Σw·x. Which is faster depends on the shape."""
    yield "torch bmm", lambda x, w: torch.bmm(w.view(j.Count, 1, j.Len), x)
    yield "torch mul, sum", lambda x, w: (w.view(j.Count, j.Len, 1) * x).sum(1)


def weighted_mean(j):
    for name, pool in weighted_sums(j):
        yield name, autograd(lambda x, w, pool=pool: pool(x, w / w.sum(1, keepdim=True)), j.dy, j.x, j.weights.view(j.Count, j.Len))


def softmax_pool(j):
    for name, pool in weighted_sums(j):
        yield name, autograd(lambda x, scores, pool=pool: pool(x, scores.softmax(1)), j.dy, j.x, j.weights.view(j.Count, j.Len))


def gem(j):
    def forward(x, p):
        return x.clamp(min=1e-6).pow(p).mean(1).pow(1 / p)

    yield "torch", autograd(forward, j.dy, j.x, torch.tensor([float(j.P)]))


def attention(j):
    def forward(x, w, bias, v):
        scores = torch.nn.functional.linear(x, w, bias).tanh() @ v
        return torch.bmm(scores.softmax(1).unsqueeze(1), x)

    yield "torch", autograd(forward, j.dy, j.x, j.w.view(-1, j.Dim), j.bias, j.v)


def normalize(j):
    yield "torch", autograd(lambda x: torch.nn.functional.normalize(x, dim=2), j.dy, j.x)


CONTENDERS = {
    "WeightedMeanBackward": weighted_mean, "SoftmaxPoolBackward": softmax_pool, "GeMBackward": gem,
    "Attention.Backward": attention, "NormalizeBackward": normalize,
}
