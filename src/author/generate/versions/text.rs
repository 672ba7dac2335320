//! Versions as text: the example's lines, with the settings that were drawn and the values that follow.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;

use super::demands::Candidate;
use super::outcome::{ClauseOutcome, Outcome};
use super::question::{ExampleCase, Question};
use super::search::Versions;
use crate::author::generate::text::{SharedSettings, put, written_line};
use crate::author::scenario_text::{RunText, scenario_text};
use crate::base::source::Text;
use crate::lang::syntax::{BlockKind, Key};
use crate::solve::world::made_up::SettingText;

/// All the versions, after the imports that they need. `import_path` gives the way to a file with rules.
pub fn file_text(all: &[Versions], import_path: &dyn Fn(&Path) -> String) -> String {
    let mut files = IndexSet::new();
    for case in all.iter().flat_map(|versions| &versions.question.cases) {
        let (settings, own_file) = (&case.outcome.run.settings, &case.spec.span.source.path);
        files.extend(SharedSettings::new(case.spec, settings).uses.iter().map(|(_, file)| import_path(file)));
        files.extend(settings.get(&Key::Question).map(|_| import_path(own_file)));
    }
    let imports = Vec::from_iter(files.iter().map(|file| format!("import {}", Text::literal(file)))).join("\n");
    let mut blocks = Vec::from_iter((!imports.is_empty()).then_some(imports));
    for Versions { question, found, .. } in all {
        blocks.extend((1..).zip(found).map(|(number, version)| version_text(question, version, number)));
    }
    blocks.join("\n\n") + "\n"
}

fn version_text(question: &Question, version: &Candidate, number: usize) -> String {
    let of_run = |(index, (case, outcome))| run_text(case, outcome, question.lines(&version.parts, index));
    let runs = question.cases.iter().zip(&version.outcomes).enumerate().map(of_run);
    scenario_text(&format!("{}, version {number}", question.name), runs.collect())
}

fn run_text<'a>(case: &'a ExampleCase, outcome: &Outcome, drawn: Vec<SettingText>) -> RunText<'a> {
    let (spec, settings) = (case.spec, &case.outcome.run.settings);
    let mut texts = RunText::new(spec, &case.outcome.run.own_name);
    let mut clauses = outcome.run.clauses().zip(&outcome.clauses).peekable();
    for layer in spec.layers.iter().filter(|layer| layer.kind != BlockKind::Rules) {
        let text = texts.block_of(layer);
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
            let written = format!("expect {condition}{points}");
            text.expects.push(Some(written.replace(&format!("\n{}", whole.indentation()), "\n")));
        }
    }
    for line in drawn {
        put(&mut texts.block_of(spec.owner(&line.key).unwrap_or(spec.scenario())).settings, line);
    }
    texts
}
