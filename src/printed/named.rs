//! Reads an answer that has no form: lines such as `cost: 8`.

use super::matching::{description, is_inside_name};
use super::page::{Company, Page};
use super::reading::{find_in_styles, read_trace};
use super::statements::Found;
use super::{Answer, Unreadable};
use crate::run::{Measure, Part, Run};
use crate::words::{Kind, Token};

struct Label {
    /// The index of the token after its `:` or `=`.
    end: usize,
    /// It is not the end of a longer one, such as `heuristic cost`.
    is_exact: bool,
}

pub fn read_named_lines(run: &Run, page: &Page) -> Result<Answer, Unreadable> {
    let (mut answer, mut unread) = (Answer::default(), Vec::new());
    for measure in Measure::readable() {
        let labels = labels(page, measure);
        let last_exact = labels.iter().rfind(|label| label.is_exact);
        let candidates = last_exact.map_or(&labels[..], std::slice::from_ref);
        if measure == Measure::Trace {
            answer.trace = candidates.last().and_then(|_| read_trace(run, page));
        } else if let Some(last) = candidates.last() {
            let pattern = [Part::Result(measure)];
            let found = find_in_styles(run, page, &pattern, true, |matcher| {
                candidates.iter().rev().find_map(|label| matcher.match_at(label.end))
            });
            match found {
                Ok(Found { flaw: Some(flaw), .. }) => unread.push((measure, flaw)),
                Ok(found) => answer.absorb(found.answer),
                Err(_) if !last.is_exact || is_count(page, measure, last) => {}
                Err(_) => {
                    let at = (last.end..).find(|&at| page.ends_line(at) || !page.tokens[at].is_punctuation());
                    let reason = format!(", where `{}` needs {}", measure.name(), description(&pattern[0]));
                    unread.push((measure, page.stop(at.unwrap_or(last.end), &reason)));
                }
            }
        }
    }
    // A program with no path may say so in its own words, and one may print `order: fifo` about itself.
    let matters = |measure: Measure| match measure {
        _ if measure.needs_path() && answer.says_no_path() => false,
        Measure::Path | Measure::Moves => true,
        _ => run.expects(measure) || (measure == Measure::Cost && run.expects(Measure::Optimal)),
    };
    match unread.into_iter().find(|(measure, _)| matters(*measure)) {
        Some((_, unreadable)) => Err(unreadable),
        None if answer.stated().is_empty() => Err(Unreadable::new("no line names a result")),
        None => Ok(answer),
    }
}

/// Whether the line is like `moves: 4`.
fn is_count(page: &Page, measure: Measure, label: &Label) -> bool {
    measure == Measure::Moves && page.tokens.get(label.end).is_some_and(Token::is_value)
}

fn labels(page: &Page, measure: Measure) -> Vec<Label> {
    let (tokens, names) = (&page.tokens, [measure.name().to_string(), measure.name().replace('_', "")]);
    let label = |at: usize| {
        let end = names.iter().find_map(|name| page.text_end(name, at)).filter(|_| !is_inside_name(page, at))?;
        // JSON puts the name in quotes.
        let is_quoted = matches!(tokens.get(end)?.text, "\"" | "'");
        let sign = end + usize::from(is_quoted);
        let before = at.checked_sub(1 + usize::from(is_quoted)).map(|before| &tokens[before]);
        let is_exact = page.before(at) != Company::Words
            || before.is_some_and(|before| before.is_value() || ",;|{([".contains(before.text));
        matches!(tokens.get(sign)?.text, ":" | "=").then_some(Label { end: sign + 1, is_exact })
    };
    (0..tokens.len()).filter(|&at| tokens[at].kind == Kind::Word).filter_map(label).collect()
}
