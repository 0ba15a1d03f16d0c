"""Writes the checkpoints of the tests, and their averages as torch computes them in float64. It needs torch and safetensors."""

from pathlib import Path

import torch
from safetensors.torch import save_file

torch.manual_seed(0)


def checkpoint(number, dtype):
    return {
        "linear.weight": torch.randn(5, 19).to(dtype),
        "linear.bias": torch.randn(5).to(dtype),
        "scale": torch.tensor(1.5 + number).to(dtype),
        "empty": torch.empty(0, 3, dtype=dtype),
        "always.f16": torch.randn(33).half(),
        "always.bf16": torch.randn(33).bfloat16(),
        "always.f64": torch.randn(3, dtype=torch.float64) * 1e100,
        "near.limit": torch.tensor([60000.0, -65504.0, 6e-8]).half(),
        "steps": torch.tensor(1000 + number),
        "keep": torch.tensor([True, True, False]),
    }


def save(name, tensors):
    save_file(tensors, Path(__file__).with_name(f"{name}.safetensors"), metadata={"format": "pt"})


def average(parts, mixed):
    def one(name):
        first = parts[0][name]
        if not first.is_floating_point():
            return first
        same = all(part[name].dtype == first.dtype for part in parts)
        return torch.stack([part[name].double() for part in parts]).mean(0).to(first.dtype if same else mixed)

    return {name: one(name) for name in parts[0]}


types = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}
files = {name: checkpoint(number, dtype) for number, (name, dtype) in enumerate(types.items())}
for name, tensors in files.items():
    save(name, tensors)
for names, mixed in [("f16+bf16+f32", torch.float32), ("bf16+f64", torch.float64)]:
    save(names, average([files[name] for name in names.split("+")], mixed))

save("missing", {name: t for name, t in files["f32"].items() if name != "linear.bias"})
save("transposed", files["f32"] | {"linear.weight": files["f32"]["linear.weight"].T.contiguous()})
save("quantised", files["f32"] | {"linear.bias": torch.zeros(5, dtype=torch.int8)})
save("f8", files["f32"] | {"linear.bias": torch.zeros(5).to(torch.float8_e4m3fn)})
