//! Expressions: a written `Expr` comes in, is checked and compiled to a [`Term`], and is evaluated to a [`Value`].
//!
//! After `let toll = 2 * 3`, the cost `to.value + toll` becomes `Arithmetic(Add, [Input(…), Number(6)])`.
//! Evaluating that takes a function that reads the input.
//!
//! What a name means is up to a [`Scope`], which turns it into an input of its own type, and to the world's
//! [`WorldBuiltins`]. Begin with `term.rs`; then `lower` makes terms, and `evaluate.rs` runs them.

mod bindings;
mod bounds;
mod environment;
mod evaluate;
mod fault;
pub mod fuel;
mod lower;
mod operation;
mod template;
mod term;
mod types;
mod value;

pub use bindings::check_bindings;
pub use bounds::{Bounds, KnownBounds};
pub use environment::{Environment, Parameters, Resolution, WorldBuiltins, WorldFunction};
pub use evaluate::Evaluator;
pub use fault::{Fault, fault, located};
pub use fuel::{Exhausted, Fuel};
pub use lower::{Lowered, Lowering, Scope, Typed, built_in_functions, load_text};
pub use operation::{Operation, permutations, position};
pub use template::{Template, TemplateField, TemplatePiece, WrittenPiece, parse_template};
pub use term::{Function, Loop, LoopStage, Term};
pub use types::{Inference, Type};
pub use value::{Items, NodeValue, Value, joined};
