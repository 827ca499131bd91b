//! The optional parts of the exported graph.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphPart {
    ResidualPlot,
    /// Each curve's MSE and RMSE.
    Mse,
    /// The notes beneath the results. A preset's data credit is not part of it.
    Caption,
    ProductName,
}

impl GraphPart {
    pub const ALL: [Self; 4] = [Self::ResidualPlot, Self::Mse, Self::Caption, Self::ProductName];

    pub fn label(self) -> &'static str {
        match self {
            Self::ResidualPlot => "Residual plot",
            Self::Mse => "MSE",
            Self::Caption => "Caption",
            Self::ProductName => "“Made with MSE Lab”",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GraphOptions {
    /// `None` includes the residual plot if the page shows it.
    pub includes_residual_plot: Option<bool>,
    pub omits_mse: bool,
    pub omits_caption: bool,
    pub omits_product_name: bool,
}

impl GraphOptions {
    pub(crate) fn set_included(&mut self, part: GraphPart, is_included: bool) {
        match part {
            GraphPart::ResidualPlot => self.includes_residual_plot = Some(is_included),
            GraphPart::Mse => self.omits_mse = !is_included,
            GraphPart::Caption => self.omits_caption = !is_included,
            GraphPart::ProductName => self.omits_product_name = !is_included,
        }
    }
}
