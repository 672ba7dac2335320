//! Actual values, written so that an expectation of them passes.

use super::evaluation::Evaluation;
use crate::base::number::Number;
use crate::base::source::{Span, Text};
use crate::check::model::{Clause, ExpectedList, Query, ResultValue, Subject};
use crate::lang::expr::{Fault, Term, Value, fault};
use crate::lang::syntax::{Comparison, comments_in};
use crate::solve::world::Space;

const LINE_WIDTH: usize = 100;

/// The value in a clause of the form `RESULT == VALUE`, which can be written anew.
pub struct Rewrite<'a> {
    /// Where the value is written.
    pub span: &'a Span,
    pub subject: Subject,
    /// How many items to give before `...`.
    pub beginning: Option<usize>,
    tolerance: Option<&'a Term<Query>>,
    /// It stands before the `==`, where no `within` can follow it.
    is_on_left: bool,
}

impl Clause {
    /// The value that `scn bless` may write anew, if the clause has one.
    pub fn rewrite(&self) -> Option<Rewrite<'_>> {
        let [left, right] = self.sides.as_ref()?;
        let (parts, tolerance) = match &self.term {
            Term::Compare(Comparison::Equal, sides) => (&sides[..], None),
            Term::Within(parts) => (&parts[..2], Some(&parts[2])),
            _ => (&[][..], None),
        };
        let (span, subject, beginning) = match (&self.hole, self.list_comparison(), parts) {
            // To fill it would make a check of the `let`, which may be unable to fail.
            (Some(_), ..) if !self.hidden_results.is_empty() => return None,
            (Some(subject), ..) => (right, subject.clone(), None),
            (_, Some((list_result, list)), _) if !list.is_in_file => {
                (&list.span, Subject::List(list_result.clone()), list.open.then_some(list.items.len()))
            }
            (_, _, [result, value]) if value.is_constant() => (right, Subject::Value(result.clone()), None),
            (_, _, [value, result]) if value.is_constant() => (left, Subject::Value(result.clone()), None),
            _ => return None,
        };
        Some(Rewrite { span, subject, beginning, tolerance, is_on_left: span == left })
    }
}

impl Rewrite<'_> {
    /// The text to put in the value's place. Lists must have been recorded whole.
    pub fn literal(&self, evaluation: &Evaluation) -> Result<String, Fault> {
        let indentation = format!("{}  ", self.span.indentation());
        let value = self.value(evaluation, &indentation)?;
        // Comments within the old value move ahead of the new one.
        let comments: String =
            comments_in(self.span).iter().map(|comment| format!("{}\n{indentation}", comment.text())).collect();
        Ok(match value.strip_prefix('[') {
            _ if comments.is_empty() => value,
            Some(items) => format!("[ {comments}{}", items.trim_start()),
            None if self.is_on_left => format!("( {comments}{value})"),
            None => comments + &value,
        })
    }

    fn value(&self, evaluation: &Evaluation, indentation: &str) -> Result<String, Fault> {
        Ok(match &self.subject {
            Subject::List(list_result) => {
                let list = evaluation.list(list_result)?;
                written_list(&list, list_result.is_trace(), &*evaluation.run.problem.space, self.beginning, indentation)
            }
            Subject::Value(term) => {
                match (evaluation.value(term)?, self.tolerance.map(|term| evaluation.value(term)).transpose()?) {
                    (Value::Number(number), _) if number.is_infinite() => return Err(fault("`inf` cannot be written")),
                    (Value::Number(number), Some(Value::Number(tolerance))) => number_within(number, tolerance),
                    (Value::Number(number), _) if self.is_on_left => number.in_full(),
                    (Value::Number(number), _) => number_literal(number),
                    (other, _) => other.literal(),
                }
            }
        })
    }
}

/// A trace, or a list with at most its `beginning`. Later lines have `indentation`.
pub fn written_list(
    list: &ResultValue,
    is_trace: bool,
    space: &dyn Space,
    beginning: Option<usize>,
    indentation: &str,
) -> String {
    if is_trace {
        return trace_literal(list, indentation);
    }
    let items = list.literals(space).take(beginning.unwrap_or(usize::MAX)).chain(beginning.map(|_| "...".into()));
    list_literal(items.collect(), indentation)
}

/// `number` as text: rounded, if `tolerance` allows that.
pub fn number_within(number: Number, tolerance: Number) -> String {
    let is_close = |text: &String| Number::parse(text).is_some_and(|near| (near - number).abs() < tolerance);
    Some(number.to_string()).filter(is_close).unwrap_or_else(|| number.in_full())
}

/// `number` as text, with a `within` if it has to be rounded.
pub fn number_literal(number: Number) -> String {
    let is_exact = |text: &&String| Number::parse(text) == Some(number);
    let (rounded, full) = (number.to_string(), number.in_full());
    if let Some(exact) =
        [&rounded, &full].into_iter().filter(|text| text.len() <= 14 || **text == rounded).find(is_exact)
    {
        return exact.clone();
    }
    let places = rounded.split_once('.').map_or(0, |(_, places)| places.len()).max(6);
    // Beyond 15 digits, a float's own spacing is the closest that can be promised.
    let places = places.min((14.0 - number.key().abs().log10().floor()).max(0.0) as usize);
    format!("{rounded} within {:.places$}", 10f64.powi(-(places as i32)))
}

/// On one line if it is short, and otherwise wrapped.
fn list_literal(items: Vec<String>, indentation: &str) -> String {
    if items.iter().map(|item| item.len() + 2).sum::<usize>() < LINE_WIDTH - 24 {
        return format!("[{}]", items.join(", "));
    }
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < LINE_WIDTH - 3 => *line += &format!(", {item}"),
            _ => lines.push(format!("{indentation}{item}")),
        }
    }
    format!("[\n{}\n{}]", lines.join(",\n"), &indentation[..indentation.len() - 2])
}

/// A text block, or a string if the trace has `"""` in it.
fn trace_literal(steps: &ResultValue, indentation: &str) -> String {
    let text = steps.words().join("\n");
    let lines: Vec<&str> = text.trim_end().lines().map(str::trim_end).collect();
    if lines.iter().any(|line| line.contains("\"\"\"")) {
        return Text::literal(&lines.iter().map(|line| ExpectedList::tidy(line)).collect::<Vec<_>>().join("\n"));
    }
    let indented: String =
        lines.iter().map(|line| if line.is_empty() { "\n".into() } else { format!("{indentation}{line}\n") }).collect();
    format!("\"\"\"\n{indented}{indentation}\"\"\"")
}
