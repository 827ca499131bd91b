//! The points that a curve is scored on or fitted to.

use std::cell::{OnceCell, RefCell};
use std::f64::consts::GOLDEN_RATIO;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::series::Series;
use crate::core::numeric::MAX_MAGNITUDE;
use crate::core::numeric::{Interval, Moments, Shared, Values, as_bytes};

/// The scale on which errors are measured: y or ln y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResponseScale {
    Y,
    LnY,
}

impl ResponseScale {
    pub fn name(self) -> &'static str {
        match self {
            Self::Y => "y",
            Self::LnY => "ln y",
        }
    }

    pub fn transform_y(self, y: f64) -> f64 {
        match self {
            Self::Y => y,
            Self::LnY => y.ln(),
        }
    }

    pub fn to_y(self, value: f64) -> f64 {
        match self {
            Self::Y => value,
            Self::LnY => value.exp(),
        }
    }

    /// The unit of an error. A difference of logarithms has none.
    pub fn unit(self, y_unit: &str) -> &str {
        match self {
            Self::Y => y_unit,
            Self::LnY => "",
        }
    }
}

#[derive(Debug)]
struct Uncertainties {
    values: Values,
    /// Cached weights, indexed by `ResponseScale`.
    weights: [OnceCell<Vec<f64>>; 2],
}

/// Finite (x, y) pairs. Cheap to clone. Equality compares the columns by pointer.
#[derive(Clone, Debug, PartialEq)]
pub struct Observations {
    pub x: Shared<Series>,
    pub y: Shared<Series>,
    uncertainties: Option<Shared<Uncertainties>>,
    moments_cache: MomentsCache,
}

/// The last result of `compute_moments`, with the columns that it is of. Clones share it, and
/// comparisons ignore it.
#[derive(Clone, Debug, Default)]
struct MomentsCache(Shared<RefCell<Option<MomentsEntry>>>);

type MomentsEntry = ([Values; 2], Moments);

impl PartialEq for MomentsCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// False for an uncertainty that is missing, non-positive, or too small or large to square.
pub fn is_valid_uncertainty(uncertainty: f64) -> bool {
    (1.0 / MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&uncertainty)
}

/// Samples up to `max_count` of `count` indices, one per equal stratum. The offset within each
/// stratum follows a golden-ratio sequence, to avoid aliasing with periodic data.
pub fn sample_stratified_indices(
    count: usize,
    max_count: usize,
) -> impl Iterator<Item = usize> + Clone {
    let sample_size = count.min(max_count);
    let boundary = move |index: usize| (index as u64 * count as u64 / sample_size as u64) as usize;
    (0..sample_size).map(move |index| {
        let (start, end) = (boundary(index), boundary(index + 1));
        start + ((index as f64 * GOLDEN_RATIO).fract() * (end - start) as f64) as usize
    })
}

impl Observations {
    /// Panics if `x` and `y` differ in length.
    fn new(x: Shared<Series>, y: Shared<Series>) -> Self {
        assert_eq!(x.values.len(), y.values.len());
        Self { x, y, uncertainties: None, moments_cache: MomentsCache::default() }
    }

    pub fn from_columns(x: impl Into<Values>, y: impl Into<Values>) -> Self {
        Self::new(Series::new(x.into()), Series::new(y.into()))
    }

    /// Attaches `values` as the standard deviation of each y. The error contains the indices of
    /// invalid uncertainties.
    pub fn with_uncertainties(&self, values: impl Into<Values>) -> Result<Self, Vec<usize>> {
        let values: Values = values.into();
        assert_eq!(values.len(), self.len());
        let invalid = (0..values.len()).filter(|&index| !is_valid_uncertainty(values[index]));
        match invalid.collect::<Vec<_>>() {
            invalid if invalid.is_empty() => Ok(self.with_uncertainties_unchecked(Some(values))),
            invalid => Err(invalid),
        }
    }

    /// The caller must ensure that `uncertainties` satisfy `is_valid_uncertainty`.
    pub fn with_uncertainties_unchecked(&self, uncertainties: Option<Values>) -> Self {
        let weights = Default::default();
        Self {
            uncertainties: uncertainties.map(|values| Uncertainties { values, weights }.into()),
            ..Self::new(self.x.clone(), self.y.clone())
        }
    }

    /// Shares the cached moments if there are no uncertainties.
    pub fn without_uncertainties(&self) -> Self {
        match self.uncertainties {
            Some(_) => self.with_uncertainties_unchecked(None),
            None => self.clone(),
        }
    }

    pub fn len(&self) -> usize {
        self.x.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn uncertainties(&self) -> Option<&Values> {
        Some(&self.uncertainties.as_ref()?.values)
    }

    /// The observed values on `scale`: y or ln y.
    pub fn responses(&self, scale: ResponseScale) -> &Values {
        self.y.scaled_values(scale == ResponseScale::LnY)
    }

    /// The range of `responses`. `None` if there are no points, or a logarithm is undefined.
    pub fn extent(&self, scale: ResponseScale) -> Option<Interval> {
        self.y.scaled_extent(scale == ResponseScale::LnY)
    }

    /// 1/σ² for each point. The uncertainty of ln y is σ/y.
    pub fn weights(&self, scale: ResponseScale) -> Option<&[f64]> {
        let uncertainties = self.uncertainties.as_ref()?;
        let weight = |(sigma, y): (&f64, &f64)| match scale {
            ResponseScale::Y => 1.0 / (sigma * sigma),
            ResponseScale::LnY => (y / sigma) * (y / sigma),
        };
        let pairs = uncertainties.values.iter().zip(self.y.values.iter());
        Some(uncertainties.weights[scale as usize].get_or_init(|| pairs.map(weight).collect()))
    }

    /// The moments of x, or of ln x if `is_log_x`, and of the responses on `scale`. They are weighted
    /// if there are uncertainties. `None` if there are no points.
    pub fn compute_moments(&self, is_log_x: bool, scale: ResponseScale) -> Option<Moments> {
        let columns = [self.x.scaled_values(is_log_x).clone(), self.responses(scale).clone()];
        let mut cache = self.moments_cache.0.borrow_mut();
        if cache.as_ref().is_none_or(|(cached, _)| *cached != columns) {
            let moments = Moments::with_weights(&columns[0], &columns[1], self.weights(scale))?;
            *cache = Some((columns, moments));
        }
        cache.as_ref().map(|&(_, moments)| moments)
    }

    /// Returns the points with y and its uncertainty replaced by their values on `scale`.
    pub(crate) fn to_response_scale(&self, scale: ResponseScale) -> Self {
        if scale == ResponseScale::Y {
            return self.clone();
        }
        let to_sigmas =
            |weights: &[f64]| Values::new(weights.iter().map(|w| w.sqrt().recip()).collect());
        Self::new(self.x.clone(), Series::new(self.responses(scale).clone()))
            .with_uncertainties_unchecked(self.weights(scale).map(to_sigmas))
    }

    /// Joins `parts` in order. The result has uncertainties if all of them do.
    pub fn concatenate(parts: &[&Self]) -> Self {
        let join = |get_column: fn(&Self) -> Option<&Values>| {
            let mut joined = Vec::new();
            for part in parts {
                joined.extend_from_slice(get_column(part)?);
            }
            Some(Values::new(joined))
        };
        let (x, y) = (join(|part| Some(&part.x.values)), join(|part| Some(&part.y.values)));
        Self::from_columns(x.unwrap_or_default(), y.unwrap_or_default())
            .with_uncertainties_unchecked(join(Self::uncertainties))
    }

    /// Returns a stratified sample of up to `max_count` points.
    pub fn subsample(&self, max_count: usize) -> Self {
        match self.len() <= max_count {
            true => self.clone(),
            false => self
                .select_rows(&sample_stratified_indices(self.len(), max_count).collect::<Vec<_>>()),
        }
    }

    /// Returns the points at the indices `rows`, in that order.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        let select = |values: &Values| Values::new(rows.iter().map(|&row| values[row]).collect());
        let points = Self::from_columns(select(&self.x.values), select(&self.y.values));
        points.with_uncertainties_unchecked(self.uncertainties().map(select))
    }
}

#[derive(Serialize, Deserialize)]
struct ColumnBytes(#[serde(with = "as_bytes")] Values);

impl Serialize for Observations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = |values: &Values| ColumnBytes(values.clone());
        let uncertainties = self.uncertainties().map(bytes);
        (bytes(&self.x.values), bytes(&self.y.values), uncertainties).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Observations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (x, y, uncertainties): (ColumnBytes, ColumnBytes, Option<ColumnBytes>) =
            Deserialize::deserialize(deserializer)?;
        if uncertainties.iter().chain([&y]).any(|column| column.0.len() != x.0.len()) {
            return Err(D::Error::custom("the columns differ in length"));
        }
        Ok(Self::from_columns(x.0, y.0)
            .with_uncertainties_unchecked(uncertainties.map(|column| column.0)))
    }
}
