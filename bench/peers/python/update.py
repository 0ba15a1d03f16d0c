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
    param, cfg = j.out.clone(), j.Adam
    lists = [param], [j.x.flatten()], [torch.zeros_like(param)], [torch.zeros_like(param)], [], [torch.tensor(float(j.Step))]

    def step():  # what AdamW(fused=True).step() calls
        torch._fused_adamw_(*lists, lr=cfg["LearningRate"], beta1=cfg["Beta1"], beta2=cfg["Beta2"],
                            weight_decay=cfg["WeightDecay"], eps=cfg["Eps"], amsgrad=False, maximize=False)
        return param

    yield "torch fused", step


CONTENDERS = {"EMAUpdate": ema_update, "EMAUpdateBatch": ema_update_batch, "AdamStep": adam_step}
