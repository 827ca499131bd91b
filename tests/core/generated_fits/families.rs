//! Model families from the sciences, each with a distribution of true parameters.

use std::f64::consts::{PI, TAU};

use super::generator::{Family, Sampler, Spacing};

/// `sample_values` returns the parameters in order of first appearance in `formula`.
const fn define_family(
    name: &'static str,
    formula: &'static str,
    min_points: usize,
    sample_values: fn(&mut Sampler) -> Vec<f64>,
) -> Family {
    Family { name, formula, min_points, sample_values }
}

/// Returns the height, centre and width of `count` peaks, one in each equal part of the x range.
fn sample_peaks(s: &mut Sampler, count: usize) -> Vec<f64> {
    s.shift_x_range();
    let part = 0.8 / count as f64;
    let sample_peak = |index: usize| {
        let fraction = 0.1 + part * (index as f64 + s.uniform(0.2, 0.8));
        [s.y(0.25, 1.0), s.position(fraction, fraction), s.peak_width(0.25 * part)]
    };
    (0..count).flat_map(sample_peak).collect()
}

fn sample_peaks_with_baseline(s: &mut Sampler, count: usize) -> Vec<f64> {
    [sample_peaks(s, count), vec![s.y(0.02, 2.0)]].concat()
}

#[rustfmt::skip]
pub const FAMILIES: &[Family] = &[
    // Growth and decay.
    define_family("Newton's cooling", "c + a*exp(-k*x)", 6, |s| {
        vec![s.y(0.1, 3.0), s.sign() * s.y(0.5, 1.0), s.rate(1.0, 10.0)]
    }),
    define_family("two half-lives", "a*2^(-x/g) + b*2^(-x/h) + c", 15, |s| {
        vec![s.y(0.5, 1.0), s.length(0.02, 0.06), s.y(0.2, 1.0), s.length(0.15, 0.4), s.y(0.01, 0.1)]
    }),
    define_family("stretched exponential", "a*exp(-(x/t)^b)", 8, |s| {
        s.set_x_range(0.01 * s.width, s.width);
        vec![s.y(0.5, 1.0), s.length(0.1, 0.5), s.uniform(0.4, 2.5)]
    }),
    define_family("oral dose", "a*k/(k - q)*(exp(-q*x) - exp(-k*x))", 8, |s| {
        vec![s.y(0.5, 1.0), s.rate(10.0, 30.0), s.rate(1.5, 5.0)]
    }),
    define_family("logistic growth", "L/(1 + a*exp(-r*x))", 7, |s| {
        let rate = s.rate(6.0, 20.0);
        vec![s.y(0.5, 1.0), (rate * s.position(0.25, 0.7)).exp(), rate]
    }),
    define_family("Gompertz growth", "a*exp(-b*exp(-k*x))", 7, |s| {
        vec![s.y(0.5, 1.0), s.log_uniform(2.0, 30.0), s.rate(4.0, 12.0)]
    }),
    define_family("Richards growth", "a/(1 + exp(-k*(x - m)))^(1/v)", 12, |s| {
        s.shift_x_range();
        vec![s.y(0.5, 1.0), s.rate(8.0, 20.0), s.position(0.3, 0.6), s.log_uniform(0.5, 2.0)]
    }),
    define_family("von Bertalanffy growth", "L*(1 - exp(-k*(x - t)))^3", 7, |s| {
        vec![s.y(0.5, 1.0), s.rate(2.0, 6.0), -s.length(0.02, 0.2)]
    }),
    define_family("power law", "a*x^b + c", 6, |s| {
        s.set_decades(2.0);
        let exponent = s.sign() * s.uniform(0.3, 2.5);
        vec![s.y(0.5, 1.0) / s.position(0.5, 0.5).powf(exponent), exponent, s.y(0.1, 1.0)]
    }),
    // Saturation and binding.
    define_family("Michaelis–Menten", "V*x/(K + x)", 6, |s| vec![s.y(0.5, 1.0), s.length(0.03, 0.7)]),
    define_family("substrate inhibition", "V*x/(K + x + x^2/J)", 8, |s| {
        s.set_decades(2.5);
        vec![s.y(0.5, 1.0), s.position(0.2, 0.5), s.position(0.6, 0.9)]
    }),
    define_family("Hill equation", "V*x^n/(K^n + x^n)", 7, |s| {
        vec![s.y(0.5, 1.0), s.uniform(1.0, 5.0), s.length(0.15, 0.6)]
    }),
    define_family("dose response", "b + (t - b)/(1 + (x/c)^h)", 8, |s| {
        s.set_decades(4.0);
        vec![s.y(0.02, 0.2), s.y(0.7, 1.0), s.position(0.3, 0.7), s.sign() * s.uniform(0.6, 2.5)]
    }),
    define_family("two binding sites", "a*x/(J + x) + b*x/(K + x)", 12, |s| {
        s.set_decades(4.0);
        vec![s.y(0.4, 1.0), s.position(0.15, 0.35), s.y(0.4, 1.0), s.position(0.6, 0.85)]
    }),
    define_family("tight binding", "a*((P + x + K) - sqrt((P + x + K)^2 - 4*P*x))/(2*P)", 10, |s| {
        vec![s.y(0.5, 1.0), s.length(0.15, 0.5), s.length(0.01, 0.1)]
    }),
    define_family("diprotic titration", "a/(1 + 10^(p - x)) + b/(1 + 10^(q - x)) + c", 14, |s| {
        s.set_x_range(1.0, 13.0);
        vec![s.y(0.3, 1.0), s.uniform(3.0, 6.0), s.sign() * s.y(0.3, 1.0), s.uniform(7.5, 11.0), s.y(0.1, 1.0)]
    }),
    // Laws with physical constants.
    define_family("Arrhenius", "A*exp(-E/(8.314*x))", 6, |s| {
        s.set_x_range(280.0, 360.0);
        let energy = s.uniform(2e4, 1.2e5);
        vec![s.y(0.5, 1.0) * (energy / (8.314 * 360.0)).exp(), energy]
    }),
    define_family("Vogel–Fulcher viscosity", "A*exp(B/(x - T))", 8, |s| {
        s.set_x_range(270.0, 400.0);
        vec![s.y(0.5, 1.0), s.uniform(300.0, 900.0), s.uniform(100.0, 190.0)]
    }),
    define_family("Planck's law", "a/(x^5*(exp(0.014388/(x*T)) - 1))", 8, |s| {
        s.set_x_range(2e-7, 3e-6);
        vec![1e-30 * s.y(0.5, 1.0), s.uniform(2_000.0, 8_000.0)]
    }),
    define_family("Shockley diode", "I*(exp(x/(n*0.02585)) - 1)", 6, |s| {
        s.set_x_range(0.4, 0.7);
        vec![s.log_uniform(1e-14, 1e-8), s.uniform(1.0, 2.0)]
    }),
    define_family("Fermi edge", "a/(exp((x - m)/(8.617e-5*T)) + 1) + c", 15, |s| {
        s.set_x_range(16.6, 17.0);
        vec![s.y(0.5, 1.0), s.position(0.3, 0.7), s.uniform(80.0, 400.0), s.y(0.02, 0.3)]
    }),
    define_family("Morse potential", "D*(1 - exp(-a*(x - r)))^2 + c", 10, |s| {
        s.set_x_range(0.2 * s.width, s.width);
        let bond_length = s.position(0.1, 0.2);
        vec![s.y(0.5, 1.0), s.uniform(1.5, 3.0) / bond_length, bond_length, -s.y(0.5, 1.0)]
    }),
    define_family("Sellmeier dispersion", "sqrt(1 + B*x^2/(x^2 - C))", 6, |s| {
        s.set_x_range(0.3 * s.width, s.width);
        vec![s.uniform(0.8, 2.0), s.length(0.08, 0.2).powi(2)]
    }),
    define_family("catenary", "a*cosh((x - m)/w) + c", 8, |s| {
        vec![s.y(0.5, 1.0), s.position(0.3, 0.7), s.length(0.15, 0.5), s.y(0.1, 3.0)]
    }),
    // Peaks.
    define_family("Gaussian peak", "a*exp(-(x - m)^2/(2*w^2)) + c", 10, |s| sample_peaks_with_baseline(s, 1)),
    define_family("narrow peak in noise", "a*exp(-(x - m)^2/(2*w^2)) + c", 200, |s| {
        let height = s.sign() * s.y(1.0, 1.0);
        s.noise = Some(height.abs() / s.uniform(5.0, 12.0));
        vec![height, s.position(0.05, 0.95), s.length(0.8, 2.5) / s.count as f64, s.y(2.0, 4.0)]
    }),
    define_family("absorption line", "c + b*x - a*g/((x - m)^2 + g^2)", 15, |s| {
        s.shift_x_range();
        let width = s.peak_width(0.1);
        vec![s.y(1.0, 3.0), s.y(0.05, 0.5) / s.width, s.y(0.4, 1.0) * width, width, s.position(0.2, 0.8)]
    }),
    define_family("pseudo-Voigt", "a*(f/(1 + ((x - m)/w)^2) + (1 - f)*exp(-ln(2)*((x - m)/w)^2)) + c", 25, |s| {
        let mut values = sample_peaks_with_baseline(s, 1);
        values.insert(1, s.uniform(0.2, 0.8));
        values
    }),
    define_family("log-normal sizes", "a/x*exp(-(ln(x) - m)^2/(2*w^2))", 12, |s| {
        s.set_decades(3.0);
        let median = s.position(0.35, 0.75);
        vec![s.y(0.5, 1.0) * median, median.ln(), s.uniform(0.3, 0.9)]
    }),
    define_family("Fano resonance", "a*(q + (x - m)/w)^2/(1 + ((x - m)/w)^2) + c", 25, |s| {
        let mut values = sample_peaks_with_baseline(s, 1);
        values.insert(1, s.sign() * s.uniform(0.5, 3.0));
        values
    }),
    define_family("driven oscillator", "a/sqrt((w^2 - x^2)^2 + (g*x)^2)", 12, |s| {
        vec![s.y(0.5, 1.0) * s.width.powi(2), s.position(0.25, 0.8), s.peak_width(0.2)]
    }),
    define_family("two peaks on a slope", "a1*exp(-(x - m1)^2/(2*w1^2)) + a2*exp(-(x - m2)^2/(2*w2^2)) + b*x + c", 30, |s| {
        [sample_peaks(s, 2), vec![s.sign() * s.y(0.1, 2.0) / s.width, s.y(0.1, 1.0)]].concat()
    }),
    define_family("overlapping doublet", "a1*exp(-((x - m1)/w1)^2) + a2*exp(-((x - m2)/w2)^2) + c", 40, |s| {
        s.shift_x_range();
        let (centre, width) = (s.position(0.3, 0.5), s.length(0.04, 0.1));
        let (separation, ratio) = (s.uniform(1.3, 2.5) * width, s.uniform(0.7, 1.3));
        vec![s.y(0.3, 1.0), centre, width, s.y(0.3, 1.0), centre + separation, ratio * width, s.y(0.02, 0.5)]
    }),
    define_family("photopeak on a continuum", "a*exp(-(x - m)^2/(2*w^2)) + b*exp(-k*x)", 25, |s| {
        vec![s.y(0.2, 1.0), s.position(0.3, 0.85), s.peak_width(0.06), s.y(0.5, 3.0), s.rate(1.0, 6.0)]
    }),
    define_family("three Lorentzians", "a1/(1 + ((x - m1)/w1)^2) + a2/(1 + ((x - m2)/w2)^2) + a3/(1 + ((x - m3)/w3)^2) + c", 60, |s| {
        sample_peaks_with_baseline(s, 3)
    }),
    define_family("three Gaussians", "a1*exp(-(x - m1)^2/(2*w1^2)) + a2*exp(-(x - m2)^2/(2*w2^2)) + a3*exp(-(x - m3)^2/(2*w3^2)) + c", 60, |s| {
        sample_peaks_with_baseline(s, 3)
    }),
    define_family("spin doublet", "a/(1 + ((x - m)/w)^2) + b/(1 + ((x - m - d)/w)^2) + c", 40, |s| {
        s.shift_x_range();
        vec![s.y(0.3, 1.0), s.position(0.2, 0.5), s.peak_width(0.05), s.y(0.3, 1.0), s.length(0.1, 0.35), s.y(0.05, 1.0)]
    }),
    define_family("spin resonance derivative", "a*(x - m)/((x - m)^2 + w^2)^2 + c", 25, |s| {
        let [height, centre, width, baseline] = sample_peaks_with_baseline(s, 1)[..] else { unreachable!() };
        vec![height * width.powi(3), centre, width, baseline]
    }),
    define_family("band-pass filter", "a/sqrt(1 + Q^2*(x/f - f/x)^2)", 20, |s| {
        s.set_decades(1.0);
        vec![s.y(0.5, 1.0), s.log_uniform(1.0, s.count as f64 / 8.0), s.position(0.25, 0.75)]
    }),
    // Waves.
    define_family("sinusoid", "a*sin(w*x + p) + c", 8, |s| {
        vec![s.y(0.5, 1.0), s.frequency(0.7, 400.0), s.uniform(-PI, PI), s.y(0.1, 3.0)]
    }),
    define_family("damped oscillation", "a*exp(-x/t)*cos(2*pi*x/T + p) + c", 20, |s| {
        vec![s.y(0.5, 1.0), s.length(0.15, 1.0), TAU / s.frequency(2.0, 200.0), s.uniform(-PI, PI), s.y(0.05, 1.0)]
    }),
    define_family("two tones", "a*sin(v*x + p) + b*sin(w*x + q) + c", 30, |s| {
        let frequency = s.frequency(3.0, 200.0);
        vec![s.y(0.3, 1.0), frequency, s.uniform(-PI, PI), s.y(0.3, 1.0), frequency * s.uniform(0.3, 0.9), s.uniform(-PI, PI), s.y(0.1, 1.0)]
    }),
    define_family("seasons on a trend", "c + b*x + a*sin(2*pi*(x - t)/T)", 20, |s| {
        s.shift_x_range();
        let period = TAU / s.frequency(2.0, 60.0);
        vec![s.y(1.0, 5.0), s.y(0.5, 5.0) / s.width, s.y(0.3, 1.0), s.uniform(0.0, period), period]
    }),
    define_family("Malus's law", "I*cos((x - p)*pi/180)^2 + c", 7, |s| {
        s.set_x_range(0.0, 180.0);
        vec![s.y(0.5, 1.0), s.uniform(-90.0, 90.0), s.y(0.01, 0.1)]
    }),
    define_family("wave packet", "a*exp(-((x - m)/w)^2)*cos(k*x + p)", 50, |s| {
        vec![s.y(0.5, 1.0), s.position(0.3, 0.7), s.length(0.1, 0.25), s.frequency(5.0, 80.0), s.uniform(-PI, PI)]
    }),
    define_family("single slit", "I*(sin(k*(x - m))/(k*(x - m)))^2 + c", 25, |s| {
        s.shift_x_range();
        vec![s.y(0.5, 1.0), s.frequency(3.0, 20.0) / 2.0, s.position(0.3, 0.7), s.y(0.01, 0.1)]
    }),
    define_family("double slit", "I*(sin(k*(x - m))/(k*(x - m)))^2*cos(q*(x - m))^2 + c", 100, |s| {
        s.shift_x_range();
        let fringes = s.frequency(15.0, 60.0) / 2.0;
        vec![s.y(0.5, 1.0), fringes / s.uniform(3.0, 8.0), s.position(0.35, 0.65), fringes, s.y(0.01, 0.1)]
    }),
    define_family("Fabry–Pérot fringes", "I/(1 + F*sin(k*x + p)^2)", 50, |s| {
        vec![s.y(0.5, 1.0), s.log_uniform(1.0, 20.0), s.frequency(2.0, 8.0) / 2.0, s.uniform(0.0, PI)]
    }),
    define_family("beats", "a*cos(u*x + p)*cos(w*x + q)", 40, |s| {
        let carrier = s.frequency(6.0, 100.0);
        vec![s.y(0.5, 1.0), carrier * s.uniform(0.08, 0.25), s.uniform(-PI, PI), carrier, s.uniform(-PI, PI)]
    }),
    define_family("amplitude modulation", "a*(1 + m*cos(u*x + p))*cos(w*x + q)", 50, |s| {
        let carrier = s.frequency(8.0, 100.0);
        vec![s.y(0.5, 1.0), s.uniform(0.3, 0.9), carrier * s.uniform(0.1, 0.25), s.uniform(-PI, PI), carrier, s.uniform(-PI, PI)]
    }),
    define_family("fundamental and harmonic", "c + a*sin(w*x + p) + b*sin(2*w*x + q)", 25, |s| {
        vec![s.y(0.1, 3.0), s.y(0.3, 1.0), s.frequency(3.0, 100.0) / 2.0, s.uniform(-PI, PI), s.y(0.2, 1.0), s.uniform(-PI, PI)]
    }),
    define_family("step response", "a*(1 - exp(-g*x)*(cos(w*x) + g/w*sin(w*x)))", 15, |s| {
        vec![s.y(0.5, 1.0), s.rate(1.5, 6.0), s.frequency(1.5, 20.0)]
    }),
    define_family("thin-film fringes", "c + a*cos(4*pi*d/x + p)", 60, |s| {
        s.set_x_range(s.width / 2.0, s.width);
        vec![s.y(1.0, 3.0), s.y(0.2, 1.0), s.frequency(3.0, 60.0) * s.width.powi(2) / TAU / 1.5, s.uniform(-PI, PI)]
    }),
    define_family("chirp", "a*sin(p + w*x + b*x^2)", 60, |s| {
        let frequency = s.frequency(3.0, 15.0);
        vec![s.y(0.5, 1.0), s.uniform(-PI, PI), frequency, frequency * s.rate(0.1, 0.5)]
    }),
    // Thresholds.
    define_family("logit", "L/(1 + exp(-(a + b*x)))", 8, |s| {
        s.set_x_range(3.0 * s.width, 4.0 * s.width);
        let slope = s.sign() * s.rate(6.0, 30.0);
        vec![s.y(0.5, 1.0), -slope * s.position(0.3, 0.7), slope]
    }),
    define_family("protein melting", "(a + b*x + (c + d*x)*exp(H*(1/T - 1/x)))/(1 + exp(H*(1/T - 1/x)))", 25, |s| {
        s.set_x_range(290.0, 365.0);
        vec![s.y(0.1, 0.3), s.y(1e-4, 1e-3), s.y(1.0, 2.0), s.y(1e-4, 1e-3), s.uniform(2e4, 6e4), s.position(0.35, 0.65)]
    }),
    define_family("broken stick", "a + b*x + c*abs(x - m)", 10, |s| {
        s.spacing = Spacing::Even;
        vec![s.y(0.1, 1.0), s.sign() * s.y(0.1, 1.0) / s.width, s.sign() * s.y(0.5, 1.0) / s.width, s.position(0.25, 0.75)]
    }),
    define_family("critical exponent", "a*(T - x)^b", 8, |s| {
        let exponent = s.uniform(0.25, 0.6);
        vec![s.y(0.5, 1.0) / s.width.powf(exponent), s.position(1.01, 1.2), exponent]
    }),
    define_family("two steps", "a*tanh((x - m)/v) + b*tanh((x - n)/w) + c", 30, |s| {
        let mut values = sample_peaks_with_baseline(s, 2);
        values[3] *= s.sign();
        values
    }),
];
