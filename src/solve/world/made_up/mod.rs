//! Made-up problems.

mod endpoints;
mod example;
mod numbers;
mod part;
mod request;
mod rng;
mod walk;

pub use endpoints::{EndpointLine, MadeUpEndpoints};
pub use example::{Example, badges, written_numbers, written_pair};
pub use numbers::numbers;
pub use part::{EdgeCase, ProblemPart, SettingText, SharedPart, Sizes};
pub use request::{HeuristicGuarantee, PartRequest, SentLayout, SentSizes};
pub use rng::SeededRng;
pub use walk::RandomWalk;
