//! Distributes an exercise to a class and collects each student's curve as a code.
//!
//! `handout` builds the students' copy. `code` encodes and decodes curves, and
//! `submission_parser` extracts codes from chat or form text. `students` selects each student's
//! latest, `results` scores them, and `cards` formats the results.

mod backup;
mod base32;
pub mod cards;
mod code;
mod handout;
mod issuer;
mod name_column;
mod qr;
mod results;
mod routing;
mod students;
mod submission_parser;
mod teaching;

pub use backup::{format_backup_name, format_backup_notice};
pub use code::{
    AnswerCodec, DecodeError, DecodedAnswer, MAX_CLASS_POINTS, Stamp, format_point_limit_error,
};
pub use handout::create_results_document;
pub use issuer::CodeIssuer;
pub use qr::QrImage;
pub use results::{AnswerScores, ClassResults, ScoredAnswer};
pub use routing::{AnswerRouting, CollectionReport, Delivery};
pub use submission_parser::{
    MAX_TEXT_BYTES, format_submission, format_text_limit_error, parse_submissions,
};
