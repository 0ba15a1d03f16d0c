"""Series. Each library gets them beforehand in its own layout, one after another. All but polars compute in float64, and are given it."""

import bottleneck as bn
import numpy as np
import pandas as pd
import polars as pl
import talib
from statsmodels.tsa.holtwinters import ExponentialSmoothing


class Series:
    """A job's series in each library. A method takes a function of that library's series, and gives the contender."""

    def __init__(self, j):
        self.job = j
        self.stored = np.ascontiguousarray(j.x.numpy().transpose(0, 2, 1).reshape(-1, j.Len))
        self.rows = self.stored.astype(np.float64)

    def arrange(self, rows):
        j = self.job
        return np.array([np.asarray(row) for row in rows]).reshape(j.Count, j.Dim, j.Len).transpose(0, 2, 1)

    def talib(self, f):
        rows = list(self.rows)
        return "TA-Lib", lambda: [f(row) for row in rows], self.arrange

    def bottleneck(self, f):
        return "bottleneck", lambda: f(self.rows), self.arrange

    def pandas(self, f):
        columns = pd.Series(self.rows[0]) if len(self.rows) == 1 else pd.DataFrame(self.rows.T)
        return "pandas", lambda: f(columns), lambda result: self.arrange(result.to_numpy().T.reshape(self.rows.shape))

    def polars(self, f):
        frame = pl.DataFrame({str(i): row for i, row in enumerate(self.stored)})
        expression = f(pl.all())
        return "polars", lambda: frame.select(expression), lambda result: self.arrange(result.to_numpy().T)

    def correlation(self, weights):
        """NumPy's moving average, for a short window."""
        if len(weights) <= 100:
            rows, taps = list(self.stored), (weights / weights.sum()).astype(self.stored.dtype)
            yield "NumPy", lambda: [np.correlate(row, taps, "full")[:len(row)] for row in rows], self.arrange


def ema(j):
    if len(j.keep):
        return
    s, alpha = Series(j), 1 - j.SeriesDecay
    span = round(2 / alpha - 1)
    seeded = [np.concatenate([np.full(span - 1, row[0]), row]) for row in s.rows]  # TA-Lib starts from the mean of the first span
    yield "TA-Lib", lambda: [talib.EMA(row, span)[span - 1:] for row in seeded], s.arrange
    yield s.pandas(lambda x: x.ewm(alpha=alpha, adjust=False).mean())
    yield s.polars(lambda x: x.ewm_mean(alpha=alpha, adjust=False))


def ema_std_dev(j):
    s, alpha = Series(j), 1 - j.SeriesDecay
    yield s.pandas(lambda x: x.ewm(alpha=alpha, adjust=False).std(bias=True))
    yield s.polars(lambda x: x.ewm_std(alpha=alpha, adjust=False, bias=True))


def sma(j):
    s = Series(j)
    yield s.talib(lambda x: talib.SMA(x, j.Window))
    yield s.bottleneck(lambda x: bn.move_mean(x, j.Window))
    yield s.pandas(lambda x: x.rolling(j.Window).mean())
    yield s.polars(lambda x: x.rolling_mean(j.Window))
    yield from s.correlation(np.ones(j.Window))


def wma(j):
    s = Series(j)
    yield s.talib(lambda x: talib.WMA(x, j.Window))
    yield from s.correlation(np.arange(1.0, j.Window + 1))


def sma_std_dev(j):
    """The deviation alone, where the kernel also writes the mean."""
    s = Series(j)
    yield s.talib(lambda x: talib.STDDEV(x, j.Window))
    yield s.bottleneck(lambda x: bn.move_std(x, j.Window))
    yield s.pandas(lambda x: x.rolling(j.Window).std(ddof=0))
    yield s.polars(lambda x: x.rolling_std(j.Window, ddof=0))


def weighted_sma(j):
    s = Series(j)
    x, w = s.rows.reshape(j.Count, j.Dim, j.Len), j.weights.double().numpy().reshape(j.Count, 1, j.Len)
    products = np.empty_like(x)

    def with_bottleneck():
        sums = bn.move_sum(np.multiply(x, w, out=products), j.Window)
        return np.divide(sums, bn.move_sum(w, j.Window), out=sums)

    def with_talib():
        totals = [talib.SUM(weights[0], j.Window) for weights in w]
        return [talib.SUM(row, j.Window) / total for item, total in zip(np.multiply(x, w, out=products), totals) for row in item]

    yield "bottleneck", with_bottleneck, s.arrange
    yield "TA-Lib", with_talib, s.arrange


def moving_extreme(j, name):
    s, in_talib, in_bottleneck = Series(j), getattr(talib, name.upper()), getattr(bn, "move_" + name)
    yield s.talib(lambda x: in_talib(x, j.Window))
    yield s.bottleneck(lambda x: in_bottleneck(x, j.Window))
    yield s.pandas(lambda x: getattr(x.rolling(j.Window), name)())
    yield s.polars(lambda x: getattr(x, "rolling_" + name)(j.Window))


def timed_ema(j):
    x, times = pl.Series(j.x.flatten().numpy()), pl.Series(j.times.numpy())
    frame, smoothed = pl.DataFrame({"x": x, "times": times}), pl.col("x").ewm_mean_by("times", half_life=f"{j.HalfLife:.0f}i")
    yield "polars", lambda: frame.select(smoothed).to_series()
    in_pandas, half_life = pd.Series(j.x.flatten().double().numpy()), pd.Timedelta(j.HalfLife)
    windows = in_pandas.ewm(halflife=half_life, times=j.times.numpy().view("datetime64[ns]"), adjust=False)
    yield "pandas", windows.mean


def holt_winters_fit(j, seasonal="add"):
    """The start is estimated too. The result is the mean squared error."""
    period = 12
    model = ExponentialSmoothing(
        j.x.flatten().double().numpy(), trend="add", seasonal=seasonal, seasonal_periods=period, initialization_method="estimated")
    yield "statsmodels", lambda: model.fit().sse / j.Len


CONTENDERS = {
    "EMA": ema, "EMAStdDev": ema_std_dev, "SMA": sma, "WMA": wma, "SMAStdDev": sma_std_dev, "WeightedSMA": weighted_sma,
    "MovingMax": lambda j: moving_extreme(j, "max"), "MovingMin": lambda j: moving_extreme(j, "min"),
    "TimedEMA": timed_ema, "HoltWinters.Fit": holt_winters_fit,
    "HoltWinters.Fit.Multiplicative": lambda j: holt_winters_fit(j, "mul"),
}
