//! What `scn generate` says of the suite that it made.

use indexmap::IndexMap;

use super::generator::ProblemGenerator;
use super::plan::{MutantCoverage, Purpose, SuitePlan};
use crate::base::source::wording::{count, quote, safe_text, series, series_of_first};
use crate::check::explain::Convention;
use crate::solve::world::made_up::EdgeCase;

const MOST_LISTED: usize = 4;

pub fn report(models: &[ProblemGenerator], plan: &SuitePlan) -> String {
    let of_model = |(index, (model, coverage)): (usize, (&ProblemGenerator, &MutantCoverage))| {
        let tests = || plan.tests.iter().filter(|test| test.model == index);
        let catchers = tests().filter(|test| matches!(test.purpose, Purpose::Catches(_))).count();
        let mut parts = vec![format!("{catchers} to catch mistakes")];
        parts.extend(coverage.extremes.iter().map(|extreme| format!("1 {}", described(*extreme))));
        parts.push(format!("{} ordinary", tests().count() - catchers - coverage.extremes.len()));
        let heading = format!(
            "\n{} like {}: {}\n",
            count(tests().count(), "scenario"),
            quote(&model.name),
            series(&parts, "and")
        );
        heading + &mistakes(model, coverage) + &remarks(model, coverage)
    };
    safe_text(&models.iter().zip(&plan.coverage).enumerate().map(of_model).collect::<String>())
}

fn described(extreme: EdgeCase) -> &'static str {
    match extreme {
        EdgeCase::NoPath => "without a path",
        EdgeCase::StartAtGoal => "that starts at its goal",
        EdgeCase::OneRow => "of one row",
    }
}

/// The listed suspects that are `chosen`, a line for each convention. A mistake has a line of its own.
fn section(heading: &str, model: &ProblemGenerator, is_chosen: impl Fn(usize) -> bool) -> String {
    let mut by_convention: IndexMap<_, Vec<String>> = IndexMap::new();
    for (_, mutant) in
        model.mutants.iter().enumerate().filter(|(index, mutant)| mutant.convention.is_some() && is_chosen(*index))
    {
        by_convention.entry((mutant.convention, &mutant.setting.key)).or_default().push(quote(mutant.line()));
    }
    let line = |lines: Vec<String>| {
        let most = if lines[0].len() > 30 { 1 } else { MOST_LISTED };
        format!("  {}\n", series_of_first(lines.into_iter(), most, "and"))
    };
    let lines: String = by_convention.into_values().map(line).collect();
    if lines.is_empty() { lines } else { format!("{heading}:\n{lines}") }
}

fn mistakes(
    model: &ProblemGenerator,
    MutantCoverage { caught, catchable, undecided, tried, .. }: &MutantCoverage,
) -> String {
    let unfound =
        format!("not caught, as none of {} showed it in what a program prints", count(tried, "small problem"));
    let mut text = section("caught", model, |index| caught.contains(&index));
    text += &section("not caught, but a higher `--count` would", model, |index| {
        !caught.contains(&index) && catchable.contains(&index)
    });
    let is_loose = |index: usize| !caught.contains(&index) && !catchable.contains(&index);
    text += &section(&unfound, model, |index| is_loose(index) && !undecided.contains(&index));
    let unknown = "not seen to be caught, but on some problems they search too long to tell";
    text += &section(unknown, model, |index| is_loose(index) && undecided.contains(&index));
    if !model.harmless.is_empty() {
        let lines = series_of_first(model.harmless.iter().map(|mutant| quote(mutant.line())), MOST_LISTED, "and");
        text += &format!("right too, as only the best cost is expected:\n  {lines}\n");
    }
    let slips: Vec<usize> =
        (0..model.mutants.len()).filter(|&index| model.mutants[index].convention.is_none()).collect();
    if !slips.is_empty() {
        let caught = slips.iter().filter(|slip| caught.contains(slip)).count();
        text += &format!("slips in the rules, such as `<` for `<=`: {caught} of {} caught\n", slips.len());
    }
    text
}

fn remarks(model: &ProblemGenerator, coverage: &MutantCoverage) -> String {
    let mut notes: Vec<String> = coverage
        .missing_extremes
        .iter()
        .map(|(extreme, why)| format!("there is no scenario {}: {why}", described(*extreme)))
        .collect();
    notes.extend(model.fixed.iter().map(|fixed| format!("not varied: {fixed}")));
    notes.extend(
        model.kinds.left_out.iter().map(|line| format!("{} has no counterpart in another problem", quote(line))),
    );
    let decides = |convention: &&Convention| {
        coverage.caught.iter().any(|&index| model.mutants[index].convention == Some(**convention))
    };
    let unstated: Vec<String> = model.unstated.iter().filter(decides).map(|convention| convention.noun()).collect();
    let warning = (!unstated.is_empty()).then(|| {
        format!("warning: the file leaves {} unstated, and these scenarios fail a program that differs from the default; the handout has to say it\n", series(&unstated, "and"))
    });
    notes.iter().map(|note| format!("note: {note}\n")).chain(warning).collect()
}
