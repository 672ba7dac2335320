//! The visible runs of one file, with the statements that they need and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::statement::{DataFiles, Rewriter, Rewritten, words};
use crate::author::scenario_text::{RunText, block, scenario_text};
use crate::author::scenarios::by_scenario;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Span, Text};
use crate::check::compile::{CompiledRun, Suite};
use crate::check::model::Run;
use crate::lang::syntax::{Block, BlockKind, Called, Content, Expr, ExprKind, Key, LoopClause, Setting, SettingValue};
use crate::solve::world::made_up::SettingText;

/// The writer of one scenario file.
pub struct FileWriter<'a> {
    suite: &'a Suite,
    /// The `heuristic` lines that are the solution of some `call heuristic`, in any file.
    solutions: &'a [&'a Span],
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

/// The heuristic that a run's `call heuristic` asks students to write.
pub fn solution_of(run: &Run) -> Option<&Span> {
    run.settings.get(&Key::Call(Called::Heuristic)).and(run.settings.get(&Key::Heuristic)).map(|setting| &setting.span)
}

/// The name of a run's question, with a loop's values filled in.
pub fn question_of(entry: &CompiledRun) -> Option<&str> {
    Some(&entry.protocol.as_ref().ok()?.question.as_ref()?.text)
}

/// The heuristic that a run searches with, if another run asks students to write it.
pub fn borrowed_solution<'r>(run: &'r Run, solutions: &[&Span]) -> Option<&'r Span> {
    let is_used = solution_of(run).is_none() && run.strategy.algorithm.needs_heuristic();
    let heuristic = run.settings.get(&Key::Heuristic).filter(|_| is_used);
    heuristic.map(|setting| &setting.span).filter(|span| solutions.contains(span))
}

impl<'a> FileWriter<'a> {
    pub fn new(suite: &'a Suite, solutions: &'a [&'a Span], data: &'a mut DataFiles) -> Self {
        Self { suite, solutions, data, rules: IndexMap::new() }
    }

    /// The file's blocks. There are none if all its runs are hidden.
    pub fn blocks(mut self) -> Result<Vec<String>, Diagnostic> {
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
        let rules = self.rules.into_iter().map(|(name, (rules, lines))| {
            let uses = rules.uses.iter().map(|used| format!("use {}", used.text));
            block(&format!("rules {name}"), uses.chain(lines.into_values()))
        });
        Ok(rules.chain(scenarios).collect())
    }

    fn run_text(&mut self, entry: &'a CompiledRun) -> Result<RunText<'a>, Diagnostic> {
        let (spec, run) = (&entry.spec, entry.run.as_ref().map_err(|errors| errors[0].clone())?);
        let folds = self.suite.entries.iter().any(CompiledRun::is_hidden);
        let mut text = RunText::new(spec, &run.own_name);
        let needed = spec.with_environment(|environment, _| {
            let (rewriter, mut names) = (Rewriter { spec, environment, folds }, BTreeSet::new());
            for (layer, statement) in
                spec.layers.iter().flat_map(|layer| layer.statements.iter().map(move |line| (layer, line)))
            {
                let Content::Expect(line) = &statement.content else { continue };
                let foldable = Vec::from_iter([&line.condition].into_iter().chain(&line.points));
                let rewritten = rewriter.rewrite(&statement.span, &foldable, self.data)?;
                // Without its heuristic, the scenario's own search need not meet what programs must.
                let condition = rewritten.text.strip_prefix("expect").filter(|_| solution_of(run).is_some());
                text.block_of(layer)
                    .expects
                    .push(condition.map_or(rewritten.text.clone(), |rest| format!("grade{rest}")));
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
            let of_rules = self.rules.get_mut(&*layer.name.text).filter(|_| layer.kind == BlockKind::Rules);
            let block = match of_rules.map(|(_, lines)| &*lines.entry(place.1).or_insert(line.clone())) {
                Some(known) if *known == line => continue,
                _ => text.block_of(layer),
            };
            block.settings.retain(|known| known.key != setting.key);
            block.settings.push(SettingText { key: setting.key.clone(), text: line });
        }
        if let Some(own) = spec.layers.last().filter(|_| borrowed_solution(run, self.solutions).is_some()) {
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
        while let Some(next) = waiting.iter().position(|candidate| is_needed(candidate.setting, run, &names)) {
            let found = waiting.remove(next);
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

    fn is_handed_out(&self, setting: &Setting, run: &Run) -> bool {
        let is_in_force = |key: &Key| run.settings.get(key).is_some_and(|own| std::ptr::eq(own, setting));
        match (&setting.key, &setting.value) {
            (Key::Hidden | Key::Answer, _) => false,
            (Key::Heuristic, _) => is_in_force(&setting.key) && !self.solutions.contains(&&setting.span),
            // A wrong heuristic is most often the right one with a small change.
            (_, SettingValue::Variation { settings, .. }) if solution_of(run).is_some() => {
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
            entry.is_hidden()
                && has_setting
                && entry.spec.layers.iter().flat_map(|layer| &layer.loop_clauses).any(has_name)
        };
        match self.suite.entries.iter().find(shares).filter(|_| !is_scalar(value)) {
            None => Ok(()),
            Some(_) => Err(Diagnostic::at(
                &setting.span,
                format!("{} has data of hidden runs, but a visible run needs it whole", quote(name)),
            )
            .help(format!(
                "give the part that a run needs a name, as in `let own = {name}[k]`, and use that in templates"
            ))),
        }
    }
}

fn is_scalar(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Number(_) | ExprKind::Bool(_))
}

/// A `let` is needed only if it is among the `names`. But a student's search may read any plain number.
fn is_needed(setting: &Setting, run: &Run, names: &BTreeSet<String>) -> bool {
    let is_given_problem = run.settings.has_call() && solution_of(run).is_none();
    match (&setting.key, &setting.value) {
        (Key::Let(_), SettingValue::Expr(value)) if is_given_problem && is_scalar(value) => true,
        (Key::Let(name) | Key::Function(name), _) => names.contains(name),
        _ => true,
    }
}

/// A function, a move and a variation have names of their own, which could hide a `let`.
fn foldable(setting: &Setting) -> Vec<&Expr> {
    let has_own_names =
        matches!(setting.value, SettingValue::Function { .. } | SettingValue::Move(_) | SettingValue::Variation { .. });
    if has_own_names { Vec::new() } else { setting.exprs() }
}
