//! Calls the Python functions that a student wrote, and marks what they do. `docs/guides/calls.md` has the rules.
//!
//! A run with a `call` comes in, and a marked answer goes out. Python is started like any other program, is sent
//! the package in `python/`, and runs the scenario's code. A `session` then passes messages between the two:
//!
//! - A student's search asks, and `scn` answers and keeps count. `search` makes an answer of that, like a printed one.
//! - A student's heuristic or problem is asked. `sample` chooses the states, `trial` asks about each, `pairing` compares
//!   the problem with the scenario's, and `flaws` judges the heuristic.
//!
//! Begin at `attempt`.

mod attempt;
mod explorer;
mod flaws;
mod marshal;
mod message;
mod own_search;
mod package;
mod pairing;
mod sample;
mod search;
mod session;
mod trial;
mod values;

pub use attempt::{CallOutcome, attempt_call};
pub use package::python_arguments;
pub use sample::Sample;
pub use search::right_return;
