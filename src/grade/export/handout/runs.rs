//! The visible runs of one file, with the statements that they need and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::solutions::{Solutions, asks_for_heuristic};
use super::statement::{DataFiles, Rewriter, Rewritten, words};
use crate::author::scenario_text::{RunText, block, scenario_text};
use crate::author::scenarios::by_scenario;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Span, Text};
use crate::check::compile::{CompiledRun, Suite};
use crate::check::model::{Clause, Measure, Run};
use crate::lang::syntax::{Block, BlockKind, Content, Expr, ExprKind, Key, LoopClause, Setting, SettingValue};
use crate::solve::world::made_up::SettingText;

/// The `least_expanded` and `most_expanded` of the runs that have them, by file and name.
pub type Ranges<'a> = FxHashMap<(&'a str, &'a str), (u64, u64)>;

/// The writer of one scenario file.
pub struct FileWriter<'a> {
    suite: &'a Suite,
    /// Those of all files, as any of them may import the rules that a visible run has.
    hidden: &'a [&'a CompiledRun],
    solutions: &'a Solutions<'a>,
    ranges: &'a Ranges<'a>,
    /// The `let`s that some run needs. Every run that has one gets it, or else it would be left with another's value.
    needed_lets: FxHashSet<*const Setting>,
    data: &'a mut DataFiles,
    /// The rules that are used, by name, each with the lines that are needed, by their places in it.
    rules: IndexMap<&'a str, (&'a Arc<Block>, BTreeMap<usize, String>)>,
}

/// A setting that a run needs.
struct Needed<'a> {
    layer: &'a Arc<Block>,
    /// Its place among the layers, and among the layer's settings.
    place: (usize, usize),
    setting: &'a Setting,
    text: String,
}

/// The name of a run's question, with a loop's values filled in.
pub fn question_of(entry: &CompiledRun) -> Option<&str> {
    Some(&entry.protocol.as_ref().ok()?.question.as_ref()?.text)
}

impl<'a> FileWriter<'a> {
    pub fn new(
        suite: &'a Suite,
        hidden: &'a [&'a CompiledRun],
        solutions: &'a Solutions,
        ranges: &'a Ranges,
        data: &'a mut DataFiles,
    ) -> Self {
        Self { suite, hidden, solutions, ranges, needed_lets: FxHashSet::default(), data, rules: IndexMap::new() }
    }

    /// The file's blocks. There are none if all its runs are hidden.
    pub fn blocks(mut self) -> Result<Vec<String>, Diagnostic> {
        loop {
            let known = self.needed_lets.len();
            let blocks = self.blocks_so_far()?;
            if self.needed_lets.len() == known {
                return Ok(blocks);
            }
        }
    }

    /// A run's text may lack a `let` that only a later run turns out to need.
    fn blocks_so_far(&mut self) -> Result<Vec<String>, Diagnostic> {
        let mut scenarios = Vec::new();
        for entries in by_scenario(self.suite.entries.iter().filter(|entry| !entry.is_hidden()).collect()) {
            let scenario = entries[0].spec.scenario();
            if let Some(rows) = scenario.case_files.first() {
                let error = Diagnostic::at(&rows.path.word.span, "the rows of a benchmark cannot be put in a handout");
                return Err(error.help("make the scenario `hidden true`, and give students its files as they are"));
            }
            let runs = entries.iter().map(|entry| self.run_text(entry)).collect::<Result<_, _>>()?;
            scenarios.push(scenario_text(&scenario.name.text, runs));
        }
        let rules = std::mem::take(&mut self.rules).into_iter().map(|(name, (rules, lines))| {
            let uses = rules.uses.iter().map(|used| format!("use {}", used.text));
            block(&format!("rules {name}"), uses.chain(lines.into_values()))
        });
        Ok(rules.chain(scenarios).collect())
    }

    fn run_text(&mut self, entry: &'a CompiledRun) -> Result<RunText<'a>, Diagnostic> {
        let (spec, run) = (&entry.spec, entry.run.as_ref().map_err(|errors| errors[0].clone())?);
        let folds = !self.hidden.is_empty();
        let loses_heuristic = asks_for_heuristic(run) || self.solutions.has_heuristic_of(run);
        let range = self.ranges.get(&(&*self.suite.file, &*run.name)).copied().filter(|_| loses_heuristic);
        let mut text = RunText::new(spec, &run.own_name);
        let needed = spec.with_environment(|environment, _| {
            let (rewriter, mut names) = (Rewriter { spec, environment, folds, range }, BTreeSet::new());
            for (layer, statement) in
                spec.layers.iter().flat_map(|layer| layer.statements.iter().map(move |line| (layer, line)))
            {
                let Content::Expect(line) = &statement.content else { continue };
                if loses_heuristic && is_only_about_range(&statement.span, run) {
                    text.block_of(layer).expects.push(None);
                    continue;
                }
                let foldable = Vec::from_iter([&line.condition].into_iter().chain(&line.points));
                let rewritten = rewriter.rewrite(&statement.span, &foldable, self.data)?;
                // Without its heuristic, the scenario's own search need not meet what programs must.
                let condition = rewritten.text.strip_prefix("expect").filter(|_| asks_for_heuristic(run));
                text.block_of(layer)
                    .expects
                    .push(Some(condition.map_or(rewritten.text.clone(), |rest| format!("grade{rest}"))));
                names.extend(rewritten.names);
            }
            self.needed_settings(entry, run, &rewriter, names)
        })?;
        for rules in spec.layers.iter().filter(|layer| layer.kind == BlockKind::Rules) {
            let (known, _) = self.rules.entry(&rules.name.text).or_insert((rules, BTreeMap::new()));
            if known.span != rules.span {
                let error = Diagnostic::at(&rules.name.span, "a handout cannot have two `rules` of this name");
                return Err(error.label(&known.name.span, "these are the others").help("rename one of them"));
            }
        }
        for Needed { layer, place, setting, text: line } in needed {
            self.check_unshared(setting)?;
            self.solutions.check_unrevealed(setting, run)?;
            let of_rules = self.rules.get_mut(&*layer.name.text).filter(|_| layer.kind == BlockKind::Rules);
            let block = match of_rules.map(|(_, lines)| &*lines.entry(place.1).or_insert(line.clone())) {
                Some(known) if *known == line => continue,
                _ => text.block_of(layer),
            };
            block.settings.retain(|known| known.key != setting.key);
            block.settings.push(SettingText { key: setting.key.clone(), text: line });
        }
        if let Some(own) = spec.layers.last().filter(|_| self.solutions.is_borrowed_by(run)) {
            text.block_of(own).settings.push(SettingText { key: Key::Heuristic, text: "heuristic 0".into() });
        }
        Ok(text)
    }

    /// The settings in force that students may see, in written order, with the `let`s that those or `names` lead to.
    fn needed_settings(
        &mut self,
        entry: &'a CompiledRun,
        run: &'a Run,
        rewriter: &Rewriter,
        mut names: BTreeSet<String>,
    ) -> Result<Vec<Needed<'a>>, Diagnostic> {
        let mut waiting = Vec::new();
        for (index, layer) in entry.spec.layers.iter().enumerate() {
            let settings = layer.settings.iter().enumerate().filter(|(_, setting)| self.is_handed_out(setting, run));
            waiting.extend(settings.map(|(at, setting)| Needed {
                layer,
                place: (index, at),
                setting,
                text: String::new(),
            }));
        }
        let mut needed = Vec::new();
        while let Some(next) = waiting.iter().position(|candidate| self.is_needed(candidate.setting, run, &names)) {
            let found = waiting.remove(next);
            if matches!(found.setting.key, Key::Let(_)) {
                self.needed_lets.insert(found.setting);
            }
            if let Some(name) = question_of(entry).filter(|_| found.setting.key == Key::Question) {
                needed.push(Needed { text: format!("question {}", Text::literal(name)), ..found });
                continue;
            }
            let Rewritten { text, names: more } =
                rewriter.rewrite(&found.setting.span, &foldable(found.setting), self.data)?;
            names.extend(more);
            // Python reads a `let` as `let.NAME`.
            for code in
                run.settings.texts(&found.setting.key).iter().filter(|_| matches!(found.setting.key, Key::Call(_)))
            {
                names.extend(
                    run.text(code)?.raw().split("let.").skip(1).filter_map(|rest| words(rest).into_iter().next()),
                );
            }
            needed.push(Needed { text, ..found });
        }
        needed.sort_by_key(|needed| needed.place);
        Ok(needed)
    }

    /// A `let` is needed only if it is among the `names`. But a student's search may read any plain number.
    fn is_needed(&self, setting: &Setting, run: &Run, names: &BTreeSet<String>) -> bool {
        let is_given_problem = run.settings.has_call() && !asks_for_heuristic(run);
        match (&setting.key, &setting.value) {
            _ if self.needed_lets.contains(&std::ptr::from_ref(setting)) => true,
            (Key::Let(_), SettingValue::Expr(value)) if is_given_problem && is_scalar(value) => true,
            (Key::Let(name) | Key::Function(name), _) => names.contains(name),
            _ => true,
        }
    }

    fn is_handed_out(&self, setting: &Setting, run: &Run) -> bool {
        let is_in_force = |key: &Key| run.settings.get(key).is_some_and(|own| std::ptr::eq(own, setting));
        match (&setting.key, &setting.value) {
            (Key::Hidden | Key::Answer, _) => false,
            (Key::Heuristic, _) => is_in_force(&setting.key) && !self.solutions.has_heuristic_of(run),
            // A wrong heuristic is most often the right one with a small change.
            (_, SettingValue::Variation { settings, .. }) if self.solutions.has_heuristic_of(run) => {
                is_in_force(&setting.key) && settings.iter().all(|inner| inner.key != Key::Heuristic)
            }
            (Key::State(name), _) => is_in_force(&setting.key) || is_in_force(&Key::Domain(name.clone())),
            (key, _) => is_in_force(key),
        }
    }

    /// Fails if `setting` is a `let` that the `for` of a hidden run goes through, and so has that run's data.
    fn check_unshared(&self, setting: &Setting) -> Result<(), Diagnostic> {
        let (Key::Let(name), SettingValue::Expr(value)) = (&setting.key, &setting.value) else { return Ok(()) };
        let has_name = |clause: &LoopClause| match clause {
            LoopClause::For(member) => member.collection.descendants().iter().any(|part| part.name() == Some(name)),
            LoopClause::If(_) => false,
        };
        let shares = |entry: &&CompiledRun| {
            let has_setting = entry
                .run
                .as_ref()
                .is_ok_and(|run| run.settings.get(&setting.key).is_some_and(|own| std::ptr::eq(own, setting)));
            has_setting && entry.spec.layers.iter().flat_map(|layer| &layer.loop_clauses).any(has_name)
        };
        if is_scalar(value) || !self.hidden.iter().any(shares) {
            return Ok(());
        }
        let message = format!("{} has data of hidden runs, but a visible run needs it whole", quote(name));
        let help =
            format!("give the part that a run needs a name, as in `let own = {name}[k]`, and use that in templates");
        Err(Diagnostic::at(&setting.span, message).help(help))
    }
}

fn is_scalar(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Number(_) | ExprKind::Bool(_))
}

/// Whether the expectation `line` asks only for `least_expanded` or `most_expanded`, and so says nothing of a program.
fn is_only_about_range(line: &Span, run: &Run) -> bool {
    let is_of_line =
        |span: &Span| Arc::ptr_eq(&span.source, &line.source) && line.range().contains(&span.range().start);
    let measures = Vec::from_iter(run.clauses().filter(|clause| is_of_line(&clause.span)).flat_map(Clause::measures));
    !measures.is_empty() && measures.into_iter().all(Measure::is_of_range)
}

/// A function, a move and a variation have names of their own, which could hide a `let`.
fn foldable(setting: &Setting) -> Vec<&Expr> {
    let has_own_names =
        matches!(setting.value, SettingValue::Function { .. } | SettingValue::Move(_) | SettingValue::Variation { .. });
    if has_own_names { Vec::new() } else { setting.exprs() }
}
