//! TODO

pub mod number;
pub mod source;
pub mod words;
