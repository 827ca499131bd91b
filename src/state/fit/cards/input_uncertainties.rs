//! The controls for the uncertainties of a calculated y's inputs, after the first.

use super::toolbar::SelectOptions;
use super::uncertainty_field::UncertaintyField;
use crate::state::document::Uncertainty;
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;

#[derive(Clone, Debug, PartialEq)]
pub struct InputUncertaintyControls {
    pub name: String,
    pub select: SelectOptions,
    pub field: Option<UncertaintyField>,
}

impl InputUncertaintyControls {
    pub fn list(analysis: &FitAnalysis) -> Vec<Self> {
        let (settings, columns) = (&analysis.settings, &analysis.dataset.table.columns);
        let used = analysis.dataset.with_dependencies(settings.data.columns);
        let build_controls = |input: usize| {
            let current = settings.find_input_uncertainty(input).unwrap_or(Uncertainty::Blank);
            let field = UncertaintyField::from_input(current, input, &columns[input]);
            let one_value = if field.is_some() { current } else { Uncertainty::Blank };
            let others = columns.iter().enumerate().filter(|&(index, column)| {
                current == Uncertainty::Column(index)
                    || !(used.contains(&index) || column.is_categorical())
            });
            let others = others.map(|(index, column)| (column.label(), Uncertainty::Column(index)));
            let options =
                others.chain([("one value".into(), one_value)]).map(|(label, uncertainty)| {
                    (
                        label,
                        FitAction::SetInputUncertainty(input, uncertainty),
                        uncertainty == current,
                    )
                });
            Self {
                name: columns[input].name.clone(),
                select: SelectOptions::from_options(options),
                field,
            }
        };
        settings.list_other_inputs(&analysis.dataset).into_iter().map(build_controls).collect()
    }
}
