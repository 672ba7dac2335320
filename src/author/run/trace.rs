//! `scn run --trace`: a line for each expansion, as it happens.

use std::time::{Duration, Instant};

use crate::base::source::wording::safe_text;
use crate::check::model::{Run, SEARCH};
use crate::host::command::{Abort, Console};
use crate::lang::expr::Fault;
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{Halt, Limits, Observer, Visit};

/// A tracer is an observer of a search that prints its expansions.
struct Tracer<'a> {
    run: &'a Run,
    console: &'a Console,
    count: u64,
    /// Lines that are not printed yet.
    pending: String,
    last_written: Instant,
    /// Why printing failed, which stops the search.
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
        let (is_early, is_full) = (self.count < 100, self.pending.len() > 1 << 15);
        if is_early || is_full || self.last_written.elapsed() > Duration::from_millis(20) {
            self.failure = self.console.print(&std::mem::take(&mut self.pending)).err();
            self.last_written = Instant::now();
        }
        if self.failure.is_some() { Err(Halt::Stopped) } else { Ok(()) }
    }
}

/// The outer error is that printing failed, and the inner one that the search did.
pub fn print(run: &Run, limits: Limits, console: &Console) -> Result<Result<(), Fault>, Abort> {
    let mut tracer =
        Tracer { run, console, count: 0, pending: String::new(), last_written: Instant::now(), failure: None };
    let result = solve(&run.problem, &run.strategy, limits, Engine::Plain, Some(&mut tracer)).result;
    tracer.failure.map_or_else(|| console.print(&tracer.pending), Err)?;
    Ok(result.map(drop).map_err(|halt| run.halted(halt, SEARCH, limits)))
}
