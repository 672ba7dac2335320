//! Says what is wrong with a statement that did not parse, without a word of the grammar.

use pest::Parser as _;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::foreign_notation::{assignment, foreign_notation_at, token};
use super::grammar::{Grammar, Rule};
use super::keywords::{KEYWORDS, Keyword, Placement, RESERVED, first_word};
use crate::base::source::wording::{closest, one_of, quote, series, shorten};
use crate::base::source::{Diagnostic, Span};

const EDGE_EXAMPLES: &[&str] = &["A -- B: 3", "A -> B: 3", "A -> B: 3 as name"];

/// The error for a statement that did not parse, which stands at `place`.
pub fn explain(statement: &Span, place: Placement) -> Diagnostic {
    let statement = &statement.narrow(statement.text().trim_matches([' ', '\t', '\n']));
    let word = first_word(statement.text());
    let rule = match place {
        Placement::File => Rule::lone_item,
        Placement::Block => Rule::lone_statement,
        Placement::Graph => Rule::lone_edge,
    };
    let examples = match Keyword::at(word, place) {
        Some(keyword) => keyword.examples,
        None if place == Placement::Graph => EDGE_EXAMPLES,
        None => return unknown_keyword(statement, place),
    };
    let rest = statement.text()[word.len()..].trim_start();
    // `cost = 3` may be meant either way, and is a setting far more often.
    if place != Placement::Graph && rest.starts_with([':', '=']) {
        let (sign, value) = rest.split_at(1);
        let value = value.trim_start_matches('=').trim_start().lines().next().unwrap_or("");
        return Diagnostic::at(&statement.narrow(sign), format!("`{word}` takes no `{sign}`"))
            .help(format!("write {}", quote(&format!("{word} {value}"))));
    }
    if word == "graph" && place == Placement::Block && (rest.starts_with('"') || first_word(rest) == "file") {
        let text = if rest.starts_with('"') { "\"…\"".into() } else { shorten(rest, 60) };
        return Diagnostic::at(&statement.narrow(token(rest)), "`graph` must say how this text holds the edges")
            .help(format!("for lines `from to weight`, write `graph undirected {text}` or `graph directed {text}`"))
            .help(format!("for a row of weights for each node, write `graph matrix {text}`"));
    }
    if word == "puzzle" && (rest.starts_with('"') || first_word(rest) == "file") {
        return Diagnostic::at(&statement.narrow(token(rest)), "a board goes after `start` or `goal`, and not here")
            .help("write `puzzle tiles`, and then `start \"1 2 / - 3\"` and `goal \"1 2 / 3 -\"`")
            .help("a board may also be a text block, or a `file`");
    }
    let error = match Grammar::parse(rule, statement.text()) {
        Err(error) => from_pest(statement, &error),
        Ok(_) => Diagnostic::at(statement, "this statement cannot be read"),
    };
    if error.notes.is_empty() { error.help(format!("for example {}", one_of(examples))) } else { error }
}

/// The error for a line in `graph { }`, if it is laid out as in a data file: `A B 3`.
pub fn pasted_edge(line: &Span) -> Option<Diagnostic> {
    let text = line.text().trim();
    let has_fields = text.contains([' ', '\t', ','])
        && !text.contains([':', '>', '<', '=', '→', '–', '—'])
        && !text.contains("--")
        && !text.contains(" - ");
    let fields = text.split([' ', '\t', ',']).filter(|field| !field.is_empty()).count();
    (has_fields && fields >= 2).then(|| {
        Diagnostic::at(&line.narrow(text), "in braces, an edge is written `A -- B: 3` or `A -> B: 3`")
            .help("to keep lines such as `A B 3` as they are, write `graph undirected file \"name\"` or `graph directed file \"name\"`")
            .help("a text block, `\"\"\"`, can stand in the place of the file")
    })
}

fn unknown_keyword(statement: &Span, place: Placement) -> Diagnostic {
    let word = first_word(statement.text());
    let span = statement.narrow(token(statement.text()));
    let names: Vec<&str> =
        KEYWORDS.iter().filter(|keyword| keyword.place == place).map(|keyword| keyword.word).collect();
    let is_keyword = Keyword::named(word).is_some();
    if is_keyword && place == Placement::File {
        Diagnostic::at(&span, format!("`{word}` stands outside any block")).help("put it in `scenario \"name\" { … }`")
    } else if is_keyword {
        Diagnostic::at(&span, format!("`{word}` cannot stand inside a block")).help("is a `}` missing above it?")
    } else if let Some(error) = foreign_notation_at(statement, 0) {
        error
    } else if let Some(error) =
        assignment(statement).filter(|_| place == Placement::Block && closest(word, &names).is_none())
    {
        error
    } else if statement.text().starts_with('{') {
        Diagnostic::at(&span, "this `{` belongs to no statement").help("a `{` stands on its statement's line")
    } else if word.is_empty() || RESERVED.contains(&word) {
        Diagnostic::at(&span, format!("a statement cannot begin with {}", quote(span.text())))
            .help("to go on from the line above, end that line with the operator or comma")
    } else if let Some(glued) = names.iter().find(|name| word.starts_with(**name) && closest(word, &names).is_none()) {
        Diagnostic::at(&span, format!("unknown setting {}", quote(word)))
            .help(format!("is a space missing after `{glued}`?"))
    } else {
        Diagnostic::unknown(&span, if place == Placement::File { "keyword" } else { "setting" }, word, &names)
    }
}

/// Puts pest's error for the text of `span` into the user's words.
pub fn from_pest(span: &Span, error: &Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    if let Some(error) = foreign_notation_at(span, at) {
        return error;
    }
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => describe(positives),
        ErrorVariant::CustomError { .. } => "something simpler".into(),
    };
    let (before, after) = span.text().split_at(at);
    if after.is_empty() || after.starts_with(['\n', '#']) {
        let last = before.trim_end().rsplit([' ', '\t', '\n']).next().unwrap_or("");
        let place = if last.is_empty() { "here".into() } else { format!("after {}", quote(last)) };
        return Diagnostic::at(&span.narrow(last), format!("expected {expected} {place}"));
    }
    let found = token(after);
    let error = Diagnostic::at(&span.narrow(found), format!("expected {expected}, found {}", quote(found)));
    if RESERVED.contains(&found) && expected.contains("a name") {
        return error.help(format!("`{found}` is a reserved word; as a node's name it needs quotes"));
    }
    error
}

/// The grammar's rules that were expected, as a phrase: "`,` or a value".
fn describe(expected: &[Rule]) -> String {
    use Rule::*;
    let has = |rule| expected.contains(&rule);
    let is_value = has(expr) || has(inner) || has(parens) || has(arm);
    let mut phrases: Vec<String> = Vec::new();
    for rule in expected {
        let phrase = match rule {
            arrow => "`=>`",
            equals => "`=`",
            colon => "`:`",
            comma => "`,`",
            close_paren => "`)`",
            close_list => "`]`",
            block | edges | open_brace => "`{`",
            in_word => "`in`",
            subscript | member | clauses | for_clause | if_clause | slice | condition | when | all | domain
            | parameters | names | each | each_of | else_mark | as_grid => continue,
            graph_form | direction => "`directed`, `undirected`, `matrix`",
            range if expected.len() == 1 => "`..`",
            line_range | columns | matrix => continue,
            link => "`--`, `->`",
            height => "`height`",
            line_end if has(arrow) => continue,
            line_end => "the end of the line",
            compare | sum | product | power | range | and | or | within | EOI | ellipsis | mover | any => continue,
            _ if is_value => "a value",
            number | leg => "a number",
            name | word | step | edge | member_of => "a name",
            extreme => "`low`, `high`",
            called => "`search`, `heuristic`, `problem`",
            grid_table => "`table`",
            grid_size => "`width`",
            file_text if !has(string) && !has(quoted) => "`file`",
            string | quoted | text_block | file_text | file_name | value => "text in quotes",
            _ => continue,
        };
        if !phrases.iter().any(|known| known == phrase) {
            phrases.push(phrase.into());
        }
    }
    phrases.sort_by_key(|phrase| !phrase.starts_with('`'));
    if phrases.is_empty() { "an operator".into() } else { series(&phrases, "or") }
}
