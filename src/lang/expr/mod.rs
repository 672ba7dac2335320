//! Expressions: checked, compiled with their names resolved, and evaluated.
//!
//! What a name means is up to a [`Scope`], which turns it into an input of its own type, and to the world's [`WorldBuiltins`].

mod bindings;
mod bounds;
mod evaluate;
pub mod fuel;
mod lower;
mod operation;
mod scope;
mod template;
mod term;
mod types;
mod value;

pub use bindings::check_bindings;
pub use bounds::{Bounds, KnownBounds};
pub use evaluate::located;
pub use fuel::{Exhausted, Fuel};
pub use lower::{Lowering, Typed, built_in_functions};
pub use operation::{Operation, permutations, position};
pub use scope::{Environment, Lowered, Parameters, Resolution, Scope, WorldBuiltins, WorldFunction};
pub use template::{Template, TemplateField, TemplatePiece, WrittenPiece, parse_template};
pub use term::{Fault, Function, Loop, LoopStage, Term, fault};
pub use types::{Inference, Type};
pub use value::{Items, NodeValue, Value, joined};
