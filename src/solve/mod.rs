//! TODO

pub mod engine;
pub mod search;
pub mod world;
