//! Records the lists of a search as it goes.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::needs::Needs;
use crate::check::model::{Measure, ResultValue, Results, Run};
use crate::solve::search::{Arrival, Halt, Observer, State, Visit};

/// A recorder watches a search, and keeps as much of `order`, `discovery` and `trace` as is needed.
pub struct Recorder<'a> {
    run: &'a Run,
    needs: Needs,
    order: Vec<State>,
    discovery: IndexSet<State, FxBuildHasher>,
    /// The text of each step.
    trace: Vec<String>,
    /// How many lines of those texts are not empty.
    trace_lines: usize,
    bytes: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(run: &'a Run, needs: Needs) -> Self {
        Self {
            run,
            needs,
            order: Vec::new(),
            discovery: IndexSet::default(),
            trace: Vec::new(),
            trace_lines: 0,
            bytes: 0,
        }
    }

    pub fn is_needed(&self) -> bool {
        self.needs.order > 0 || self.needs.discovery > 0 || self.needs.trace_lines > 0
    }

    pub fn add_to(self, results: &mut Results) {
        let lists = [
            (self.needs.order, Measure::Order, ResultValue::States(self.order)),
            (self.needs.discovery, Measure::Discovery, ResultValue::States(self.discovery.into_iter().collect())),
            (self.needs.trace_lines, Measure::Trace, ResultValue::Words(self.trace)),
        ];
        results.extend(lists.into_iter().filter(|(needed, ..)| *needed > 0).map(|(_, measure, list)| (measure, list)));
    }
}

impl Observer for Recorder<'_> {
    fn added(&mut self, visit: Visit, _: u32, _: Arrival, _: bool) -> Result<(), Halt> {
        let bytes = 4 * size_of::<State>() + visit.state.heap_bytes();
        if self.discovery.len() < self.needs.discovery && self.discovery.insert(visit.state) {
            self.bytes += bytes;
        }
        Ok(())
    }

    fn expanded(&mut self, visit: Visit, counted: bool) -> Result<(), Halt> {
        if counted && self.trace_lines < self.needs.trace_lines {
            let text = self.run.print_step(&visit, self.trace.len() as u64 + 1)?;
            self.trace_lines += text.lines().filter(|line| !line.trim().is_empty()).count();
            self.bytes += 2 * size_of::<String>() + text.capacity();
            self.trace.push(text);
        }
        if counted && self.order.len() < self.needs.order {
            self.bytes += size_of::<State>() + visit.state.heap_bytes();
            self.order.push(visit.state);
        }
        Ok(())
    }

    fn restart(&mut self) {
        *self = Self::new(self.run, self.needs);
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
