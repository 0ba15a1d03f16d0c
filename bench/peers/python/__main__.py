"""Runs the Python contenders, on one thread. python.go starts this and describes the protocol.

Each module beside this one has CONTENDERS, which maps a kernel's name to a function. That takes a job and yields
(name, call) or (name, call, arrange). A call returns its result, and arrange, which is not timed, gives that the kernel's layout.
Buffers are allocated beforehand. A job has the fields of workload.Case, and each array of workload.Data as a tensor, named in lower case.
"""

import importlib
import json
import pkgutil
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import torch

torch.set_num_threads(1)
torch.set_grad_enabled(False)

CONTENDERS = {}
for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if module.name != "__main__":
        CONTENDERS |= importlib.import_module(module.name).CONTENDERS


def reply(value, arrays=()):
    sys.stdout.buffer.write(json.dumps(value).encode() + b"\n")
    for array in arrays:
        sys.stdout.buffer.write(array)
    sys.stdout.buffer.flush()


def as_values(result, dtype):
    if isinstance(result, list):
        result = torch.cat([part.flatten() for part in result])
    if isinstance(result, torch.Tensor):
        result = result.detach().double()
    return np.asarray(result).astype(dtype).ravel()


def enter(request):
    job = SimpleNamespace(**request)
    for array in job.Arrays:
        data = np.frombuffer(sys.stdin.buffer.read(array["Bytes"]), array["Type"])
        setattr(job, array["Name"].lower(), torch.tensor(data))
    if len(job.x) == job.Count * job.Len * (job.Stride or job.Dim):
        job.x = job.x.view(job.Count, job.Len, -1)[:, :, :job.Dim]
    calls, results = [], {}
    for name, call, *arrange in CONTENDERS[job.Name](job) if job.Name in CONTENDERS else ():
        result = arrange[0](call()) if arrange else call()
        results[name] = as_values(result, job.out.numpy().dtype)
        calls.append(call)
    reply([{"Name": name, "Values": len(result)} for name, result in results.items()], [result.tobytes() for result in results.values()])
    return calls


def nanoseconds(call, n):
    call()
    start = time.perf_counter_ns()
    for _ in range(n):
        call()
    return time.perf_counter_ns() - start


PEERS = ["torch", "numpy", "pandas", "polars", "talib", "bottleneck", "statsmodels"]
reply(", ".join(f"{name} {sys.modules[name].__version__}" for name in PEERS if name in sys.modules))
for line in sys.stdin.buffer:
    request = json.loads(line)
    if isinstance(request, dict):
        entered = enter(request)
    else:
        reply(nanoseconds(entered[request[0]], request[1]))
