"""Writes training.json: torch's answers, in float64 on float32 inputs, for AdamStep and Attention.

Run it in this folder: python training.py
"""

import json

import torch

torch.manual_seed(1)


def normal(*shape, scale=1.0):
    """Multiples of 1/256, which are short in decimal and exact in float32."""
    return (torch.randn(*shape, dtype=torch.float64) * scale * 256).round() / 256


def flat(tensor):
    return [float(f"{x:.10g}") for x in tensor.flatten().tolist()]


def adam(rate, beta1, beta2, eps, weight_decay, steps=200):
    start, grads = normal(19), normal(7, 19)
    param = start.clone().requires_grad_()
    optimizer = torch.optim.AdamW([param], rate, (beta1, beta2), eps, weight_decay)
    for step in range(steps):
        param.grad = grads[step % len(grads)].clone()
        optimizer.step()
    state = optimizer.state[param]
    return {
        "Config": {"LearningRate": rate, "Beta1": beta1, "Beta2": beta2, "Eps": eps, "WeightDecay": weight_decay},
        "Steps": steps, "Start": flat(start), "Grads": [flat(g) for g in grads],
        "Param": flat(param), "M": flat(state["exp_avg"]), "V": flat(state["exp_avg_sq"]),
    }


def attention(count, length, dim, hidden, biased):
    w, v, x = normal(hidden, dim, scale=dim**-0.5), normal(hidden, scale=0.3), normal(count, length, dim)
    bias = normal(hidden) if biased else None
    keep = torch.rand(count, length) < 0.75
    scores = torch.tanh(torch.nn.functional.linear(x, w, bias)) @ v
    weights = scores.masked_fill(~keep, -torch.inf).softmax(1)
    return {
        "Count": count, "Len": length, "Dim": dim, "Keep": keep.flatten().tolist(),
        "W": flat(w), "Bias": flat(bias) if biased else None, "V": flat(v), "X": flat(x),
        "Scores": flat(scores), "Weights": flat(weights), "Pooled": flat((weights[..., None] * x).sum(1)),
    }


answers = {
    "Torch": torch.__version__,
    "Adam": [adam(1e-3, 0.9, 0.999, 1e-8, 0), adam(1e-2, 0.8, 0.95, 1e-3, 0.1), adam(3e-3, 0.0, 0.5, 1e-8, 0.01)],
    "Attention": [attention(2, 9, 19, 21, True), attention(3, 7, 3, 70, False)],
}
with open("training.json", "w") as out:
    json.dump(answers, out, separators=(",", ":"))
    out.write("\n")
