//! TODO

pub mod audit;
pub mod generate;
