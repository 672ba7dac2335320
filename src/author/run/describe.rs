//! The usual output of `scn run`: a run's results, and a picture in text.

use super::options::{RunOptions, Show};
use crate::base::source::wording::safe_line;
use crate::check::evaluate::{Needs, results_of};
use crate::check::model::{Measure, ResultValue, Run, SEARCH};
use crate::host::command::{Abort, Console};
use crate::lang::expr::{Fault, fault};
use crate::lang::syntax::Key;
use crate::picture::{self, Coverage, FrontierTable, Numbering};
use crate::solve::engine::{Engine, EnginePlan, solve, solve_without_warm_up};
use crate::solve::search::{Limits, Meter};

/// The most items of a list that are printed.
const MOST_LISTED: usize = 200;

/// Prints the run under its name. The inner error is the run's.
pub fn print(
    run: &Run,
    limits: Limits,
    options: &RunOptions,
    is_first: bool,
    console: &Console,
) -> Result<Result<(), Fault>, Abort> {
    let gap = if is_first { "" } else { "\n" };
    let heading = format!("{gap}{}\n", console.palette.bold(&safe_line(&run.name)));
    let mut plan = None;
    let text = describe(run, limits, options, console.palette.has_colour, &mut plan);
    // A search that gives up is just where one wants to know its engine.
    let engine = plan.as_ref().filter(|_| options.is_verbose).map(engine_lines);
    if text.is_ok() || engine.is_some() {
        console.print(&(heading + &engine.unwrap_or_default() + text.as_deref().unwrap_or("")))?;
    }
    Ok(text.map(drop))
}

/// Which engine ran, and what kept the run from a faster one.
fn engine_lines(plan: &EnginePlan) -> String {
    let hindrances = plan.hindrances().into_iter().map(|hindrance| format!("  {}\n", safe_line(&hindrance)));
    format!("engine: {}\n{}", plan.name(), hindrances.collect::<String>())
}

/// `plan` is set as soon as the search has run.
fn describe(
    run: &Run,
    limits: Limits,
    options: &RunOptions,
    has_colour: bool,
    plan: &mut Option<EnginePlan>,
) -> Result<String, Fault> {
    let (problem, space, show) = (&run.problem, &*run.problem.space, options.show);
    let numbering = show.and_then(numbering);
    let geometry = space.geometry();
    let mut coverage = geometry.map().map(|map| Coverage::new(problem, map));
    if numbering.is_some() && coverage.is_none() {
        let error = fault(format!("this numbers the cells of a grid, and the run has a {}", space.name()));
        return Err(error.help("`--show frontier` and `--trace` work for any world").into());
    }
    let table = (show == Some(Show::Frontier)).then(|| FrontierTable::new(run, limits)).transpose()?;
    let table = table.map(|table| table.text());
    if let Some(why) = space.why_unsolvable() {
        return Ok(with_picture(format!("solved: false\n{why}, so there is no path\n"), table));
    }
    let meter = Meter::new(limits);
    let solve = if options.is_verbose { solve_without_warm_up } else { solve };
    let solved = solve(problem, &run.strategy, limits, Engine::Exact, coverage.as_mut().map(|coverage| coverage as _));
    *plan = Some(solved.plan);
    let outcome = solved.result.map_err(|halt| run.halted(halt, SEARCH, limits))?;
    let mut results = results_of(run, &outcome, Needs::summary(run))?;
    let picture = match (coverage.as_mut().zip(geometry.map()), numbering, geometry.board()) {
        _ if table.is_some() => table,
        (Some((coverage, map)), Some(numbering), _) => {
            let numbered = picture::numbered_grid(problem, map, coverage, numbering, &meter);
            Some(numbered.map_err(|halt| run.halted(halt, "numbering the cells", limits))?)
        }
        (Some((coverage, map)), None, _) => {
            coverage.finish(problem, results.get(&Measure::Path).map_or(&[], ResultValue::states));
            Some(picture::grid_picture(map, coverage, has_colour))
        }
        (None, _, Some(board)) => {
            results.remove(&Measure::Path);
            outcome.route.as_ref().map(|route| picture::boards_side_by_side(problem, board, route)).transpose()?
        }
        (None, _, None) => None,
    };
    let shown = outcome.route.as_ref().filter(|_| show.is_none() && run.settings.get(&Key::Show).is_some());
    let shown = shown.map(|route| picture::shown_states(problem, route)).transpose()?;
    let lines = results.iter().map(|(measure, result_value)| {
        format!("{}: {}\n", measure.name(), safe_line(&result_value.show(space, MOST_LISTED)))
    });
    Ok(with_picture(with_picture(lines.collect(), picture), shown))
}

fn numbering(show: Show) -> Option<Numbering> {
    match show {
        Show::Frontier => None,
        Show::Order => Some(Numbering::Order),
        Show::Discovery => Some(Numbering::Discovery),
        Show::G => Some(Numbering::G),
        Show::H => Some(Numbering::H),
        Show::F => Some(Numbering::F),
    }
}

fn with_picture(text: String, picture: Option<String>) -> String {
    match picture {
        Some(picture) => format!("{text}\n{picture}\n"),
        None => text,
    }
}
