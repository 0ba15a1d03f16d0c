"""Writes windows.json: what pandas, polars and TA-Lib make of moving windows over the series in internal/climate.

Run it in this folder, with pandas, polars and ta-lib. The values are rounded to float32 first, so that both precisions get the same.
"""
import json

import numpy as np
import pandas as pd
import polars as pl
import talib


def answers(x, volume, n):
    """Each is named by its peer, and by the statistic of ours that it should equal."""
    rolling, series = x.rolling(n, min_periods=1), pl.Series(x.to_numpy())
    upper, middle, _ = talib.BBANDS(x.to_numpy(), n, nbdevup=1)
    polars_sum = lambda values: pl.Series(values.to_numpy()).rolling_sum(n, min_samples=1)
    return {
        "pandas SMA": rolling.mean(),
        "pandas StdDev0": rolling.std(ddof=0),
        "pandas StdDev1": rolling.std(),
        "pandas WeightedSMA": (x * volume).rolling(n, min_periods=1).sum() / volume.rolling(n, min_periods=1).sum(),
        "pandas MovingMax": rolling.max(),
        "pandas MovingMin": rolling.min(),
        "polars SMA": series.rolling_mean(n, min_samples=1),
        "polars WMA": series.rolling_mean(n, weights=[float(k) for k in range(1, n + 1)]),
        "polars StdDev1": series.rolling_std(n, min_samples=1),
        "polars WeightedSMA": polars_sum(x * volume) / polars_sum(volume),
        "polars MovingMax": series.rolling_max(n, min_samples=1),
        "polars MovingMin": series.rolling_min(n, min_samples=1),
        "TA-Lib StdDev0": upper - middle,
    }


lines = []
for source, file, column in [("high", "seattle-temperature.csv", "temp_max"), ("co2", "co2-weekly.csv", "co2")]:
    x = pd.read_csv("../../internal/climate/" + file)[column].astype("float32").astype("float64")
    kept, gaps = x.dropna(), np.flatnonzero(x.isna())[::20]
    volume = pd.Series((kept.index * 7 + 1) % 11, kept.index, dtype="float64")
    for n in [5, 20, 365]:
        steps = sorted({0, 1, 2, n - 1, n, len(x) - 1, *range(0, len(x), 211), *gaps, *(gaps + 1)})
        for name, y in answers(kept, volume, n).items():
            # Our windows count kept steps, and a missing step repeats the output before it.
            y = pd.Series(np.asarray(y, dtype="float64"), kept.index).reindex(x.index, method="ffill")
            sample = {int(t): float(f"{y[t]:.13g}") for t in steps if not np.isnan(y[t])}
            lines.append(json.dumps(f"{source} {n} {name}") + ":" + json.dumps(sample, separators=(",", ":")))
with open("windows.json", "w") as out:
    out.write("{\n" + ",\n".join(lines) + "\n}\n")
