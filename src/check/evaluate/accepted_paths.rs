//! Which other paths `accept any_ties` lets pass.

use super::evaluation::Evaluation;
use super::needs::Needs;
use crate::base::source::Diagnostic;
use crate::check::model::{Clause, Measure, Protocol, Run};
use crate::lang::syntax::Key;
use crate::solve::search::{Limits, Objective};

/// The work that goes into looking for an overestimate. If none is found, the heuristic counts as admissible.
const OVERESTIMATE_WORK: u64 = 200_000;

/// The paths that count as right under `accept any_ties`, beside the one that the run's own search finds.
#[derive(Clone, Copy, PartialEq)]
pub enum AcceptedPaths {
    Cheapest,
    FewestMoves,
    /// The path depends on the ties in no way that the path alone shows. With the reason.
    None(&'static str),
}

impl AcceptedPaths {
    /// `None` unless the run accepts any ties, and expects something of its path.
    pub fn of(run: &Run, protocol: &Protocol, limits: Limits) -> Option<Self> {
        let expects_path = run.clauses().flat_map(Clause::answer_measures).any(Measure::needs_path);
        let overestimates = || {
            let evaluation = Evaluation::new(run, Needs::default(), Limits { work: OVERESTIMATE_WORK, ..limits });
            !run.problem.has_consistent_shares()
                && matches!(evaluation.heuristic_flaw(Measure::Admissible), Ok(Some(_)))
        };
        let algorithm = run.strategy.algorithm;
        (protocol.accepts_any_ties && expects_path).then(|| match algorithm.objective() {
            Objective::FewestMoves => Self::FewestMoves,
            Objective::None if algorithm.takes_deepest() => {
                Self::None("`search depth_first` does not look for a best path")
            }
            Objective::None if algorithm.has_beam() => Self::None("`search beam` does not look for a best path"),
            Objective::None => Self::None("`search greedy` does not look for a best path"),
            Objective::Cheapest if algorithm.needs_heuristic() && overestimates() => {
                Self::None("the heuristic is not admissible")
            }
            Objective::Cheapest => Self::Cheapest,
        })
    }

    /// For a run whose right answers may fail, although it accepts any ties.
    pub fn warning(self, run: &Run, protocol: &Protocol) -> Option<Diagnostic> {
        let (Self::None(why), Some(accept)) = (self, run.settings.get(&Key::Accept)) else { return None };
        let form = protocol.form();
        let shows_steps = form.measures(true).iter().any(|measure| matches!(measure, Measure::Order | Measure::Trace));
        let warning =
            Diagnostic::at(&accept.span, format!("`accept any_ties` forgives no other path or cost here: {why}"));
        let warning = warning
            .warning()
            .note("another tie-break may find another path, and only its order or trace would show that it is right");
        ((form.written.is_none() && protocol.call.is_none()) || !shows_steps)
            .then(|| warning.help("read the program's `{order}` too, or use `accept declared_ties`"))
    }
}
