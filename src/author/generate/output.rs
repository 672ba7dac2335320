//! Made-up scenarios in the forms that are handed out: a compiled suite, a scenario to paste, and a whole file.

use std::path::Path;

use indexmap::IndexSet;

use super::generator::ProblemGenerator;
use super::plan::SuitePlan;
use super::text::{MadeUpCase, put, scenario_text};
use crate::author::scenario_text::block;
use crate::base::source::Text;
use crate::check::compile::{RunSpec, Suite};
use crate::lang::syntax::{Key, in_style, is_name};
use crate::solve::world::made_up::SettingText;

/// Scenarios, each with its generator and its name, compiled as if a file had them.
pub fn made_up_suite<'a>(
    scenarios: impl IntoIterator<Item = (&'a ProblemGenerator, String, &'a [MadeUpCase])>,
) -> Suite {
    let specs: Vec<RunSpec> =
        scenarios.into_iter().flat_map(|(generator, name, cases)| generator.shared.specs(&name, cases)).collect();
    let suite = Suite::made_up(&specs.first().map_or(String::new(), |first| first.span.source.name()), specs);
    suite.entries.iter().for_each(|entry| entry.spec.assets.forget(&entry.spec.span.source));
    suite
}

/// A scenario that can stand beside the example.
pub fn pasted_scenario(name: &str, generator: &ProblemGenerator, case: &MadeUpCase) -> String {
    let mut lines = generator.shared.lines.clone();
    lines.retain(|line| line.key != Key::Points);
    case.lines.iter().for_each(|line| put(&mut lines, line.clone()));
    let text =
        scenario_text(name, &generator.shared.use_lines(), &[MadeUpCase { lines, expects: case.expects.clone() }]);
    in_style(text).trim_end().into()
}

/// The text of a file with all the scenarios of `plan`. Its paths are those of the example's file, but `import_path`
/// gives the way to a file with rules.
pub fn file_text(
    generators: &[ProblemGenerator],
    plan: &SuitePlan,
    stem: &str,
    import_path: impl Fn(&Path) -> String,
) -> String {
    let used: IndexSet<usize> = plan.scenarios.iter().map(|test| test.generator).collect();
    let uses = used.iter().flat_map(|&index| &generators[index].shared.uses);
    let files: IndexSet<String> = uses.map(|(_, file)| import_path(file)).collect();
    let imports: Vec<String> = files.iter().map(|file| format!("import {}", Text::literal(file))).collect();
    let mut blocks = Vec::new();
    if !imports.is_empty() {
        blocks.push(imports.join("\n"));
    }
    let mut use_lines: Vec<Vec<String>> = generators.iter().map(|generator| generator.shared.use_lines()).collect();
    for (number, &index) in (1..).zip(&used) {
        let unvaried = unvaried_lines(&generators[index]);
        if !unvaried.is_empty() {
            let suffix = if used.len() > 1 { format!("_{number}") } else { String::new() };
            let name = format!("{}_shared{suffix}", if is_name(stem) { stem } else { "all" });
            let inherited = std::mem::replace(&mut use_lines[index], vec![format!("use {name}")]);
            blocks.push(block(&format!("rules {name}"), inherited.into_iter().chain(unvaried)));
        }
    }
    for (number, test) in (1..).zip(&plan.scenarios) {
        let scenario = scenario_text(&format!("{stem} {number}"), &use_lines[test.generator], &test.cases);
        blocks.push(format!("# {}\n{scenario}", test.purpose.describe()));
    }
    blocks.join("\n\n") + "\n"
}

/// The lines of the example's scenario that no made-up problem replaces.
fn unvaried_lines(generator: &ProblemGenerator) -> Vec<String> {
    let replaced: Vec<Key> = generator.parts.lines().into_iter().map(|line| line.key).collect();
    // A variable stays, as the order of the declarations matters.
    let stays = |line: &&SettingText| line.key.is_declaration() || !replaced.contains(&line.key);
    generator.shared.lines.iter().filter(stays).map(|line| line.text.clone()).collect()
}
