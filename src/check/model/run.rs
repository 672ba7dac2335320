//! One search problem with its conventions and expectations.

use std::sync::Arc;

use super::clause::Clause;
use super::measure::Measure;
use crate::base::source::wording::shorten;
use crate::base::source::{Diagnostic, Span, Text};
use crate::lang::expr::{Fault, Template, load_text};
use crate::lang::syntax::{Key, Settings, TextSource};
use crate::solve::engine::{Engine, solve};
use crate::solve::search::{GaveUp, Halt, History, Limit, Limits, SearchOutcome, Strategy, Visit};
use crate::solve::world::{Assets, EvalContext, Input, Problem};

/// What messages call a run's own search.
pub const SEARCH: &str = "the search";

/// A run is one search to check: a scenario or a case, compiled.
pub struct Run {
    pub name: String,
    /// The name of its case alone, or that of its scenario if it is no case.
    pub own_name: String,
    /// The name as it is written.
    pub span: Span,
    /// The settings that are in force, as they are written.
    pub settings: Settings,
    pub assets: Arc<Assets>,
    pub problem: Problem,
    /// The conventions of its search.
    pub strategy: Strategy,
    pub limits: OwnLimits,
    pub print: Arc<Print>,
    /// The parts of each `expect` or `grade` line, which `and` joins.
    pub expectations: Vec<Vec<Clause>>,
    /// What working out its constants took, in the units of `Limits::work`.
    pub lowering_work: u64,
}

/// The `print` setting, compiled: the template for one step of a trace.
pub type Print = Template<Input>;

/// The limits that a run sets for itself with `limit` lines.
#[derive(Clone, Copy, Default)]
pub struct OwnLimits {
    pub expanded: Option<u64>,
    /// `limit expanded` in a run that calls. It is meant for the student, and so holds only the search itself, and not
    /// the walks and searches by which that is judged.
    pub searched: Option<u64>,
    pub seconds: Option<f64>,
    pub megabytes: Option<f64>,
}

impl OwnLimits {
    /// These limits, and those of `base` where the run sets none.
    pub fn over(self, base: Limits) -> Limits {
        Limits {
            expanded: self.expanded.unwrap_or(base.expanded),
            seconds: self.seconds.unwrap_or(base.seconds),
            megabytes: self.megabytes.unwrap_or(base.megabytes),
            ..base
        }
    }
}

impl Run {
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.expectations.iter().flatten()
    }

    /// Those that the scenario's own search must meet.
    pub fn expected_clauses(&self) -> impl Iterator<Item = &Clause> {
        self.clauses().filter(|clause| !clause.is_for_programs)
    }

    pub fn expects(&self, measure: Measure) -> bool {
        self.clauses().any(|clause| clause.measures().contains(&measure))
    }

    /// Loads a text of one of its settings.
    pub fn text(&self, source: &TextSource) -> Result<Text, Diagnostic> {
        load_text(source, &self.settings, &self.assets.sources)
    }

    /// The template of `print` as it is written.
    pub fn print_form(&self) -> String {
        let written = self.settings.texts(&Key::Print).first().and_then(|text| self.text(text).ok());
        written.map_or(self.problem.space.default_print().into(), |text| text.value())
    }

    /// The text of expansion number `count`, without the line end that follows it.
    pub fn print_step(&self, visit: &Visit, count: u64) -> Result<String, Fault> {
        let space = &*self.problem.space;
        let state_text = space.print(&visit.state)?;
        let context = EvalContext { count, state_text: &state_text, ..EvalContext::of_visit(space, visit) };
        let text = self.print.print(&|input| context.read(space, input));
        text.map_err(|mut error: Fault| {
            error.message += &format!(" when {} is printed", space.show(&visit.state));
            error
        })
    }

    /// The search recorded up to `expansions` counted expansions, and how it ended.
    pub fn history(&self, expansions: u64, limits: Limits) -> (History<'_, Problem>, Result<SearchOutcome, Halt>) {
        let mut history = History::new(&self.problem, &self.strategy, expansions);
        let result = solve(&self.problem, &self.strategy, limits, Engine::Plain, Some(&mut history)).result;
        (history, result)
    }

    /// The error for `activity` having halted under `limits`.
    pub fn halted(&self, halt: Halt, activity: &str, limits: Limits) -> Fault {
        let GaveUp { limit, expanded, generated, is_inside_step } = match halt {
            Halt::GaveUp(gave_up) => *gave_up,
            Halt::Failed(error) => return error,
            Halt::Unfit | Halt::Stopped => {
                return Box::new(Diagnostic::at(&self.span, format!("{activity} was stopped")));
            }
        };
        let (passed, setting) = match limit {
            Limit::Expanded => (format!("{} expansions", limits.expanded.min(expanded)), "expanded"),
            Limit::Seconds => (format!("{} s", limits.seconds), "seconds"),
            Limit::Megabytes => (format!("{} MB", limits.megabytes), "megabytes"),
            Limit::Work => return Box::new(Diagnostic::at(&self.span, format!("{activity} would take too long"))),
        };
        let progress = if is_inside_step {
            "that was in the middle of working out an expression".into()
        } else {
            format!("it had expanded {expanded} and generated {generated}")
        };
        let mut error =
            Diagnostic::at(&self.span, format!("{activity} gave up at its limit of {passed}")).note(progress);
        if self.problem.has_variables() {
            error = error.help("if a variable can grow without end, bound it with a domain, `allow` or `require`");
        }
        if self.strategy.duplicates.is_tree_search() && activity == SEARCH {
            error = error.note("a tree search may never end if the world has a cycle, or no path");
        }
        Box::new(
            error.help(format!(
                "raise it with `limit {setting} N` here, or `{setting} = N` under `[limits]` in scn.toml"
            )),
        )
    }

    /// Puts the run's name before a message that is about it.
    pub fn with_run_name(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.message = format!("{}: {}", shorten(&self.name, 200).replace('\n', " "), diagnostic.message);
        if diagnostic.labels.is_empty() { diagnostic.label(&self.span, "") } else { diagnostic }
    }
}
