//! Compiles `output`.

use crate::expr::{WrittenPiece, parse_template};
use crate::number::Number;
use crate::run::{AnswerForm, Measure, Part, Run, StepField, Surroundings};
use crate::source::wording::{one_of, quote};
use crate::source::{Diagnostic, Diagnostics, Span, Text};
use crate::syntax::{Expr, Field, FieldKind, Unit, Word};
use crate::words::{Kind, split};

pub fn answer_form(run: &Run, text: &Text, otherwise: Option<&Text>, errors: &mut Diagnostics) -> AnswerForm {
    let pieces = parse_template(text, errors);
    let outer_else = otherwise.map(|text| (&text.span, parse_template(text, errors)));
    let mut reader = FormReader { run, errors };
    let (mut main, mut around_cases) = (&pieces[..], None);
    let mut no_path = outer_else.as_ref().map(|(span, pieces)| (*span, &pieces[..]));
    if let Some((at, body)) = each_case(&pieces) {
        around_cases = Some(Surroundings {
            before: reader.outside_cases(&pieces[..at]),
            after: reader.outside_cases(&pieces[at + 1..]),
        });
        main = body;
        if let Some((at, mark)) = else_mark(body) {
            if let Some((span, _)) = no_path.replace((mark, &body[at + 1..])) {
                reader.errors.push(Diagnostic::at(span, "this `output` has an `{else}` already"));
            }
            main = &body[..at];
        }
    }

    let (all, trace) = (reader.answer(main, &text.span), Part::Result(Measure::Trace));
    let mut patterns: Vec<Vec<Part>> = all.split(|part| *part == trace).map(trimmed).collect();
    patterns.retain(|pattern| pattern.iter().any(|part| !part.measures().is_empty()));
    patterns.extend(all.contains(&trace).then(|| vec![trace]));
    let no_path = no_path.map(|(span, pieces)| {
        let parts = reader.answer(pieces, span);
        if !parts.iter().any(Part::is_literal) {
            let error = Diagnostic::at(span, "this form would match any answer");
            reader.errors.push(error.help("give the words for \"no path\""));
        }
        parts
    });
    let written =
        otherwise.iter().fold(text.value(), |form, text| format!("{form}\nor, if there is no path:\n{}", text.value()));
    AnswerForm { patterns, otherwise: no_path, written: Some(written), around_cases }
}

/// The index and the body of the first `{each case}`.
fn each_case(pieces: &[WrittenPiece]) -> Option<(usize, &[WrittenPiece])> {
    pieces.iter().enumerate().find_map(|(at, piece)| match piece {
        WrittenPiece::Each(Field { kind: FieldKind::EachOf(Unit::Case), .. }, body) => Some((at, &body[..])),
        _ => None,
    })
}

/// The index and the place of the first `{else}`.
fn else_mark(pieces: &[WrittenPiece]) -> Option<(usize, &Span)> {
    pieces.iter().enumerate().find_map(|(at, piece)| match piece {
        WrittenPiece::Field(Field { kind: FieldKind::Else, expr, .. }) => Some((at, &expr.span)),
        _ => None,
    })
}

fn trimmed(parts: &[Part]) -> Vec<Part> {
    let is_kept = |part: &Part| *part != Part::LineEnd;
    let kept = parts.iter().position(is_kept).zip(parts.iter().rposition(is_kept));
    kept.map_or(Vec::new(), |(first, last)| parts[first..=last].to_vec())
}

fn add_literal(parts: &mut Vec<Part>, literal: &str) {
    for token in split(literal) {
        match (Number::parse(token.text).filter(|_| token.is_value()), parts.last_mut()) {
            (Some(number), _) => parts.push(Part::Number(number)),
            _ if token.kind == Kind::LineEnd => parts.push(Part::LineEnd),
            (None, Some(Part::Text(text))) => {
                *text += if token.is_glued { "" } else { " " };
                *text += token.text;
            }
            (None, _) => parts.push(Part::Text(token.text.into())),
        }
    }
}

/// Each part of a form costs time and memory for every word that a program prints.
const MOST_PARTS: usize = 200;

struct FormReader<'a> {
    run: &'a Run,
    errors: &'a mut Diagnostics,
}

impl FormReader<'_> {
    /// `other` reads whatever is not literal text.
    fn parts(
        &mut self,
        pieces: &[WrittenPiece],
        other: impl Fn(&mut Self, &Field, &[WrittenPiece]) -> Result<Part, Diagnostic>,
    ) -> Vec<Part> {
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

    fn answer(&mut self, pieces: &[WrittenPiece], span: &Span) -> Vec<Part> {
        let parts = self.parts(pieces, |reader, field, body| match field.kind {
            FieldKind::Value => reader.result(&field.expr),
            FieldKind::AsGrid => reader.grid(field),
            FieldKind::EachOf(Unit::Step) => reader.steps(field, body, &StepField::OF_STEP),
            FieldKind::EachOf(Unit::State) => reader.steps(field, body, &StepField::OF_STATE),
            FieldKind::EachOf(Unit::Case) => Err(Diagnostic::at(&field.expr.span, "an `output` has one `{each case}`")),
            FieldKind::Each(_) => Err(Diagnostic::at(&field.expr.span, "`output` cannot go through a collection")
                .help("it has `{each step}`, `{each state}` and `{each case}`")),
            FieldKind::Else => Err(field.misplaced()),
        });
        let (steps, others): (Vec<&Part>, Vec<&Part>) =
            parts.iter().partition(|part| matches!(part, Part::Steps { .. }));
        let is_read_too = |measure: &Measure| others.contains(&&Part::Result(*measure));
        if steps.len() > 1 || steps.iter().flat_map(|steps| steps.measures()).any(|measure| is_read_too(&measure)) {
            self.errors.push(Diagnostic::at(span, "this form reads the path twice").help("`{_}` skips a line"));
        }
        parts
    }

    fn outside_cases(&mut self, pieces: &[WrittenPiece]) -> Vec<Part> {
        self.parts(pieces, |_, field, _| match (&field.kind, field.expr.span.text()) {
            (FieldKind::Value, "_" | "len(cases)") => Ok(Part::Skip),
            (FieldKind::EachOf(Unit::Case), _) => {
                Err(Diagnostic::at(&field.expr.span, "an `output` has one `{each case}`"))
            }
            (FieldKind::Else, _) => Err(field.misplaced()),
            _ => Err(Diagnostic::at(&field.expr.span, "a result belongs to one case")
                .help("put it inside the `{each case}`, or skip it with `{_}`")),
        })
    }

    fn result(&self, expr: &Expr) -> Result<Part, Diagnostic> {
        let name = self.run.settings.resolve(expr).span.text();
        let is_of_step = StepField::OF_STEP.iter().chain(&StepField::OF_STATE).any(|(own, _)| *own == name);
        match Measure::readable().find(|measure| measure.name() == name) {
            Some(measure) if measure.why_lacking(&self.run.strategy).is_some() => Ok(Part::Skip),
            Some(measure) => Ok(Part::Result(measure)),
            None if name == "_" => Ok(Part::Skip),
            None if Measure::named(name).is_some() => {
                Err(Diagnostic::at(&expr.span, format!("{} is worked out here, not read from a program", quote(name))))
            }
            None if is_of_step => Err(Diagnostic::at(&expr.span, format!("`{name}` belongs to one step of the path"))
                .help(format!(
                    "put it between `{{each {}}}` and `{{end}}`",
                    if name == "state" { name } else { "step" }
                ))),
            None => {
                let known: Vec<&str> = Measure::readable().map(Measure::name).collect();
                Err(Diagnostic::unknown(&expr.span, "result", name, &known).help("`{_}` skips what is not graded"))
            }
        }
    }

    fn grid(&self, field: &Field) -> Result<Part, Diagnostic> {
        let problem = &self.run.problem;
        match self.result(&field.expr)? {
            _ if problem.space.geometry().map().is_none() => {
                Err(Diagnostic::at(&field.expr.span, "`as grid` needs states that are cells of a `grid`"))
            }
            Part::Result(measure @ (Measure::Order | Measure::Discovery)) => Ok(Part::Grid(measure)),
            Part::Skip => Ok(Part::Skip),
            _ => Err(field.misplaced()),
        }
    }

    fn steps(&mut self, each: &Field, body: &[WrittenPiece], known: &[(&str, StepField)]) -> Result<Part, Diagnostic> {
        let errors_before = self.errors.0.len();
        let body = self.parts(body, |_, field, _| {
            let name = Word { text: field.expr.span.text().into(), span: field.expr.span.clone() };
            match field.kind {
                FieldKind::Value if name.text == "_" => Ok(Part::Skip),
                FieldKind::Value => name.choose("field", known).map(Part::OfStep),
                _ => Err(field.misplaced()),
            }
        });
        let is_repeated =
            |(_, field): &&(&str, StepField)| body.iter().filter(|part| **part == Part::OfStep(*field)).count() > 1;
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
        Ok(Part::Steps { body, separator })
    }
}
