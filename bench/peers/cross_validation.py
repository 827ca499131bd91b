"""Times leave-one-out cross-validation with scikit-learn and SciPy. Prints JSON.

Arguments: a CSV of x and y, the round count, and a JSON object that maps each model's id to its
parameters on all points, which start every nonlinear refit.
"""

import json
import sys
import time

import numpy as np
from models import FORMULAS, LOG_AXES
from scipy.optimize import curve_fit
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict


def predict_linear(model_id: str, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    is_log_x, is_log_y = LOG_AXES.get(model_id, (False, False))
    degree = 1 if model_id in LOG_AXES else int(model_id.removeprefix("polynomial-"))
    u = np.log(x) if is_log_x else x
    features = np.vander((u - u.mean()) / u.std(), degree + 1)[:, :-1]
    predictions = cross_val_predict(LinearRegression(), features, np.log(y) if is_log_y else y, cv=LeaveOneOut())
    return np.exp(predictions) if is_log_y else predictions


def predict_nonlinear(model_id: str, x: np.ndarray, y: np.ndarray, start: list[float]) -> np.ndarray:
    formula, predictions = FORMULAS[model_id], np.empty_like(y)
    for training, test in LeaveOneOut().split(x):
        parameters, _ = curve_fit(formula, x[training], y[training], p0=start, maxfev=20_000)
        predictions[test] = formula(x[test], *parameters)
    return predictions


def compute_mse(model_id: str, x: np.ndarray, y: np.ndarray, start: list[float]) -> float:
    predictions = predict_nonlinear(model_id, x, y, start) if model_id in FORMULAS else predict_linear(model_id, x, y)
    return np.mean((y - predictions) ** 2)


columns = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, unpack=True)
starts = json.loads(sys.argv[3])
times = []
for _ in range(int(sys.argv[2])):
    start_time = time.perf_counter()
    mses = {model_id: compute_mse(model_id, *columns, start) for model_id, start in starts.items()}
    times.append(1000 * (time.perf_counter() - start_time))
print(json.dumps({"time": np.median(times), "mses": mses}))
