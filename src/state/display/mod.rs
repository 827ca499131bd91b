//! Plain values that the cards of every view are made of.

mod computed;
mod estimate;
mod notice;
mod readout;

pub use computed::Computed;
pub use estimate::{FormattedEstimate, NumberPair};
pub use notice::{Notification, Operation};
pub use readout::{FormattedValue, format_with_unit};
