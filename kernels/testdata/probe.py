"""Writes probe.json: what torch's MultiheadAttention answers as a pooling head with a learned probe. Run it in this folder."""
import json

import torch

torch.manual_seed(1)
COUNT, LEN, DIM, HEADS = 3, 70, 20, 5


def exact(*shape, spread):
    """Multiples of 1/64 are exact in float32 and short in JSON."""
    return (torch.randn(*shape, dtype=torch.float64) * spread * 64).round() / 64


head = torch.nn.MultiheadAttention(DIM, HEADS, batch_first=True, dtype=torch.float64)
for parameter in head.parameters():
    parameter.data = exact(*parameter.shape, spread=0.3)
probe, data = exact(DIM, spread=1), exact(COUNT, LEN, DIM, spread=1)
keep = torch.arange(LEN) < torch.tensor([[LEN], [9], [66]])
keep[2, :3] = keep[2, 40] = False
output, weights = head(probe.expand(COUNT, 1, DIM), data, data, key_padding_mask=~keep, average_attn_weights=False)

tensors = {
    "Data": data, "Keep": keep.int(), "Probe": probe,
    "InWeight": head.in_proj_weight, "InBias": head.in_proj_bias, "OutWeight": head.out_proj.weight, "OutBias": head.out_proj.bias,
    "Output": output, "Weights": weights[:, :, 0].transpose(1, 2),
}
with open("probe.json", "w") as file:
    json.dump({"Source": f"torch {torch.__version__}", "Count": COUNT, "Len": LEN, "Dim": DIM, "Heads": HEADS}
              | {name: tensor.flatten().tolist() for name, tensor in tensors.items()}, file, separators=(",", ":"))
