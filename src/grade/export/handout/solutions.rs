//! The heuristics that students are to write, and where else a course has them.

use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Span};
use crate::check::model::Run;
use crate::lang::syntax::{Called, Expr, ExprKind, Key, Setting, SettingValue};

/// A chain of `let`s that only rename each other is followed this far.
const MOST_RENAMINGS: usize = 100;

/// The scenarios' own heuristics beside `call heuristic`.
pub struct Solutions<'a> {
    /// Their lines, and the `let`s that those only name.
    lines: Vec<&'a Span>,
    /// What they come to, without spaces.
    formulas: Vec<String>,
}

impl<'a> Solutions<'a> {
    pub fn new(runs: impl Iterator<Item = &'a Run>) -> Self {
        let (mut lines, mut formulas) = (Vec::new(), Vec::new());
        for run in runs.filter(|run| asks_for_heuristic(run)) {
            let chain = heuristic_chain(run);
            lines.extend(
                chain.iter().map(|setting| &setting.span).filter(|span| !lines.contains(span)).collect::<Vec<_>>(),
            );
            formulas.extend(formula(&chain).filter(|formula| !formulas.contains(formula)));
        }
        Self { lines, formulas }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether the heuristic of `run` is one of these, or is written as one of these is.
    pub fn has_heuristic_of(&self, run: &Run) -> bool {
        let chain = heuristic_chain(run);
        chain.first().is_some_and(|line| self.lines.contains(&&line.span))
            || formula(&chain).is_some_and(|formula| self.formulas.contains(&formula))
    }

    /// Whether `run` searches with a heuristic that only another run asks for.
    pub fn is_borrowed_by(&self, run: &Run) -> bool {
        !asks_for_heuristic(run) && run.strategy.algorithm.needs_heuristic() && self.has_heuristic_of(run)
    }

    /// Fails if a visible `run` cannot do without the heuristic. One that only tries a student's problem can.
    pub fn check_unborrowed(&self, run: &Run) -> Result<(), Diagnostic> {
        let calls = |called| run.settings.get(&Key::Call(called)).is_some();
        let is_about_problem = calls(Called::Problem) && !calls(Called::Search);
        match run.settings.get(&Key::Heuristic).filter(|_| self.is_borrowed_by(run) && !is_about_problem) {
            Some(heuristic) => Err(needed(heuristic, run)),
            None => Ok(()),
        }
    }

    /// Fails if a `setting` that a visible `run` needs is one of these.
    pub fn check_unrevealed(&self, setting: &Setting, run: &Run) -> Result<(), Diagnostic> {
        if self.lines.contains(&&setting.span) { Err(needed(setting, run)) } else { Ok(()) }
    }
}

pub fn asks_for_heuristic(run: &Run) -> bool {
    run.settings.get(&Key::Call(Called::Heuristic)).is_some()
}

fn needed(setting: &Setting, run: &Run) -> Diagnostic {
    let message = format!("this is the solution of a `call heuristic`, but {} needs it too", quote(&run.name));
    Diagnostic::at(&setting.span, message).help("give that run another heuristic, or make it `hidden true`")
}

/// The `heuristic` line of `run`; then the `let` that it only names or calls, and so on.
fn heuristic_chain(run: &Run) -> Vec<&Setting> {
    let named = |setting: &&Setting| {
        let value = value_of(setting)?;
        let key = match &value.kind {
            ExprKind::Call(name, _) => Key::Function(name.text().into()),
            _ => Key::Let(value.name()?.into()),
        };
        run.settings.get(&key)
    };
    std::iter::successors(run.settings.get(&Key::Heuristic), named).take(MOST_RENAMINGS).collect()
}

/// The last expression of a `chain`. A plain number gives nothing away.
fn formula(chain: &[&Setting]) -> Option<String> {
    let value = value_of(chain.last()?).filter(|value| !matches!(value.kind, ExprKind::Number(_)))?;
    Some(value.span.text().split_whitespace().collect())
}

fn value_of(setting: &Setting) -> Option<&Expr> {
    match &setting.value {
        SettingValue::Expr(value) | SettingValue::Function { body: value, .. } => Some(value),
        _ => None,
    }
}
