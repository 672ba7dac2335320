//! What compiling one run gives.

use super::alternative::Alternative;
use super::protocol::protocol;
use super::run_spec::RunSpec;
use crate::base::source::Diagnostic;
use crate::check::model::{HiddenResult, Protocol, Run};
use crate::lang::expr::Fuel;
use crate::lang::syntax::{ExprKind, Key};
use crate::solve::world::FormulaCache;

/// One run of a suite, with what came of lowering it: a `Run` and a `Protocol`, or their errors.
pub struct CompiledRun {
    pub spec: RunSpec,
    pub run: Result<Run, Vec<Diagnostic>>,
    /// If the run has errors, this is an error too, with no diagnostics of its own.
    pub protocol: Result<Protocol, Vec<Diagnostic>>,
    /// The other ways in which a program may be right.
    pub alternatives: Vec<Alternative>,
    /// What is allowed, but likely a mistake.
    pub warnings: Vec<Diagnostic>,
    /// If not, the filter leaves it out, and it is there only to be sent with the other cases.
    pub is_chosen: bool,
    /// Every `use` could be followed, and every statement read.
    pub has_all_settings: bool,
}

impl CompiledRun {
    pub(super) fn new(spec: RunSpec, formula_cache: Option<&FormulaCache>) -> Self {
        let lowered = spec.lower_with_world(&[], formula_cache);
        let (run, protocol, warnings) = match lowered {
            Ok((run, world)) => {
                let (protocol, _) = Fuel::FIXED.grant(|| protocol(&spec, &run, &world));
                let mut warnings = world.warnings;
                warnings.extend(run.clauses().flat_map(|clause| &clause.hidden_results).map(HiddenResult::warning));
                (Ok(run), protocol, warnings)
            }
            Err(errors) => (Err(errors), Err(Vec::new()), Vec::new()),
        };
        let alternatives = run.iter().flat_map(|run| run.settings.alternatives()).map(Alternative::new).collect();
        Self { spec, run, protocol, alternatives, warnings, is_chosen: true, has_all_settings: true }
    }

    /// The run and its protocol, unless either has errors.
    pub fn gradable(&self) -> Option<(&Run, &Protocol)> {
        self.run.as_ref().ok().zip(self.protocol.as_ref().ok())
    }

    /// If its grading settings have errors, any `hidden` but a plain `false` hides it.
    pub fn is_hidden(&self) -> bool {
        match (&self.run, &self.protocol) {
            (Ok(_), Ok(protocol)) => protocol.is_hidden,
            (Ok(run), Err(_)) => {
                run.settings.expr(&Key::Hidden).is_some_and(|hidden| !matches!(hidden.kind, ExprKind::Bool(false)))
            }
            (Err(_), _) => false,
        }
    }

    /// Whether it is sent to a program together with the other cases of its scenario.
    pub fn is_of_batch(&self) -> bool {
        self.run.is_ok() && self.protocol.as_ref().is_ok_and(Protocol::is_of_batch)
    }
}
