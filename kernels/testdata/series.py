"""Writes series.json: what pandas, TA-Lib and statsmodels make of the series in internal/climate.

Run it in this folder, with pandas, ta-lib and statsmodels from conda-forge.
"""
import json

import numpy as np
import pandas as pd
import talib
from statsmodels.tsa.holtwinters import ExponentialSmoothing

ALPHA, BETA, GAMMA, PERIOD, WINDOW, DECAY = 0.4, 0.05, 0.2, 52, 20, 0.9
HORIZON = PERIOD - 1  # at a whole period, statsmodels' forecast departs from its own recurrence


def column(file, name):
    return pd.read_csv("../../internal/climate/" + file)[name].astype("float32").astype("float64")


def over_gaps(x, smooth):
    """Smooths the kept steps alone, and repeats each result over the gap that follows it."""
    kept = x.dropna()
    return pd.Series(np.asarray(smooth(kept)), kept.index).reindex(x.index).ffill()


def holt_winters(x, seasonal):
    """statsmodels takes no gaps, so each is filled with its own prediction, which corrects nothing."""
    x = x.to_numpy().copy()
    gaps = np.flatnonzero(np.isnan(x))
    x[gaps] = x[0]
    model = dict(trend="add", initialization_method="known", initial_level=x[0], initial_trend=0.01)
    gains = dict(smoothing_level=ALPHA, smoothing_trend=BETA, optimized=False)
    if seasonal:
        ramp = np.arange(PERIOD) / PERIOD - 0.5
        model |= dict(seasonal=seasonal, seasonal_periods=PERIOD, initial_seasonal=ramp if seasonal == "add" else 1 + ramp / 100)
        gains |= dict(smoothing_seasonal=GAMMA)
    for gap in gaps:
        x[gap] = ExponentialSmoothing(x, **model).fit(**gains).fittedvalues[gap]
    return ExponentialSmoothing(x, **model).fit(**gains)


def answers(x, seasons):
    gaps = np.flatnonzero(x.isna())[::8]
    steps = sorted({0, 1, 2, WINDOW - 1, WINDOW, len(x) - 1, *range(0, len(x), 97), *gaps, *(gaps + 1)})
    results = {
        "CumulativeMean": x.expanding().mean(),
        "SMA": over_gaps(x, lambda kept: kept.rolling(WINDOW, min_periods=1).mean()),
        "WMA": over_gaps(x, lambda kept: talib.WMA(kept.to_numpy(), WINDOW)),
        "EMA FromFirst": x.ewm(alpha=1 - DECAY, adjust=False, ignore_na=True).mean(),
        "EMA Debiased": x.ewm(alpha=1 - DECAY, adjust=True, ignore_na=True).mean(),
    }
    for name, seasonal in seasons.items():
        fit = holt_winters(x, seasonal)
        results |= {name + " Smooth": fit.level, name + " Predict": fit.fittedvalues}
        yield name + " Forecast", sample(fit.forecast(HORIZON), range(0, HORIZON, 10))
    for name, y in results.items():
        yield name, sample(y, steps)


def sample(y, steps):
    return {int(t): float(f"{y[t]:.10g}") for t in steps if not np.isnan(y[t])}


seasons = {"Holt": None, "additive": "add"}
sources = {
    "high": (column("seattle-temperature.csv", "temp_max"), seasons),
    "low": (column("seattle-temperature.csv", "temp_min"), seasons),
    "co2": (column("co2-weekly.csv", "co2"), seasons | {"multiplicative": "mul"}),
}
lines = [
    json.dumps(f"{source} {name}") + ":" + json.dumps(values, separators=(",", ":"))
    for source, arguments in sources.items()
    for name, values in answers(*arguments)
]
with open("series.json", "w") as out:
    out.write("{\n" + ",\n".join(lines) + "\n}\n")
