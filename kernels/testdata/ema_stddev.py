"""Writes ema_stddev.json: the exponential moving deviation of prices with gaps, by pandas and by polars.

Run it in this folder, with pandas and polars.
"""
import itertools
import json

import numpy as np
import pandas as pd
import polars as pl

STEPS = 40

random = np.random.default_rng(1)
x = 600 + np.cumsum(random.integers(-40, 41, STEPS)) / 16
x[25:32] = x[24]
keep = random.uniform(size=STEPS) > 0.2
keep[:2] = True
gapped = pd.Series(x).where(keep)

cases = []
for alpha, adjust, bias in itertools.product([0.05, 0.4], [False, True], [False, True]):
    by_pandas = gapped.ewm(alpha=alpha, adjust=adjust, ignore_na=True).std(bias=bias)
    by_polars = pl.from_pandas(gapped).ewm_std(alpha=alpha, adjust=adjust, bias=bias, ignore_nulls=True).forward_fill()
    for library, want in [("pandas", by_pandas.tolist()), ("polars", by_polars.to_list())]:
        # The first step is left out: without bias it has no deviation, which JSON cannot say.
        cases.append(dict(Library=library, Decay=1 - alpha, Start=2 * adjust, Correction=1 - bias, Want=[float(f"{y:.12g}") for y in want[1:]]))
with open("ema_stddev.json", "w") as out:
    out.write(json.dumps(dict(Values=x.tolist(), Keep=keep.tolist(), Cases=cases), separators=(",", ":")) + "\n")
