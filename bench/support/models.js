// For each model id: its name, and the curve that generates data that suits it, for x from 1 to 60.
const { cos, exp, log, sin, sqrt } = Math;

export const MODELS = {
  line: { name: "Line", values: [1.5, 40], evaluate: (x, slope, intercept) => slope * x + intercept },
  exponential: { name: "Exponential", values: [0.03, 3], evaluate: (x, slope, intercept) => exp(slope * x + intercept) },
  power: { name: "Power", values: [0.4, 3], evaluate: (x, slope, intercept) => exp(slope * log(x) + intercept) },
  logarithmic: { name: "Logarithmic", values: [12, 20], evaluate: (x, slope, intercept) => slope * log(x) + intercept },
  polynomial: { name: "Polynomial", values: [50, -2, 0.05], evaluate: (x, a0, a1, a2) => a0 + a1 * x + a2 * x * x },
  "levelling-off": { name: "Levelling off", values: [30, 52, 0.11], evaluate: (x, c, a, k) => c + a * exp(-k * x) },
  logistic: { name: "Logistic", values: [90, 0.12, 17], evaluate: (x, limit, k, x0) => limit / (1 + exp(-k * (x - x0))) },
  "michaelis-menten": { name: "Michaelis–Menten", values: [95, 6], evaluate: (x, vmax, km) => (vmax * x) / (km + x) },
  "dose-response": { name: "Dose–response", values: [12, 88, 14, 2.3], evaluate: (x, bottom, top, ec50, hill) => bottom + (top - bottom) / (1 + (ec50 / x) ** hill) },
  "inverse-power": { name: "Inverse power", values: [140, 0.6], evaluate: (x, a, n) => a / x ** n },
  sine: { name: "Sine", values: [25, 0.35, 0.8, 50], evaluate: (x, a, b, c, d) => a * sin(b * x + c) + d },
  "damped-oscillation": { name: "Damped oscillation", values: [35, 0.04, 0.5, 0.6, 50], evaluate: (x, a, k, omega, phi, c) => a * exp(-k * x) * cos(omega * x + phi) + c },
  "gaussian-peak": { name: "Gaussian peak", values: [60, 23, 4.5, 15], evaluate: (x, a, mu, sigma, c) => a * exp(-((x - mu) ** 2) / (2 * sigma ** 2)) + c },
  own: { name: "a + b sqrt(x) + c e^(-x/d)", values: [10, 5, 45, 7], evaluate: (x, a, b, c, d) => a + b * sqrt(x) + c * exp(-x / d) },
};
