//! Expressions: checked, compiled with their names resolved, and evaluated.
//!
//! What a name means is up to a [`Scope`], which turns it into an input of its own type.

mod bindings;
mod lower;
mod template;
mod term;

pub use bindings::check_bindings;
pub use lower::{Lowered, Lowering, Scope, Type, constant};
pub use template::{Piece, Template};
pub use term::{Fault, Function, Term, Value, fault};
