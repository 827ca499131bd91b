"""Times SciPy's curve_fit on a CSV of x and y. Prints JSON.

Arguments: the file, the round count, the model's id, and its starting values as JSON.
"""

import json
import sys
import time

import numpy as np
from models import FORMULAS, LOG_AXES
from scipy.optimize import curve_fit

OTHER_FORMULAS = {
    "polynomial": lambda x, a0, a1, a2: a0 + x * (a1 + x * a2),
    "own": lambda x, a, b, c, d: a + b * np.sqrt(x) + c * np.exp(-x / d),
}


def evaluate_line(u: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    return slope * u + intercept


def fit_model(model_id: str, x: np.ndarray, y: np.ndarray, start: list[float]) -> float:
    """Returns the MSE of the fit. A straightened model is fitted as a line in the logarithms."""
    is_log_x, is_log_y = LOG_AXES.get(model_id, (False, False))
    u, v = np.log(x) if is_log_x else x, np.log(y) if is_log_y else y
    formula = (FORMULAS | OTHER_FORMULAS).get(model_id, evaluate_line)
    return np.mean(curve_fit(formula, u, v, p0=start, full_output=True)[2]["fvec"] ** 2)


path, round_count, model_id, start_json = sys.argv[1:]
x, y = (np.ascontiguousarray(column) for column in np.loadtxt(path, delimiter=",", skiprows=1, unpack=True))
times = []
for _ in range(int(round_count)):
    start_time = time.perf_counter()
    mse = fit_model(model_id, x, y, json.loads(start_json))
    times.append(1000 * (time.perf_counter() - start_time))
print(json.dumps({"time": np.median(times), "mse": mse}))
