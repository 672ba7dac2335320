//! What stands between a template's braces.

use super::brackets::check_brackets;
use super::errors::from_pest;
use super::expr::{Expr, ExprKind, MemberOf};
use super::grammar::{ParseNode, Rule};
use super::read_expr::{read_expr, read_member_of};
use super::word::Word;
use crate::base::source::{Diagnostic, Span};

/// A written field is one `{…}` of a template, parsed but not yet compiled.
pub struct WrittenField {
    pub kind: FieldKind,
    /// The value, or the collection of an `each`. Of the other kinds, only its span counts.
    pub expr: Expr,
    /// The text after `:`.
    pub separator: Option<String>,
}

/// This says what a template's field does.
pub enum FieldKind {
    /// An expression whose value is put in. `{end}` is read as one too.
    Value,
    /// `each NAME in EXPR`.
    Each(Word),
    /// `each step`, `each state` or `each case`.
    EachOf(EachUnit),
    /// `{else}`, in the `{each case}` of an `output`.
    Else,
    /// `EXPR as grid`.
    AsGrid,
}

/// This is what `{each step}` and its like go through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EachUnit {
    Step,
    State,
    Case,
}

/// `span` is the text between the braces.
pub fn parse_field(span: &Span) -> Result<WrittenField, Diagnostic> {
    check_brackets(span)?;
    let parts: Vec<ParseNode> =
        ParseNode::parse(Rule::lone_field, span).map_err(|error| from_pest(span, &error))?.collect();
    let (first, last) = (&parts[0], &parts[parts.len() - 1]);
    let no_value = Expr::new(ExprKind::Invalid, first.span());
    let (kind, expr) = match (first.rule(), last.rule()) {
        (Rule::inner, Rule::as_grid) => (FieldKind::AsGrid, read_expr(first)?),
        (_, Rule::as_grid) => return Err(Diagnostic::at(&last.span(), "an `{each …}` takes no `as grid`")),
        (Rule::each, _) => {
            let MemberOf { name, collection } = read_member_of(&first.child())?;
            (FieldKind::Each(name), collection)
        }
        (Rule::each_of, _) => {
            let units = [("step", EachUnit::Step), ("state", EachUnit::State), ("case", EachUnit::Case)];
            (FieldKind::EachOf(first.child().word().choose("unit", &units)?), no_value)
        }
        (Rule::else_mark, _) => (FieldKind::Else, no_value),
        _ => (FieldKind::Value, read_expr(first)?),
    };
    Ok(WrittenField { kind, expr, separator: parts.get(2).map(|separator| separator.word().text) })
}

impl WrittenField {
    /// Whether an `{end}` has to follow it.
    pub fn opens_body(&self) -> bool {
        matches!(self.kind, FieldKind::Each(_) | FieldKind::EachOf(_))
    }

    /// The error for a field that only grading has, where it does not belong.
    pub fn misplaced(&self) -> Diagnostic {
        let message = match self.kind {
            FieldKind::EachOf(EachUnit::Case) => {
                "`{each case}` belongs in `arguments`, `input` or `output`, outside any other `{each …}`"
            }
            FieldKind::EachOf(_) => "`{each step}` and `{each state}` belong in `output`, outside one another",
            FieldKind::Else => "`{else}` belongs in the `{each case}` of an `output`, and only once",
            FieldKind::AsGrid => "`as grid` belongs in `output`, after `order` or `discovery`",
            FieldKind::Value | FieldKind::Each(_) => "this field does not belong here",
        };
        Diagnostic::at(&self.expr.span, message)
    }
}
