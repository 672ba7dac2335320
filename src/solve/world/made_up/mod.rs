//! Random problems that are like the instructor's examples, written as the settings that state them.
//!
//! [`Example`]s come in, for a whole world inside a [`PartRequest`]. Out goes a [`ProblemPart`], such as a map, a start
//! or a number, which can be drawn anew, changed a little and made smaller. Begin at `part`. Maps and graphs are made
//! up in their own worlds' folders.

mod endpoints;
mod example;
mod numbers;
mod part;
mod request;
mod rng;
mod walk;

pub use endpoints::{EndpointLine, MadeUpEndpoints};
pub use example::{Example, shared_endpoint_markers, written_numbers, written_pair};
pub use numbers::numbers;
pub use part::{EdgeCase, ProblemPart, SettingText, SharedPart, Sizes};
pub use request::{HeuristicGuarantee, PartRequest, SentLayout, SentSizes};
pub use rng::SeededRng;
pub use walk::RandomWalk;
