//! The reports of `scn grade`: [`Grades`] come in, and the text of one [`GradeFormat`] goes out.
//!
//! Each format has a file with a function `report`, and `comments` has the words that they share. Marks come with
//! whatever is hidden already left out.

mod comments;
pub mod csv;
mod format;
mod grades;
pub mod gradescope;
pub mod json;
pub mod junit;
pub mod prairielearn;
pub mod terminal;
pub mod vpl;

pub use comments::review;
pub use format::GradeFormat;
pub use grades::Grades;
