//! Expressions as they are written.

use std::cmp::Ordering;

use super::word::{TextSource, Word};
use crate::base::number::Number;
use crate::base::source::Span;

/// An `Expr` is an expression as it is written, before its names and types are known.
#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The span without the round brackets that are written around it.
    pub bare: Span,
    /// The depth of the tree below it, which the parser bounds.
    pub(super) height: u16,
}

/// This says what kind of expression it is, and holds its parts.
#[derive(Debug)]
pub enum ExprKind {
    Number(Number),
    Bool(bool),
    Text(Box<TextSource>),
    /// A name, maybe with fields: `to.value`. Its text is that of the span.
    Name(Span),
    /// The function's name, and the arguments.
    Call(Span, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    /// `(2, 3)`: a cell, or a state of two parts.
    Pair(Box<[Expr; 2]>),
    /// Three or more parts of a state.
    Tuple(Vec<Expr>),
    /// A collection and an index.
    Index(Box<[Expr; 2]>),
    Slice {
        of: Box<Expr>,
        from: Option<Box<Expr>>,
        to: Option<Box<Expr>>,
    },
    /// A field of what is not just a name: `cars[0].row`. The span is the field's, without its point.
    Member(Box<Expr>, Span),
    /// `[item for x in xs if condition]`.
    Comprehension {
        item: Box<Expr>,
        clauses: Vec<LoopClause>,
    },
    /// `open` if it ends in `...`.
    List {
        items: Vec<Expr>,
        open: bool,
    },
    /// `{ condition => value, else => value }`.
    Table(Vec<Arm>),
    /// `tile 6`.
    Tile(u32),
    /// `?`, which asks for a result to be shown.
    Hole,
    /// A cell of a benchmark row, counted from the top left whatever `coordinates` says.
    MapCell {
        col: u32,
        row: u32,
    },
    /// Stands in for what did not parse, so that no second error follows from it.
    Invalid,
}

/// A loop clause is one `for` or `if` of a comprehension.
#[derive(Debug)]
pub enum LoopClause {
    For(MemberOf),
    If(Expr),
}

/// This is `name in collection`, as in a `for` or a move's parameters.
#[derive(Debug)]
pub struct MemberOf {
    pub name: Word,
    pub collection: Expr,
}

impl LoopClause {
    pub fn expr(&self) -> &Expr {
        match self {
            Self::For(member) => &member.collection,
            Self::If(condition) => condition,
        }
    }
}

/// An arm is one `condition => value` of a table.
#[derive(Debug)]
pub struct Arm {
    /// `None` for `else`.
    pub condition: Option<Expr>,
    pub value: Expr,
}

/// This is any operator that stands between two expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    And,
    Or,
    Compare(Comparison),
    Arithmetic(Operator),
    In,
    NotIn,
    Range,
    /// `a == b within tolerance`, whose left side is the equation.
    Within,
}

/// This is an operator of arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

/// A comparison is one of `==`, `!=`, `<`, `<=`, `>` and `>=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// Whether it is true of two values, of which the left has this `ordering` to the right.
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        let mut expr = Self { kind, bare: span.clone(), span, height: 0 };
        // Each clause is one more level to whatever walks it.
        let levels = if let ExprKind::Comprehension { clauses, .. } = &expr.kind { clauses.len() } else { 1 };
        let levels = u16::try_from(levels).unwrap_or(u16::MAX);
        expr.height = expr.children().map(|child| child.height.saturating_add(levels)).max().unwrap_or(0);
        expr
    }

    pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Self {
        let span = left.span.to(&right.span);
        Self::new(ExprKind::Binary(op, Box::new([left, right])), span)
    }

    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name.text()),
            _ => None,
        }
    }

    /// The text of a name, a number or a string, as nodes and moves are written.
    pub fn word(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Name(name) => Some(name.text().into()),
            ExprKind::Number(_) => Some(self.bare.text().replace('_', "")),
            ExprKind::Negate(number) if matches!(number.kind, ExprKind::Number(_)) => {
                Some(format!("-{}", number.word()?))
            }
            ExprKind::Text(text) => match &**text {
                TextSource::Inline(text, selection) if selection.is_all() => Some(text.value()),
                _ => None,
            },
            _ => None,
        }
    }

    /// The two sides, if this is an operation `op`.
    pub fn sides(&self, op: BinaryOp) -> Option<&[Expr; 2]> {
        match &self.kind {
            ExprKind::Binary(written, sides) if *written == op => Some(sides),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let children: Vec<&Expr> = match &self.kind {
            ExprKind::Call(_, items) | ExprKind::List { items, .. } | ExprKind::Tuple(items) => items.iter().collect(),
            ExprKind::Not(only) | ExprKind::Negate(only) | ExprKind::Member(only, _) => vec![only],
            ExprKind::Binary(_, sides) | ExprKind::Pair(sides) | ExprKind::Index(sides) => sides.iter().collect(),
            ExprKind::Slice { of, from, to } => [of].into_iter().chain(from).chain(to).map(Box::as_ref).collect(),
            ExprKind::Comprehension { item, clauses } => {
                clauses.iter().map(LoopClause::expr).chain([&**item]).collect()
            }
            ExprKind::Table(arms) => arms.iter().flat_map(|arm| arm.condition.iter().chain([&arm.value])).collect(),
            ExprKind::Number(_)
            | ExprKind::Bool(_)
            | ExprKind::Text(_)
            | ExprKind::Name(_)
            | ExprKind::Tile(_)
            | ExprKind::Hole
            | ExprKind::MapCell { .. }
            | ExprKind::Invalid => Vec::new(),
        };
        children.into_iter()
    }

    /// Itself, and then all its parts at any depth.
    pub fn descendants(&self) -> Vec<&Expr> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&expr) = all.get(next) {
            all.extend(expr.children());
            next += 1;
        }
        all
    }

    /// Its value, if it is written as a whole number.
    pub fn whole_number(&self) -> Option<i64> {
        match &self.kind {
            ExprKind::Number(number) => number.as_whole(),
            ExprKind::Negate(number) if matches!(number.kind, ExprKind::Number(_)) => {
                number.whole_number().map(|number| -number)
            }
            _ => None,
        }
    }

    pub fn is_bracketed(&self) -> bool {
        self.bare != self.span
    }
}
