//! What a program is sent each time that it is started.

use crate::check::model::{CaseBatch, ProgramInput};

/// One start of a program: a batch of cases, and the input that sends them.
pub struct Task<'a> {
    pub batch: CaseBatch<'a>,
    pub message: ProgramInput,
    /// By case of the batch: the index of its graded run, unless it is only sent.
    pub graded_runs: Vec<Option<usize>>,
}
