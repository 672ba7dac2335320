//! Loads texts. A path may be a template and a line number an expression, as in `file "in{n}.txt" lines (k + 1)..`.

use super::lowering::{Lowered, Lowering, Scope, Typed};
use crate::base::source::wording::{count, quote};
use crate::base::source::{Diagnostic, Diagnostics, Sources, Span, Text};
use crate::lang::expr::environment::Environment;
use crate::lang::expr::fault::{fault, located};
use crate::lang::expr::template::TemplatePiece;
use crate::lang::expr::term::Term;
use crate::lang::expr::types::{Inference, Type};
use crate::lang::expr::value::Value;
use crate::lang::syntax::{FilePart, LineNumber, Quoted, Settings, TextSource, Word, parse_field};

/// Loads a text whose path and lines can use the `let`s of `settings`, but nothing of a world.
pub fn load_text(source: &TextSource, settings: &Settings, sources: &Sources) -> Result<Text, Diagnostic> {
    Environment::without_world(settings, sources, &Inference::default()).text(source)
}

impl Environment<'_> {
    /// The chosen lines of the text. It is an error if there are `columns`.
    pub fn text(self, source: &TextSource) -> Result<Text, Diagnostic> {
        refuse_columns(source)?;
        self.table_text(source)
    }

    /// As `text`, for a setting that applies the `columns` itself.
    pub fn table_text(self, source: &TextSource) -> Result<Text, Diagnostic> {
        let errors = &mut Diagnostics::default();
        let text = self.lowering_of_constants(errors).loaded(source);
        text.map_err(|error| errors.0.first().cloned().unwrap_or(error))
    }

    /// A name or a path, with its fields filled in if it is a template.
    pub fn filled_in(self, quoted: &Quoted) -> Result<String, Diagnostic> {
        let errors = &mut Diagnostics::default();
        let text = self.lowering_of_constants(errors).filled_in(quoted);
        text.map_err(|error| errors.0.first().cloned().unwrap_or(error))
    }
}

impl<S: Scope> Lowering<'_, S> {
    /// Lowers a text that stands in an expression.
    pub(super) fn text(&mut self, source: &TextSource) -> Lowered<S::Input> {
        refuse_columns(source)?;
        match self.loaded(source) {
            Ok(text) => Ok((Value::text(&text.value()).into(), Type::Text)),
            Err(error) if error.is_omission => Ok(self.poison()),
            Err(error) => Err(error),
        }
    }

    /// Lowers `files(PATTERN)`.
    pub(super) fn files(&mut self, pattern: Typed<S::Input>, span: &Span) -> Lowered<S::Input> {
        let pattern = self.fit(pattern, &Type::Text, None);
        if self.is_poisoned {
            return Ok(self.poison());
        }
        let pattern = self.known_value(&pattern, span)?.to_string();
        let paths = self.environment.sources.matching(&pattern, span)?;
        let list = Value::list(paths.iter().map(|path| Value::text(path))).map_err(|error| *located(error, span))?;
        Ok((list.into(), Type::list(Type::Text)))
    }

    fn loaded(&mut self, source: &TextSource) -> Result<Text, Diagnostic> {
        let lines = match source.selection().lines.as_deref() {
            Some((first, last)) => {
                Some((self.line_number(first)?, last.as_ref().map(|last| self.line_number(last)).transpose()?))
            }
            None => None,
        };
        match source {
            TextSource::File(FilePart { path, .. }) => {
                let name = self.filled_in(path)?;
                let file = self.environment.sources.named(&name, &path.word.span)?;
                let start_of = |line| file.line_range(line).map(|range| range.start);
                lines_of(Text::file(Span::whole(&file)), lines, &quote(&name), start_of)
            }
            TextSource::Inline(text, _) => {
                let starts = || [0].into_iter().chain(text.numbered().match_indices('\n').map(|(at, _)| at + 1));
                lines_of(text.clone(), lines, "this text", |line| starts().nth(line))
            }
        }
    }

    fn filled_in(&mut self, Quoted { word, is_template }: &Quoted) -> Result<String, Diagnostic> {
        if !is_template {
            return Ok(word.text.clone());
        }
        let known_errors = self.errors.0.len();
        let template = self.printed_template(&Text::string(word.span.clone()));
        if self.is_poisoned || self.errors.0.len() > known_errors {
            return Err(rests_on_error(&word.span));
        }
        for piece in &template.pieces {
            match piece {
                TemplatePiece::Literal(_) => {}
                TemplatePiece::Field(field) => drop(self.known_value(&field.term, &word.span)?),
                TemplatePiece::Each { .. } => {
                    return Err(Diagnostic::at(&word.span, "a name or a path takes no `{each …}`"));
                }
            }
        }
        template.print(&|_| Err(fault(NOT_CONSTANT))).map_err(|error| *located(error, &word.span))
    }

    fn line_number(&mut self, number: &LineNumber) -> Result<Word, Diagnostic> {
        let span = match number {
            LineNumber::Written(word) => return Ok(word.clone()),
            LineNumber::Computed(span) => span,
        };
        let term = self.expect(&parse_field(span)?.expr, &Type::Number);
        if self.is_poisoned {
            return Err(rests_on_error(span));
        }
        Ok(Word { text: self.known_value(&term, span)?.to_string(), span: span.clone() })
    }

    /// The value of a term that has to be the same wherever it is met.
    fn known_value(&self, term: &Term<S::Input>, span: &Span) -> Result<Value, Diagnostic> {
        if self.reads_outer_local(term) {
            return Err(Diagnostic::at(span, NOT_CONSTANT));
        }
        term.evaluate(&|_| Err(fault(NOT_CONSTANT))).map_err(|error| *located(error, span))
    }
}

const NOT_CONSTANT: &str = "files are read before the search begins, so only constants can choose them or their lines";

/// The error for something that cannot be worked out because of another error, which is reported in its place.
fn rests_on_error(span: &Span) -> Diagnostic {
    Diagnostic::at(span, "this cannot be worked out, because of another error").omission()
}

fn refuse_columns(source: &TextSource) -> Result<(), Diagnostic> {
    let Some(columns) = source.columns() else { return Ok(()) };
    let help = "it follows the text of `graph directed`, `graph undirected`, `positions`, or a graph's `heuristic`";
    Err(Diagnostic::at(&columns.span, "this text has no `columns` to choose").help(help))
}

/// The chosen `lines` of `text`, which messages call `name`. `start_of` says where the line with an index begins in it.
fn lines_of(
    text: Text,
    lines: Option<(Word, Option<Word>)>,
    name: &str,
    start_of: impl Fn(usize) -> Option<usize>,
) -> Result<Text, Diagnostic> {
    let Some((first, last)) = &lines else { return Ok(text) };
    let whole = text.numbered();
    // The index of the line with this number, and the offset at which it starts.
    let locate = |number: &Word| {
        let at_number = |message: String| {
            let is_computed = number.span.text().starts_with('(');
            let label = if is_computed { format!("this is {}", number.text) } else { String::new() };
            Diagnostic::error(message).label(&number.span, label)
        };
        let Some(index) = number.text.parse::<usize>().ok().and_then(|number| number.checked_sub(1)) else {
            return Err(at_number("lines are whole numbers that count from 1".into()));
        };
        let Some(start) = start_of(index) else {
            let lines = whole.trim_end_matches([' ', '\t']).lines().count();
            return Err(at_number(format!("{name} has only {}", count(lines, "line"))));
        };
        Ok((index, start))
    };
    let (index, start) = locate(first)?;
    let Some(last) = last else { return Ok(text.part(&whole[start..], index + 1)) };
    let (last_index, _) = locate(last)?;
    if last_index < index {
        let error = Diagnostic::at(&first.span.to(&last.span), "this range of lines is empty");
        return Err(error.help("put the lower number first"));
    }
    let end = start_of(last_index + 1).map_or(whole.len(), |next| next - 1);
    Ok(text.part(&whole[start..end], index + 1))
}
