//! What compiling one run gives.

use super::protocol::protocol;
use super::run_spec::RunSpec;
use crate::base::source::Diagnostic;
use crate::check::model::{HiddenResult, Protocol, Run};
use crate::lang::expr::Fuel;
use crate::lang::syntax::Key;
use crate::solve::world::FormulaCache;

/// One run of a suite, with what came of lowering it: a `Run` and a `Protocol`, or their errors.
pub struct CompiledRun {
    pub spec: RunSpec,
    pub run: Result<Run, Vec<Diagnostic>>,
    /// If the run has errors, this is an error too, with no diagnostics of its own.
    pub protocol: Result<Protocol, Vec<Diagnostic>>,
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
        Self { spec, run, protocol, warnings, is_chosen: true, has_all_settings: true }
    }

    /// The run and its protocol, unless either has errors.
    pub fn gradable(&self) -> Option<(&Run, &Protocol)> {
        self.run.as_ref().ok().zip(self.protocol.as_ref().ok())
    }

    /// One whose `hidden` is neither `true` nor `false` counts as hidden.
    pub fn is_hidden(&self) -> bool {
        self.run.as_ref().is_ok_and(|run| !matches!(run.settings.switch(&Key::Hidden), Ok(None | Some(false))))
    }

    /// Whether it is sent to a program together with the other cases of its scenario.
    pub fn is_of_batch(&self) -> bool {
        self.run.is_ok() && self.protocol.as_ref().is_ok_and(Protocol::is_of_batch)
    }
}
