//! The stated uncertainty of a column, and its first-order propagation to y.

use super::dataset::Dataset;
use crate::core::data::{Table, is_valid_uncertainty};
use crate::core::text::UnitScale;

/// The step of the central difference, as fractions of the uncertainty and of the value.
const STEP_PER_UNCERTAINTY: f64 = 1e-4;
const MIN_STEP_PER_VALUE: f64 = 1e-8;

/// One standard deviation of each value of a column.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Uncertainty {
    #[default]
    None,
    /// The field for one value is shown and empty. The fit is unweighted.
    Blank,
    Column(usize),
    Fixed(f64),
    /// A fraction of each value's magnitude.
    Relative(f64),
}

/// The uncertainty of a column that y may be calculated from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputUncertainty {
    pub column: usize,
    pub uncertainty: Uncertainty,
}

/// Returns the independent inputs of the calculated column `y`, in ascending order. Another
/// calculated column counts as one if it is `subject`, has a stated uncertainty or is a statistic
/// of trials. Otherwise its own inputs do.
pub fn list_measured_inputs(
    dataset: &Dataset,
    y: usize,
    subject: Option<usize>,
    stated: &[InputUncertainty],
) -> Vec<usize> {
    let mut is_input = vec![false; y + 1];
    is_input[y] = dataset.find_calculated_column(y).is_some();
    // A formula uses only earlier columns, so one right-to-left pass expands all of them.
    for calculated in dataset.calculated_columns.iter().rev() {
        let (column, sources) = (calculated.column, calculated.formula.columns());
        if is_input.get(column) != Some(&true) {
            continue;
        }
        let is_measured = Some(column) == subject
            || calculated.formula.has_statistic()
            || stated.iter().any(|input| input.column == column && input.uncertainty.is_stated());
        let uses_subject = subject.is_some_and(|subject| {
            subject != column && dataset.with_dependencies([column]).contains(&subject)
        });
        if column == y || uses_subject || !is_measured {
            is_input[column] = false;
            sources.iter().for_each(|&source| is_input[source] = true);
        }
    }
    (0..y).filter(|&column| is_input[column]).collect()
}

impl Uncertainty {
    pub(crate) fn is_stated(self) -> bool {
        match self {
            Self::None | Self::Blank => false,
            Self::Column(_) | Self::Fixed(_) | Self::Relative(_) => true,
        }
    }

    pub(crate) fn is_valid(self, table: &Table) -> bool {
        match self {
            Self::None | Self::Blank => true,
            Self::Column(column) => table.is_numeric_column(column),
            Self::Fixed(value) | Self::Relative(value) => is_valid_uncertainty(value),
        }
    }

    /// Returns `DataSelection::uncertainty_subject` for a column of uncertainties: `y` or an input
    /// of its formula, whichever has the column's unit or else appears in its name.
    pub(crate) fn infer_subject(self, dataset: &Dataset, y: usize) -> Option<usize> {
        let Self::Column(column) = self else { return None };
        let (columns, stated) = (&dataset.table.columns, &dataset.table.columns[column]);
        let has_unit = |index: usize| {
            UnitScale::between(stated.effective_unit(), columns[index].effective_unit()).is_some()
        };
        let get_sources = |index| {
            let formula = &dataset.find_calculated_column(index)?.formula;
            formula.has_statistic().then(|| formula.columns())
        };
        let is_named = |index: usize| {
            // The deviation of some trials describes their mean, although its name lists them.
            if let Some(sources) = get_sources(column) {
                return get_sources(index) == Some(sources);
            }
            format!(" {} ", stated.name.replace(['_', '±', 'Δ', 'σ', '(', ')'], " "))
                .contains(&format!(" {} ", columns[index].name))
        };
        let mut candidates = dataset.with_dependencies([y]);
        candidates.retain(|&index| index == y || index != column);
        // `min_by_key` returns the first of equals, which is `y`.
        let subject =
            candidates.into_iter().min_by_key(|&index| (!has_unit(index), !is_named(index)))?;
        let is_verbatim = subject == y && stated.effective_unit() == columns[y].effective_unit();
        (!is_verbatim).then_some(subject)
    }

    /// Returns the uncertainty of column `y` in each table row. If `subject` is an input of y, the
    /// `others` are added in quadrature. `None` if none is stated.
    pub(crate) fn compute_combined_values(
        self,
        dataset: &Dataset,
        subject: Option<usize>,
        others: &[InputUncertainty],
        y: usize,
    ) -> Option<Vec<f64>> {
        let mut combined = self.compute_values(dataset, subject, y);
        if self == Self::None || subject.is_none_or(|subject| subject == y) {
            return combined;
        }
        let inputs = list_measured_inputs(dataset, y, subject, others);
        let applies = |other: &&InputUncertainty| {
            Some(other.column) != subject && inputs.contains(&other.column)
        };
        for other in others.iter().filter(applies) {
            if let Some(sigmas) = other.uncertainty.compute_values(dataset, Some(other.column), y) {
                let totals = combined.get_or_insert_with(|| vec![0.0; sigmas.len()]);
                totals
                    .iter_mut()
                    .zip(sigmas)
                    .for_each(|(total, sigma)| *total = total.hypot(sigma));
            }
        }
        combined
    }

    /// Returns what the uncertainty of `subject` contributes to that of column `y` in each row.
    fn compute_values(
        self,
        dataset: &Dataset,
        subject: Option<usize>,
        y: usize,
    ) -> Option<Vec<f64>> {
        let measured = &dataset.table.columns[subject.unwrap_or(y)];
        let magnitudes = measured.values.iter().map(|value| value.abs());
        let sigmas: Vec<f64> = match self {
            Self::None | Self::Blank => return None,
            Self::Fixed(sigma) => vec![sigma; measured.values.len()],
            Self::Relative(fraction) => magnitudes.map(|magnitude| fraction * magnitude).collect(),
            Self::Column(column) => {
                let stated = &dataset.table.columns[column];
                let (unit, values) = (stated.effective_unit(), stated.values.iter());
                match subject.map(|_| UnitScale::between(unit, measured.effective_unit())) {
                    Some(Some(scale)) => {
                        let factor = scale.convert(1.0);
                        values.map(|sigma| sigma * factor).collect()
                    }
                    Some(None) if unit == "%" => values
                        .zip(magnitudes)
                        .map(|(percent, magnitude)| percent / 100.0 * magnitude)
                        .collect(),
                    Some(None) | None => values.copied().collect(),
                }
            }
        };
        Some(match subject.filter(|&subject| subject != y) {
            Some(subject) => propagate_uncertainties(dataset, subject, &sigmas, y),
            None => sigmas,
        })
    }
}

/// Returns |∂y/∂subject|·σ for each row, by a central difference through the calculated columns.
fn propagate_uncertainties(
    dataset: &Dataset,
    subject: usize,
    sigmas: &[f64],
    y: usize,
) -> Vec<f64> {
    let values = &dataset.table.columns[subject].values;
    let evaluate_shifted = |sign: f64| {
        let shift = |(value, sigma): (&f64, &f64)| {
            value + sign * (STEP_PER_UNCERTAINTY * sigma).max(MIN_STEP_PER_VALUE * value.abs())
        };
        let table = dataset
            .recalculate_with_values(subject, values.iter().zip(sigmas).map(shift).collect());
        (table.columns[subject].values.clone(), table.columns[y].values.clone())
    };
    let ((low, y_low), (high, y_high)) = (evaluate_shifted(-1.0), evaluate_shifted(1.0));
    // An exact value contributes nothing, and nor does a trial that a mean leaves out.
    let propagate = |row: usize| match values[row].is_nan() || sigmas[row] == 0.0 {
        true => 0.0,
        false => ((y_high[row] - y_low[row]) / (high[row] - low[row])).abs() * sigmas[row],
    };
    (0..sigmas.len()).map(propagate).collect()
}
