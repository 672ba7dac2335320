//! Finds the cases that are sent to a program together.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::compiled_run::CompiledRun;
use crate::base::source::Diagnostic;
use crate::check::model::{CaseBatch, Run};

const MOST_CASES: usize = 10_000;

/// The indices of the runs that each start of a program serves, in the order of the first of each.
pub fn batches(entries: &[CompiledRun]) -> Vec<Vec<usize>> {
    let (mut batches, mut of_scenario) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
    for (index, entry) in entries.iter().enumerate() {
        let batch = match entry.is_of_batch() {
            true => *of_scenario.entry(Arc::as_ptr(entry.spec.scenario())).or_insert(batches.len()),
            false => batches.len(),
        };
        batches.resize(batches.len().max(batch + 1), Vec::new());
        batches[batch].push(index);
    }
    batches
}

/// Cases that cannot be sent together get the reason in place of their protocols.
pub fn check_batches(entries: &mut [CompiledRun]) {
    for members in batches(entries).into_iter().filter(|members| members.len() > 1) {
        let cases = members.iter().filter_map(|&index| entries[index].gradable());
        if let Err(error) = check_batch(&CaseBatch(cases.collect())) {
            members.iter().for_each(|&index| entries[index].protocol = Err(vec![error.clone()]));
        }
    }
}

/// Fails unless the cases agree on all that is sent or read only once.
fn check_batch(batch: &CaseBatch) -> Result<(), Diagnostic> {
    let (first, first_protocol) = batch.0[0];
    if batch.0.len() > MOST_CASES {
        return Err(Diagnostic::at(
            &batch.0[MOST_CASES].0.span,
            format!("at most {MOST_CASES} cases are sent together"),
        ));
    }
    for &(run, protocol) in &batch.0[1..] {
        let differing = ["arguments", "input", "output", "answer"]
            .into_iter()
            .find(|keyword| written_settings(run, keyword) != written_settings(first, keyword));
        if let Some(keyword) = differing.or((protocol.is_hidden != first_protocol.is_hidden).then_some("hidden")) {
            let error = Diagnostic::error(format!("these cases are sent together, so they need the same `{keyword}`"));
            return Err(error.label(&run.span, "").label(&first.span, "").help("give them a scenario each"));
        }
    }
    batch.program_input().map(drop).map_err(|error| *error)
}

fn written_settings<'a>(run: &'a Run, keyword: &str) -> Vec<&'a str> {
    let settings = run.settings.all_but_definitions().filter(|setting| setting.keyword() == keyword);
    settings.map(|setting| setting.span.text()).collect()
}
