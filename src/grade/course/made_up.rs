//! Prepares the fresh runs and the probes that the settings ask for.

use super::settings::GradeSettings;
use crate::author::generate::ProblemGenerator;
use crate::check::compile::{CompiledRun, Suite};
use crate::grade::feedback::probe_generators;
use crate::grade::fresh::Fresh;
use crate::host::command::Abort;

/// These are the sources of the made-up problems that are added to the written runs.
pub struct MadeUpRuns {
    pub fresh: Option<Fresh>,
    pub probe_generators: Option<Vec<ProblemGenerator>>,
}

impl MadeUpRuns {
    pub fn new(suites: &[Suite], settings: &GradeSettings, shows_hidden: bool) -> Result<Self, Abort> {
        let entries: Vec<&CompiledRun> = suites.iter().flat_map(|suite| &suite.entries).collect();
        let chosen: Vec<&CompiledRun> = entries.iter().copied().filter(|entry| entry.is_chosen).collect();
        let fresh = (settings.fresh > 0).then(|| Fresh::new(&chosen, settings.fresh, &settings.seed, shows_hidden));
        let probes = (settings.probe > 0).then(|| probe_generators(&entries, shows_hidden));
        Ok(Self {
            fresh: fresh.transpose().map_err(Abort::Errors)?,
            probe_generators: probes.transpose().map_err(Abort::Errors)?,
        })
    }
}
