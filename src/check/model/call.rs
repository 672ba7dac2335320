//! The `call` settings of a run, compiled: the Python that calls what a student wrote.

use super::measure::Measure;
use crate::base::source::Span;
use crate::lang::expr::Value;
use crate::lang::syntax::{Called, is_name_char};
use crate::solve::search::{Deepening, Duplicates, StopRule, Strategy};

/// The interfaces that are built in. The first is the default.
pub const INTERFACES: [&str; 6] = ["plain", "cs188", "aima", "cs221", "networkx", "mit6034"];

/// The results that a called search can return.
pub const RETURNABLE: [Measure; 6] =
    [Measure::Moves, Measure::Path, Measure::Cost, Measure::Length, Measure::Expanded, Measure::Order];

/// A call says how a student's functions are called on one run.
pub struct Call {
    /// A search alone; or a problem, a heuristic, or both in that order.
    pub codes: Vec<Code>,
    pub interface: String,
    /// What a search returns, with `None` for `_`. If it is empty, the interface says: the path or the moves.
    pub returns: Vec<Option<Measure>>,
    /// `limit asked`.
    pub most_asked: usize,
    /// The constant `let`s that the code can read.
    pub constants: Vec<(String, Value)>,
}

/// The Python of one `call` line.
pub struct Code {
    pub called: Called,
    pub text: String,
    pub span: Span,
}

impl Code {
    /// Whether `name`, which may have dots, stands in it as a whole word.
    pub fn mentions(&self, name: &str) -> bool {
        self.text.match_indices(name).any(|(at, _)| {
            let (before, after) = (&self.text[..at], &self.text[at + name.len()..]);
            !before.ends_with(|c| is_name_char(c) || c == '.') && !after.starts_with(is_name_char)
        })
    }
}

impl Call {
    pub fn calls(&self, called: Called) -> bool {
        self.codes.iter().any(|code| code.called == called)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.codes.iter().any(|code| code.mentions(name))
    }

    /// Whether the interface is a file of the instructor's, which may use any name.
    pub fn has_own_interface(&self) -> bool {
        !INTERFACES.contains(&&*self.interface)
    }

    /// Whether the student's code is handed the scenario's problem, and so can find out all about it.
    pub fn hands_over_problem(&self) -> bool {
        !self.calls(Called::Problem) && (self.has_own_interface() || self.mentions("problem") || self.mentions("graph"))
    }

    /// The results that a search returns.
    pub fn returned(&self) -> Vec<Measure> {
        if self.returns.is_empty() { vec![Measure::Path] } else { self.returns.iter().flatten().copied().collect() }
    }

    /// The results that are taken from watching a search under `strategy`.
    pub fn watched(&self, strategy: &Strategy) -> Vec<Measure> {
        // At a limit on the depth, a program need not ask for children.
        let has_limit = strategy.depth_limit.is_some() || strategy.algorithm.deepening() != Deepening::None;
        if !self.calls(Called::Search) || !self.hands_over_problem() || has_limit {
            return Vec::new();
        }
        // These searches leave out children that a program has been handed.
        let skips_children = strategy.stop == StopRule::AtGeneration
            || matches!(strategy.duplicates, Duplicates::AllowExceptParent | Duplicates::AllowExceptPath);
        let returned = self.returned();
        let is_watched = |measure: &Measure| match measure {
            Measure::Generated => !skips_children,
            _ => !returned.contains(measure) && !returned.contains(&Measure::Order),
        };
        [Measure::Order, Measure::Expanded, Measure::Generated].into_iter().filter(is_watched).collect()
    }

    /// The results that it states.
    pub fn measures(&self, strategy: &Strategy) -> Vec<Measure> {
        if self.calls(Called::Search) {
            let counted = self.returned().contains(&Measure::Order).then_some(Measure::Expanded);
            return self.returned().into_iter().chain(counted).chain(self.watched(strategy)).collect();
        }
        let of_heuristic =
            [Measure::Admissible, Measure::Consistent].into_iter().filter(|_| self.calls(Called::Heuristic));
        Measure::readable().chain(of_heuristic).collect()
    }
}
