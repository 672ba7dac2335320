//! Solves search problems: a problem and a strategy come in, and a route with its counts goes out.
//!
//! - [`search`] has the rules: best-first search and IDA*, each written once over the traits `World`, `Frontier` and
//!   `Store`. It knows no particular problem.
//! - [`world`] builds a `Problem` from a scenario's settings: a grid, a puzzle or a graph, with any variables. A
//!   `Problem` is itself a `World`, which evaluates the scenario's expressions at every step.
//! - [`engine`] picks the quickest world, frontier and store that can run a given search.
//!
//! *Plain* means the reference implementation throughout: a `Problem`, a binary heap and a hash map. A faster engine
//! may refuse a problem, but never gives another result.
//!
//! Begin at `search/best_first.rs` for what a search does, and at `engine/solver.rs` for how one is run.

pub mod engine;
pub mod search;
pub mod world;
