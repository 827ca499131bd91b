//! A column of finite numbers, with its cached range and logarithms.

use std::cell::OnceCell;

use crate::core::numeric::{
    Interval, Shared, Values, compute_logarithms, find_min_max, is_in_log_domain,
};

#[derive(Debug)]
pub struct Series {
    pub values: Values,
    /// `None` when there are no values.
    pub extent: Option<Interval>,
    logarithms: OnceCell<Values>,
    positive_stats: OnceCell<(usize, Option<Interval>)>,
}

impl Series {
    pub fn new(values: Values) -> Shared<Self> {
        Shared::new(Self {
            extent: find_min_max(&values).map(|(low, high)| Interval::new(low, high)),
            values,
            logarithms: OnceCell::new(),
            positive_stats: OnceCell::new(),
        })
    }

    /// Allows NaN in `values`. Valid only for plotting on a linear axis, which skips NaN.
    pub fn with_missing_values(values: Values) -> Shared<Self> {
        let extend = |interval: Interval, &value: &f64| Interval {
            low: if value < interval.low { value } else { interval.low },
            high: if value > interval.high { value } else { interval.high },
        };
        let interval =
            (values.iter()).fold(Interval::new(f64::INFINITY, f64::NEG_INFINITY), extend);
        Shared::new(Self {
            extent: (interval.low <= interval.high).then_some(interval),
            values,
            logarithms: OnceCell::new(),
            positive_stats: OnceCell::new(),
        })
    }

    /// The values, or their natural logarithms. Those of values ≤ 0 are not finite.
    pub fn scaled_values(&self, is_log: bool) -> &Values {
        if !is_log {
            return &self.values;
        }
        self.logarithms.get_or_init(|| compute_logarithms(&self.values).into())
    }

    /// The range of `scaled_values`. `None` if there are no values, or a logarithm is undefined.
    pub(crate) fn scaled_extent(&self, is_log: bool) -> Option<Interval> {
        match self.extent? {
            extent if !is_log => Some(extent),
            extent => is_in_log_domain(extent.low)
                .then(|| Interval::new(extent.low.ln(), extent.high.ln())),
        }
    }

    /// The number of values ≤ 0, whose logarithm is undefined.
    pub fn count_non_positive(&self) -> usize {
        self.values.len() - self.positive_stats().0
    }

    /// The extent of the values that an axis can show.
    pub fn drawable_extent(&self, is_log: bool) -> Option<Interval> {
        if is_log { self.positive_stats().1 } else { self.extent }
    }

    fn positive_stats(&self) -> (usize, Option<Interval>) {
        *self.positive_stats.get_or_init(|| match self.extent {
            Some(extent) if is_in_log_domain(extent.low) => (self.values.len(), Some(extent)),
            Some(extent) if is_in_log_domain(extent.high) => {
                let positive = self.values.iter().filter(|&&value| is_in_log_domain(value));
                let (count, low) = positive
                    .fold((0, extent.high), |(count, low), &value| (count + 1, value.min(low)));
                (count, Some(Interval::new(low, extent.high)))
            }
            _ => (0, None),
        })
    }
}
