//! A class as a platform hands it over, and its marks as the platform takes them back.
//!
//! A folder or a zip comes in, and a [`Class`] goes out, with a folder for each submission. `platforms` says whose each
//! entry is by its name, `download` gathers them, and `layout` finds the work in each. Begin at [`Class::read`].
//! After grading, a [`Gradebook`] is filled in, in which `table` changes single cells.

mod download;
mod gradebook;
mod layout;
mod platforms;
mod roster;
mod table;
mod unzip;

pub use download::{Class, HandedIn, Skipped};
pub use gradebook::{EnteredMark, Gradebook};
pub use layout::ExpectedWork;
