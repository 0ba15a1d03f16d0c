"""Smoothing of one series."""

import numpy as np
import pandas as pd
import polars as pl
import talib
from statsmodels.tsa.holtwinters import ExponentialSmoothing


def series(j):
    """The series in each library's own type. TA-Lib and pandas compute in float64, and are given it."""
    x = j.x.flatten().numpy()
    return x, x.astype(np.float64), pd.Series(x.astype(np.float64)), pl.Series(x)


def ema(j):
    _, wide, in_pandas, in_polars = series(j)
    alpha = 1 - j.SeriesDecay
    span = round(2 / alpha - 1)
    seeded = np.concatenate([np.full(span - 1, wide[0]), wide])  # TA-Lib starts from the mean of the first span
    yield "TA-Lib", lambda: talib.EMA(seeded, span)[span - 1:]
    yield "pandas", lambda: in_pandas.ewm(alpha=alpha, adjust=False).mean()
    yield "polars", lambda: in_polars.ewm_mean(alpha=alpha, adjust=False)


def with_start(j, weights, full_windows):
    """Fills in the outputs before the first full window, which are computed beforehand."""
    x = j.x.flatten().numpy()[:j.Window - 1]
    start = np.cumsum(x * weights[:-1]) / np.cumsum(weights[:-1])

    def call():
        result = full_windows()
        result[:len(start)] = start
        return result

    return call


def moving(j, weights, in_talib):
    x, wide, _, _ = series(j)
    taps = (weights / weights.sum()).astype(np.float32)
    yield "TA-Lib", with_start(j, weights, lambda: in_talib(wide, j.Window))
    yield "NumPy", with_start(j, weights, lambda: np.correlate(x, taps, "full")[:len(x)])


def sma(j):
    yield from moving(j, np.ones(j.Window), talib.SMA)
    _, _, in_pandas, in_polars = series(j)
    yield "pandas", lambda: in_pandas.rolling(j.Window, min_periods=1).mean()
    yield "polars", lambda: in_polars.rolling_mean(j.Window, min_samples=1)


def wma(j):
    yield from moving(j, np.arange(1.0, j.Window + 1), talib.WMA)


def timed_ema(j):
    x, times = pl.Series(j.x.flatten().numpy()), pl.Series(j.times.numpy())
    frame, smoothed = pl.DataFrame({"x": x, "times": times}), pl.col("x").ewm_mean_by("times", half_life=f"{j.HalfLife:.0f}i")
    yield "polars", lambda: frame.select(smoothed).to_series()
    in_pandas, half_life = pd.Series(j.x.flatten().double().numpy()), pd.Timedelta(j.HalfLife)
    windows = in_pandas.ewm(halflife=half_life, times=j.times.numpy().view("datetime64[ns]"), adjust=False)
    yield "pandas", windows.mean


def holt_winters_fit(j):
    """From the state of workload's smoothers. The result is the mean squared error."""
    period = 12
    model = ExponentialSmoothing(
        j.x.flatten().double().numpy(), trend="add", seasonal="add", seasonal_periods=period,
        initialization_method="known", initial_level=1, initial_trend=0.01, initial_seasonal=np.zeros(period))
    yield "statsmodels", lambda: model.fit().sse / j.Len


CONTENDERS = {"EMA": ema, "SMA": sma, "WMA": wma, "TimedEMA": timed_ema, "HoltWinters.Fit": holt_winters_fit}
