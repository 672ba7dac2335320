//! TODO

pub mod mark;
pub mod printed;
