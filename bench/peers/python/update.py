"""Updates of training state."""

import torch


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
    params, cfg = [t.clone() for t in j.out.chunk(j.Count)], j.Adam
    m, v = ([torch.zeros_like(p) for p in params] for _ in range(2))
    lists = params, list(j.x.flatten(1)), m, v, [], [torch.tensor(float(j.Step)) for _ in params]

    def step():  # what AdamW(fused=True).step() calls
        torch._fused_adamw_(*lists, lr=cfg["LearningRate"], beta1=cfg["Beta1"], beta2=cfg["Beta2"],
                            weight_decay=cfg["WeightDecay"], eps=cfg["Eps"], amsgrad=False, maximize=False)
        return params

    yield "torch fused", step


def clip_norm(j):
    grads = list(j.x.flatten(1))  # only the norm: clip_grad_norm_ would also multiply each by 1
    yield "torch get_total_norm", lambda: torch.nn.utils.get_total_norm(grads, foreach=True)


CONTENDERS = {
    "EMAUpdate": ema_update, "EMAUpdateBatch": ema_update_batch,
    "AdamStep": adam_step, "AdamStepBatch": adam_step, "ClipNorm": clip_norm,
}
