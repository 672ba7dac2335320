//! Turns a scenario or a case that has a `for` into one for each item.
//!
//! `case "to {k}" for k in 1..2 { goal (k, 0) }` gives the runs `to 1` and `to 2`. Both have the written block as a
//! layer, and above it one of their own, with `let k = 1` or `let k = 2`.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::compiled_run::CompiledRun;
use super::run_spec::RunSpec;
use crate::base::number::Number;
use crate::base::source::wording::{count, quote, shorten};
use crate::base::source::{Diagnostic, Span};
use crate::lang::expr::{Environment, Fuel, Inference, Items, Value};
use crate::lang::syntax::{Block, BlockKind, Key, Quoted, Setting, SettingValue, Word, is_name_char, parse_setting};

/// The most scenarios and cases that the loops of one file may give.
pub const MOST_ITEMS: usize = 100_000;
/// The longest that an item may be when it is written out.
const MOST_ITEM_BYTES: usize = 1 << 20;

/// The layer of each item of `block`, which is among the layers of `spec`. `room` is how many more the file may have.
pub fn loop_items(block: &Block, spec: &RunSpec, room: &mut usize) -> Result<Vec<Arc<Block>>, Diagnostic> {
    let may_change_formulas = block.kind == BlockKind::Scenario || may_change_formulas(block, spec);
    let is_template = block.name.text.contains(['{', '}']);
    let name = Quoted { word: block.name.clone(), is_template };
    let item = |environment: Environment, lets: Vec<Arc<Setting>>| {
        let mut settings = environment.settings.clone();
        lets.iter().for_each(|setting| settings.set(setting));
        let environment = Environment { settings: &settings, ..environment };
        let of_item = |error| if lets.is_empty() { error } else { at_loop(error, block).note(for_item(&lets)) };
        let text = environment.filled_in(&name).map_err(of_item)?;
        for path in &block.path_templates {
            if let Ok(filled_in) = environment.filled_in(path) {
                environment.sources.note_named(&filled_in, &path.word.span);
            }
        }
        Ok(Block::loop_item(Word { text, span: block.name.span.clone() }, lets, may_change_formulas))
    };
    if block.loop_clauses.is_empty() && !is_template {
        // It only stands in a loop, so it needs no world for its name.
        let (settings, types) = (spec.settings(&[]), Inference::default());
        let environment = Environment::without_world(&settings, &spec.assets.sources, &types);
        return Ok(vec![Fuel::FIXED.grant(|| item(environment, Vec::new())).0?]);
    }
    spec.with_environment(|environment, errors_of_world| {
        let items = Fuel::FIXED.grant(|| lets_of_items(block, environment, errors_of_world, room)).0?;
        items.into_iter().map(|lets| Fuel::FIXED.grant(|| item(environment, lets)).0).collect()
    })
}

/// For each item, a `let` for each `for`.
fn lets_of_items(
    block: &Block,
    environment: Environment,
    errors_of_world: &[Diagnostic],
    room: &mut usize,
) -> Result<Vec<Vec<Arc<Setting>>>, Diagnostic> {
    let mut items = vec![Vec::new()];
    for name in block.loop_names() {
        let Some(values) = environment.loop_values(name, &block.loop_clauses)? else {
            let unknown = Diagnostic::at(&name.span, "the items of this loop cannot be worked out");
            let cause = errors_of_world.first().cloned().unwrap_or(unknown);
            return Err(cause.note("a loop's items are worked out first, so they cannot use what depends on them"));
        };
        if values.len() > *room {
            let message =
                format!("the loops of this file give more than the limit of {MOST_ITEMS} scenarios and cases");
            return Err(Diagnostic::at(&name.span, message));
        }
        items.resize(values.len(), Vec::new());
        for (lets, value) in items.iter_mut().zip(values.iter()) {
            lets.push(binding(name, value)?);
        }
    }
    *room = room.saturating_sub(items.len());
    Ok(items)
}

/// The setting `let name = value`.
fn binding(name: &Word, value: &Value) -> Result<Arc<Setting>, Diagnostic> {
    let literal = exact_literal(value);
    let written = (literal.len() <= MOST_ITEM_BYTES).then(|| format!("let {} = {literal}", name.text));
    let setting = written.and_then(|line| parse_setting(Setting::LOOP_ITEM, &line).ok());
    setting.ok_or_else(|| {
        let error = Diagnostic::at(&name.span, format!("{} cannot be an item of a loop", quote(&literal)));
        error.help("an item is a value that a file could have in 1 MB; loop over `indices( )` instead")
    })
}

/// `value` as a file writes it. A number such as 1/3 has more digits than are written, so the rest is added to it.
fn exact_literal(value: &Value) -> String {
    let listed = |items: &Items| items.iter().map(exact_literal).collect::<Vec<_>>().join(", ");
    match value {
        Value::Number(number) => match Number::parse(&number.in_full()).map(|written| *number - written) {
            Some(rest) if rest != Number::ZERO => format!("{} + {:e}", number.in_full(), rest.key()),
            _ => value.literal(),
        },
        Value::List(items) => format!("[{}]", listed(items)),
        Value::Set(items) if !items.is_empty() => format!("set([{}])", listed(items)),
        _ => value.literal(),
    }
}

/// Whether anything but a start, a goal's place or grading may read the names of the loop.
/// If not, its runs can share a lowered cost or heuristic, as written cases do.
fn may_change_formulas(block: &Block, spec: &RunSpec) -> bool {
    let is_apart = |setting: &Setting| match (&setting.key, &setting.value) {
        (Key::Start | Key::Goal, SettingValue::States { condition: None, .. }) => true,
        (key, _) => key.is_of_grading(),
    };
    let is_loop_name = |word: &str| block.loop_names().any(|name| name.text == word);
    let mut settings = spec.layers.iter().flat_map(|layer| &layer.settings).filter(|setting| !is_apart(setting));
    settings.any(|setting| setting.span.text().split(|c| !is_name_char(c)).any(is_loop_name))
}

/// "for `n = 3`".
fn for_item<'a>(lets: impl IntoIterator<Item = &'a Arc<Setting>>) -> String {
    let written = lets.into_iter().map(|setting| shorten(&setting.span.text()["let ".len()..], 80));
    format!("that is for `{}`", written.collect::<Vec<_>>().join("`, `"))
}

/// Moves each label that is in an item's `let`, which stands in no file, to the `for` that gave it.
fn at_loop(mut error: Diagnostic, block: &Block) -> Diagnostic {
    for label in error.labels.iter_mut().filter(|label| label.span.source.path.as_os_str() == Setting::LOOP_ITEM) {
        let bound = label.span.source.text.split(' ').nth(1);
        let place: Option<&Span> = block.loop_names().find(|name| Some(&*name.text) == bound).map(|name| &name.span);
        label.span = place.unwrap_or(&label.span).clone();
    }
    error
}

/// Adds to each error of a loop's runs which item it is for. One that many items share stays one error.
pub fn name_items_in_errors(entries: &mut [CompiledRun]) {
    let mut items_of: FxHashMap<Diagnostic, IndexSet<String>> = FxHashMap::default();
    for (spec, error) in errors_in_loops(entries) {
        *error = spec.layers.iter().rev().fold(error.clone(), |error, layer| at_loop(error, layer));
        let lets = spec.layers.iter().filter(|layer| layer.kind == BlockKind::LoopItem).flat_map(|item| &item.settings);
        items_of.entry(error.clone()).or_default().insert(for_item(lets));
    }
    for (_, error) in errors_in_loops(entries) {
        let items = &items_of[error];
        let more =
            if items.len() > 1 { format!(", and {}", count(items.len() - 1, "more item")) } else { String::new() };
        *error = error.clone().note(format!("{}{more}", items[0]));
    }
}

/// Syntax errors are left out, as they are the same whatever the item.
fn errors_in_loops(entries: &mut [CompiledRun]) -> impl Iterator<Item = (&RunSpec, &mut Diagnostic)> {
    let is_in_loop = |entry: &&mut CompiledRun| {
        entry.spec.layers.iter().any(|layer| layer.kind == BlockKind::LoopItem && !layer.settings.is_empty())
    };
    entries.iter_mut().filter(is_in_loop).flat_map(|CompiledRun { spec, run, protocol, .. }| {
        let spec = &*spec;
        let errors = run.as_mut().err().into_iter().chain(protocol.as_mut().err()).flatten();
        let is_of_item = |error: &&mut Diagnostic| spec.layers.iter().all(|layer| !layer.errors.contains(error));
        errors.filter(is_of_item).map(move |error| (spec, error))
    })
}
