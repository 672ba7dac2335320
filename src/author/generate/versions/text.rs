//! Versions as text. Each line stays in the block where the example has it, unless the cases now differ in it.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;

use super::demands::Candidate;
use super::outcome::{ClauseOutcome, Outcome};
use super::question::{ExampleCase, Question};
use super::search::Versions;
use crate::author::generate::text::{SharedSettings, block, put, written_line};
use crate::base::source::Text;
use crate::lang::syntax::{Block, BlockKind, Key};
use crate::solve::world::made_up::SettingText;

/// What one run takes from its scenario, or from its case.
#[derive(Default)]
struct BlockText {
    uses: Vec<String>,
    settings: Vec<SettingText>,
    expects: Vec<String>,
}

/// All the versions, after the imports that they need. `import_path` gives the way to a file with rules.
pub fn file_text(all: &[Versions], import_path: &dyn Fn(&Path) -> String) -> String {
    let mut files = IndexSet::new();
    for case in all.iter().filter(|versions| versions.count() > 0).flat_map(|versions| &versions.question.cases) {
        let (settings, own_file) = (&case.outcome.run.settings, &case.spec.span.source.path);
        files.extend(SharedSettings::new(case.spec, settings).uses.iter().map(|(_, file)| import_path(file)));
        files.extend(settings.get(&Key::Question).map(|_| import_path(own_file)));
    }
    let imports = Vec::from_iter(files.iter().map(|file| format!("import {}", Text::literal(file)))).join("\n");
    let mut blocks = Vec::from_iter((!imports.is_empty()).then_some(imports));
    for Versions { question, found, .. } in all {
        blocks.extend((1..).zip(found).map(|(number, version)| scenario_text(question, version, number)));
    }
    blocks.join("\n\n") + "\n"
}

fn scenario_text(question: &Question, version: &Candidate, number: usize) -> String {
    let of_run = |(index, (case, outcome))| run_text(case, outcome, question.lines(&version.parts, index));
    let (outer, mut inner): (Vec<BlockText>, Vec<BlockText>) =
        question.cases.iter().zip(&version.outcomes).enumerate().map(of_run).map(|[a, b]| (a, b)).unzip();
    let mut scenario = BlockText { uses: outer[0].uses.clone(), ..BlockText::default() };
    for (outer, case) in outer.iter().zip(&mut inner) {
        for line in &outer.settings {
            match scenario.settings.iter().find(|known| known.key == line.key) {
                None => scenario.settings.push(line.clone()),
                Some(known) if known == line || case.settings.iter().any(|own| own.key == line.key) => {}
                Some(_) => case.settings.push(line.clone()),
            }
        }
    }
    for (index, line) in outer[0].expects.iter().enumerate() {
        if outer.iter().all(|other| other.expects[index] == *line) {
            scenario.expects.push(line.clone());
        } else {
            outer.iter().zip(&mut inner).for_each(|(outer, case)| case.expects.push(outer.expects[index].clone()));
        }
    }
    let has_cases = question.cases[0].spec.layers.iter().any(|layer| layer.kind == BlockKind::Case);
    let cases =
        question.cases.iter().zip(inner).filter(|_| has_cases).map(|(case, text)| {
            block(&format!("case {}", Text::literal(&case.outcome.run.own_name)), text.statements())
        });
    let heading = format!("scenario {}", Text::literal(&format!("{}, version {number}", question.name)));
    block(&heading, scenario.statements().chain(has_cases.then(String::new)).chain(cases))
}

impl BlockText {
    fn statements(self) -> impl Iterator<Item = String> {
        self.uses.into_iter().chain(self.settings.into_iter().map(|line| line.text)).chain(self.expects)
    }
}

/// The scenario's lines and the case's, with the `drawn` settings and the new values.
fn run_text(case: &ExampleCase, outcome: &Outcome, drawn: Vec<SettingText>) -> [BlockText; 2] {
    let (spec, settings) = (case.spec, &case.outcome.run.settings);
    // The layers after the scenario's own are the case's: its rules, itself, and the item of its loop.
    let position = |block: &Arc<Block>| spec.layers.iter().position(|layer| Arc::ptr_eq(layer, block));
    let level = |block: &Arc<Block>| usize::from(position(block) > position(spec.scenario()));
    let mut texts = [BlockText::default(), BlockText::default()];
    let mut clauses = outcome.run.clauses().zip(&outcome.clauses).peekable();
    for layer in spec.layers.iter().filter(|layer| layer.kind != BlockKind::Rules) {
        let text = &mut texts[level(layer)];
        text.uses.extend(layer.uses.iter().map(|name| format!("use {}", name.text)));
        // A hint and a course's key are about the example's own problem.
        for setting in layer.settings.iter().filter(|setting| !matches!(setting.key, Key::Hint | Key::Answer)) {
            if setting.key.is_declaration() || spec.owner(&setting.key).is_some_and(|owner| Arc::ptr_eq(owner, layer)) {
                put(&mut text.settings, written_line(setting, spec, settings));
            }
        }
        for line in &layer.expects {
            let (whole, mut rest) = (&line.condition.span, line.condition.span.range().start);
            let mut condition = String::new();
            while let Some((clause, value)) =
                clauses.next_if(|(clause, _)| whole.range().contains(&clause.span.range().start))
            {
                let ClauseOutcome::Rewritten(new) = value else { continue };
                condition += &whole.source.text[rest..clause.span.range().start];
                condition += new;
                rest = clause.span.range().end;
            }
            condition += &whole.source.text[rest..whole.range().end];
            let points = line.points.as_ref().map_or(String::new(), |points| format!(" points {}", points.span.text()));
            text.expects
                .push(format!("expect {condition}{points}").replace(&format!("\n{}", whole.indentation()), "\n"));
        }
    }
    for line in drawn {
        put(&mut texts[spec.owner(&line.key).map_or(0, level)].settings, line);
    }
    texts
}
