//! `scn run`: results, traces and pictures.

use std::path::Path;
use std::time::{Duration, Instant};

use super::arguments::{RunArguments, Show};
use super::console::Console;
use super::output::{OutputGuard, OutputKind};
use super::{Abort, CommandResult, Job};
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, safe_line, safe_text};
use crate::check::compile::Suite;
use crate::check::evaluate::{Needs, Status, results_of};
use crate::check::model::{Measure, ResultValue, Run, SEARCH};
use crate::lang::expr::{Fault, fault};
use crate::lang::syntax::Key;
use crate::picture::{self, Coverage, HtmlPage, Numbering};
use crate::solve::engine::{Engine, EnginePlan, solve, solve_without_warm_up};
use crate::solve::search::{Halt, Limits, Meter, Observer, Visit};

const MOST_LISTED: usize = 200;

pub fn run(job: &Job, arguments: &RunArguments, console: &Console) -> CommandResult {
    let suites: Vec<Suite> = job.checker.batches(&job.paths).flatten().collect();
    let writes_files = arguments.svg.is_some() || arguments.html.is_some();
    let guard = if writes_files { job.guard(&suites, arguments.force) } else { OutputGuard::default() };
    for (path, kind) in [(&arguments.svg, OutputKind::Figure), (&arguments.html, OutputKind::Page)] {
        path.iter().try_for_each(|path| guard.check(path, kind))?;
    }
    let (runs, left_out) = runs_to_show(&suites, arguments)?;
    let mut status = Status::Passed;
    // Under `--trace`, standard output holds nothing but expansions.
    let mut report = |error: &Diagnostic| {
        status = Status::Error;
        if arguments.trace {
            console.complain(error);
            return Ok(());
        }
        console.show(error)
    };
    suites.iter().flat_map(Suite::all_errors).try_for_each(&mut report)?;
    suites.iter().flat_map(|suite| &suite.warnings).for_each(|warning| console.complain(warning));
    let runner = &job.checker.runner;
    runner.progress.expect(runs.len());
    let mut page = arguments
        .html
        .as_ref()
        .map(|_| HtmlPage::new(&arguments.file.file_name().unwrap_or_default().to_string_lossy(), runs.len()));
    let drawn = runs.iter().position(|run| Some(&run.name) == arguments.selection.filter.as_ref()).unwrap_or(0);
    for (index, run) in runs.iter().enumerate() {
        let limits = run.limits.over(runner.limits);
        let mut result = page.as_mut().map_or(Ok(()), |page| page.add(run, limits));
        if arguments.trace {
            result = trace(run, limits, console)?;
        } else if let Some(path) = arguments.svg.as_ref().filter(|_| index == drawn) {
            result = result.and(figure(run, limits, arguments.unsolved, path, runs.len(), &guard, console)?);
        } else if arguments.svg.is_none() && page.is_none() {
            let heading =
                format!("{}{}\n", if index > 0 { "\n" } else { "" }, console.palette.bold(&safe_line(&run.name)));
            let mut plan = None;
            let text = describe(run, limits, arguments, console.palette.has_colour, &mut plan);
            // A search that gives up is just where one wants to know its engine.
            let engine = plan.as_ref().filter(|_| arguments.verbose).map(engine_lines);
            if text.is_ok() || engine.is_some() {
                console.print(&(heading + &engine.unwrap_or_default() + text.as_deref().unwrap_or("")))?;
            }
            result = text.map(drop);
        }
        result.or_else(|error| report(&run.own(*error)))?;
        runner.progress.advance();
    }
    if let Some((page, path)) = page.filter(|page| !page.is_empty()).zip(arguments.html.as_ref()) {
        guard.write(path, OutputKind::Page, page.html())?;
        announce(path, page.remark(), console)?;
    }
    if left_out > 0 {
        console.print(&format!("left out {}; `--show-hidden` draws those too\n", count(left_out, "hidden run")))?;
    }
    Ok(status)
}

/// Figures and pages are handed to students, so they leave hidden runs out. Also returns how many those are.
fn runs_to_show<'a>(suites: &'a [Suite], arguments: &RunArguments) -> Result<(Vec<&'a Run>, usize), Diagnostic> {
    let keeps_hidden = arguments.show_hidden || (arguments.svg.is_none() && arguments.html.is_none());
    let entries = suites.iter().flat_map(|suite| &suite.entries);
    let (shown, hidden): (Vec<_>, Vec<_>) = entries.partition(|entry| keeps_hidden || !entry.is_hidden());
    if shown.is_empty() && !hidden.is_empty() {
        let error = Diagnostic::error("there is nothing to draw: every run is hidden");
        return Err(error.help("for your own use, add `--show-hidden`"));
    }
    Ok((shown.iter().filter_map(|entry| entry.run.as_ref().ok()).collect(), hidden.len()))
}

fn announce(path: &Path, remark: Option<String>, console: &Console) -> Result<(), Abort> {
    let text = remark.into_iter().fold(format!("wrote {}", path.display()), |text, remark| format!("{text}; {remark}"));
    console.print(&(safe_line(&text) + "\n"))
}

/// The inner error is the run's.
fn figure(
    run: &Run,
    limits: Limits,
    unsolved: bool,
    path: &Path,
    runs: usize,
    guard: &OutputGuard,
    console: &Console,
) -> Result<Result<(), Fault>, Abort> {
    let svg = match if unsolved { picture::unsolved_figure(run) } else { picture::solved_figure(run, limits) } {
        Ok(svg) => svg,
        Err(error) => return Ok(Err(error)),
    };
    guard.write(path, OutputKind::Figure, svg)?;
    let remark = (runs > 1)
        .then(|| format!("it shows {}, one of {}; `--filter` picks another", quote(&run.name), count(runs, "run")));
    announce(path, remark, console).map(Ok)
}

fn engine_lines(plan: &EnginePlan) -> String {
    let hindrances = plan.hindrances().into_iter().map(|hindrance| format!("  {}\n", safe_line(&hindrance)));
    format!("engine: {}\n{}", plan.name(), hindrances.collect::<String>())
}

/// `plan` is set as soon as the search has run.
fn describe(
    run: &Run,
    limits: Limits,
    arguments: &RunArguments,
    has_colour: bool,
    plan: &mut Option<EnginePlan>,
) -> Result<String, Fault> {
    let (problem, space, show) = (&run.problem, &*run.problem.space, arguments.show);
    let numbering = match show {
        None | Some(Show::Frontier) => None,
        Some(Show::Order) => Some(Numbering::Order),
        Some(Show::Discovery) => Some(Numbering::Discovery),
        Some(Show::G) => Some(Numbering::G),
        Some(Show::H) => Some(Numbering::H),
        Some(Show::F) => Some(Numbering::F),
    };
    let geometry = space.geometry();
    let mut coverage = geometry.map().map(|map| Coverage::new(problem, map));
    if numbering.is_some() && coverage.is_none() {
        let error = fault(format!("this numbers the cells of a grid, and the run has a {}", space.name()));
        return Err(error.help("`--show frontier` and `--trace` work for any world").into());
    }
    let table = (show == Some(Show::Frontier)).then(|| picture::frontier_table(run, limits)).transpose()?;
    let with_picture = |text: String, picture: Option<String>| {
        picture.into_iter().fold(text, |text, picture| format!("{text}\n{picture}\n"))
    };
    if let Some(why) = space.why_unsolvable() {
        return Ok(with_picture(format!("solved: false\n{why}, so there is no path\n"), table));
    }
    let meter = Meter::new(limits);
    let solve = if arguments.verbose { solve_without_warm_up } else { solve };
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

struct Tracer<'a> {
    run: &'a Run,
    console: &'a Console,
    count: u64,
    pending: String,
    last_written: Instant,
    failure: Option<Abort>,
}

impl Observer for Tracer<'_> {
    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        if counted {
            self.count += 1;
            self.pending += &safe_text(&self.run.print_step(&visit, self.count)?);
            self.pending.push('\n');
        }
        // Writing each of a million lines alone would take longer than the search.
        if self.count < 100 || self.pending.len() > 1 << 15 || self.last_written.elapsed() > Duration::from_millis(20) {
            self.failure = self.console.print(&std::mem::take(&mut self.pending)).err();
            self.last_written = Instant::now();
        }
        if self.failure.is_some() { Err(Halt::Stopped) } else { Ok(()) }
    }
}

/// The inner error is the run's.
fn trace(run: &Run, limits: Limits, console: &Console) -> Result<Result<(), Fault>, Abort> {
    let mut tracer =
        Tracer { run, console, count: 0, pending: String::new(), last_written: Instant::now(), failure: None };
    let result = solve(&run.problem, &run.strategy, limits, Engine::Plain, Some(&mut tracer)).result;
    tracer.failure.map_or_else(|| console.print(&tracer.pending), Err)?;
    Ok(result.map(drop).map_err(|halt| run.halted(halt, SEARCH, limits)))
}
