//! What could be written at the cursor.

use indexmap::IndexMap;

use super::cursor::{Cursor, Region};
use super::hover::about_keyword;
use crate::base::source::Span;
use crate::base::source::wording::shorten;
use crate::check::compile::{Compiler, OfferedNames};
use crate::check::model::{INTERFACES, Measure, RETURNABLE};
use crate::lang::syntax::{
    Called, KEYWORDS, Key, Keyword, LimitKind, MOVE_KEYWORDS, Placement, QUESTION_KEYWORDS, first_word, is_name_char,
};
use crate::solve::search::{Algorithm, Duplicates, StopRule};
use crate::solve::world::{CoordinateSystem, Direction, SettingKind};

/// A suggestion is one entry in the editor's list of completions.
pub struct Suggestion {
    pub text: String,
    pub kind: SuggestionKind,
    /// A short line beside the text, such as an example.
    pub detail: Option<String>,
    /// In Markdown.
    pub documentation: Option<String>,
}

/// This says what a suggestion is, which chooses its icon.
#[derive(Clone, Copy)]
pub enum SuggestionKind {
    Keyword,
    Value,
    Name,
    Function,
    Node,
    Rules,
}

fn plain<T: Into<String>>(kind: SuggestionKind, texts: impl IntoIterator<Item = T>) -> Vec<Suggestion> {
    texts.into_iter().map(|text| Suggestion { text: text.into(), kind, detail: None, documentation: None }).collect()
}

/// The text that a suggestion replaces, and the suggestions. The editor picks those that match what is typed.
pub fn completions(cursor: &Cursor, compiler: &Compiler) -> (Span, Vec<Suggestion>) {
    let typed = Span::new(cursor.source, cursor.word().range().start..cursor.offset);
    let before = cursor.statement_before(typed.range().start);
    let keyword = first_word(before);
    let suggestions = match cursor.region {
        Region::Comment => Vec::new(),
        Region::Text(start) => {
            let text = &cursor.source.text[start..cursor.offset];
            let is_in_field = text.rfind('{') > text.rfind('}');
            if is_in_field { in_template(cursor, compiler, before) } else { Vec::new() }
        }
        Region::Code if cursor.block_keyword() == "graph" && !before.contains(':') => nodes(cursor, compiler),
        Region::Code if before.is_empty() => keywords(cursor.block_keyword()),
        Region::Code => match values(keyword, before[keyword.len()..].trim()) {
            Some(values) => plain(SuggestionKind::Value, values),
            None => in_statement(cursor, compiler, before),
        },
    };
    let mut distinct = IndexMap::new();
    for suggestion in suggestions {
        distinct.entry(suggestion.text.clone()).or_insert(suggestion);
    }
    (typed, distinct.into_values().collect())
}

/// The keywords that can begin a statement in a block with the keyword `block`.
fn keywords(block: &str) -> Vec<Suggestion> {
    let fits = |keyword: &&Keyword| match (block, keyword.word) {
        ("", _) => keyword.place == Placement::File,
        _ if keyword.place != Placement::Block => false,
        ("move", word) => MOVE_KEYWORDS.contains(&word),
        ("question", word) => QUESTION_KEYWORDS.contains(&word),
        (_, "partial" | "needs") => false,
        ("mistake", "hint") => true,
        ("mistake" | "alternative", "use" | "mistake" | "alternative" | "call") => false,
        ("mistake" | "alternative" | "rules", "expect" | "grade") => false,
        ("alternative", "grid" | "graph" | "puzzle" | "start" | "goal" | "state") => false,
        ("mistake" | "alternative", _) if keyword.key.as_ref().is_some_and(Key::is_of_grading) => false,
        (_, "case" | "cases") => block == "scenario",
        _ => true,
    };
    let suggestion = |keyword: &Keyword| Suggestion {
        text: keyword.word.into(),
        kind: SuggestionKind::Keyword,
        detail: Some(keyword.examples[0].into()),
        documentation: Some(about_keyword(keyword)),
    };
    KEYWORDS.iter().filter(fits).map(suggestion).collect()
}

/// The fixed words that can follow `keyword` and `written`. `None` if something else can.
fn values(keyword: &str, written: &str) -> Option<Vec<&'static str>> {
    fn names<T>(named: &[(&'static str, T)]) -> Vec<&'static str> {
        named.iter().map(|(name, _)| *name).collect()
    }
    let in_item = written.rsplit(',').next().unwrap_or("").trim();
    Some(match (keyword, written) {
        ("search", "") => {
            names(&Algorithm::NAMED).into_iter().map(|name| if name == "beam" { "beam 2" } else { name }).collect()
        }
        ("stop", "") => names(&StopRule::NAMED),
        ("coordinates", "") => names(&CoordinateSystem::NAMED),
        ("coordinates", _) => vec!["from"],
        ("duplicates", _) => {
            let rests = Duplicates::NAMED.iter().filter_map(|(name, _)| name.strip_prefix(written));
            rests.map(str::trim_start).filter(|rest| !rest.is_empty()).collect()
        }
        ("count_goal" | "count_start" | "count_blank" | "hidden" | "partial", "") => vec!["true", "false"],
        ("corners", "") => vec!["both_open", "one_open", "any"],
        ("limit", "") => names(&LimitKind::NAMED),
        ("call", "") => names(&Called::NAMED),
        ("call", _) => vec!["file"],
        ("interface", "") => INTERFACES.into(),
        ("returns", _) => RETURNABLE.map(Measure::name).into(),
        ("puzzle", "") => vec!["tiles"],
        ("grid", "") => vec!["table", "file", "width"],
        ("graph", "") => vec!["directed", "undirected", "matrix"],
        ("graph", "directed" | "undirected") => vec!["file", "matrix"],
        ("graph" | "positions", _) if written.ends_with('"') => vec!["lines", "columns"],
        ("walls", "") => vec!["none"],
        ("grid" | "graph" | "positions" | "cases", _) => vec!["file"],
        ("accept", _) => vec!["declared_ties", "any_ties", "any_exit", "any_wording"],
        ("output", "") => vec!["json", "from"],
        ("ties", _) if in_item.is_empty() => vec!["fifo", "lifo", "low", "high"],
        _ => return None,
    })
}

/// The names that can follow `before`, the statement so far.
fn in_statement(cursor: &Cursor, compiler: &Compiler, before: &str) -> Vec<Suggestion> {
    let of_moves = if cursor.block_keyword() == "move" { SettingKind::State } else { SettingKind::Move };
    let in_contexts = |contexts: &[Option<SettingKind>]| names(cursor, compiler, before, contexts);
    match (first_word(before), before.contains('=')) {
        ("use", _) => {
            let scope = cursor.scope(compiler);
            let others = scope
                .rules
                .iter()
                .filter(|rules| scope.block.as_ref().is_none_or(|block| block.name.span != rules.name.span));
            plain(SuggestionKind::Rules, others.map(|rules| &rules.name.text))
        }
        ("moves", _) => plain(SuggestionKind::Value, moves(cursor, compiler, before)),
        ("goal", _) if before.split_whitespace().any(|word| word == "when") => in_contexts(&[Some(SettingKind::State)]),
        ("goal", _) if before.trim() == "goal" => {
            nodes(cursor, compiler).into_iter().chain(plain(SuggestionKind::Value, ["any", "all", "when"])).collect()
        }
        ("start" | "goal", _) => nodes(cursor, compiler),
        ("expect" | "grade", _) => in_contexts(&[None]),
        ("cost" | "allow" | "next", _) => in_contexts(&[Some(of_moves)]),
        ("heuristic", _) if before.contains("sum(") => {
            in_contexts(&[Some(SettingKind::Tile), Some(SettingKind::Heuristic)])
        }
        ("heuristic", _) => in_contexts(&[Some(SettingKind::Heuristic)]),
        ("ties", _) => in_contexts(&[Some(SettingKind::Tie)]),
        ("require" | "move", _) => in_contexts(&[Some(SettingKind::State)]),
        ("state", true) | ("depth_limit" | "points" | "limit", _) => in_contexts(&[Some(SettingKind::FirstValue)]),
        // A `let` means what its place of use gives it.
        ("let", true) => in_contexts(&[Some(of_moves), Some(SettingKind::Heuristic)]),
        _ => Vec::new(),
    }
}

/// The names for a field of a template, in the statement that begins with `before`.
fn in_template(cursor: &Cursor, compiler: &Compiler, before: &str) -> Vec<Suggestion> {
    let context = match first_word(before) {
        "input" | "arguments" => SettingKind::Sending,
        "print" => SettingKind::Print,
        "show" | "move" => SettingKind::State,
        "output" => return plain(SuggestionKind::Name, Measure::printable().map(Measure::name)),
        _ => return Vec::new(),
    };
    names(cursor, compiler, before, &[Some(context)])
}

fn moves(cursor: &Cursor, compiler: &Compiler, before: &str) -> Vec<&'static str> {
    let settings = cursor.settings_in_reach(&cursor.scope(compiler));
    match settings.iter().find(|setting| setting.key == Key::World).map(|world| world.keyword()) {
        Some("graph") => vec!["as_written", "alphabetical"],
        Some("puzzle") if before.trim() == "moves" => vec!["blank", "tile"],
        Some("puzzle") => Direction::sides().iter().map(|(name, _)| *name).collect(),
        _ => Direction::NAMED.iter().map(|(name, _)| *name).collect(),
    }
}

fn nodes(cursor: &Cursor, compiler: &Compiler) -> Vec<Suggestion> {
    let spec = cursor.scope(compiler).spec;
    plain(SuggestionKind::Node, spec.map_or(Vec::new(), |spec| spec.offered(None).nodes))
}

/// The names that an expression has in any of the `contexts`, or after a `.` the fields. `None` is an `expect` line's.
fn names(cursor: &Cursor, compiler: &Compiler, before: &str, contexts: &[Option<SettingKind>]) -> Vec<Suggestion> {
    let scope = cursor.scope(compiler);
    let mut offered = OfferedNames::default();
    if let Some(spec) = &scope.spec {
        for &context in contexts {
            let in_context = spec.offered(context);
            offered.names.extend(in_context.names);
            offered.nodes = in_context.nodes;
        }
    }
    if let Some(owner) = before.strip_suffix('.').filter(|owner| !owner.ends_with('.')) {
        let owner = owner.rsplit(|c| !is_name_char(c)).next().unwrap_or("");
        let fields_of = |owner: &str| -> Vec<&str> {
            offered.names.iter().filter_map(|name| name.strip_prefix(owner)?.strip_prefix('.')).collect()
        };
        let fields = fields_of(owner);
        return plain(SuggestionKind::Name, if fields.is_empty() { fields_of("") } else { fields });
    }
    let mut all = plain(SuggestionKind::Name, cursor.local_names().iter().map(Span::text));
    for setting in cursor.settings_in_reach(&scope) {
        let (name, kind) = match &setting.key {
            Key::Let(name) | Key::State(name) => (name, SuggestionKind::Name),
            Key::Function(name) => (name, SuggestionKind::Function),
            _ => continue,
        };
        let detail = Some(shorten(setting.span.text().lines().next().unwrap_or(""), 60).into());
        all.push(Suggestion { text: name.clone(), kind, detail, documentation: None });
    }
    let (functions, others): (Vec<&String>, Vec<&String>) =
        offered.names.iter().filter(|name| !name.starts_with('.')).partition(|name| name.ends_with('('));
    all.extend(plain(SuggestionKind::Name, others));
    all.extend(plain(SuggestionKind::Node, offered.nodes));
    all.extend(plain(SuggestionKind::Function, functions.iter().map(|name| name.trim_end_matches('('))));
    all
}
