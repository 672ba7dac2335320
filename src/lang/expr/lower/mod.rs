//! Lowering checks an expression's types and compiles it: an `Expr` comes in, and a `Term` and its `Type` go out.
//!
//! Each `let` is written out where it is used, and constants are folded: after `let k = 2`, `dx * (k + 1)` is lowered
//! as `dx * 3`. An expression with an error gets the type `Unknown`, which fits everywhere, so no second error follows.
//!
//! Begin with [`Lowering`] in `lowering.rs`, and then `expression.rs`, which calls the other files.

mod calls;
mod collections;
mod constant;
mod expression;
mod lowering;
mod names;
mod operators;
mod tables;
mod texts;
mod type_check;

pub use calls::built_in_functions;
pub use lowering::{Lowered, Lowering, MAX_DEPTH, MAX_SIZE, Scope, Typed};
pub use texts::load_text;
