//! Where an expression's names come from: the setting that it stands in, the world, and the run's `let`s.

use std::sync::Arc;

use super::lower::Lowering;
use super::term::{Fault, NativeFunction, Term, fault};
use super::types::{Inference, Type};
use super::value::Value;
use crate::base::number::Number;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Diagnostics, Sources, Span};
use crate::lang::syntax::{Expr, ExprKind, Settings};

pub type Lowered<I> = Result<(Term<I>, Type), Diagnostic>;

/// The names and special forms that one kind of expression may use.
pub trait Scope: Sized {
    type Input: PartialEq + Clone;

    fn lookup(&self, name: &str) -> Option<(Self::Input, Type)>;

    /// Names to suggest for a misspelt one. A function's ends in `(`.
    fn names(&self) -> Vec<String>;

    /// A field of `input` that is an input too.
    fn member(&self, _input: &Self::Input, _field: &str) -> Option<(Self::Input, Type)> {
        None
    }

    /// Refuses a constant that `input` can never equal.
    fn check_comparable(&self, _input: &Self::Input, _constant: &Value, _span: &Span) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// A better message than "unknown name", if there is one.
    fn misplaced(&self, _name: &str, _span: &Span) -> Option<Diagnostic> {
        None
    }

    /// Lowers an expression that only this scope understands.
    fn special(_lowering: &mut Lowering<Self>, _expr: &Expr) -> Option<Lowered<Self::Input>> {
        None
    }

    /// Lowers a table's condition, in a scope where a state may be one.
    fn state_arm(_lowering: &mut Lowering<Self>, _condition: &Expr) -> Option<Result<Term<Self::Input>, Diagnostic>> {
        None
    }
}

/// What a world has for a name.
#[derive(Clone)]
pub enum Resolution<T> {
    Given(T),
    /// With the reason.
    Refused(&'static str),
    /// The world has errors, which have been reported.
    Broken,
}

/// A function of the world's.
pub struct WorldFunction {
    pub parameters: Parameters,
    pub result: Type,
    pub function: NativeFunction,
}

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

/// What a world adds to every expression, whatever the state: its places, and the functions of them.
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

    /// What makes a cell of two numbers.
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

/// For expressions that are worked out before there is a world.
pub struct NoBuiltins;

impl WorldBuiltins for NoBuiltins {}

/// All that a run's expressions share.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub settings: &'a Settings,
    pub sources: &'a Sources,
    pub builtins: &'a dyn WorldBuiltins,
    /// The place of the first start.
    pub start: &'a Resolution<(Value, Type)>,
    pub types: &'a Inference,
}

/// The scope of a constant.
pub struct NoInputs<'a>(&'a Settings);

impl Scope for NoInputs<'_> {
    type Input = ();

    fn lookup(&self, _: &str) -> Option<((), Type)> {
        None
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn misplaced(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let head = name.split('.').next().unwrap_or(name);
        (self.0.declares_variable(head) || head == "here").then(|| {
            Diagnostic::at(span, format!("`{head}` changes from state to state, but a constant is needed here"))
        })
    }
}

impl<'a> Environment<'a> {
    pub fn without_world(settings: &'a Settings, sources: &'a Sources, types: &'a Inference) -> Self {
        Self { settings, sources, builtins: &NoBuiltins, start: &Resolution::Refused("there is no start yet"), types }
    }

    /// The value of an expression that no state changes, as `lower` lowers it. `None` if it rests on
    /// something that has had its error.
    pub fn constant_by(
        self,
        lower: impl FnOnce(&mut Lowering<NoInputs>) -> (Term<()>, Type),
    ) -> Result<Option<(Value, Type)>, Diagnostic> {
        let mut errors = Diagnostics::default();
        let mut lowering = Lowering::new(NoInputs(self.settings), self, &mut errors);
        let (term, kind) = lower(&mut lowering);
        let is_poisoned = lowering.is_poisoned();
        match errors.0.into_iter().next() {
            Some(error) => Err(error),
            None if is_poisoned => Ok(None),
            None => term
                .evaluate(&|()| Err(fault("this is not constant")))
                .map(|value| Some((value, kind)))
                .map_err(|error| *error),
        }
    }

    pub fn constant(self, expr: &Expr, wanted: &Type) -> Result<Option<Value>, Diagnostic> {
        Ok(self
            .constant_by(|lowering| (lowering.expect_written(expr, wanted), wanted.clone()))?
            .map(|(value, _)| value))
    }

    /// After an error that has been reported, it is 1.
    pub fn number(self, expr: &Expr) -> Result<Number, Diagnostic> {
        if let ExprKind::Number(number) = expr.kind {
            return Ok(number);
        }
        Ok(self.constant(expr, &Type::Number)?.and_then(|value| value.as_number().ok()).unwrap_or(Number::ONE))
    }
}
