//! One statement as a handout has it.
//!
//! Say that a loop has `goal targets[k]` and `grid file "all.txt" lines (3 * k)..(3 * k + 2)`, and that its later items
//! are hidden. The first item gets `goal (2, 0)`, and a data file with only its three lines.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;

use crate::base::number::Number;
use crate::base::source::{Diagnostic, Span, Text};
use crate::check::compile::RunSpec;
use crate::check::model::Measure;
use crate::lang::expr::{Environment, Value};
use crate::lang::syntax::{
    Expr, ExprKind, Key, LexemeKind, TextSource, comments_in, is_name_char, lexeme_at, texts_in,
};

/// The folder of the data files, beside the scenarios.
pub const DATA: &str = "data";

/// The data files of a handout: the name of each text.
#[derive(Default)]
pub struct DataFiles(pub IndexMap<String, String>);

/// A statement that has been rewritten.
pub struct Rewritten {
    pub text: String,
    /// The names that it may use, in its code or in its templates.
    pub names: BTreeSet<String>,
}

/// Rewrites the statements of one run.
pub struct Rewriter<'a> {
    pub spec: &'a RunSpec,
    pub environment: Environment<'a>,
    /// Whether what is picked out of a larger value is written in the place of the picking.
    pub folds: bool,
    /// The numbers to write for `least_expanded` and `most_expanded`, if the heuristic that they depend on is left out.
    pub range: Option<(u64, u64)>,
}

impl DataFiles {
    /// The name for `text`, which comes from the file `original`.
    fn name_of(&mut self, text: &str, original: &Path) -> String {
        if let Some(known) = self.0.get(text) {
            return known.clone();
        }
        // With that ending, it would be taken for a scenario file.
        let name = original.file_name().unwrap_or_default().to_string_lossy().replace(".scn", "-scn");
        let mut candidates = (1..).map(|number| if number == 1 { name.clone() } else { format!("{number}-{name}") });
        let is_free = |candidate: &String| !self.0.values().any(|taken| taken.eq_ignore_ascii_case(candidate));
        let free = candidates.find(is_free).expect("numbers do not run out");
        self.0.insert(text.into(), free.clone());
        free
    }
}

impl Rewriter<'_> {
    /// `foldable` are those of the statement's expressions in which no local name can hide a `let`.
    pub fn rewrite(&self, statement: &Span, foldable: &[&Expr], data: &mut DataFiles) -> Result<Rewritten, Diagnostic> {
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        foldable.iter().for_each(|expr| self.fold(expr, &mut edits));
        let mut names = BTreeSet::new();
        let is_edited = |edits: &[(Range<usize>, String)], span: &Span| {
            edits.iter().any(|(place, _)| place.contains(&span.range().start))
        };
        for (span, source) in texts_of(statement, self.spec) {
            if !is_edited(&edits, &span) {
                let text = self.environment.table_text(&source)?;
                names.extend(fields(text.raw()).flat_map(words));
                edits.extend(text_edit(&source, &text, data).map(|new| (span.range(), new)));
            }
        }
        for comment in comments_in(statement) {
            edits.extend((!is_edited(&edits, &comment)).then(|| (comment.range(), String::new())));
        }
        edits.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
        let (mut text, offset) = (statement.text().to_string(), statement.range().start);
        edits.iter().for_each(|(place, new)| text.replace_range(place.start - offset..place.end - offset, new));
        names.extend(words(&code(&text)));
        Ok(Rewritten { text: text.replace(&format!("\n{}", statement.indentation()), "\n"), names })
    }

    fn end_of_range(&self, expr: &Expr) -> Option<u64> {
        let name = expr.name().filter(|name| self.environment.settings.get(&Key::Let((*name).into())).is_none())?;
        let (least, most) = self.range?;
        let ends = [(Measure::LeastExpanded, least), (Measure::MostExpanded, most)];
        ends.into_iter().find(|(measure, _)| measure.name() == name).map(|(_, count)| count)
    }

    fn fold(&self, expr: &Expr, edits: &mut Vec<(Range<usize>, String)>) {
        if let Some(count) = self.end_of_range(expr) {
            return edits.push((expr.span.range(), count.to_string()));
        }
        let picks =
            matches!(expr.kind, ExprKind::Index(_) | ExprKind::Slice { .. } | ExprKind::Table(_) | ExprKind::Call(..));
        let constant = || self.environment.constant_by(|lowering| lowering.lower(expr)).ok().flatten();
        match (picks && self.folds).then(constant).flatten().filter(|(value, _)| has_literal(value)) {
            Some((Value::Number(number), _)) if number < Number::ZERO => {
                edits.push((expr.span.range(), format!("({})", number.in_full())))
            }
            Some((value, _)) => edits.push((expr.span.range(), value.literal())),
            None if matches!(expr.kind, ExprKind::Comprehension { .. }) => {}
            None => expr.children().for_each(|child| self.fold(child, edits)),
        }
    }
}

/// The texts in a statement of the run `spec`, each with its place.
pub fn texts_of(statement: &Span, spec: &RunSpec) -> Vec<(Span, TextSource)> {
    let mut texts = texts_in(statement);
    for (_, source) in &mut texts {
        let TextSource::File(part) = source else { continue };
        let mut templates = spec.layers.iter().flat_map(|layer| &layer.path_templates);
        part.path.is_template = templates.any(|template| template.word.span == part.path.word.span);
    }
    texts
}

/// What to write for `source`, which gives `text`. `None` if it is a whole string or text block, which stays.
fn text_edit(source: &TextSource, text: &Text, data: &mut DataFiles) -> Option<String> {
    let literal = match source {
        TextSource::File(_) => {
            let name = data.name_of(text.raw(), &text.span.source.path);
            format!("file {}", Text::literal(&format!("{DATA}/{name}")))
        }
        TextSource::Inline(..) if text.is_part() => Text::literal(&text.value()),
        TextSource::Inline(..) => return None,
    };
    let columns = source.columns().map_or(String::new(), |columns| format!(" {}", columns.span.text()));
    Some(format!("{literal}{}{columns}", if text.is_part() { " lines 1.." } else { "" }))
}

/// Whether `value` can be written out with nothing lost: no digit of a number, and not the type of an empty list.
fn has_literal(value: &Value) -> bool {
    match value {
        Value::Number(number) => Number::parse(&number.in_full()).is_some_and(|read| read.is_identical_to(*number)),
        Value::List(items) | Value::Set(items) => !items.is_empty() && items.iter().all(has_literal),
        _ => true,
    }
}

pub fn words(text: &str) -> Vec<String> {
    text.split(|letter| !is_name_char(letter)).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// What stands in braces, as the fields of a template do.
fn fields(text: &str) -> impl Iterator<Item = &str> {
    let (first, last) = (text.find('{'), text.rfind('}'));
    let pieces =
        first.zip(last).and_then(|(first, last)| text.get(first..last)).into_iter().flat_map(|inner| inner.split('{'));
    pieces.map(|piece| piece.rsplit_once('}').map_or(piece, |(field, _)| field))
}

/// `statement` without its strings and text blocks.
fn code(statement: &str) -> String {
    let (mut code, mut at) = (String::new(), 0);
    while let Some(lexeme) = lexeme_at(statement, at) {
        let is_text = matches!(lexeme.kind, LexemeKind::String | LexemeKind::TextBlock);
        code += if is_text { " " } else { &statement[at..lexeme.end] };
        at = lexeme.end;
    }
    code
}
