//! Compiles `output`.

use std::collections::BTreeSet;

use super::result_scope::whole_state;
use crate::base::number::Number;
use crate::base::source::wording::{one_of, quote};
use crate::base::source::{Diagnostic, Diagnostics, Span, Text};
use crate::base::words::{TokenKind, Tokens};
use crate::check::model::{AnswerForm, FormPart, FormText, Measure, Run, StepField, TextAroundCases};
use crate::lang::expr::{Environment, WrittenPiece, parse_template};
use crate::lang::syntax::{EachUnit, Expr, ExprKind, FieldKind, Word, WrittenField};

/// Compiles `output TEXT else OTHERWISE…`.
pub fn answer_form(
    run: &Run,
    environment: Environment,
    text: &Text,
    otherwise: &[Text],
    errors: &mut Diagnostics,
) -> AnswerForm {
    let pieces = parse_template(text, errors);
    let outer_else: Vec<_> = otherwise.iter().map(|text| (&text.span, parse_template(text, errors))).collect();
    let mut compiler = FormCompiler { run, environment, errors };
    let (mut main, mut around_cases) = (&pieces[..], None);
    let mut no_path: Vec<_> = outer_else.iter().map(|(span, pieces)| (*span, &pieces[..])).collect();
    if let Some((at, body)) = each_case(&pieces) {
        around_cases = Some(TextAroundCases {
            before: compiler.outside_cases(&pieces[..at]),
            after: compiler.outside_cases(&pieces[at + 1..]),
        });
        main = body;
        if let Some((at, mark)) = else_mark(body) {
            if let Some((span, _)) = no_path.first() {
                compiler.errors.push(Diagnostic::at(span, "this `output` has an `{else}` already"));
            }
            (main, no_path) = (&body[..at], vec![(mark, &body[at + 1..])]);
        }
    }
    let mut written = text.value();
    written.extend(otherwise.iter().map(|text| format!("\nor, if there is no path:\n{}", text.value())));
    let (main, otherwise) = (compiler.answer(main, &text.span), compiler.no_path_forms(&no_path));
    AnswerForm { main, otherwise, written: Some(written), is_json: false, around_cases }
}

/// The index and the body of the first `{each case}`.
fn each_case(pieces: &[WrittenPiece]) -> Option<(usize, &[WrittenPiece])> {
    pieces.iter().enumerate().find_map(|(at, piece)| match piece {
        WrittenPiece::Each(WrittenField { kind: FieldKind::EachOf(EachUnit::Case), .. }, body) => Some((at, &body[..])),
        _ => None,
    })
}

/// The index and the place of the first `{else}`.
fn else_mark(pieces: &[WrittenPiece]) -> Option<(usize, &Span)> {
    pieces.iter().enumerate().find_map(|(at, piece)| match piece {
        WrittenPiece::Field(WrittenField { kind: FieldKind::Else, expr, .. }) => Some((at, &expr.span)),
        _ => None,
    })
}

/// Without the line ends at its two ends.
fn trimmed(parts: &[FormPart]) -> Vec<FormPart> {
    let is_kept = |part: &FormPart| *part != FormPart::LineEnd;
    let kept = parts.iter().position(is_kept).zip(parts.iter().rposition(is_kept));
    kept.map_or(Vec::new(), |(first, last)| parts[first..=last].to_vec())
}

/// Splits the fixed text of a template into words, numbers and line ends.
fn add_literal(parts: &mut Vec<FormPart>, literal: &str) {
    let (tokens, mut at) = (Tokens::new(literal), 0);
    while at < tokens.len() {
        let text_end = tokens.skip(at, &[TokenKind::Word, TokenKind::Suffix, TokenKind::Sign]);
        parts.push(match Number::parse(tokens.at(at).text) {
            _ if text_end > at => FormPart::Text(FormText::new(tokens.text_of(at..text_end))),
            Some(number) => FormPart::Number(number),
            None => FormPart::LineEnd,
        });
        at = text_end.max(at + 1);
    }
}

/// Each part of a form costs time and memory for every word that a program prints.
const MOST_PARTS: usize = 200;
const MOST_ELSE_FORMS: usize = 20;

/// Turns the pieces of a template into the parts of a form, and gathers the errors.
struct FormCompiler<'a> {
    run: &'a Run,
    environment: Environment<'a>,
    errors: &'a mut Diagnostics,
}

impl FormCompiler<'_> {
    /// `other` reads whatever is not literal text.
    fn parts(
        &mut self,
        pieces: &[WrittenPiece],
        other: impl Fn(&mut Self, &WrittenField, &[WrittenPiece]) -> Result<FormPart, Diagnostic>,
    ) -> Vec<FormPart> {
        let mut parts = Vec::new();
        for piece in pieces {
            let part = match piece {
                WrittenPiece::Literal(literal) => {
                    add_literal(&mut parts, literal);
                    continue;
                }
                WrittenPiece::Field(field) => other(self, field, &[]),
                WrittenPiece::Each(field, body) => other(self, field, body),
            };
            parts.extend(self.errors.keep(part));
        }
        trimmed(&parts)
    }

    /// The parts of one whole answer.
    fn answer(&mut self, pieces: &[WrittenPiece], span: &Span) -> Vec<FormPart> {
        let parts = self.parts(pieces, |compiler, field, body| match field.kind {
            FieldKind::Value => compiler.result(&field.expr),
            FieldKind::AsGrid => compiler.grid(field),
            FieldKind::EachOf(EachUnit::Step) => compiler.steps(field, body, &StepField::OF_STEP),
            FieldKind::EachOf(EachUnit::State) => compiler.steps(field, body, &StepField::OF_STATE),
            FieldKind::EachOf(EachUnit::Case) => {
                Err(Diagnostic::at(&field.expr.span, "an `output` has one `{each case}`"))
            }
            FieldKind::Each(_) => Err(Diagnostic::at(&field.expr.span, "`output` cannot go through a collection")
                .help("it has `{each step}`, `{each state}` and `{each case}`")),
            FieldKind::Else => Err(field.misplaced()),
        });
        let (steps, others): (Vec<&FormPart>, Vec<&FormPart>) =
            parts.iter().partition(|part| matches!(part, FormPart::Steps { .. }));
        let is_read_too = |measure: &Measure| others.contains(&&FormPart::Result(*measure));
        if steps.len() > 1 || steps.iter().flat_map(|steps| steps.measures()).any(|measure| is_read_too(&measure)) {
            self.errors.push(Diagnostic::at(span, "this form reads the path twice").help("`{_}` skips a line"));
        }
        parts
    }

    /// The answers that follow `else`.
    fn no_path_forms(&mut self, written: &[(&Span, &[WrittenPiece])]) -> Vec<Vec<FormPart>> {
        let measures = |parts: &[FormPart]| parts.iter().flat_map(FormPart::measures).collect::<BTreeSet<_>>();
        let mut forms: Vec<Vec<FormPart>> = Vec::new();
        for (span, pieces) in written {
            let parts = self.answer(pieces, span);
            if forms.len() == MOST_ELSE_FORMS {
                self.errors.push(Diagnostic::at(span, format!("`else` takes at most {MOST_ELSE_FORMS} forms")));
                break;
            } else if !parts.iter().any(FormPart::is_literal) {
                let error = Diagnostic::at(span, "this form would match any answer");
                self.errors.push(error.help("give the words for \"no path\""));
            } else if forms.first().is_some_and(|first| measures(first) != measures(&parts)) {
                self.errors.push(Diagnostic::at(span, "this form reads other results than the first one after `else`"));
            }
            forms.push(parts);
        }
        forms
    }

    /// The parts before or after `{each case}`, where no result can be read.
    fn outside_cases(&mut self, pieces: &[WrittenPiece]) -> Vec<FormPart> {
        self.parts(pieces, |_, field, _| match (&field.kind, field.expr.span.text()) {
            (FieldKind::Value, "_" | "len(cases)") => Ok(FormPart::Skip),
            (FieldKind::EachOf(EachUnit::Case), _) => {
                Err(Diagnostic::at(&field.expr.span, "an `output` has one `{each case}`"))
            }
            (FieldKind::Else, _) => Err(field.misplaced()),
            _ => Err(Diagnostic::at(&field.expr.span, "a result belongs to one case")
                .help("put it inside the `{each case}`, or skip it with `{_}`")),
        })
    }

    fn result(&self, expr: &Expr) -> Result<FormPart, Diagnostic> {
        let resolved = self.run.settings.resolve(expr);
        let name = resolved.span.text();
        if let ExprKind::Call(function, arguments) = &resolved.kind
            && let ("h", [state]) = (function.text(), &arguments[..])
        {
            return Ok(FormPart::Estimate(whole_state(&self.run.problem, state, self.environment)?, name.into()));
        }
        let is_of_step = StepField::OF_STEP.iter().chain(&StepField::OF_STATE).any(|(known, _)| *known == name);
        match Measure::printable().find(|measure| measure.name() == name) {
            Some(measure) if measure.why_lacking(&self.run.strategy).is_some() => Ok(FormPart::Skip),
            Some(measure) => Ok(FormPart::Result(measure)),
            None if name == "_" => Ok(FormPart::Skip),
            None if Measure::named(name).is_some() => {
                Err(Diagnostic::at(&expr.span, format!("{} is worked out here, not read from a program", quote(name))))
            }
            None if expr.name().is_some_and(|written| Measure::named(written).is_some()) => {
                let message = format!("a `let` hides the result `{}`, so it cannot be read", expr.span.text());
                Err(Diagnostic::at(&expr.span, message).help("give the `let` another name"))
            }
            None if is_of_step => Err(Diagnostic::at(&expr.span, format!("`{name}` belongs to one step of the path"))
                .help(format!(
                    "put it between `{{each {}}}` and `{{end}}`",
                    if name == "state" { name } else { "step" }
                ))),
            None => {
                let known: Vec<&str> = Measure::printable().map(Measure::name).collect();
                Err(Diagnostic::unknown(&expr.span, "result", name, &known).help("`{_}` skips what is not graded"))
            }
        }
    }

    fn grid(&self, field: &WrittenField) -> Result<FormPart, Diagnostic> {
        let problem = &self.run.problem;
        match self.result(&field.expr)? {
            _ if problem.space.geometry().map().is_none() => {
                Err(Diagnostic::at(&field.expr.span, "`as grid` needs states that are cells of a `grid`"))
            }
            FormPart::Result(measure @ (Measure::Order | Measure::Discovery)) => Ok(FormPart::Grid(measure)),
            FormPart::Skip => Ok(FormPart::Skip),
            _ => Err(field.misplaced()),
        }
    }

    /// Compiles `{each step}` or `{each state}`, whose `body` may read the `known` fields.
    fn steps(
        &mut self,
        each: &WrittenField,
        body: &[WrittenPiece],
        known: &[(&str, StepField)],
    ) -> Result<FormPart, Diagnostic> {
        let errors_before = self.errors.0.len();
        let body = self.parts(body, |_, field, _| {
            let name = Word { text: field.expr.span.text().into(), span: field.expr.span.clone() };
            match field.kind {
                FieldKind::Value if name.text == "_" => Ok(FormPart::Skip),
                FieldKind::Value => name.choose("field", known).map(FormPart::OfStep),
                _ => Err(field.misplaced()),
            }
        });
        let is_repeated =
            |(_, field): &&(&str, StepField)| body.iter().filter(|part| **part == FormPart::OfStep(*field)).count() > 1;
        if let Some((name, _)) = known.iter().find(is_repeated) {
            return Err(
                Diagnostic::at(&each.expr.span, format!("this reads `{{{name}}}` twice")).help("`{_}` skips one")
            );
        } else if body.len() > MOST_PARTS {
            return Err(Diagnostic::at(&each.expr.span, format!("this has more than {MOST_PARTS} parts")));
        } else if body.iter().all(|part| part.measures().is_empty()) && self.errors.0.len() == errors_before {
            let names: Vec<&str> =
                known.iter().filter(|(_, field)| field.listed_in().is_some()).map(|(name, _)| *name).collect();
            return Err(Diagnostic::at(&each.expr.span, "this does not read where the path goes")
                .help(format!("give it the field {}", one_of(&names))));
        }
        // Signs between two steps are free, like those of a list.
        let mut separator = Vec::new();
        let words = each.separator.as_ref().filter(|text| text.contains(char::is_alphanumeric));
        add_literal(&mut separator, words.map_or("", |text| text));
        Ok(FormPart::Steps { body, separator })
    }
}
