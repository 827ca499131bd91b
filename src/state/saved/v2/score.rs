//! The saved settings of the Score view.

use prost::Message;

use super::fit::{SavedInterval, decode_interval, encode_interval};
use crate::core::measures::Measure;
use crate::core::numeric::PerAxis;
use crate::import::join::{IdList, JoinReport};
use crate::state::document::{ScoreSettings, ScoreZoom, is_valid_axis_range};
use crate::state::saved::envelope::LoadError;

#[derive(Clone, PartialEq, Message)]
pub struct SavedScore {
    #[prost(uint32, tag = 1)]
    pub actual: u32,
    #[prost(uint32, repeated, tag = 2)]
    pub predicted: Vec<u32>,
    #[prost(uint32, optional, tag = 3)]
    pub active: Option<u32>,
    #[prost(bool, tag = 4)]
    pub actual_was_model: bool,
    #[prost(bool, tag = 5)]
    pub is_inferred: bool,
    /// A measure's id. Absent for MSE.
    #[prost(string, optional, tag = 6)]
    pub rank_by: Option<String>,
    #[prost(uint32, optional, tag = 7)]
    pub order: Option<u32>,
    #[prost(message, repeated, tag = 8)]
    pub zooms: Vec<SavedZoom>,
    #[prost(bool, tag = 9)]
    pub shows_more_measures: bool,
    #[prost(message, repeated, tag = 10)]
    pub joins: Vec<SavedJoin>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedZoom {
    /// The index in `ScorePlot::ALL`.
    #[prost(uint32, tag = 1)]
    pub plot: u32,
    #[prost(message, optional, tag = 2)]
    pub x: Option<SavedInterval>,
    #[prost(message, optional, tag = 3)]
    pub y: Option<SavedInterval>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedJoin {
    #[prost(uint32, tag = 1)]
    pub column: u32,
    #[prost(string, tag = 2)]
    pub file_name: String,
    #[prost(string, repeated, tag = 3)]
    pub keys: Vec<String>,
    #[prost(uint32, tag = 4)]
    pub matched: u32,
    #[prost(message, required, tag = 5)]
    pub missing: SavedIds,
    #[prost(message, required, tag = 6)]
    pub extra: SavedIds,
    #[prost(message, required, tag = 7)]
    pub repeated: SavedIds,
    #[prost(string, repeated, tag = 8)]
    pub warnings: Vec<String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedIds {
    #[prost(uint32, tag = 1)]
    pub count: u32,
    #[prost(string, repeated, tag = 2)]
    pub sample: Vec<String>,
}

impl SavedJoin {
    fn from_join((column, report): &(usize, JoinReport)) -> Self {
        let encode =
            |ids: &IdList| SavedIds { count: ids.count as u32, sample: ids.sample.clone() };
        Self {
            column: *column as u32,
            file_name: report.file_name.clone(),
            keys: report.keys.clone(),
            matched: report.matched as u32,
            missing: encode(&report.missing),
            extra: encode(&report.extra),
            repeated: encode(&report.repeated),
            warnings: report.warnings.clone(),
        }
    }

    fn into_join(self) -> (usize, JoinReport) {
        let decode = |ids: SavedIds| IdList { count: ids.count as usize, sample: ids.sample };
        let report = JoinReport {
            file_name: self.file_name,
            keys: self.keys,
            matched: self.matched as usize,
            missing: decode(self.missing),
            extra: decode(self.extra),
            repeated: decode(self.repeated),
            warnings: self.warnings,
        };
        (self.column as usize, report)
    }
}

impl SavedScore {
    pub(crate) fn from_settings(settings: &ScoreSettings) -> Self {
        let zoom = |(zoom, plot): (&ScoreZoom, u32)| {
            let PerAxis { x, y } = (*zoom)?.map(|interval| encode_interval(Some(interval)));
            Some(SavedZoom { plot, x, y })
        };
        Self {
            actual: settings.actual as u32,
            predicted: settings.predicted.iter().map(|&model| model as u32).collect(),
            active: settings.active_model.map(|model| model as u32),
            actual_was_model: settings.actual_was_model,
            is_inferred: settings.is_actual_unconfirmed,
            rank_by: (settings.rank_by != Measure::Mse).then(|| settings.rank_by.id().into()),
            order: settings.order_column.map(|column| column as u32),
            zooms: settings.zooms.iter().zip(0..).filter_map(zoom).collect(),
            shows_more_measures: settings.shows_more_measures,
            joins: settings.joins.iter().map(SavedJoin::from_join).collect(),
        }
    }

    pub(crate) fn into_settings(self) -> Result<ScoreSettings, LoadError> {
        // Discard an invalid zoom instead of failing, since it affects no result.
        let zoom = |plot: usize| {
            let saved = self.zooms.iter().find(|zoom| zoom.plot as usize == plot)?;
            let usable = |interval| {
                decode_interval(interval).filter(|&interval| is_valid_axis_range(interval))
            };
            Some(PerAxis::new(usable(saved.x)?, usable(saved.y)?))
        };
        let rank_by = (self.rank_by.as_deref()).map_or(Some(Measure::Mse), Measure::from_id);
        Ok(ScoreSettings {
            actual: self.actual as usize,
            predicted: self.predicted.iter().map(|&model| model as usize).collect(),
            active_model: self.active.map(|model| model as usize),
            actual_was_model: self.actual_was_model,
            is_actual_unconfirmed: self.is_inferred,
            rank_by: rank_by.ok_or(LoadError::UnsupportedVersion)?,
            order_column: self.order.map(|column| column as usize),
            zooms: std::array::from_fn(zoom),
            shows_more_measures: self.shows_more_measures,
            joins: self.joins.into_iter().map(SavedJoin::into_join).collect(),
        })
    }
}
