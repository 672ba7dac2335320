//! What `scn generate` says of the suite that it made.

use indexmap::IndexMap;

use super::generator::ProblemGenerator;
use super::plan::{MutantCoverage, Purpose, SuitePlan};
use crate::base::source::wording::{count, quote, safe_text, series, series_of_first};
use crate::check::explain::Convention;
use crate::solve::world::made_up::EdgeCase;

const MOST_LISTED: usize = 4;

/// For each generator: how many scenarios it gave, which mutants they catch, and what could not be done.
pub fn report(generators: &[ProblemGenerator], plan: &SuitePlan) -> String {
    let mut text = String::new();
    for (index, (generator, coverage)) in generators.iter().zip(&plan.coverage).enumerate() {
        let tests: Vec<_> = plan.scenarios.iter().filter(|test| test.generator == index).collect();
        let catchers = tests.iter().filter(|test| matches!(test.purpose, Purpose::Catches(_))).count();
        let mut parts = vec![format!("{catchers} to catch mistakes")];
        parts.extend(coverage.edge_cases.iter().map(|edge_case| format!("1 {}", described(*edge_case))));
        parts.push(format!("{} ordinary", tests.len() - catchers - coverage.edge_cases.len()));
        let scenarios = count(tests.len(), "scenario");
        text += &format!("\n{scenarios} like {}: {}\n", quote(&generator.name), series(&parts, "and"));
        text += &mistakes(generator, coverage);
        text += &remarks(generator, coverage);
    }
    safe_text(&text)
}

fn described(edge_case: EdgeCase) -> &'static str {
    match edge_case {
        EdgeCase::NoPath => "without a path",
        EdgeCase::StartAtGoal => "that starts at its goal",
        EdgeCase::OneRow => "of one row",
    }
}

/// The mutants that are `is_chosen`, without slips, a line for each convention. A mistake has a line of its own.
fn section(heading: &str, generator: &ProblemGenerator, is_chosen: impl Fn(usize) -> bool) -> String {
    let mut by_convention: IndexMap<_, Vec<String>> = IndexMap::new();
    for (index, mutant) in generator.mutants.iter().enumerate() {
        if !mutant.is_slip() && is_chosen(index) {
            by_convention.entry((mutant.convention, &mutant.setting.key)).or_default().push(quote(mutant.line()));
        }
    }
    let line = |lines: Vec<String>| {
        let most = if lines[0].len() > 30 { 1 } else { MOST_LISTED };
        format!("  {}\n", series_of_first(lines.into_iter(), most, "and"))
    };
    let lines: String = by_convention.into_values().map(line).collect();
    if lines.is_empty() { lines } else { format!("{heading}:\n{lines}") }
}

fn mistakes(
    generator: &ProblemGenerator,
    MutantCoverage { caught, catchable, undecided, tried, .. }: &MutantCoverage,
) -> String {
    let unfound =
        format!("not caught, as none of {} showed it in what a program prints", count(tried, "small problem"));
    let mut text = section("caught", generator, |index| caught.contains(&index));
    text += &section("not caught, but a higher `--count` would", generator, |index| {
        !caught.contains(&index) && catchable.contains(&index)
    });
    let is_uncaught = |index: usize| !caught.contains(&index) && !catchable.contains(&index);
    text += &section(&unfound, generator, |index| is_uncaught(index) && !undecided.contains(&index));
    let unknown = "not seen to be caught, but on some problems they search too long to tell";
    text += &section(unknown, generator, |index| is_uncaught(index) && undecided.contains(&index));
    if !generator.harmless.is_empty() {
        let lines = series_of_first(generator.harmless.iter().map(|mutant| quote(mutant.line())), MOST_LISTED, "and");
        text += &format!("right too, as only the best cost is expected:\n  {lines}\n");
    }
    let slips: Vec<usize> = (0..generator.mutants.len()).filter(|&index| generator.mutants[index].is_slip()).collect();
    if !slips.is_empty() {
        let caught = slips.iter().filter(|slip| caught.contains(slip)).count();
        text += &format!("slips in the rules, such as `<` for `<=`: {caught} of {} caught\n", slips.len());
    }
    text
}

fn remarks(generator: &ProblemGenerator, coverage: &MutantCoverage) -> String {
    let mut notes: Vec<String> = coverage
        .missing_edge_cases
        .iter()
        .map(|(edge_case, why)| format!("there is no scenario {}: {why}", described(*edge_case)))
        .collect();
    notes.extend(generator.fixed.iter().map(|fixed| format!("not varied: {fixed}")));
    notes.extend(
        generator.kinds.left_out.iter().map(|line| format!("{} has no counterpart in another problem", quote(line))),
    );
    let decides = |convention: &&Convention| {
        coverage.caught.iter().any(|&index| generator.mutants[index].convention == Some(**convention))
    };
    let unstated: Vec<String> = generator.unstated.iter().filter(decides).map(|convention| convention.noun()).collect();
    let warning = (!unstated.is_empty()).then(|| {
        format!("warning: the file leaves {} unstated, and these scenarios fail a program that differs from the default; the handout has to say it\n", series(&unstated, "and"))
    });
    notes.iter().map(|note| format!("note: {note}\n")).chain(warning).collect()
}
