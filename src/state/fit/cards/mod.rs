//! View models of the Fit view: the formatted values and text of each card.

mod all;
mod best;
mod bootstrap;
mod chart_fields;
mod column_form;
mod copied_report;
mod data_summary;
mod decomposition;
mod derived;
mod descent;
mod description;
mod equation;
mod filter;
mod formula_input;
mod group_offer;
mod group_select;
mod group_table;
mod group_test;
mod grouped_report;
mod influence;
mod input_parsing;
mod input_uncertainties;
mod line;
mod parameters;
mod predict;
mod replicates;
mod report;
mod residual_distribution;
mod residual_table;
mod residuals;
mod test_set;
mod toolbar;
mod tooltip;
mod uncertainty_field;
mod unknowns;
mod variable_names;
mod verdict;
mod warnings;

pub use all::FitCards;
pub use best::{BestFitCard, FittedCurveCard};
pub use bootstrap::{BootstrapCard, BootstrapHistogram, BootstrapRow};
pub use chart_fields::{ChartField, format_default_title};
pub use column_form::ColumnForm;
pub use copied_report::format_copied_report;
pub use decomposition::{BarSegment, DecompositionBar, decompose_mse, describe_main_error};
pub use derived::{DerivedCard, DerivedCell, DerivedInput, DerivedRow, parse_derived_label};
pub use descent::DescentCard;
pub use description::{
    describe_landscape, describe_plot, describe_time_units, format_score_announcement,
    get_method_name,
};
pub use equation::Equations;
pub use filter::{ColumnFilter, FilterChoice, RangeFields, describe_filter, select_filter_column};
pub use formula_input::FormulaInput;
pub use group_offer::GroupOffer;
pub use group_select::{GroupSelect, YColumnOption};
pub use group_table::{GroupHeading, GroupTable, GroupedParameter};
pub use group_test::GroupTest;
pub use grouped_report::{GroupReport, GroupedReport};
pub use influence::{InfluenceCard, InfluentialPoint, describe_least_absolute_pull};
pub use input_parsing::{
    format_coordinate, parse_coordinate, parse_learning_rate, parse_step_count,
};
pub use input_uncertainties::InputUncertaintyControls;
pub use line::{
    LineControls, LineDetails, ParameterControl, choose_slider_curve, format_intercept_label,
    format_mse_caption, format_slope_label,
};
pub use parameters::ParameterRow;
pub use predict::{PredictCard, PredictRow};
pub use replicates::describe_replicates;
pub use report::{FitReport, ReportRow};
pub use residual_distribution::{DistributionKind, DistributionShape, ResidualDistribution};
pub use residual_table::ResidualTable;
pub use residuals::ResidualsCard;
pub use test_set::{TestScores, TestSetCard};
pub use toolbar::{ColumnSelects, PointCount, SelectOptions, Toolbar};
pub use tooltip::PointTooltip;
pub use uncertainty_field::UncertaintyField;
pub use unknowns::{UnknownRow, UnknownTable, UnknownsCard};
pub use verdict::{FitQuality, FitVerdict};
