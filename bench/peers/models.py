"""MSE Lab's models as NumPy functions, by model id."""

import numpy as np

# Whether each straightened model takes the logarithm of x, and of y.
LOG_AXES = {"line": (False, False), "exponential": (False, True), "power": (True, True), "logarithmic": (True, False)}
FORMULAS = {
    "levelling-off": lambda x, c, a, k: c + a * np.exp(-k * x),
    "logistic": lambda x, limit, k, x0: limit / (1 + np.exp(-k * (x - x0))),
    "michaelis-menten": lambda x, vmax, km: vmax * x / (km + x),
    "dose-response": lambda x, bottom, top, ec50, hill: bottom + (top - bottom) / (1 + (ec50 / x) ** hill),
    "inverse-power": lambda x, a, n: a / x**n,
    "sine": lambda x, a, b, c, d: a * np.sin(b * x + c) + d,
    "damped-oscillation": lambda x, a, k, omega, phi, c: a * np.exp(-k * x) * np.cos(omega * x + phi) + c,
    "gaussian-peak": lambda x, a, mu, sigma, c: a * np.exp(-((x - mu) ** 2) / (2 * sigma**2)) + c,
}
