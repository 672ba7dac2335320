//! Searches one file's runs at a time, under a small budget, on threads of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use super::documents::{CheckedFile, CompiledFile};
use super::event::ServerEvent;
use crate::check::compile::Suite;
use crate::check::explain::Budget;
use crate::check::report::FileReport;
use crate::host::{Checker, clock, value_edits};
use crate::solve::search::Limits;

/// The work for all of a file's runs, and the most and the least that one gets.
const WORK_PER_FILE: u64 = 8 * Budget::SECOND;
const MOST_WORK: u64 = Budget::SECOND;
const LEAST_WORK: u64 = Budget::SECOND / 200;

static IS_CANCELLED: AtomicBool = AtomicBool::new(false);

/// This is the server's handle on the thread that runs searches.
pub struct BackgroundChecker {
    suites: Sender<(Arc<Suite>, Limits)>,
    pub is_busy: bool,
}

impl BackgroundChecker {
    pub fn start(events: Sender<ServerEvent>) -> std::io::Result<Self> {
        let (suites, offered) = channel();
        let work = move || {
            for (suite, limits) in offered {
                let checked = check(suite, limits);
                let _ = events.send(ServerEvent::Checked((!IS_CANCELLED.load(Ordering::Relaxed)).then_some(checked)));
            }
        };
        std::thread::Builder::new().spawn(work).map(|_| Self { suites, is_busy: false })
    }

    /// Starts to check `file`, unless another is being checked.
    pub fn offer(&mut self, file: &CompiledFile) {
        if !self.is_busy {
            IS_CANCELLED.store(false, Ordering::Relaxed);
            self.is_busy = self.suites.send((file.suite.clone(), file.limits.clone().unwrap_or_default())).is_ok();
        }
    }

    pub fn cancel(&self) {
        IS_CANCELLED.store(true, Ordering::Relaxed);
    }
}

/// Every search looks at its clock. After a cancellation, each look finds that ages have passed, and it gives up.
fn cancellable_clock() -> Duration {
    const AGE: Duration = Duration::from_secs(1 << 30);
    static AGES: AtomicU32 = AtomicU32::new(0);
    clock() + AGE * AGES.fetch_add(IS_CANCELLED.load(Ordering::Relaxed).into(), Ordering::Relaxed)
}

fn check(suite: Arc<Suite>, limits: Limits) -> CheckedFile {
    let mut checker = Checker::new();
    let work = (WORK_PER_FILE / suite.entries.len().max(1) as u64).clamp(LEAST_WORK, MOST_WORK);
    checker.runner.limits = Limits { work, clock: cancellable_clock, ..limits };
    let search = || (checker.judge(std::slice::from_ref(&suite)).pop(), value_edits(&suite, false, &checker.runner));
    let found = catch_unwind(AssertUnwindSafe(|| checker.on_threads(search).ok()));
    let (report, holes) = found.ok().flatten().unwrap_or_default();
    let report =
        report.unwrap_or_else(|| FileReport::broken(&suite.file, suite.all_errors().into_iter().cloned().collect()));
    CheckedFile { suite, report, holes }
}
