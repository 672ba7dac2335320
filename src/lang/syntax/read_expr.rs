//! Builds expressions from pest's parse tree, by the operators' precedence.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::expr::{Arm, BinaryOp, Comparison, Expr, ExprKind, LoopClause, MemberOf, Operator};
use super::grammar::{ParseNode, Rule};
use crate::base::number::Number;
use crate::base::source::Diagnostic;

/// Bounds the recursion of everything that walks an expression.
const MAX_HEIGHT: usize = 1000;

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
        .op(Op::postfix(Rule::subscript) | Op::postfix(Rule::member))
});

pub(super) fn read_expr(node: &ParseNode) -> Result<Expr, Diagnostic> {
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
        .map_primary(|primary| bounded(primary_expr(&node.beside(primary))?))
        .map_postfix(|operand, op| bounded(postfix(operand?, &node.beside(op))?))
        .map_prefix(|op, operand| {
            let (op, operand) = (node.beside(op), Box::new(operand?));
            let span = op.span().to(&operand.span);
            let kind = if op.rule() == Rule::not { ExprKind::Not(operand) } else { ExprKind::Negate(operand) };
            bounded(Expr::new(kind, span))
        })
        .map_infix(|left, op, right| bounded(infix(left?, &node.beside(op), right?)?))
        .parse(pairs)
}

fn infix(left: Expr, op: &ParseNode, right: Expr) -> Result<Expr, Diagnostic> {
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
        "^" => Arithmetic(Operator::Power),
        other if other.starts_with("not") => NotIn,
        other => unreachable!("`{other}` is no operator of the grammar"),
    };
    if let (Compare(_) | In | NotIn, ExprKind::Binary(Compare(_) | In | NotIn, _)) = (binary, &left.kind)
        && !left.is_bracketed()
    {
        return Err(Diagnostic::at(&op.span(), "comparisons do not chain")
            .help("join them with `and`, or write a range: `x in 1..5`"));
    }
    Ok(Expr::binary(binary, left, right))
}

fn postfix(operand: Expr, op: &ParseNode) -> Result<Expr, Diagnostic> {
    let span = operand.span.to(&op.span());
    if op.rule() == Rule::member {
        return Ok(Expr::new(ExprKind::Member(Box::new(operand), op.span().narrow(&op.text()[1..])), span));
    }
    let parts: Vec<ParseNode> = op.children().collect();
    let Some(colon) = parts.iter().position(|part| part.rule() == Rule::slice) else {
        return Ok(Expr::new(ExprKind::Index(Box::new([operand, read_index(op)?])), span));
    };
    let end = |parts: &[ParseNode]| parts.first().map(|end| read_expr(end).map(Box::new)).transpose();
    Ok(Expr::new(
        ExprKind::Slice { of: Box::new(operand), from: end(&parts[..colon])?, to: end(&parts[colon + 1..])? },
        span,
    ))
}

/// The `i` of `[i]`.
pub(super) fn read_index(subscript: &ParseNode) -> Result<Expr, Diagnostic> {
    match &subscript.children().collect::<Vec<_>>()[..] {
        [index] if index.rule() == Rule::inner => read_expr(index),
        _ => Err(Diagnostic::at(&subscript.span(), "expected one index here, such as `[0]`")),
    }
}

pub(super) fn read_member_of(node: &ParseNode) -> Result<MemberOf, Diagnostic> {
    let parts: Vec<ParseNode> = node.children().collect();
    Ok(MemberOf { name: parts[0].word(), collection: read_expr(&parts[1])? })
}

pub(super) fn read_clauses(clauses: &ParseNode) -> Result<Vec<LoopClause>, Diagnostic> {
    let clause = |clause: ParseNode| match clause.rule() {
        Rule::for_clause => read_member_of(&clause.child()).map(LoopClause::For),
        _ => read_expr(&clause.child()).map(LoopClause::If),
    };
    clauses.children().map(clause).collect()
}

/// What a list or a call has between its brackets, if that is `ITEM for …`.
fn comprehension(node: &ParseNode) -> Result<Option<Expr>, Diagnostic> {
    let Some(clauses) = node.children().find(|part| part.rule() == Rule::clauses) else { return Ok(None) };
    let items: Vec<ParseNode> = node.children().filter(|part| part.rule() == Rule::inner).collect();
    let [item] = &items[..] else {
        return Err(Diagnostic::at(&clauses.span(), "a `for` follows one item, not several")
            .help("join two lists: `[a] + [x for x in xs]`"));
    };
    let span = if node.rule() == Rule::list { node.span() } else { item.span().to(&clauses.span()) };
    let clauses = read_clauses(&clauses)?;
    Ok(Some(Expr::new(ExprKind::Comprehension { item: Box::new(read_expr(item)?), clauses }, span)))
}

fn primary_expr(node: &ParseNode) -> Result<Expr, Diagnostic> {
    if let Some(list) = comprehension(node)? {
        let is_argument = node.rule() == Rule::named;
        return Ok(if is_argument {
            Expr::new(ExprKind::Call(node.child().span(), vec![list]), node.span())
        } else {
            list
        });
    }
    let inner = || node.children().filter(|part| part.rule() == Rule::inner).map(|part| read_expr(&part));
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
            Err(mut only) if only.len() == 1 => return Ok(Expr { span: node.span(), ..only.swap_remove(0) }),
            Err(parts) => ExprKind::Tuple(parts),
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

fn arms(table: &ParseNode) -> Result<Vec<Arm>, Diagnostic> {
    let mut arms: Vec<Arm> = Vec::new();
    for arm in table.children() {
        if arms.last().is_some_and(|last| last.condition.is_none()) {
            return Err(
                Diagnostic::at(&arm.span(), "this arm comes after `else`, so it is never used").help("put `else` last")
            );
        }
        let parts: Vec<ParseNode> = arm.children().collect();
        let condition = (parts[0].rule() == Rule::expr).then(|| read_expr(&parts[0])).transpose()?;
        arms.push(Arm { condition, value: read_expr(&parts[1])? });
    }
    if arms.is_empty() {
        return Err(Diagnostic::at(&table.span(), "this table has no arms").help("an arm is `CONDITION => VALUE`"));
    }
    Ok(arms)
}

fn number(node: &ParseNode) -> Result<Number, Diagnostic> {
    Number::parse(&node.text().replace('_', "")).filter(|number| number.in_range()).ok_or_else(|| {
        Diagnostic::at(&node.span(), "this number is too large").note("numbers are exact up to 2^53, and end there")
    })
}

/// A number in a place that takes no expression.
pub(super) fn constant_whole(node: &ParseNode) -> Result<u32, Diagnostic> {
    let whole = number(node)?.as_whole().ok_or_else(|| Diagnostic::at(&node.span(), "this must be a whole number"))?;
    u32::try_from(whole).map_err(|_| Diagnostic::at(&node.span(), "this number is too large"))
}
