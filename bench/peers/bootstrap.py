"""Times SciPy's bootstrap of a "curve" or a "line" on a CSV. Prints JSON, with the last parameter's interval."""

import json
import sys
import time

import numpy as np
from scipy.optimize import curve_fit
from scipy.stats import bootstrap

RESAMPLE_COUNT = 2_000


def evaluate_asymptotic_model(x: np.ndarray, c: float, a: float, k: float) -> np.ndarray:
    return c + a * np.exp(-k * x)


def fit_line(x: np.ndarray, y: np.ndarray, axis: int) -> np.ndarray:
    x_mean, y_mean = x.mean(axis), y.mean(axis)
    x_centred = x - np.expand_dims(x_mean, axis)
    slope = np.vecdot(x_centred, y, axis=axis) / np.vecdot(x_centred, x_centred, axis=axis)
    return np.stack([y_mean - slope * x_mean, slope])


def bootstrap_curve(x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    resamples = rng.integers(len(x), size=(RESAMPLE_COUNT, len(x)))
    fits = [curve_fit(evaluate_asymptotic_model, x[rows], y[rows], p0=start)[0] for rows in resamples]
    return np.percentile(fits, [2.5, 97.5], axis=0)


def bootstrap_line(x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    # Batches that fit in the cache are faster than the default single batch.
    result = bootstrap((x, y), fit_line, n_resamples=RESAMPLE_COUNT, batch=20, paired=True, vectorized=True, method="percentile", rng=rng)
    return np.array(result.confidence_interval)


kind, path, round_count = sys.argv[1:]
x, y = (np.ascontiguousarray(column) for column in np.loadtxt(path, delimiter=",", skiprows=1, unpack=True))
start = curve_fit(evaluate_asymptotic_model, x, y, p0=[20, 60, 0.06])[0] if kind == "curve" else None
run_bootstrap = {"curve": bootstrap_curve, "line": bootstrap_line}[kind]
times = []
for seed in range(int(round_count)):
    start_time = time.perf_counter()
    low, high = run_bootstrap(x, y, np.random.default_rng(seed))[:, -1]
    times.append(1000 * (time.perf_counter() - start_time))
print(json.dumps({"time": np.median(times), "low": low, "high": high}))
