//! Checks an expression's types, and compiles it. `let`s are written out where they are used.

mod calls;
mod collections;
mod names;
mod operators;
mod type_check;

pub use calls::built_in_functions;

use rustc_hash::FxHashMap;

use super::evaluate::located;
use super::fuel;
use super::operation::Operation;
use super::scope::{Environment, Lowered, Scope};
use super::term::{Term, fault};
use super::types::Type;
use super::value::Value;
use crate::base::source::{Diagnostic, Diagnostics, Span};
use crate::lang::syntax::{Arm, Comparison, Expr, ExprKind, Settings};

/// Limits on one expression with its `let` names written out.
pub(super) const MAX_SIZE: usize = 1_000_000;
pub(super) const MAX_DEPTH: usize = 2000;

/// A lowered expression, with what messages about it need.
pub struct Typed<I> {
    pub term: Term<I>,
    pub kind: Type,
    pub span: Span,
}

/// A parameter or a `for` name.
#[derive(Clone)]
struct Local<I> {
    name: String,
    term: Term<I>,
    kind: Type,
}

/// Checks and compiles expressions, and goes on after an error to find the others.
pub struct Lowering<'a, S: Scope> {
    pub scope: S,
    pub environment: Environment<'a>,
    pub errors: &'a mut Diagnostics,
    /// Those that the expression at hand can see, the innermost last.
    locals: Vec<Local<S::Input>>,
    /// The block of the move that the expression at hand is written in, whose `let`s it sees.
    move_block: Option<&'a Settings>,
    /// How many of `locals` are that move's parameters.
    move_parameters: usize,
    /// The slots below it are filled when the expression at hand is evaluated.
    next_slot: usize,
    /// Whether a name is a node before it is a `let` or a built-in.
    prefers_nodes: bool,
    /// The bodies of the `let`s that are being written out.
    active: Vec<*const Expr>,
    /// The `let`s that came to a constant, so that each is worked out once.
    constants: FxHashMap<*const Expr, (Value, Type)>,
    is_poisoned: bool,
    size: usize,
    depth: usize,
}

impl<'a, S: Scope> Lowering<'a, S> {
    pub fn new(scope: S, environment: Environment<'a>, errors: &'a mut Diagnostics) -> Self {
        Self {
            scope,
            environment,
            errors,
            locals: Vec::new(),
            move_block: None,
            move_parameters: 0,
            next_slot: 0,
            prefers_nodes: false,
            active: Vec::new(),
            constants: FxHashMap::default(),
            is_poisoned: false,
            size: 0,
            depth: 0,
        }
    }

    /// From now on expressions are those of a move's block.
    pub fn enter_move(&mut self, block: &'a Settings) {
        self.move_block = Some(block);
    }

    pub fn add_move_parameter(&mut self, name: &str, input: S::Input, kind: Type) {
        self.locals.push(Local { name: name.into(), term: Term::Input(input), kind });
        self.move_parameters += 1;
    }

    /// Does `lower` with `name` standing for the value in a new slot, which it is told.
    pub(super) fn with_local<T>(&mut self, name: &str, kind: Type, lower: impl FnOnce(&mut Self, usize) -> T) -> T {
        let slot = self.next_slot;
        self.locals.push(Local { name: name.into(), term: Term::Local(slot), kind });
        self.next_slot += 1;
        let lowered = lower(self, slot);
        self.next_slot = slot;
        self.locals.pop();
        lowered
    }

    /// Whether `term` reads a `for` name or a parameter from around the expression at hand.
    pub fn reads_outer_local(&self, term: &Term<S::Input>) -> bool {
        term.reads_slot_below(self.next_slot)
    }

    /// Whether something that was lowered rests on an error, so that its value means nothing.
    pub fn is_poisoned(&self) -> bool {
        self.is_poisoned
    }

    fn poison(&mut self) -> (Term<S::Input>, Type) {
        self.is_poisoned = true;
        (Term::Bool(false), Type::Unknown)
    }

    pub fn lower(&mut self, expr: &Expr) -> (Term<S::Input>, Type) {
        let (term, kind) = self.lower_keeping_range(expr);
        if !matches!(term, Term::Apply(Operation::Range, ..)) {
            return (term, kind);
        }
        self.folded(term, kind, &expr.span)
    }

    pub fn typed(&mut self, expr: &Expr) -> Typed<S::Input> {
        let (term, kind) = self.lower(expr);
        Typed { term, kind, span: expr.span.clone() }
    }

    /// As `lower`, but a range stays its two ends, for where it means "between".
    pub fn lower_keeping_range(&mut self, expr: &Expr) -> (Term<S::Input>, Type) {
        if self.size > 2 * MAX_SIZE {
            return self.poison();
        }
        self.size += 1;
        if self.size > 2 * MAX_SIZE || self.depth > MAX_DEPTH {
            self.size = usize::MAX;
            self.errors
                .push(Diagnostic::at(&expr.span, "this expression is too large when its `let` names are written out"));
            return self.poison();
        }
        self.depth += 1;
        let lowered = S::special(self, expr).unwrap_or_else(|| self.ordinary(expr));
        self.depth -= 1;
        match self.errors.keep(lowered) {
            Some(range @ (Term::Apply(Operation::Range, ..), _)) => range,
            // What a name stands for has been folded as far as it can be.
            Some(named) if matches!(expr.kind, ExprKind::Name(_)) => named,
            Some((term, kind)) => self.folded(term, kind, &expr.span),
            None => self.poison(),
        }
    }

    /// The term's value if it needs no input. One that fails stays, to fail if it is met.
    fn folded(&mut self, term: Term<S::Input>, kind: Type, span: &Span) -> (Term<S::Input>, Type) {
        let can_fold = match term {
            Term::Number(_)
            | Term::Bool(_)
            | Term::Constant(_)
            | Term::Input(_)
            | Term::Local(_)
            | Term::Switch { .. } => false,
            Term::Loop(_) | Term::Invoke { .. } | Term::SpanningTree { .. } => term.is_closed(self.next_slot),
            _ => term.children().all(Term::is_constant),
        };
        if !can_fold || self.is_poisoned {
            return (term, kind);
        }
        let was_exceeded = fuel::is_exceeded();
        match term.evaluate(&|_| Err(fault("this is not constant"))) {
            Ok(value) => (value.into(), kind),
            Err(_) if was_exceeded => self.poison(),
            Err(error) if fuel::is_exceeded() => {
                self.errors.push(*located(error, span));
                self.poison()
            }
            Err(_) => (term, kind),
        }
    }

    fn ordinary(&mut self, expr: &Expr) -> Lowered<S::Input> {
        let span = &expr.span;
        let misplaced = |message: &str| Err(Diagnostic::at(span, message));
        Ok(match &expr.kind {
            ExprKind::Number(number) => (Term::Number(*number), Type::Number),
            ExprKind::Bool(truth) => (Term::Bool(*truth), Type::Bool),
            ExprKind::Text(text) => (Value::text(&text.load(self.environment.sources)?.value()).into(), Type::Text),
            ExprKind::Name(name) => self.name(name)?,
            ExprKind::Member(owner, field) => {
                let owner = self.typed(owner);
                self.member(owner, field.text(), span)?
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, span)?,
            ExprKind::Not(operand) => (Term::Not(Box::new(self.expect(operand, &Type::Bool))), Type::Bool),
            ExprKind::Negate(operand) => (Term::Negate(Box::new(self.expect(operand, &Type::Number))), Type::Number),
            ExprKind::Binary(op, sides) => self.binary(*op, sides, span)?,
            ExprKind::Table(arms) => self.table(arms, None, span),
            ExprKind::Pair(numbers) => self.pair(numbers, span)?,
            ExprKind::List { items, open: false } => self.list(items, span),
            ExprKind::Comprehension { item, clauses } => self.comprehension(item, clauses, span),
            ExprKind::Index(parts) => self.index(parts, span)?,
            ExprKind::Slice { of, from, to } => self.slice(of, from.as_deref(), to.as_deref(), span)?,
            ExprKind::Invalid => self.poison(),
            ExprKind::Tuple(_) => {
                return Err(Diagnostic::at(span, "there are no tuples, but for writing a whole state")
                    .help("write a list: `[a, b, c]`"));
            }
            ExprKind::List { open: true, .. } => {
                return misplaced(
                    "a list that ends in `...` can only be compared with `path`, `moves`, `order` or `discovery`",
                );
            }
            ExprKind::MapCell { .. } => return misplaced("a benchmark's cell cannot be used here"),
            ExprKind::Tile(_) => return misplaced("`tile N` belongs in `h(start, tile N)`"),
            ExprKind::Hole => return misplaced("a hole belongs in `expect RESULT == ?`"),
        })
    }

    /// `place` is the type that its arms must have, where a text among them stands for a place.
    fn table(&mut self, arms: &[Arm], place: Option<&Type>, span: &Span) -> (Term<S::Input>, Type) {
        let (mut conditions, mut values) = (Vec::new(), Vec::new());
        for arm in arms {
            conditions.push(match &arm.condition {
                None => Term::Bool(true),
                Some(condition) => match S::state_arm(self, condition) {
                    Some(state) => self.errors.keep(state).unwrap_or(Term::Bool(false)),
                    None => self.expect(condition, &Type::Bool),
                },
            });
            values.push(match place {
                Some(kind) => {
                    Typed { term: self.expect(&arm.value, kind), kind: kind.clone(), span: arm.value.span.clone() }
                }
                None => self.typed(&arm.value),
            });
        }
        let (values, kind) = self.alike(values);
        let arms = conditions.into_iter().zip(values).filter(|(condition, _)| !matches!(condition, Term::Bool(false)));
        (simplest_table(arms.map(Into::into).collect(), span), kind)
    }
}

fn simplest_table<I: PartialEq + Clone>(mut arms: Vec<[Term<I>; 2]>, span: &Span) -> Term<I> {
    fn case<I>(condition: &Term<I>) -> Option<(&I, Value)> {
        let Term::Compare(Comparison::Equal, sides) = condition else { return None };
        let [Term::Input(input), key] = &**sides else { return None };
        Some((input, key.as_constant()?))
    }
    let input = match arms.first() {
        Some([Term::Bool(true), value]) => return value.clone(),
        Some([condition, _]) if arms.len() > 4 => case(condition).map(|(input, _)| input.clone()),
        _ => None,
    };
    let Some(input) = input else { return Term::Table(arms, span.clone()) };
    let keys: Vec<Value> =
        arms.iter().map_while(|[condition, _]| Some(case(condition).filter(|case| *case.0 == input)?.1)).collect();
    let otherwise = Box::new(Term::Table(arms.split_off(keys.len()), span.clone()));
    // In reverse, so that the first arm for a key wins.
    let arm_of: FxHashMap<Value, usize> = keys.into_iter().enumerate().rev().map(|(arm, key)| (key, arm)).collect();
    Term::Switch { input, arm_of, arms: arms.into_iter().map(|[_, value]| value).collect(), otherwise }
}
