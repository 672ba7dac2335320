//! Compiled expressions.

use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::fault::Fault;
use super::operation::Operation;
use super::value::Value;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::lang::syntax::{Comparison, Operator};

/// A term is a compiled expression: its types are checked and its names resolved.
///
/// `I` names the inputs that it reads from outside, such as `to.value`. Its local names are numbered slots.
#[derive(Clone)]
pub enum Term<I> {
    Number(Number),
    Bool(bool),
    /// Any other constant.
    Constant(Value),
    Input(I),
    /// A `for` name or a function's parameter, by its slot.
    Local(usize),
    Not(Box<Self>),
    Negate(Box<Self>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Compare(Comparison, Box<[Self; 2]>),
    Arithmetic(Operator, Box<[Self; 2]>, Span),
    /// A value, the least and the most.
    Between(Box<[Self; 3]>),
    /// Two values and the tolerance.
    Within(Box<[Self; 3]>),
    /// A function of numbers.
    Call(Function, Vec<Self>, Span),
    /// A function of collections or texts.
    Apply(Operation, Vec<Self>, Span),
    /// A function of the world's.
    Native {
        name: CompactString,
        function: NativeFunction,
        arguments: Vec<Self>,
        span: Span,
    },
    /// A `let` with parameters. The arguments go to the slots from `first_slot` on.
    Invoke {
        first_slot: usize,
        arguments: Vec<Self>,
        body: Box<Self>,
        span: Span,
    },
    Loop(Box<Loop<I>>),
    /// A collection, and the weight between the two items that are in `first_slot` and the next.
    SpanningTree {
        first_slot: usize,
        parts: Box<[Self; 2]>,
    },
    /// Conditions and their values.
    Table(Vec<[Self; 2]>, Span),
    /// A long table whose conditions all compare one input with a constant.
    Switch {
        input: I,
        arm_of: FxHashMap<Value, usize>,
        arms: Vec<Self>,
        otherwise: Box<Self>,
    },
}

/// This is the Rust code of a function that the world provides.
pub type NativeFunction = Arc<dyn Fn(&[Value]) -> Result<Value, Fault> + Send + Sync>;

/// This is a built-in function of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Min,
    Max,
    Sqrt,
    Floor,
    Ceil,
    Round,
}

/// A loop is a compiled comprehension: `[item for … if …]`.
#[derive(Clone)]
pub struct Loop<I> {
    pub stages: Vec<LoopStage<I>>,
    pub item: Term<I>,
    /// The value of an item that ends the loop: true under `any`, false under `all`. Without one, the loop gives a
    /// list.
    pub decided_by: Option<bool>,
    /// About how many steps one turn takes.
    pub steps: usize,
    pub span: Span,
}

/// A stage is one `for` or `if` of a loop.
#[derive(Clone)]
pub struct LoopStage<I> {
    /// The slot of a `for`'s name, whose term is a collection. `None` for an `if`, whose term is a condition.
    pub slot: Option<usize>,
    pub term: Term<I>,
}

impl<I> From<Value> for Term<I> {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number),
            Value::Bool(truth) => Self::Bool(truth),
            other => Self::Constant(other),
        }
    }
}

impl<I> Term<I> {
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (parts, last): (&[Self], Option<&Self>) = match self {
            Self::Number(_) | Self::Bool(_) | Self::Constant(_) | Self::Input(_) | Self::Local(_) => (&[], None),
            Self::Not(operand) | Self::Negate(operand) => (&[], Some(operand)),
            Self::And(sides) | Self::Or(sides) | Self::Compare(_, sides) | Self::Arithmetic(_, sides, _) => {
                (&sides[..], None)
            }
            Self::Between(parts) | Self::Within(parts) => (&parts[..], None),
            Self::Call(_, arguments, _) | Self::Apply(_, arguments, _) | Self::Native { arguments, .. } => {
                (arguments, None)
            }
            Self::Invoke { arguments, body, .. } => (arguments, Some(body)),
            Self::Loop(looped) => (&[], Some(&looped.item)),
            Self::SpanningTree { parts, .. } => (&parts[..], None),
            Self::Table(arms, _) => (arms.as_flattened(), None),
            Self::Switch { arms, otherwise, .. } => (arms, Some(otherwise)),
        };
        let stages = if let Self::Loop(looped) = self { &looped.stages[..] } else { &[] };
        stages.iter().map(|stage| &stage.term).chain(parts).chain(last)
    }

    /// Where it is written, if it can fail.
    pub fn span(&self) -> Option<&Span> {
        match self {
            Self::Arithmetic(.., span) | Self::Call(.., span) | Self::Apply(.., span) | Self::Table(_, span) => {
                Some(span)
            }
            Self::Native { span, .. } | Self::Invoke { span, .. } => Some(span),
            Self::Loop(looped) => Some(&looped.span),
            _ => None,
        }
    }

    /// Every input that the term may read, in written order.
    pub fn inputs(&self) -> Vec<&I> {
        fn gather<'a, I>(term: &'a Term<I>, found: &mut Vec<&'a I>) {
            if let Term::Input(input) | Term::Switch { input, .. } = term {
                found.push(input);
            }
            term.children().for_each(|child| gather(child, found));
        }
        let mut found = Vec::new();
        gather(self, &mut found);
        found
    }

    /// Whether it may call the world's function `wanted`.
    pub fn calls(&self, wanted: &str) -> bool {
        matches!(self, Self::Native { name, .. } if name == wanted) || self.children().any(|child| child.calls(wanted))
    }

    /// About how many steps one evaluation takes. What loops take is counted as they run.
    pub fn size(&self) -> usize {
        match self {
            Self::Switch { .. } => 1 + self.children().map(Self::size).max().unwrap_or(0),
            Self::Loop(looped) => looped.steps,
            _ => 1 + self.children().map(Self::size).sum::<usize>(),
        }
    }

    pub fn as_constant(&self) -> Option<Value> {
        match self {
            Self::Number(number) => Some(Value::Number(*number)),
            Self::Bool(truth) => Some(Value::Bool(*truth)),
            Self::Constant(value) => Some(value.clone()),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Bool(_) | Self::Constant(_))
    }

    /// Whether it reads a slot that `is_wanted`.
    pub fn reads_slot(&self, is_wanted: &impl Fn(usize) -> bool) -> bool {
        matches!(self, Self::Local(slot) if is_wanted(*slot))
            || self.children().any(|child| child.reads_slot(is_wanted))
    }

    /// Whether it needs nothing from outside. Its own slots are those from `first_inner` on.
    pub(super) fn is_closed(&self, first_inner: usize) -> bool {
        match self {
            Self::Input(_) | Self::Switch { .. } => false,
            Self::Local(slot) => *slot >= first_inner,
            _ => self.children().all(|child| child.is_closed(first_inner)),
        }
    }
}
