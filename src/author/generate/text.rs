//! Made-up scenarios as text, and as runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::author::scenario_text::block;
use crate::base::source::{Source, Text};
use crate::check::compile::{RunSpec, Suite};
use crate::lang::expr::{Environment, Inference};
use crate::lang::syntax::{Block, BlockKind, Key, Setting, SettingValue, Settings, parse_file};
use crate::solve::world::made_up::SettingText;

/// One made-up run as text: its settings, and its `expect` lines.
#[derive(Clone)]
pub struct MadeUpCase {
    pub lines: Vec<SettingText>,
    pub expects: Vec<String>,
}

/// The settings that every made-up scenario takes over from its example.
pub struct SharedSettings {
    /// The example's rules and settings, without its expectations.
    base: RunSpec,
    /// The names after `use`, each with the file that has those rules.
    pub(super) uses: Vec<(String, PathBuf)>,
    /// The settings of the scenario and the case themselves.
    pub(super) lines: Vec<SettingText>,
}

impl SharedSettings {
    pub fn new(spec: &RunSpec, settings: &Settings) -> Self {
        let (rules, local_layers): (Vec<&Arc<Block>>, Vec<_>) =
            spec.layers.iter().partition(|layer| layer.kind == BlockKind::Rules);
        let is_in_force = |setting: &&Arc<Setting>| {
            let domain = if let Key::State(name) = &setting.key { Some(Key::Domain(name.clone())) } else { None };
            let keys = [&setting.key].into_iter().chain(&domain);
            !matches!(setting.key, Key::Hint | Key::Answer)
                && keys.filter_map(|key| settings.get(key)).any(|in_force| std::ptr::eq(in_force, &***setting))
        };
        let kept: Vec<Arc<Setting>> =
            local_layers.iter().flat_map(|layer| &layer.settings).filter(is_in_force).cloned().collect();
        let mut lines = Vec::new();
        kept.iter().for_each(|setting| put(&mut lines, written_line(setting, spec, settings)));
        let file_of =
            |name: &str| Some(rules.iter().find(|rules| rules.name.text == name)?.name.span.source.path.clone());
        let uses = local_layers
            .iter()
            .flat_map(|layer| &layer.uses)
            .filter_map(|name| Some((name.text.clone(), file_of(&name.text)?)));
        let block = Block::implied(BlockKind::Rules, spec.scenario().name.clone(), kept, Vec::new());
        let layers = rules.iter().map(|&rules| rules.clone()).chain([block]).collect();
        Self { base: RunSpec { layers, has_expectations: true, ..spec.clone() }, uses: uses.collect(), lines }
    }

    /// The example's file.
    pub fn path(&self) -> &Path {
        &self.base.span.source.path
    }

    /// A run for each case. There are none if the text does not parse.
    pub fn specs(&self, name: &str, cases: &[MadeUpCase]) -> Vec<RunSpec> {
        let file = parse_file(&Source::new(self.path(), scenario_text(name, &[], cases)));
        let Some(scenario) = file.blocks(BlockKind::Scenario).next() else { return Vec::new() };
        let spec = |case: Option<&Arc<Block>>| RunSpec {
            name: case.map_or(name.into(), |case| format!("{name} / {}", case.name.text)),
            span: case.unwrap_or(scenario).name.span.clone(),
            layers: self.base.layers.iter().chain([scenario]).chain(case).cloned().collect(),
            home: scenario.clone(),
            ..self.base.clone()
        };
        if scenario.cases.is_empty() { vec![spec(None)] } else { scenario.cases.iter().map(Some).map(spec).collect() }
    }

    /// `None` unless every case can be graded.
    pub fn compiled(&self, name: &str, cases: &[MadeUpCase]) -> Option<Suite> {
        let suite = Suite::made_up(&self.base.span.source.name(), self.specs(name, cases));
        self.base.assets.forget(&suite.entries.first()?.spec.span.source);
        suite.entries.iter().all(|entry| entry.gradable().is_some()).then_some(suite)
    }

    /// The example with `lines` in force, and no expectations.
    pub fn compiled_alone(&self, lines: &[SettingText]) -> Option<Suite> {
        self.compiled("made up", &[MadeUpCase { lines: lines.to_vec(), expects: Vec::new() }])
    }

    pub(super) fn use_lines(&self) -> Vec<String> {
        self.uses.iter().map(|(name, _)| format!("use {name}")).collect()
    }
}

/// `setting` as a scenario outside any loop would have it, at the margin.
pub(super) fn written_line(setting: &Setting, spec: &RunSpec, settings: &Settings) -> SettingText {
    let text = outside_loop(setting, spec, settings).replace(&format!("\n{}", setting.span.indentation()), "\n");
    SettingText { key: setting.key.clone(), text }
}

/// The text of `setting` with its paths and its name filled in, as they are templates only inside a loop.
fn outside_loop(setting: &Setting, spec: &RunSpec, settings: &Settings) -> String {
    let (mut text, whole, types) = (setting.span.text().to_string(), setting.span.range(), Inference::default());
    let environment = Environment::without_world(settings, &spec.assets.sources, &types);
    let name = if let SettingValue::Name(name) = &setting.value { Some(name) } else { None };
    let paths = spec.layers.iter().flat_map(|layer| &layer.path_templates);
    for template in paths.chain(name).rev() {
        let (span, place) = (&template.word.span, template.word.span.range());
        let is_in_setting = Arc::ptr_eq(&span.source, &setting.span.source) && whole.contains(&place.start);
        if is_in_setting && let Ok(filled_in) = environment.filled_in(template) {
            text.replace_range(place.start - whole.start..place.end - whole.start, &Text::literal(&filled_in));
        }
    }
    text
}

/// Adds `line`, or puts it in the place of the one with its key. A variable keeps its domain.
pub(super) fn put(lines: &mut Vec<SettingText>, line: SettingText) {
    let Some(old) = lines.iter_mut().find(|old| old.key == line.key) else { return lines.push(line) };
    old.text = match (&line.key, old.text.split_once(" = "), line.text.split_once(" = ")) {
        (Key::State(_), Some((heading, _)), Some((new_heading, value))) if heading.len() > new_heading.len() => {
            format!("{heading} = {value}")
        }
        _ => line.text,
    };
}

/// What the cases have in common stands in the scenario.
pub(super) fn scenario_text(name: &str, uses: &[String], cases: &[MadeUpCase]) -> String {
    let is_common = |line: &&SettingText| cases.iter().all(|case| case.lines.contains(line));
    let mut statements = uses.to_vec();
    statements.extend(cases[0].lines.iter().filter(is_common).map(|line| line.text.clone()));
    if let [only] = cases {
        statements.extend(only.expects.iter().cloned());
    } else {
        for (number, case) in (1..).zip(cases) {
            let lines = case.lines.iter().filter(|line| !is_common(line)).map(|line| line.text.clone());
            statements.push(block(&format!("case \"{number}\""), lines.chain(case.expects.iter().cloned())));
        }
    }
    block(&format!("scenario {}", Text::literal(name)), statements)
}
