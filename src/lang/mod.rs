//! TODO

pub mod expr;
pub mod syntax;
