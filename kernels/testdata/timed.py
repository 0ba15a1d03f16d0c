"""Writes timed.json: what pandas and polars make of a series at irregular times, with gaps.

Run it in this folder, with pandas and polars.
"""
import json

import numpy as np
import pandas as pd
import polars as pl

STEPS, HALF_LIFE_STEPS, HALF_LIFE = 80, 2.5, 3_000_000_000

random = np.random.default_rng(1)
x = random.integers(-500, 2000, STEPS) / 16
keep = random.uniform(size=STEPS) > 0.25
keep[0] = True
times = 1_700_000_000_000_000_000 + np.cumsum(10 ** random.uniform(6, 10.5, STEPS) * (random.uniform(size=STEPS) > 0.1)).astype("int64")
gapped = pd.Series(x).where(keep)
frame = pl.DataFrame({"x": pl.from_pandas(gapped), "time": pl.Series(times).cast(pl.Datetime("ns")), "step": range(STEPS)})


def by_polars(column, half_life):
    return frame.select(pl.col("x").ewm_mean_by(column, half_life=half_life).forward_fill())["x"].to_list()


answers = dict(
    Values=x.tolist(), Keep=keep.tolist(), Times=times.tolist(),
    Cases=[
        dict(Timed=True, HalfLife=HALF_LIFE, Start=0, Want=by_polars("time", f"{HALF_LIFE}ns")),
        dict(Timed=True, HalfLife=HALF_LIFE, Start=2, Want=gapped.ewm(halflife=pd.Timedelta(HALF_LIFE), times=pd.to_datetime(times)).mean().tolist()),
        dict(Timed=False, HalfLife=3, Start=0, Want=by_polars("step", "3i")),
        dict(Timed=False, HalfLife=HALF_LIFE_STEPS, Start=2, Want=gapped.ewm(halflife=HALF_LIFE_STEPS, ignore_na=False).mean().tolist()),
    ],
)
for case in answers["Cases"]:
    case["Want"] = [float(f"{y:.9g}") for y in case["Want"]]
with open("timed.json", "w") as out:
    out.write(json.dumps(answers, separators=(",", ":")) + "\n")
