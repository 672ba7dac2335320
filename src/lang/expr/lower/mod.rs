//! x

mod calls;
mod collections;
mod constant;
mod expression;
mod lowering;
mod names;
mod operators;
mod tables;
mod type_check;

pub use calls::built_in_functions;
pub use lowering::{Lowered, Lowering, MAX_DEPTH, MAX_SIZE, Scope, Typed};
