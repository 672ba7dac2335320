//! TODO

pub mod compile;
pub mod evaluate;
pub mod explain;
pub mod matching;
pub mod model;
pub mod report;
