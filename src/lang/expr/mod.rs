//! Expressions: checked, compiled with their names resolved, and evaluated.
//!
//! What a name means is up to a [`Scope`], which turns it into an input of its own type, and to the world's [`Atlas`].

pub mod allowance;
mod bindings;
mod bounds;
mod evaluate;
mod lower;
mod operation;
mod scope;
mod template;
mod term;
mod types;
mod value;

pub use allowance::{Allowance, Excess};
pub use bindings::check_bindings;
pub use bounds::{Bounds, KnownBounds};
pub use evaluate::located;
pub use lower::{Lowering, Typed, built_in_functions};
pub use operation::{Operation, permutations, position};
pub use scope::{Atlas, Environment, Lowered, Native, Offer, Parameters, Scope};
pub use template::{Piece, Slot, Template, WrittenPiece, parse_template};
pub use term::{Fault, Function, Loop, Stage, Term, fault};
pub use types::{Inference, Type};
pub use value::{Items, Node, Value, joined};
