//! Notations from other languages and locales, each with the form that this language has for it.

use super::keywords::first_word;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Span};

/// The word or sign with which `text` begins.
pub fn token(text: &str) -> &str {
    match first_word(text) {
        "" => &text[..text.chars().next().map_or(0, char::len_utf8)],
        word => word,
    }
}

/// The error for `x = …`, `x[0] = …` or `x += …`, where a statement should be.
pub fn assignment(statement: &Span) -> Option<Diagnostic> {
    let line = statement.text().lines().next()?;
    let (target, value) = line.split_once('=').filter(|(_, value)| !value.starts_with(['=', '>']))?;
    let (name, operator) = (target.trim_end_matches([' ', '+', '-', '*']), target.trim_end().chars().last()?);
    let indices = &name[first_word(name).len()..];
    if name.is_empty() || !(indices.is_empty() || (indices.starts_with('[') && indices.ends_with(']'))) {
        return None;
    }
    let value =
        if "+-*".contains(operator) { format!("{name} {operator} {}", value.trim()) } else { value.trim().into() };
    let error = Diagnostic::at(&statement.narrow(name), "an assignment needs a keyword")
        .help(format!("to change a variable, write {}", quote(&format!("next {name} = {value}"))));
    Some(if indices.is_empty() {
        error.help(format!("`state {name} = …` declares one, and `let {name} = …` names a value"))
    } else {
        error
    })
}

/// The error for one of Python's forms, where parsing stopped between `before` and `after`.
fn python(span: &Span, before: &str, after: &str) -> Option<Diagnostic> {
    let at = |message: &str, help: &str| Some(Diagnostic::at(&span.narrow(token(after)), message).help(help));
    let line = before.rsplit('\n').next().unwrap_or("");
    let in_braces = line
        .rsplit_once('{')
        .map(|(_, inside)| inside)
        .filter(|inside| !inside.contains("=>") && !inside.contains('}'));
    let is_set_literal =
        in_braces.is_some() && !after.contains("=>") && (after.starts_with([',', '}']) || token(after) == "for");
    match token(after) {
        _ if is_set_literal && !["values", "graph"].contains(&first_word(before)) => {
            at("braces make a table, not a set", "a set is written `set([1, 2])`")
        }
        "if" if before.starts_with("next") && !after.contains("else") => {
            at("a `next` has `when`, not `if`", "write `next x = VALUE when CONDITION`")
        }
        "if" => at("a choice is not written with `if` and `else`", "write a table: `{ CONDITION => A, else => B }`"),
        "for" => at("a `for` needs its own brackets here", "write `[ITEM for x in COLLECTION]`"),
        "+" | "-" | "*" if before.starts_with("next") && after[1..].starts_with('=') => {
            at("a `next` gives the whole new value", &format!("write `next x = x {} …`", token(after)))
        }
        _ => None,
    }
}

/// The error for a notation from another language or locale, if there is one at `at`, where parsing stopped.
pub fn foreign_notation_at(span: &Span, at: usize) -> Option<Diagnostic> {
    let (before, after) = span.text().split_at(at);
    if let Some(error) = python(span, before, after).filter(|_| at > 0) {
        return Some(error);
    } else if let Some(number) = comma_number(span.text(), at) {
        let thousands = number.rsplit(',').next().is_some_and(|group| group.len() == 3);
        let help = format!("write {}", quote(&number.replace(',', ".")));
        let help =
            if thousands { format!("{help}, or {} for thousands", quote(&number.replace(',', "_"))) } else { help };
        return Some(Diagnostic::at(&span.narrow(number), "a number cannot have a decimal comma").help(help));
    }
    let advice = [
        ("//", "a comment begins with `#`"),
        ("/*", "a comment begins with `#`"),
        ("&&", "write `and`"),
        ("||", "write `or`"),
        ("**", "a power is written `^`"),
        ("===", "write `==`"),
        ("=<", "write `<=`"),
        ("<>", "write `!=`"),
        ("≤", "write `<=`"),
        ("≥", "write `>=`"),
        ("≠", "write `!=`"),
        ("×", "write `*`"),
        ("…", "write three points, `...`"),
        ("→", "write `->` in a graph, and `=>` in a table"),
        ("'", "a string goes in double quotes"),
    ];
    // The parser may have taken the first half of a doubled sign as an operator.
    let starts = [at, at.saturating_sub(1), at.saturating_sub(2)];
    for rest in starts.into_iter().filter_map(|start| span.text().get(start..)) {
        if let Some((sign, help)) = advice.iter().find(|(sign, _)| rest.starts_with(sign)) {
            let mut error =
                Diagnostic::at(&span.narrow(&rest[..sign.len()]), format!("`{sign}` is not part of the language"));
            if *sign == "//" && at > 0 {
                error = error.help("a division that rounds down is `floor(a / b)`");
            }
            return Some(error.help(*help));
        }
    }
    let sign = span.narrow(token(after));
    if after.starts_with('=')
        && !after.starts_with("=>")
        && ["expect", "grade"].iter().any(|keyword| before.starts_with(keyword))
    {
        Some(Diagnostic::at(&sign, "expected `==`, found `=`").help("two values are compared with `==`"))
    } else if after.starts_with('*') && before.starts_with("search") {
        Some(Diagnostic::at(&sign, "a search's name has no `*`").help("write `astar` or `ida_star`"))
    } else {
        None
    }
}

/// The number like `1,5` that `at` is in or just after.
fn comma_number(text: &str, at: usize) -> Option<&str> {
    let in_number = |c: char| c.is_ascii_digit() || c == ',';
    let before = text[..at].trim_end_matches([' ', '\t']);
    let start = before.trim_end_matches(in_number).len();
    let end = text.len() - text[before.len()..].trim_start_matches(in_number).len();
    let number = text[start..end].trim_matches(',');
    let in_pair = text[..start].ends_with(['(', '[']);
    (number.contains(',') && !in_pair).then_some(number)
}
