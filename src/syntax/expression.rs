use std::cmp::Ordering;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::TextSource;
use super::parser::{Node, Rule};
use crate::number::Number;
use crate::source::{Diagnostic, Span};

/// Bounds the recursion of everything that walks an expression.
const MAX_HEIGHT: usize = 1000;

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    height: u16,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(Number),
    Bool(bool),
    Text(Box<TextSource>),
    /// A name, maybe with fields: `to.value`. Its text is that of the span.
    Name(Span),
    Call(Span, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    Pair(Box<[Expr; 2]>),
    /// `open` if it ends in `...`.
    List {
        items: Vec<Expr>,
        open: bool,
    },
    Table(Vec<Arm>),
    /// `tile 6`.
    Tile(u32),
    Hole,
    /// A cell of a benchmark row, counted from the top left whatever `coordinates` says.
    MapCell {
        col: u32,
        row: u32,
    },
    /// Stands in for what did not parse, so that no second error follows from it.
    Invalid,
}

#[derive(Debug)]
pub struct Arm {
    /// `None` for `else`.
    pub condition: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    And,
    Or,
    Compare(Comparison),
    Arithmetic(Operator),
    In,
    Range,
    Within,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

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

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(left(Rule::within))
        .op(left(Rule::compare))
        .op(left(Rule::range))
        .op(left(Rule::sum))
        .op(left(Rule::product))
        .op(Op::prefix(Rule::negate))
        .op(Op::infix(Rule::power, Assoc::Right))
});

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        let mut expr = Self { kind, span, height: 0 };
        expr.height = expr.children().map(|child| child.height + 1).max().unwrap_or(0);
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

    /// The two sides, if this is an operation `op`.
    pub fn sides(&self, op: BinaryOp) -> Option<&[Expr; 2]> {
        match &self.kind {
            ExprKind::Binary(own, sides) if *own == op => Some(sides),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let (plain, arms): (&[Expr], &[Arm]) = match &self.kind {
            ExprKind::Call(_, items) | ExprKind::List { items, .. } => (items, &[]),
            ExprKind::Not(only) | ExprKind::Negate(only) => (std::slice::from_ref(only), &[]),
            ExprKind::Binary(_, sides) | ExprKind::Pair(sides) => (&sides[..], &[]),
            ExprKind::Table(arms) => (&[], arms),
            _ => (&[], &[]),
        };
        plain.iter().chain(arms.iter().flat_map(|arm| arm.condition.iter().chain([&arm.value])))
    }

    pub(super) fn build(node: &Node) -> Result<Self, Diagnostic> {
        let too_long = || {
            Diagnostic::at(&node.span(), format!("this expression is more than {MAX_HEIGHT} operators deep"))
                .help("use a table, or group its parts with brackets")
        };
        let bounded = |expr: Expr| if usize::from(expr.height) > MAX_HEIGHT { Err(too_long()) } else { Ok(expr) };
        let pairs = node.pairs();
        if pairs.len() > 4 * MAX_HEIGHT {
            return Err(too_long());
        }
        PRECEDENCE
            .map_primary(|primary| primary_expr(&node.beside(primary)))
            .map_prefix(|op, operand| {
                let (op, operand) = (node.beside(op), Box::new(operand?));
                let span = op.span().to(&operand.span);
                let kind = if op.rule() == Rule::not { ExprKind::Not(operand) } else { ExprKind::Negate(operand) };
                bounded(Expr::new(kind, span))
            })
            .map_infix(|left, op, right| bounded(infix(left?, &node.beside(op), right?)?))
            .parse(pairs)
    }
}

fn infix(left: Expr, op: &Node, right: Expr) -> Result<Expr, Diagnostic> {
    use BinaryOp::*;
    let binary = match op.text() {
        "and" => And,
        "or" => Or,
        "in" => In,
        ".." => Range,
        "within" => Within,
        "==" => Compare(Comparison::Equal),
        "!=" => Compare(Comparison::NotEqual),
        "<" => Compare(Comparison::Less),
        "<=" => Compare(Comparison::AtMost),
        ">" => Compare(Comparison::Greater),
        ">=" => Compare(Comparison::AtLeast),
        "+" => Arithmetic(Operator::Add),
        "-" => Arithmetic(Operator::Subtract),
        "*" => Arithmetic(Operator::Multiply),
        "/" => Arithmetic(Operator::Divide),
        "%" => Arithmetic(Operator::Modulo),
        _ => Arithmetic(Operator::Power),
    };
    if let (Compare(_) | In, ExprKind::Binary(Compare(_) | In, sides)) = (binary, &left.kind)
        && sides[0].span.range().start == left.span.range().start
    {
        return Err(Diagnostic::at(&op.span(), "comparisons do not chain")
            .help("join them with `and`, or write a range: `x in 1..5`"));
    }
    Ok(Expr::binary(binary, left, right))
}

fn primary_expr(node: &Node) -> Result<Expr, Diagnostic> {
    let inner = || node.children().filter(|part| part.rule() == Rule::inner).map(|part| Expr::build(&part));
    let kind = match node.rule() {
        Rule::number => ExprKind::Number(number(node)?),
        Rule::boolean => ExprKind::Bool(node.text() == "true"),
        Rule::hole => ExprKind::Hole,
        Rule::tile => ExprKind::Tile(constant_whole(&node.child())?),
        Rule::named if node.text().ends_with(')') => {
            ExprKind::Call(node.child().span(), inner().collect::<Result<_, _>>()?)
        }
        Rule::named => ExprKind::Name(node.span()),
        Rule::parens => match <[Expr; 2]>::try_from(inner().collect::<Result<Vec<_>, _>>()?) {
            Ok(pair) => ExprKind::Pair(Box::new(pair)),
            Err(mut only) => only.swap_remove(0).kind,
        },
        Rule::list => ExprKind::List {
            items: inner().collect::<Result<_, _>>()?,
            open: node.children().any(|part| part.rule() == Rule::ellipsis),
        },
        Rule::table => ExprKind::Table(arms(node)?),
        _ => ExprKind::Text(Box::new(node.text_source())),
    };
    Ok(Expr::new(kind, node.span()))
}

fn arms(table: &Node) -> Result<Vec<Arm>, Diagnostic> {
    let mut arms: Vec<Arm> = Vec::new();
    for arm in table.children() {
        if arms.last().is_some_and(|last| last.condition.is_none()) {
            return Err(
                Diagnostic::at(&arm.span(), "this arm comes after `else`, so it is never used").help("put `else` last")
            );
        }
        let parts: Vec<Node> = arm.children().collect();
        let condition = (parts[0].rule() == Rule::expr).then(|| Expr::build(&parts[0])).transpose()?;
        arms.push(Arm { condition, value: Expr::build(&parts[1])? });
    }
    if arms.is_empty() {
        return Err(Diagnostic::at(&table.span(), "this table has no arms").help("an arm is `CONDITION => VALUE`"));
    }
    Ok(arms)
}

fn number(node: &Node) -> Result<Number, Diagnostic> {
    Number::parse(&node.text().replace('_', "")).filter(|number| number.in_range()).ok_or_else(|| {
        Diagnostic::at(&node.span(), "this number is too large").note("numbers are exact up to 2^53, and end there")
    })
}

/// A number in a place that takes no expression.
pub(super) fn constant_whole(node: &Node) -> Result<u32, Diagnostic> {
    let whole = number(node)?.as_whole().ok_or_else(|| Diagnostic::at(&node.span(), "this must be a whole number"))?;
    u32::try_from(whole).map_err(|_| Diagnostic::at(&node.span(), "this number is too large"))
}
