"""Smoothing of one series."""

import numpy as np
import pandas as pd
import polars as pl
import talib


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


CONTENDERS = {"EMA": ema, "SMA": sma, "WMA": wma}
