"""Writes fit.json: the coefficients that statsmodels fits to real and simulated series, from a given state.

Run it in this folder, with statsmodels. The real series are data sets that it ships and marks as public domain:
the Nile's flow, sunspots, US macroeconomic data (FRED), El Niño sea temperatures (NOAA) and CO2 at Mauna Loa (Keeling and Whorf).
"""
import json
import warnings

import numpy as np
from statsmodels import datasets
from statsmodels.tsa.holtwinters import ExponentialSmoothing

warnings.simplefilter("ignore")


def real():
    """Yields each series with its name and period."""
    macro = datasets.macrodata.load_pandas().data
    yield "nile", datasets.nile.load_pandas().data.volume, 0
    yield "sunspots", datasets.sunspots.load_pandas().data.SUNACTIVITY + 1, 11
    yield "elnino", datasets.elnino.load_pandas().data.iloc[:20, 1:].to_numpy().ravel(), 12
    yield "co2", datasets.co2.load_pandas().data.co2.resample("MS").mean()["1965":"1984"], 12
    for name in ("realgdp", "cpi", "m1", "unemp"):
        yield name, macro[name], 4
    for name in ("realinv", "tbilrate", "infl", "pop"):
        yield name, macro[name], 0


def simulated():
    """Draws series from the model itself, with coefficients from all over their range."""
    random = np.random.default_rng(1)
    for n, (period, steps) in enumerate([(0, 12), (0, 60), (0, 300), (2, 30), (4, 16), (4, 80), (7, 70), (7, 200), (12, 48), (12, 240), (24, 120), (52, 208)] * 2):
        alpha, beta, gamma = random.uniform(size=3) ** [1, 3, 2]
        phi = random.choice([1, 0.9])
        level, trend, season = 200.0, random.normal(0.3, 0.3), random.normal(0, 15 * (period > 0), max(period, 1))
        x = []
        for t in range(steps):
            error = random.standard_t(4)
            x.append(level + phi * trend + season[t % len(season)] + error)
            level, trend = level + phi * trend + alpha * error, phi * trend + alpha * beta * error
            season[t % len(season)] += gamma * (1 - alpha) * error * (period > 0)
        yield f"simulated {n}", x, period


def fitted(x, period, seasonal, damped):
    form = dict(trend="add", damped_trend=damped, seasonal=seasonal, seasonal_periods=period if seasonal else None)
    level, trend, season = ExponentialSmoothing(x, initialization_method="estimated", **form).initial_values()
    level, trend, season = float(rounded(level)), float(rounded(trend)), [float(rounded(c)) for c in season] if seasonal else None
    fit = ExponentialSmoothing(
        x, initialization_method="known", initial_level=level, initial_trend=trend, initial_seasonal=season,
        bounds={"damping_trend": (0.8, 0.98)} if damped else None, **form,
    ).fit()
    model = dict(Alpha=fit.params["smoothing_level"], Beta=fit.params["smoothing_trend"], Level=[level], Trend=[trend])
    if seasonal:
        model |= dict(Gamma=fit.params["smoothing_seasonal"], Period=period, Multiplicative=seasonal == "mul", Season=season)
    if damped:
        model |= dict(Phi=fit.params["damping_trend"])
    return dict(Model=model, Error=fit.sse / len(x), Forecast=[float(rounded(y)) for y in fit.forecast(max(period - 1, 1) if seasonal else 5)[:5]])


def rounded(x, digits=9):
    return f"{x:.{digits}g}"


lines = []
for name, x, period in [*real(), *simulated()]:
    written = [float(rounded(v, 6)) for v in x]
    x = np.array(written, dtype="float32").astype("float64")
    seasons = [None] if period == 0 else ["add", "mul"] if x.min() > 0 else ["add"]
    fits = [fitted(x, period, seasonal, damped) for seasonal in seasons for damped in (False, True)]
    lines.append(json.dumps(dict(Name=name, Values=written, Fits=fits), separators=(",", ":")))
with open("fit.json", "w") as out:
    out.write("[\n" + ",\n".join(lines) + "\n]\n")
