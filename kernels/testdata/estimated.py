"""Writes estimated.json: statsmodels' fits to the series of fit.json when it estimates their start too, as it does by default.

Run it in this folder, with statsmodels.
"""
import json
import warnings

import numpy as np
from statsmodels.tsa.holtwinters import ExponentialSmoothing

warnings.simplefilter("ignore")


def fitted(x, model):
    """Fits a model of the same form."""
    period, damped, multiplicative = model.get("Period"), "Phi" in model, model.get("Multiplicative", False)
    fit = ExponentialSmoothing(
        x, trend="add", damped_trend=damped, seasonal=period and ("mul" if multiplicative else "add"), seasonal_periods=period,
        bounds={"damping_trend": (0.8, 0.98)} if damped else None,
    ).fit()
    ahead = min(period - 1, 5) if period else 5  # at a whole period their forecast takes an older term
    return dict(
        Model=dict(Period=period or 0, Multiplicative=multiplicative, Phi=int(damped)),
        Error=fit.sse / len(x), Forecast=[float(f"{y:.9g}") for y in fit.forecast(ahead)],
    )


lines = []
with open("fit.json") as known:
    for series in json.load(known):
        x = np.array(series["Values"], dtype="float32").astype("float64")
        fits = [fitted(x, fit["Model"]) for fit in series["Fits"]]
        lines.append(json.dumps(dict(Name=series["Name"], Fits=fits), separators=(",", ":")))
with open("estimated.json", "w") as out:
    out.write("[\n" + ",\n".join(lines) + "\n]\n")
