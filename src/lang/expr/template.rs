//! Text with expressions in braces, such as `"{each x in xs}{x + 1}{end}"`.
//!
//! [`parse_template`] cuts it into written pieces, `Lowering::template` compiles them,
//! and [`Template::fill`] makes text.

use super::evaluate::{Evaluator, ReadInput};
use super::fault::Fault;
use super::fuel;
use super::lower::{Lowering, Scope};
use super::term::Term;
use super::types::Type;
use super::value::{Value, joined};
use crate::base::source::{Diagnostic, Diagnostics, Source, Span, Text};
use crate::lang::syntax::{FieldKind, WrittenField, parse_field};

const MAX_NESTING: usize = 100;

/// A written piece is a part of a template that is parsed but not yet compiled.
pub enum WrittenPiece {
    Literal(String),
    Field(WrittenField),
    /// `{each …}`, and what stands before its `{end}`.
    Each(WrittenField, Vec<WrittenPiece>),
}

/// A template is compiled text with fields, which read inputs of type `I`.
pub struct Template<I> {
    pub pieces: Vec<TemplatePiece<I>>,
}

/// A piece of a compiled template is plain text, a field or a loop.
pub enum TemplatePiece<I> {
    Literal(String),
    Field(TemplateField<I>),
    /// The body for each item of the collection in `over`, which is given in `slot`.
    Each {
        over: TemplateField<I>,
        slot: usize,
        body: Template<I>,
    },
}

/// This is one `{…}` of a template, compiled.
pub struct TemplateField<I> {
    pub term: Term<I>,
    pub kind: Type,
    /// The text after `:`, which goes between the items of a collection.
    pub separator: Option<String>,
}

/// The parser nests a template's pieces within their `{each …}` and `{end}`.
struct TemplateParser {
    /// Each `{each …}` that has had no `{end}` yet, with the pieces before it.
    open: Vec<(WrittenField, Vec<WrittenPiece>)>,
    /// The pieces since the innermost of those.
    pieces: Vec<WrittenPiece>,
}

pub fn parse_template(text: &Text, errors: &mut Diagnostics) -> Vec<WrittenPiece> {
    let mut parser = TemplateParser { open: Vec::new(), pieces: Vec::new() };
    for (index, mut rest) in text.pieces().into_iter().enumerate() {
        if index > 0 {
            parser.literal("\n");
        }
        while let Some(brace) = rest.find(['{', '}']) {
            parser.literal(&rest[..brace]);
            rest = &rest[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                parser.literal(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let Some(length) = field_length(rest) else {
                errors.push(lone_brace(text, rest));
                return parser.pieces;
            };
            errors.keep(parse_field(&field_span(text, &rest[1..length - 1])).and_then(|field| parser.field(field)));
            rest = &rest[length..];
        }
        parser.literal(rest);
    }
    if let Some((each, _)) = parser.open.pop() {
        errors.push(Diagnostic::at(&each.expr.span, "this `{each …}` has no `{end}`"));
        return Vec::new();
    }
    parser.pieces
}

impl TemplateParser {
    fn literal(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(WrittenPiece::Literal(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.pieces.push(WrittenPiece::Literal(text.into())),
        }
    }

    fn field(&mut self, field: WrittenField) -> Result<(), Diagnostic> {
        let is_end = matches!(field.kind, FieldKind::Value) && field.expr.name() == Some("end");
        if field.opens_body() && self.open.len() == MAX_NESTING {
            return Err(Diagnostic::at(
                &field.expr.span,
                format!("`{{each …}}` is nested more than {MAX_NESTING} deep"),
            ));
        } else if field.opens_body() {
            self.open.push((field, std::mem::take(&mut self.pieces)));
        } else if let Some((each, before)) = self.open.pop_if(|_| is_end) {
            let body = std::mem::replace(&mut self.pieces, before);
            self.pieces.push(WrittenPiece::Each(each, body));
        } else {
            self.pieces.push(WrittenPiece::Field(field));
        }
        Ok(())
    }
}

impl<S: Scope> Lowering<'_, S> {
    /// A template whose values are printed.
    pub fn printed_template(&mut self, text: &Text) -> Template<S::Input> {
        let pieces = parse_template(text, self.errors);
        self.template(&pieces, &|lowering, WrittenField { expr, separator, .. }| {
            let value = lowering.typed(expr);
            if separator.is_some() {
                lowering.item_of(&value);
            }
            TemplateField { term: value.term, kind: value.kind, separator: separator.clone() }
        })
    }

    /// Compiles `pieces`. `field` compiles each field that is a value, as settings differ in what they allow there.
    pub fn template(
        &mut self,
        pieces: &[WrittenPiece],
        field: &impl Fn(&mut Self, &WrittenField) -> TemplateField<S::Input>,
    ) -> Template<S::Input> {
        let piece = |piece: &WrittenPiece| match piece {
            WrittenPiece::Literal(text) => TemplatePiece::Literal(text.clone()),
            WrittenPiece::Field(written @ WrittenField { kind: FieldKind::Value, .. }) => {
                let compiled = field(self, written);
                TemplatePiece::Field(TemplateField { kind: self.resolved(&compiled.kind), ..compiled })
            }
            WrittenPiece::Each(WrittenField { kind: FieldKind::Each(name), expr, separator }, body) => {
                let collection = self.typed(expr);
                let item = self.item_of(&collection);
                let over = TemplateField { term: collection.term, kind: collection.kind, separator: separator.clone() };
                self.with_local(&name.text, item, |lowering, slot| TemplatePiece::Each {
                    over,
                    slot,
                    body: lowering.template(body, field),
                })
            }
            WrittenPiece::Field(written) | WrittenPiece::Each(written, _) => {
                self.errors.push(written.misplaced());
                TemplatePiece::Literal(String::new())
            }
        };
        Template { pieces: pieces.iter().map(piece).collect() }
    }
}

impl<I> Template<I> {
    /// The text, with each value as it is shown to a user.
    pub fn print(&self, read: &impl Fn(&I) -> Result<Value, Fault>) -> Result<String, Fault> {
        self.fill(read, &mut |value, separator| match separator {
            Some(separator) => Ok(joined(&value.items()?, separator)),
            None => Ok(value.to_string()),
        })
    }

    /// The text, with each field as `write` makes it of the field's value and separator.
    pub fn fill(
        &self,
        read: &impl Fn(&I) -> Result<Value, Fault>,
        write: &mut impl FnMut(&Value, Option<&str>) -> Result<String, Fault>,
    ) -> Result<String, Fault> {
        let mut text = String::new();
        fuel::bounded(|| self.fill_into(&mut text, &mut Evaluator::new(read), write))?;
        Ok(text)
    }

    fn fill_into(
        &self,
        text: &mut String,
        evaluator: &mut Evaluator<impl ReadInput<I>>,
        write: &mut impl FnMut(&Value, Option<&str>) -> Result<String, Fault>,
    ) -> Result<(), Fault> {
        for piece in &self.pieces {
            match piece {
                TemplatePiece::Literal(literal) => *text += literal,
                TemplatePiece::Field(TemplateField { term, separator, .. }) => {
                    *text += &write(&evaluator.value(term)?, separator.as_deref())?
                }
                TemplatePiece::Each { over, slot, body } => {
                    for (index, item) in evaluator.value(&over.term)?.items()?.iter().enumerate() {
                        fuel::spend(10 * (1 + body.pieces.len()))?;
                        fuel::make_room(text.len())?;
                        *text += if index > 0 { over.separator.as_deref().unwrap_or("\n") } else { "" };
                        evaluator.set_slot(*slot, item.clone());
                        body.fill_into(text, evaluator, write)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The length of the field that `text` begins with, braces included.
fn field_length(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    for (at, c) in text.char_indices() {
        match c {
            '"' if !escaped => in_string = !in_string,
            '{' if !in_string => depth += 1,
            '}' if !in_string => depth = depth.checked_sub(1)?,
            _ => {}
        }
        escaped = c == '\\' && !escaped;
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// A span whose text is `field`. In a string with escapes, the field may not be in the file as it is.
fn field_span(text: &Text, field: &str) -> Span {
    let span = text.span_of(field);
    if span.text() == field {
        return span;
    }
    match span.text().find(field) {
        Some(at) => span.narrow(&span.text()[at..at + field.len()]),
        None => Span::whole(&Source::new(format!("the template at {span:?}"), field.into())),
    }
}

fn lone_brace(text: &Text, rest: &str) -> Diagnostic {
    let brace = &rest[..1];
    let error = Diagnostic::at(&text.span_of(brace), format!("this template has a `{brace}` without its partner"));
    if rest.ends_with(':') {
        error.help("in a string, a separator's quotes are escaped: `\"{start:\\\",\\\"}\"`")
    } else {
        error.help(format!("write `{brace}{brace}` for the brace itself"))
    }
}
