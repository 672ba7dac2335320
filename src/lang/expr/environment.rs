//! What all of a run's expressions can see: its `let`s, and the constants and functions of its world.

use std::sync::Arc;

use super::fault::Fault;
use super::term::NativeFunction;
use super::types::{Inference, Type};
use super::value::Value;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Sources, Span};
use crate::lang::syntax::Settings;

/// A resolution is a world's answer for a name that it knows.
#[derive(Clone)]
pub enum Resolution<T> {
    Given(T),
    /// The name cannot be used here, for this reason.
    Refused(&'static str),
    /// The world has errors, which have been reported.
    Broken,
}

/// A world function is one that the world provides, such as `distance`, with its types and its Rust code.
pub struct WorldFunction {
    pub parameters: Parameters,
    pub result: Type,
    pub function: NativeFunction,
}

/// This says which arguments a world function takes.
pub enum Parameters {
    /// The last `optional` may be left out.
    Listed { kinds: Vec<Type>, optional: usize },
    /// Any number of texts, or collections of them.
    Texts,
}

impl WorldFunction {
    pub fn new(
        kinds: &[Type],
        result: Type,
        function: impl Fn(&[Value]) -> Result<Value, Fault> + Send + Sync + 'static,
    ) -> Self {
        Self {
            parameters: Parameters::Listed { kinds: kinds.to_vec(), optional: 0 },
            result,
            function: Arc::new(function),
        }
    }
}

/// A world implements this to add its names to every expression: constants, nodes, and functions of places.
///
/// A place is a cell or a node. `None` means that the world does not know the name.
pub trait WorldBuiltins {
    /// `width` and its like.
    fn constant(&self, _name: &str) -> Option<Resolution<(Value, Type)>> {
        None
    }

    fn node(&self, _name: &str) -> Option<Value> {
        None
    }

    fn function(&self, _name: &str) -> Option<Resolution<WorldFunction>> {
        None
    }

    /// The function that makes a cell of two numbers, for `(x, y)`.
    fn pair(&self) -> Option<Resolution<WorldFunction>> {
        None
    }

    /// A field of a place.
    fn member(&self, _name: &str) -> Option<Resolution<WorldFunction>> {
        None
    }

    /// The place that a written text or number stands for.
    fn place_written(&self, written: &Value, span: &Span) -> Result<Value, Diagnostic> {
        Err(Diagnostic::at(span, format!("{} is no place here", quote(&written.literal()))))
    }

    /// Names to suggest for a misspelt one. A function's ends in `(`, and a field's begins with `.`.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

/// This stands in for the world in expressions that are worked out before there is one.
pub struct NoBuiltins;

impl WorldBuiltins for NoBuiltins {}

/// An environment is all that a run's expressions share, whichever setting they stand in.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub settings: &'a Settings,
    pub sources: &'a Sources,
    pub builtins: &'a dyn WorldBuiltins,
    /// The place of the first start.
    pub start: &'a Resolution<(Value, Type)>,
    pub types: &'a Inference,
}

impl<'a> Environment<'a> {
    pub fn without_world(settings: &'a Settings, sources: &'a Sources, types: &'a Inference) -> Self {
        Self { settings, sources, builtins: &NoBuiltins, start: &Resolution::Refused("there is no start yet"), types }
    }
}
