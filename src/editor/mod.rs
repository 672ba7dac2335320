//! TODO

pub mod queries;
pub mod server;
